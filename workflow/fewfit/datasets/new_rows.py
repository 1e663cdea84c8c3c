"""Reading new rows under the column rules of the table that a model learnt from."""

from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from fewfit.arrays import Bools, Floats
from fewfit.datasets.columns.bounds import with_bounds
from fewfit.datasets.columns.choices import Reading
from fewfit.datasets.columns.cycles import cycle_cells
from fewfit.datasets.columns.date_column import as_dates, by_own_clock
from fewfit.datasets.columns.dates import read_dates
from fewfit.datasets.columns.matching import match_values, note_respelt, truths
from fewfit.datasets.columns.missing import without_missing
from fewfit.datasets.columns.nominals import among, read_nominal
from fewfit.datasets.columns.notation import Notation
from fewfit.datasets.columns.numerals import read_numerals
from fewfit.datasets.columns.plain_cells import plain_cell, plain_days
from fewfit.datasets.columns.quantities import as_numbers
from fewfit.datasets.columns.ranges import far_rows
from fewfit.datasets.columns.text import read_texts
from fewfit.datasets.encoded import Encoded
from fewfit.datasets.formats.detect import about, about_worksheet, read_sheet
from fewfit.datasets.formats.stacked import plain_name
from fewfit.datasets.sheets.cells import Cells, matches
from fewfit.datasets.sheets.quoting import abridged, counted, listed, quoted
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.datasets.table import NewValues, Takes
from fewfit.errors import InputError, did_you_mean
from fewfit.schema import Column, Schema
from fewfit.text.texts import Texts

FEW_VALUES = 20  # a column with no more values than this is expected to show them again
FEW_ROWS = 5


@dataclass(frozen=True)
class NewRows(Encoded):
    sheet: Sheet = field(default_factory=lambda: Sheet({}, np.empty(0, np.int64)))
    names: dict[str, str] = field(default_factory=dict)  # the file's, for the training table's

    def without_sheet(self) -> Encoded:
        return Encoded(*(getattr(self, each.name) for each in fields(Encoded)))

    def cells_of(self, name: str) -> Cells:
        return self.sheet.cells(self.names[name])

    def only(self, name: str) -> Sheet:
        return replace(self.sheet, columns={self.names[name]: self.sheet.columns[self.names[name]]})


def read_like(
    path: str | Path,
    readings: list[Reading],
    schema: Schema,
    takes: Takes | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
) -> NewRows:
    """The file may lack the target, and may have other columns or another order or format."""
    sources = {reading["name"]: reading["from"] for reading in readings if "from" in reading}
    path, wanted = Path(path), [sources.get(column.name, column.name) for column in schema.columns]
    with about(path.name if path.is_file() else path):
        table = read_sheet(path, wanted, sheet=sheet, encoding=encoding)
        with about_worksheet(table):
            return rows_like(table, readings, schema, takes)


