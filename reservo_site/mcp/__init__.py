"""The capabilities as MCP tools, for a member's own assistant. `server` and `tools` need the `mcp` extra."""
