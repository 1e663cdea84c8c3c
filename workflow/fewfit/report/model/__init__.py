"""A model, its decisions and its evaluations, as sentences and pages."""