def rows_like(
    sheet: Sheet, readings: list[Reading], schema: Schema, takes: Takes | None
) -> NewRows:
    cycles = {reading["name"]: reading for reading in readings if "from" in reading}
    rules = {reading["name"]: reading for reading in readings if "from" not in reading}
    needed = [column.name for column in schema.columns if column.name not in cycles]
    found = _find_columns(sheet, [*dict.fromkeys([*rules, *needed])])
    _check_present(sheet, needed, found)
    dated = [*dict.fromkeys(rule["from"] for rule in cycles.values() if rule["from"] in found)]
    used = {found[name]: rules.get(name, {}) for name in needed + dated}
    sheet = _without_subheaders(sheet, used)
    features = _features(sheet, used)
    notation = Notation(features, used)
    notes: list[str] = []
    new_values, texts, derived, strange, far = {}, {}, {}, {}, {}
    times = {
        name: _plain_times(features.columns[found[name]])
        or _times(features.cells(found[name]), rules[name], notation, notes)
        for name in dated
    }
    x = np.empty((len(sheet.row_numbers), len(schema.columns)))
    for place, column in enumerate(schema.columns):
        if rule := cycles.get(column.name):
            clock = _clock_for(rule, times.get(rule["from"]), len(x), notes)
            x[:, place], derived[column.name] = cycle_cells(clock, rule)
            continue
        name, rule = found[column.name], rules.get(column.name, {})
        if (cell := plain_cell(features.columns[name], column, rule)) is not None:
            x[0, place] = cell
            continue
        cells = features.cells(name)
        if column.texts:
            strings, x[:, place] = read_texts(features, cells.name, rule)
            texts[place] = replace(column, texts=Texts(strings, column.texts.model, passing=True))
        elif column.values is None:
            known = times.get(column.name)
            x[:, place] = known.days if known else _quantities(cells, rule, notation, notes)
            far[place] = far_rows(cells, x[:, place], rule, notes)
        else:
            x[:, place], unseen = match_values(cells, column.values, rule, notes)
            new = _new_values(cells, column, rule, x[:, place]) if takes else None
            if takes and new and takes(place, new.column):
                new_values[place] = new
            kept = place in new_values
            # Words said to be nominal may be free texts, which need never come again.
            if not (kept and rule.get("as_written")) and not rule.get("in_doubt"):
                _check_values(cells, column, x[:, place], unseen)
            _note_unseen(cells, unseen, kept, notes)
            strange[place] = unseen[cells.codes]
        if np.isnan(x[:, place]).all() and not cells.filled.any() and len(x) >= FEW_ROWS:
            notes.append(f"Column {quoted(cells.name)} has no values.")
    ids = {
        name: _row_texts(sheet.cells(found[name]))
        for name, rule in rules.items()
        if (rule["kind"] in ("id", "group") or rule.get("names_rows")) and name in found
    }
    sheet = replace(sheet, columns=sheet.columns | derived)
    found |= {name: name for name in derived}
    notes = sheet.notes + abridged(notes)
    return NewRows(x, sheet.row_numbers, ids, notes, new_values, strange, far, texts, sheet, found)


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


def _check_present(sheet: Sheet, needed: list[str], found: dict[str, str]) -> None:
    absent = [name for name in needed if name not in found]
    if absent:
        hint = did_you_mean(absent[0], sorted(sheet.columns.keys() - found.values()))
        cause = f"no column named {listed(absent)}, which the model needs.{hint}"
        raise InputError(f"{cause} {sheet.advice}".rstrip())


def _without_subheaders(sheet: Sheet, used: dict[str, Reading]) -> Sheet:
    """Training's rows of units. A short file, or one with no target, may not show what they are."""
    known = zip(*(rule.get("subheaders", []) for rule in used.values()), strict=False)
    headers = {row for cells in known if any(row := tuple(map(plain_name, cells)))}
    count, notes = 0, list(sheet.notes)
    while count < min(len(headers), len(sheet.row_numbers) - 1):
        if tuple(plain_name(str(sheet.columns[name][count])) for name in used) not in headers:
            break
        notes.append(
            f"Left out row {sheet.row_numbers[count]}: it holds units or a further header, as in "
            "training."
        )
        count += 1
    return replace(sheet.keep(np.arange(len(sheet.row_numbers)) >= count), notes=notes)


def _features(sheet: Sheet, used: dict[str, Reading]) -> Sheet:
    """Only the columns that the model uses, so that no other can change a prediction."""
    features = replace(sheet, columns={name: sheet.columns[name] for name in used})
    spellings = dict.fromkeys(
        text for rule in used.values() for text in rule.get("also_missing", [])
    )
    return without_missing(features, [*spellings], [])


class Times(NamedTuple):
    days: Floats  # in UTC
    clock: Floats  # as written
    has_times: bool


def _times(cells: Cells, rule: Reading, notation: Notation, notes: list[str]) -> Times:
    dates = read_dates(cells)
    _check_kind(cells, dates.read, rule, "dates")
    days = as_dates(cells, dates, notation, notes, rule)[0]
    has_times = matches(cells.texts, ":").any() or not cells.filled.any()
    return Times(days, by_own_clock(cells, dates, days), bool(has_times))


