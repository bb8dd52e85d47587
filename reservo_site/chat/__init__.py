"""Conversations and turns, and the chat page."""
