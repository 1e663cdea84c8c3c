"""From a configuration, as the user wrote it, to checked specs."""
