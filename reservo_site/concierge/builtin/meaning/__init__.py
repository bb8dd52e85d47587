"""From tags to commands. Nothing here reads the database or the clock, or knows a word of any language."""
