"""The members' pages for rooms, bookings and statements."""
