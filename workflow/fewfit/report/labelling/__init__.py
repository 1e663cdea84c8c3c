"""A labelling job, as sentences and a page."""