def _plain_times(cells: pa.ChunkedArray) -> Times | None:
    if (days := plain_days(cells)) is None:
        return None
    return Times(np.array([days]), np.array([days]), ":" in str(cells[0]))


def _clock_for(rule: Reading, times: Times | None, rows: int, notes: list[str]) -> Floats:
    """A file may lack the column that only put the training rows in order."""
    if times and (times.has_times or rule["cycle"] != "hour"):
        return times.clock
    lack = "has dates without times" if times else "is not in the file"
    notes.append(
        f"Column {quoted(rule['from'])} {lack}, so its {rule['cycle']} was taken as missing."
    )
    return np.full(rows, np.nan)


def _quantities(cells: Cells, rule: Reading, notation: Notation, notes: list[str]) -> Floats:
    if rule.get("kind") == "date":
        return _times(cells, rule, notation, notes).days
    numerals = read_numerals(cells, rule.get("unit", ""))
    if rule.get("bounds"):
        numerals = with_bounds(cells, numerals, rule["unit"])
    if rule.get("range") == [0, 1] and numerals.strays.any():
        truth = truths(cells.texts)
        if (truth >= 0)[cells.filled].all():
            note_respelt(cells, numerals.strays, str(truth[numerals.strays][0]), notes)
            return np.where(truth < 0, np.nan, truth)[cells.codes]
    _check_kind(cells, numerals.read | numerals.infinite, rule, "numbers")
    x, reading = as_numbers(cells, numerals, notation, notes, rule)
    if rule and numerals.read.any() and reading["percent"] != rule["percent"]:
        notes.append(
            f"Column {quoted(cells.name)} has % in only one of this file and the model's. "
            "Check its scale: 12% is read as 0.12."
        )
    return x


def _check_kind(cells: Cells, read: Bools, rule: Reading, kind: str) -> None:
    strays = cells.filled & ~read
    if strays.any() and rule.get("strays"):
        strays &= np.isnan(
            match_values(
                replace(cells, texts=cells.folded, codes=np.arange(len(read))),
                tuple(rule["strays"]),
                {},
                [],
            )[0]
        )
    if cells.rows_with(strays) > cells.rows_with(read):
        raise InputError(
            f"column {quoted(cells.name)} held {kind} when the model was fitted, "
            f"but now has values such as {cells.example(strays)}."
        )


def _new_values(cells: Cells, column: Column, rule: Reading, x: Floats) -> NewValues | None:
    """The column as training would have read it, had it met these texts too."""
    assert column.values is not None
    if rule.get("pooled") or not np.isnan(x).any():
        return None
    own = read_nominal(cells, rule.get("as_written", True), rule.get("exact", False))
    gaps = among(cells.texts, ["", *rule.get("missing", [])])
    is_new = np.isnan(x) & ~gaps[cells.codes] & (own.codes >= 0)
    if not is_new.any():
        return None
    used, further = np.unique(own.codes[is_new], return_inverse=True)
    codes = x.copy()
    codes[is_new] = len(column.values) + further
    values = (*column.values, *own.values.take(used).to_pylist())
    return NewValues(Column(column.name, values), codes)


def _check_values(cells: Cells, column: Column, x: Floats, unseen: Bools) -> None:
    known = column.values or ()
    nothing_known = np.isnan(x).all() and unseen.sum() > 1 and cells.rows_with(unseen) >= FEW_ROWS
    if nothing_known and 0 < len(known) <= FEW_VALUES:
        raise InputError(
            f"column {quoted(cells.name)} held {listed(known)} when the model was fitted, "
            f"but now has only other values, such as {cells.example(unseen)}."
        )


def _note_unseen(cells: Cells, unseen: Bools, kept: bool, notes: list[str]) -> None:
    if unseen.any():
        count = counted(cells.rows_with(unseen), "cell")
        fate = "handed to the estimator" if kept else "taken as missing"
        notes.append(
            f"Column {quoted(cells.name)}: {count} with a value that the model has not seen "
            f"{fate}, such as {cells.example(unseen)}."
        )


def _row_texts(cells: Cells) -> list[str]:
    return cells.texts.take(cells.codes).to_pylist()
