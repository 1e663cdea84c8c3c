"""Learning from text columns. See docs/method/text.md."""
