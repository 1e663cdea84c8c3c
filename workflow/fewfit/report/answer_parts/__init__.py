"""Sentences that answer.py puts together."""
