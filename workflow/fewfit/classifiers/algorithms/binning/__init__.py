"""Columns cut or grouped into a few slots, for any family of algorithms."""
