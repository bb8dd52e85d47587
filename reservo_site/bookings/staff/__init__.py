"""What only staff do to bookings: approve them, make exceptions, close rooms and end memberships."""
