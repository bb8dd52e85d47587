"""The trained network: what it is given, running it, and reading its scores as tags."""
