"""Small helpers that every app uses and that know nothing of any of them."""
