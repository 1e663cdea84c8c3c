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


def joined(names: Sequence[str], most: int | None = None) -> str:
    """As in "A, B and C", or past `most` names "A, B and 7 more"."""
    if most is not None and len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def listed(texts: Sequence[str], most: int = 5) -> str:
    return joined([*map(quoted, texts[: most + 1]), *texts[most + 1 :]], most)


def counted(count: float, thing: str) -> str:
    return f"{round(count):,} {thing}{'s' * (round(count) != 1)}"


def rows_named(rows: Sequence[int], most: int = 10) -> str:
    return f"row{'s' * (len(rows) > 1)} {joined([*map(str, sorted(rows))], most)}"


def abridged(notes: list[str], most: int = 40) -> list[str]:
    """A table of thousands of columns must not bury the report under a note for each."""
    if len(notes) <= most:
        return notes
    return [*notes[:most], f"{counted(len(notes) - most, 'more note')} on columns are not shown."]
