"""Files in and out: imports, exports and the space file."""
