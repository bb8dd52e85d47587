"""From a request's entities to its slots: what is wanted, what is corrected or ruled out, and which bookings."""
