"""Users' names and values inside notes and errors, which stay short whatever the file holds."""

from collections.abc import Sequence

LONGEST = 60
HIDDEN = "\0hidden "  # it starts the digests that a model holds in place of a rare value


def is_hidden(value: str) -> bool:
    return value.startswith(HIDDEN)


def quoted(text: str) -> str:
    """Its own quotation marks are curled, so that `private.py` can tell where it ends."""
    text = "..." if is_hidden(text) else text.replace('"', "”")
    return f'"{text}"' if len(text) <= LONGEST else f'"{text[:LONGEST]}..."'


def printable(text: str) -> str:
    """A control character in a cell or a name must not be able to steer the terminal."""
    return "".join(char if char.isprintable() else " " for char in text)


def listed(texts: Sequence[str], most: int = 5) -> str:
    shown = ", ".join(quoted(text) for text in texts[:most])
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}" if count == 1 else f"{count:,} {thing}s"


def rows_named(rows: Sequence[int], most: int = 10) -> str:
    more = f" and {len(rows) - most:,} more" if len(rows) > most else ""
    return f"row{'s' * (len(rows) > 1)} {', '.join(map(str, sorted(rows)[:most]))}{more}"


def abridged(notes: list[str], most: int = 40) -> list[str]:
    """A table of thousands of columns must not bury the report under a note for each."""
    if len(notes) <= most:
        return notes
    return [*notes[:most], f"{counted(len(notes) - most, 'more note')} on columns are not shown."]
