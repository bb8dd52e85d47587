"""What the engine learns from its examples: where a clause ends, what it asks, and which words are left over."""
