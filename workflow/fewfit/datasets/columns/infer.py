"""Deciding what one column is: numbers, dates, nominal values, or something to leave out."""

from dataclasses import dataclass

import numpy as np

from fewfit.arrays import Floats
from fewfit.datasets.columns import identifiers
from fewfit.datasets.columns.dates import read_dates
from fewfit.datasets.columns.nominals import Nominal, note_merged, read_nominal, value_keys
from fewfit.datasets.columns.numerals import Numerals, read_numerals
from fewfit.datasets.columns.quantities import Habits, Reading, as_dates, as_numbers, fills
from fewfit.datasets.sheets import limits
from fewfit.datasets.sheets.cells import Cells, matches
from fewfit.datasets.sheets.quoting import counted, listed, quoted
from fewfit.errors import InputError

MANY_VALUES = 1_000  # past this, the rarer values of a column are pooled
KEPT_VALUES = 200
POOL = "(rarer values)"


@dataclass(frozen=True)
class Feature:
    reading: Reading
    x: Floats | None = None  # None for a column that is left out
    values: tuple[str, ...] | None = None


def left_out(name: str, kind: str, detail: str) -> Feature:
    return Feature({"name": name, "kind": kind, "detail": detail})


def infer_column(cells: Cells, habits: Habits, notes: list[str]) -> Feature:
    if isinstance(cells.declared, tuple):
        return _words(cells, notes)
    numerals = read_numerals(cells)
    if cells.declared == "numeric" or fills(cells, numerals.read | numerals.infinite):
        if identifiers.numbers_are_ids(cells.name, numerals.values(None)[cells.codes]):
            return _id(cells, int(numerals.read.sum()), cells.rows_with(numerals.read), notes)
        if cells.declared is None and _are_codes(cells, numerals):
            return _words(cells, notes)
        x, reading = as_numbers(cells, numerals, habits, notes)
        return Feature(reading, x)
    dates = read_dates(cells)
    if cells.declared == "date" or fills(cells, dates.read):
        x, reading = as_dates(cells, dates, habits, notes)
        return Feature(reading, x)
    feature = _words(cells, notes)
    if feature.x is not None and 2 * cells.rows_with(numerals.read) > cells.rows_with(cells.filled):
        notes.append(
            f"Column {quoted(cells.name)} is mostly numbers, but was read as nominal for values "
            f"such as {cells.example(numerals.strays)}. To take those as missing, list it under "
            "`numeric`."
        )
    return feature


def numeric_column(cells: Cells, habits: Habits, notes: list[str]) -> Feature:
    """A column that the user says holds numbers, or dates."""
    numerals, dates = read_numerals(cells), read_dates(cells)
    if cells.rows_with(dates.read) > cells.rows_with(numerals.read):
        x, reading = as_dates(cells, dates, habits, notes)
    elif numerals.read.any() or not numerals.strays.any():
        x, reading = as_numbers(cells, numerals, habits, notes)
    else:
        raise InputError(
            f"column {quoted(cells.name)} should hold numbers or dates, but has only values such "
            f"as {cells.example(numerals.strays)}."
        )
    return Feature(reading, x)


def nominal_column(cells: Cells, notes: list[str]) -> Feature:
    """A column that the user says is nominal."""
    as_written = is_taken_as_written(cells)
    return _nominal(cells, read_nominal(cells, as_written), as_written, notes)


def is_taken_as_written(cells: Cells) -> bool:
    """Under `nominal` words stay as they are. Among numbers, NA can only be a missing value."""
    return bool(read_numerals(cells).strays.any())


def _are_codes(cells: Cells, numerals: Numerals) -> bool:
    """Digits that are no quantity: 01234, or a few values under a name such as "shop_id"."""
    if not (identifiers.is_named_as_id(cells.name) or matches(cells.texts, r"^0\d\d+$").any()):
        return False
    return bool(matches(cells.texts, r"^\d+(\.0)?$")[numerals.read].all())


def _words(cells: Cells, notes: list[str]) -> Feature:
    nominal = read_nominal(cells)
    name, distinct, rows = cells.name, len(nominal.values), int((nominal.codes >= 0).sum())
    if isinstance(cells.declared, tuple):
        distinct = len(np.unique(nominal.codes[nominal.codes >= 0]))
    elif not rows:
        notes.append(f"Left out column {quoted(name)}: it has no values.")
        return left_out(name, "empty", "left out: no values")
    elif identifiers.is_free_text(nominal.values, rows):
        notes.append(
            f"Left out column {quoted(name)}: it looks like free text. To use each text as a "
            "value, list it under `nominal`."
        )
        return left_out(name, "text", f"left out: free text, {distinct:,} different")
    if rows and identifiers.texts_are_ids(name, distinct, rows):
        return _id(cells, distinct, rows, notes)
    if distinct > MANY_VALUES and cells.declared is None:
        return _pooled(cells, nominal, notes)
    # A file may declare both Aa and aa, and then the next file's must be told apart too.
    keys = value_keys(nominal.values, as_written=False)
    return _nominal(cells, nominal, len(keys.unique()) < len(keys), notes)


def _id(cells: Cells, distinct: int, rows: int, notes: list[str]) -> Feature:
    found = f"{counted(distinct, 'value')} in {counted(rows, 'row')}"
    advice = "To use it, list it under `nominal` or `numeric`."
    if distinct < rows:
        advice += " If rows that share a value are of one subject, give it as `group`."
    notes.append(f"Left out column {quoted(cells.name)}: it looks like an id ({found}). {advice}")
    return left_out(cells.name, "id", f"left out: an id, {found}")


def _pooled(cells: Cells, nominal: Nominal, notes: list[str]) -> Feature:
    counts = np.bincount(nominal.codes[nominal.codes >= 0])
    kept = np.sort(np.argsort(-counts, kind="stable")[:KEPT_VALUES])
    places = np.full(len(counts) + 1, float(KEPT_VALUES))
    places[kept], places[-1] = np.arange(KEPT_VALUES), np.nan
    detail = f"{len(counts):,} values, of which all but the {KEPT_VALUES} most common count as one"
    notes.append(
        f"Column {quoted(cells.name)} has {detail}. To keep them all, list it under `nominal`."
    )
    reading = {"name": cells.name, "kind": "nominal", "detail": detail}
    rule = {"as_written": False, "missing": nominal.missing, "pooled": True}
    values = (*nominal.values.take(kept).to_pylist(), POOL)
    return Feature(reading | rule, places[nominal.codes], values)


def _nominal(cells: Cells, nominal: Nominal, as_written: bool, notes: list[str]) -> Feature:
    what = f"values in column {quoted(cells.name)}"
    limits.check(len(nominal.values), limits.MAX_VALUES, what, "List the column under `drop`.")
    note_merged(cells, nominal, notes)
    values = tuple(nominal.values.to_pylist())
    detail = f"{counted(len(values), 'value')}: {listed(values)}"
    if missing := int((nominal.codes < 0).sum()):
        spelt = f" ({listed(nominal.missing)})" if nominal.missing else ""
        detail += f"; {missing:,} missing{spelt}"
    reading = {"name": cells.name, "kind": "nominal", "detail": detail}
    rule = {"as_written": as_written, "missing": nominal.missing, "pooled": False}
    return Feature(reading | rule, nominal.as_floats(), values)
