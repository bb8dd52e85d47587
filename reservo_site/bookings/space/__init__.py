"""The space itself: its opening hours, policies, pictures and staff's roles."""
