"""Rounds of labels: the files that `fewfit next` writes, and the user fills in."""
