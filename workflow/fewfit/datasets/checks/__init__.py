"""What the score assumes of a table, checked before it is split."""
