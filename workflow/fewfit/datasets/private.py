"""A table as it may be handed on, in a page, a stored table or a model: with no one's own value."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from fewfit.arrays import Bools, Floats, Ints
from fewfit.datasets.checks.kin import joined
from fewfit.datasets.checks.subjects import MOST_OF_A_PERSON
from fewfit.datasets.columns.matching import hidden
from fewfit.datasets.columns.ranges import shown_day, shown_number
from fewfit.datasets.sheets.limits import FEWEST_SHARING
from fewfit.datasets.sheets.quoting import quoted
from fewfit.datasets.table import Table

WITHHELD = '"..."'
STEPS_IN_A_SPREAD = 8
FEW_NUMBERS = 10  # a column of no more is a scale, and no measurement
_QUOTED = re.compile(r'`[a-z_]+: [^`]*`|"[^"]*"')  # an option, which names no cell; or a quotation
_LITERAL = re.compile(r"""(?<!\w)(['"])((?:\\.|(?!\1).){2,})(?:\1|$)""")
_EXTENT = re.compile(r"^from \S+ to [^;]+")


def rare_values(table: Table) -> dict[int, Bools]:
    """For each nominal column, by its place."""
    found, subjects = {}, subjects_of(table)
    for place, column in enumerate(table.schema.columns):
        if column.values is not None:
            codes, holders = _holders(table.x[:, place], subjects)
            found[place] = np.ones(len(column.values), bool)
            found[place][codes.astype(np.int64)] = holders < FEWEST_SHARING
    return found


def handed_on(table: Table) -> Table:
    """With notes, findings and readings that quote only names and values that many rows share."""
    public = {"", table.target, *table.schema.classes, *table.kinds}
    for place, rare in rare_values(table).items():
        public.update(np.array(table.schema.columns[place].values, object)[~rare])
    for reading in table.readings:  # no one's own, but ways to write that there is none
        public.update(reading.get("missing", []), reading.get("also_missing", []))
    allowed = set(map(quoted, public))

    def shown(found: re.Match[str]) -> str:
        return found[0] if found[0] in allowed or found[0][0] == "`" else WITHHELD

    def said(text: str) -> str:
        return re.sub(rf"({re.escape(WITHHELD)})((,| and) \1)+", r"\1", _QUOTED.sub(shown, text))

    places = {column.name: place for place, column in enumerate(table.schema.columns)}
    readings, subjects = [], subjects_of(table)
    for reading in table.readings:
        reading = reading | {"detail": said(reading["detail"])}
        if reading.get("range") and reading["name"] in places:
            reading = _with_wider_range(reading, table.x[:, places[reading["name"]]], subjects)
        if "guesses" in reading:
            reading["guesses"] = {key: said(note) for key, note in reading["guesses"].items()}
        if strays := reading.get("strays"):
            reading["strays"] = list(hidden(tuple(strays), np.ones(len(strays), bool), {}))
        readings.append(reading)
    return replace(
        table,
        notes=list(map(said, table.notes)),
        findings=[each | {"seen": said(each["seen"])} for each in table.findings],
        readings=readings,
    )


def without_cells(message: str, table: Table) -> str:
    """An estimator's error, less any rare value or text that it quotes."""
    if not _LITERAL.search(message):
        return message
    own = [text for texts in table.schema.texts.values() for text in texts.strings]
    for place, rare in rare_values(table).items():
        own += np.array(table.schema.columns[place].values, object)[rare].tolist()
    cells = repr(own)  # as Python would have quoted them

    def shown(found: re.Match[str]) -> str:
        return WITHHELD if found[1] + found[2].removesuffix("...")[:20] in cells else found[0]

    return _LITERAL.sub(shown, message)


def blurred(x: Floats, table: Table, are_its_rows: bool = True) -> Floats:
    """These rows, with each number that few share moved to the middle of a small step.

    A step is an eighth of the column's spread, or less where numbers lie close together.
    """
    x, subjects = np.array(x), subjects_of(table) if are_its_rows else None
    for place, column in enumerate(table.schema.columns):
        if column.values is None and not column.texts:
            cells, known = x[:, place], ~np.isnan(x[:, place])
            values, holders = _holders(cells, subjects)
            if (rare := holders < FEWEST_SHARING).any():
                moved = np.where(rare, _rounded(values, cells[known]), values)
                cells[known] = moved[np.searchsorted(values, cells[known])]
    return x


def _rounded(values: Floats, cells: Floats) -> Floats:
    """`values` are the different ones among `cells`, ascending."""
    if len(values) == 1:
        return _to_middles(values, np.array([abs(values[0]) or 1.0]) / STEPS_IN_A_SPREAD)
    scale = max(abs(values[0]), abs(values[-1]))  # so that nothing overflows
    quartiles = np.quantile(cells / scale, [0.25, 0.75])
    widest = (np.ptp(quartiles) / 1.35 or np.std(cells / scale)) * scale / STEPS_IN_A_SPREAD
    reach, places = max(FEWEST_SHARING // 2, len(values) // 200), np.arange(len(values))
    above, below = (values[(places + way).clip(0, len(values) - 1)] for way in (reach, -reach))
    steps = np.minimum(above - below, widest)
    if len(values) > FEW_NUMBERS:  # or rounding to the column's own digits would undo it
        steps = np.maximum(steps, 2 * np.diff(values).min())
    return _to_middles(values, steps)


def _to_middles(values: Floats, steps: Floats) -> Floats:
    steps = np.pi * 2.0 ** np.ceil(np.log2(steps / np.pi))  # so that no written number is a middle
    return (np.floor(values / steps) + 0.5) * steps


def _with_wider_range(
    reading: dict[str, Any], cells: Floats, subjects: Ints | None
) -> dict[str, Any]:
    """The least and the greatest number are someone's, so they give way to round ones."""
    values, holders = _holders(cells, subjects)
    if not len(values):
        return reading | {"range": None, "detail": _EXTENT.sub("no values", reading["detail"])}
    width = values[-1] / 2 - values[0] / 2 or abs(values[0]) or 1.0
    step, ends = 10 ** np.floor(np.log10(width / 2)), values[[0, -1]]
    wider = np.array([np.ceil(ends[0] / step) - 1, np.floor(ends[1] / step) + 1]) * step
    is_own = (holders[[0, -1]] < FEWEST_SHARING) & (ends != 0) & (ends != 1)
    low, high = np.where(is_own & np.isfinite(wider), wider, ends).tolist()
    show = shown_day if reading["kind"] == "date" else shown_number
    extent = f"from {'about ' * bool(is_own.any())}{show(low)} to {show(high)}"
    return reading | {"range": [low, high], "detail": _EXTENT.sub(extent, reading["detail"])}


def subjects_of(table: Table) -> Ints | None:
    """Groups that are in doubt count, unless they are large, as cities are."""
    groups = table.groups
    if groups is not None and table.doubts and np.median(np.bincount(groups)) > MOST_OF_A_PERSON:
        groups = table.sure_groups
    return groups if table.people is None else joined(groups, table.people)


def _holders(cells: Floats, subjects: Ints | None) -> tuple[Floats, Ints]:
    """The different values, and how many subjects have each."""
    known = ~np.isnan(cells)
    if subjects is None:
        return np.unique(cells[known], return_counts=True)
    values, value = np.unique(cells[known], return_inverse=True)
    pairs = np.unique(subjects[known] * len(values) + value)
    return values, np.bincount(pairs % max(len(values), 1), minlength=len(values))
