"""The REST API. Views load, call the same functions as the pages, and return."""
