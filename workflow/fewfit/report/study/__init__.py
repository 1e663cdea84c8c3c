"""A study's stored tables as sentences and readable tables."""
