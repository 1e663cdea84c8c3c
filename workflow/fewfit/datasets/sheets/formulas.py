"""Users' text in a file that a spreadsheet will open, where it must stay text."""

import re

# A spreadsheet runs a cell that starts like this, unless it is a plain number such as the class -1.
_FORMULA = re.compile(r"(?![+-]\d*[.,]?\d+([eE][+-]?\d+)?\Z)(\s*[=+\-@]|[\t\r])")


def without_formula(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text
