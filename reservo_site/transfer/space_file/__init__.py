"""One TOML file that describes a space. docs/space-file.md has the format."""
