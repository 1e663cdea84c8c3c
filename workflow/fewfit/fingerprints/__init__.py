"""What a result depends on, and what has changed since the last run."""
