"""What staff see of turns and traces, and what they do about them."""
