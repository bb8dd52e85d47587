"""Turning up: check-in, no-shows and the page at a room's door."""
