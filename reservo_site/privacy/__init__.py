"""A member's data across all the apps: downloading it, and erasing it."""
