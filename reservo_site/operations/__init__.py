"""Running a space: the server, its background jobs, the demo, backups and `doctor`."""
