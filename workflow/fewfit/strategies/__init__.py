"""Query strategies: which rows to label next."""
