"""A table meant for reading, and its Markdown and LaTeX. The page shows the same tables."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

ABSENT = "–"
Best = Literal["high", "low"] | None


class Track(NamedTuple):
    """A bar from zero to a value, or a dot at it, with its interval."""

    value: float
    low: float = math.nan
    high: float = math.nan
    ends: tuple[float, float] = (0, 1)
    colour: str = "var(--accent)"
    is_bar: bool = True
    rule: float = 0  # where an upright line stands

    def place(self, value: float) -> float:
        return round(100 * (value - self.ends[0]) / (self.ends[1] - self.ends[0]), 1)


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None  # what it sorts by, if not its text
    bold: bool = False
    # On the page alone: where the text leads, and what a click on it unfolds.
    link: str = ""
    more: str = ""
    note: str = ""  # in small print
    colour: str = ""  # of its class
    track: Track | None = None
    shade: float | None = None  # from 0 to 1 for what is right, and to -1 for what is wrong


@dataclass(frozen=True)
class Field:
    """A column of cells."""

    heading: str
    cells: list[Cell]
    numeric: bool = False
    best: Best = None  # on the page, a click on the heading puts that end first


@dataclass(frozen=True)
class Grid:
    caption: str
    fields: list[Field]
    notes: tuple[str, ...] = ()

    @property
    def rows(self) -> list[tuple[Cell, ...]]:
        return list(zip(*(field.cells for field in self.fields), strict=True))


Parts = Mapping[str, Sequence[str | Grid]]  # sentences and tables, by their heading


def words(heading: str, texts: Iterable[object]) -> Field:
    return Field(heading, [Cell(str(text)) for text in texts])


def numbers(
    heading: str,
    values: Iterable[float],
    show: Callable[[float], str],
    best: Best = None,
) -> Field:
    """Whatever reads the same as the best value is bold too."""
    values = [float(value) for value in values]
    known = [value for value in values if math.isfinite(value)]
    winner = show({"high": max, "low": min}[best](known)) if best and len(known) > 1 else None
    cells = [
        Cell(show(value), value, show(value) == winner) if math.isfinite(value) else Cell(ABSENT)
        for value in values
    ]
    return Field(heading, cells, numeric=True, best=best)


def padded(field: Field, show: Callable[[Cell], str], least: int = 0) -> list[str]:
    """Its heading and its cells as `show` gives them, all of one width."""
    texts = [show(cell) for cell in (Cell(field.heading), *field.cells)]
    width = max(least, *map(len, texts))
    return [text.rjust(width) if field.numeric else text.ljust(width) for text in texts]


def markdown(grid: Grid) -> str:
    def show(cell: Cell) -> str:
        return ("**{}**" if cell.bold else "{}").format(markdown_text(cell.text))

    columns = []
    for field in grid.fields:
        heading, *cells = padded(field, show, least=4)
        rule = "-" * (len(heading) - 1) + (":" if field.numeric else "-")
        columns.append([heading, rule, *cells])
    table = "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))
    return "\n\n".join([markdown_text(grid.caption), table, *map(markdown_text, grid.notes)]) + "\n"


def markdown_text(text: str) -> str:
    text = re.sub(r"([\\`*_\[\]|$~])", r"\\\1", " ".join(text.split()))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


WIDE = 8  # columns beyond which headings are turned upright
_LATEX = str.maketrans(
    {letter: f"\\{letter}" for letter in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"}
    | {"*": "{*}", "–": "--", "−": "$-$", "×": r"$\times$"}
)


def latex(grid: Grid) -> str:
    wide = len(grid.fields) > WIDE

    def heading(field: Field) -> str:
        text = latex_text(field.heading)
        return rf"\rotatebox{{90}}{{{text}}}" if wide and field.numeric else text

    def cell(cell: Cell) -> str:
        return rf"\textbf{{{latex_text(cell.text)}}}" if cell.bold else latex_text(cell.text)

    lines = [
        r"% Needs \usepackage{booktabs,graphicx}.",
        r"\begin{table*}",
        r"\centering",
        rf"\caption{{{latex_text(' '.join([grid.caption, *grid.notes]))}}}",
        r"\resizebox{\ifdim\width>\textwidth\textwidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{''.join('r' if field.numeric else 'l' for field in grid.fields)}}}",
        r"\toprule",
        " & ".join(map(heading, grid.fields)) + r" \\",
        r"\midrule",
        *(" & ".join(map(cell, row)) + r" \\" for row in grid.rows),
        r"\bottomrule",
        r"\end{tabular}}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def latex_text(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX)
