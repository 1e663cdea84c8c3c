"""What every page is made of. The macros of blocks.html.jinja draw each kind."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

from fewfit.report.drawing import Chart
from fewfit.report.text_table import Grid

# An empty text, or None, is left out. So a piece can stand in a list under a condition.
Piece: TypeAlias = (
    "str | Aside | Caution | Code | Grid | Chart | Section | Fold | Menu | Row | Versus | None"
)


class Aside(NamedTuple):
    """How to read what follows, in smaller print."""

    text: str


class Caution(NamedTuple):
    text: str


class Code(NamedTuple):
    text: str


class Section(NamedTuple):
    """Its heading states a finding, and is made from the same data as its pieces."""

    heading: str
    pieces: Sequence[Piece]
    topic: str = ""  # above the heading
    id: str = ""


class Fold(NamedTuple):
    """It is closed until the reader opens it, on paper too."""

    heading: str
    pieces: Sequence[Piece]
    topic: str = ""
    id: str = ""


class Menu(NamedTuple):
    """One of its options at a time. It needs the report's script."""

    label: str
    options: Mapping[str, Sequence[Piece]]


class Row(NamedTuple):
    """Side by side, where there is room."""

    pieces: Sequence[Piece]


class Versus(NamedTuple):
    """A table whose one row versus.js repeats and fills in, for each rival."""

    grid: Grid


class Figure(NamedTuple):
    value: str
    meaning: str
    note: str = ""


class Glance(NamedTuple):
    """A page's first screen."""

    verdict: str
    tone: Literal["good", "plain", "bad"]
    sentences: Sequence[str] = ()
    figures: Sequence[Figure] = ()
    picture: Section | None = None
    warnings: Sequence[str] = ()


def folded(grid: Grid) -> Fold:
    return Fold(grid.caption.rstrip("."), [grid])
