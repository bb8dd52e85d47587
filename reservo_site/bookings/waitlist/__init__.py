"""The waitlist and its offers. Joining and leaving it are in `actions`, since each needs the member's yes."""
