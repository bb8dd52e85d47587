"""The mail about bookings, to members, their guests and reception."""
