"""Stage five: from what a message asks, and what was said before, to complete typed requests."""
