"""The demo space."""
