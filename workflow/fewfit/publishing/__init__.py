"""Putting a finished study into its results folder: whole, at once, and with nothing lost."""
