"""Reading a new file under the column rules of the table that a model learnt from."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from fewfit.arrays import Bools, Floats, Ints
from fewfit.datasets.columns.dates import read_dates
from fewfit.datasets.columns.nominals import among, places_in, value_keys
from fewfit.datasets.columns.numerals import read_numerals
from fewfit.datasets.columns.quantities import Habits, Reading, as_dates, as_numbers
from fewfit.datasets.formats.detect import about, read_sheet
from fewfit.datasets.sheets.cells import DASHES, MISSING, Cells, tidy
from fewfit.datasets.sheets.quoting import abridged, counted, listed, quoted
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.errors import InputError, did_you_mean
from fewfit.schema import Column, Schema

FEW_VALUES = 20  # a column with no more values than this is expected to show them again
FEW_ROWS = 5


@dataclass(frozen=True)
class NewRows:
    x: Floats  # a row for each row of the file's table, in its order; the schema's columns
    row_numbers: Ints  # the line of a text file, the row of a workbook or of a Parquet file
    ids: dict[str, list[str]]  # the text of the id and group columns that the file has
    notes: list[str]


def read_like(path: str | Path, readings: list[Reading], schema: Schema) -> NewRows:
    """The file may lack the target, and may have other columns or another order or format."""
    path = Path(path)
    rules = {reading["name"]: reading for reading in readings}
    with about(path.name if path.is_file() else path):
        sheet = read_sheet(path, [column.name for column in schema.columns])
        found = _find_columns(sheet, [*dict.fromkeys([*rules, *(c.name for c in schema.columns)])])
        _check_present(sheet, schema, found)
        habits = Habits(sheet)
        notes: list[str] = []
        x = np.empty((len(sheet.row_numbers), len(schema.columns)))
        for place, column in enumerate(schema.columns):
            cells, rule = sheet.cells(found[column.name]), rules.get(column.name, {})
            if column.values is None:
                x[:, place] = _quantities(cells, rule, habits, notes)
            else:
                x[:, place] = _values(cells, column, rule, notes)
            if np.isnan(x[:, place]).all() and not cells.filled.any() and len(x) >= FEW_ROWS:
                notes.append(f"Column {quoted(cells.name)} has no values.")
        ids = {
            name: _row_texts(sheet.cells(found[name]))
            for name, rule in rules.items()
            if rule["kind"] in ("id", "group") and name in found
        }
    return NewRows(x, sheet.row_numbers, ids, sheet.notes + abridged(notes))


def _find_columns(sheet: Sheet, names: list[str]) -> dict[str, str]:
    """The file's name for each of these that it has. No column stands in for two."""
    found = {name: name for name in names if name in sheet.columns}
    taken = set(found)
    for name in names:
        alike = (
            [other for other in sheet.alike(name) if other not in taken]
            if name not in found
            else []
        )
        if len(alike) == 1:
            found[name] = alike[0]
            taken.add(alike[0])
    return found


def _check_present(sheet: Sheet, schema: Schema, found: dict[str, str]) -> None:
    absent = [column.name for column in schema.columns if column.name not in found]
    if absent:
        hint = did_you_mean(absent[0], sorted(sheet.columns.keys() - found.values()))
        raise InputError(f"no column named {listed(absent)}, which the model needs.{hint}")


def _quantities(cells: Cells, rule: Reading, habits: Habits, notes: list[str]) -> Floats:
    if rule.get("kind") == "date":
        dates = read_dates(cells)
        _check_kind(cells, dates.read, rule, "dates")
        return as_dates(cells, dates, habits, notes, rule["order"])[0]
    numerals = read_numerals(cells, rule.get("unit", ""))
    _check_kind(cells, numerals.read | numerals.infinite, rule, "numbers")
    x, reading = as_numbers(cells, numerals, habits, notes, rule.get("decimal"))
    if rule and numerals.read.any() and reading["percent"] != rule["percent"]:
        notes.append(
            f"Column {quoted(cells.name)} has % in only one of this file and the model's. "
            "Check its scale: 12% is read as 0.12."
        )
    return x


def _check_kind(cells: Cells, read: Bools, rule: Reading, kind: str) -> None:
    strays = cells.filled & ~read & ~among(cells.folded, rule.get("strays", []))
    if cells.rows_with(strays) > cells.rows_with(read):
        raise InputError(
            f"column {quoted(cells.name)} held {kind} when the model was fitted, "
            f"but now has values such as {cells.example(strays)}."
        )


def _values(cells: Cells, column: Column, rule: Reading, notes: list[str]) -> Floats:
    assert column.values is not None
    known = pa.array(column.values, pa.string())
    places = places_in(cells.texts, known)
    as_written = rule.get("as_written", True)
    keys = (value_keys(tidy(texts), as_written) for texts in (cells.texts, known))
    places = np.where(places >= 0, places, places_in(*keys))
    gaps = among(cells.folded, [*MISSING, *DASHES]) | among(cells.texts, rule.get("missing", []))
    unseen = (places < 0) & ~gaps
    if rule.get("pooled"):
        places[unseen] = len(known) - 1
    elif unseen.any():
        name, count = quoted(cells.name), cells.rows_with(unseen)
        nothing_known = (places < 0).all() and unseen.sum() > 1 and count >= FEW_ROWS
        if nothing_known and 0 < len(known) <= FEW_VALUES:
            raise InputError(
                f"column {name} held {listed(column.values)} when the model was fitted, "
                f"but now has only other values, such as {cells.example(unseen)}."
            )
        notes.append(
            f"Column {name}: {counted(count, 'cell')} with a value that the model has not seen "
            f"taken as missing, such as {cells.example(unseen)}."
        )
    return np.where(places < 0, np.nan, places)[cells.codes]


def _row_texts(cells: Cells) -> list[str]:
    return cells.texts.take(cells.codes).to_pylist()
