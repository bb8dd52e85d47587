"""Running a space: the server, its background jobs, the demo, backups, and the admin's home page."""
