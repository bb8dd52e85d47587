"""Members and bookings from CSV or XLSX files, as people really save them."""
