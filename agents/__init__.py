"""Runs a supervisor and its specialists, and records what they did.

Nothing here knows of rooms or members. Only `models` and `store` touch the database.
"""
