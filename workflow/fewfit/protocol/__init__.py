"""Folds, draws and batches, and the scoring of one batch."""
