"""A file's table before it is typed, and its limits."""
