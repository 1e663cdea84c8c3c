"""A column of numbers or dates, once the doubt in 1,234 or 01/02/2024 has been settled.

The column's own texts decide first, then the file's other columns, then the rule stored from an
earlier file. What is still open is guessed, and the user is told.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from fewfit.arrays import Bools, Floats
from fewfit.datasets.columns.dates import DAY_FIRST, MONTH_FIRST, Dates, read_dates
from fewfit.datasets.columns.numerals import Numerals, read_numerals
from fewfit.datasets.sheets.cells import Cells, matches
from fewfit.datasets.sheets.quoting import counted, listed, quoted
from fewfit.datasets.sheets.sheet import Sheet

Reading: TypeAlias = dict[str, Any]
MARK_NAMES = {".": "point", ",": "comma"}


class Habits:
    """How a file writes numbers and dates. It is looked into only when a column is in doubt."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet

    @cached_property
    def marks(self) -> set[str]:
        columns = ((cells, read_numerals(cells)) for cells in self.sheet if not cells.declared)
        return {
            mark for cells, found in columns if fills(cells, found.read) for mark in found.marks
        }

    @cached_property
    def orders(self) -> set[str]:
        columns = ((cells, read_dates(cells)) for cells in self.sheet if not cells.declared)
        return {
            order for cells, found in columns if fills(cells, found.read) for order in found.orders
        }


def fills(cells: Cells, read: Bools) -> bool:
    """Whether the texts that were read make the column, so that the others are slips."""
    strays = cells.filled & ~read
    n_read, n_strays = cells.rows_with(read), cells.rows_with(strays)
    if n_strays <= (n_read + n_strays) / 50 or (n_strays == 1 and n_read >= 9):
        return n_read > 0
    # With few distinct numbers, as in 0, 1, 2 and "3+", the others are values in their own right.
    return read.sum() > 10 and (
        n_strays <= n_read / 9 or (strays.sum() <= 3 and n_strays <= n_read)
    )


def as_numbers(
    cells: Cells, numerals: Numerals, habits: Habits, notes: list[str], stored: str | None = None
) -> tuple[Floats, Reading]:
    mark = _only(numerals.marks)
    if mark is None and numerals.doubtful.any():
        mark = _only(habits.marks) or stored or _guess_mark(cells, numerals, habits, notes)
    name = quoted(cells.name)
    _note_strays(cells, numerals.strays, "number", notes)
    if numerals.infinite.any():
        count = counted(cells.rows_with(numerals.infinite), "infinite value")
        example = cells.example(numerals.infinite)
        notes.append(f"Column {name}: {count} taken as missing, such as {example}.")
    # A currency may be left off some cells, but 12 beside 12% is a hundred times larger.
    if len([symbol for symbol in numerals.symbols if symbol or "%" in numerals.symbols]) > 1:
        symbols = listed([symbol or "no symbol" for symbol in numerals.symbols])
        notes.append(f"Column {name} mixes {symbols}. Check that its numbers are on one scale.")

    values = numerals.values(mark)
    details = [_extent(values, "{:.6g}".format)]
    details += ["decimal comma"] * (mark == ",") + ["% as hundredths"] * ("%" in numerals.symbols)
    details += [f"in {numerals.unit}"] * bool(numerals.unit)
    rule = {"decimal": mark, "unit": numerals.unit, "percent": "%" in numerals.symbols}
    return _column(cells, "numeric", values, numerals.strays, details, rule)


def as_dates(
    cells: Cells, dates: Dates, habits: Habits, notes: list[str], stored: str | None = None
) -> tuple[Floats, Reading]:
    order, guessed = _only(dates.orders), False
    if order is None and dates.doubtful.any():
        order = (None if dates.orders else _only(habits.orders)) or stored
        if order is None:
            order, guessed = _guess_order(cells, dates, notes), True
    strays = cells.filled & ~dates.read
    _note_strays(cells, strays, "date", notes)
    values = dates.values(order)
    if np.all(np.isnan(values) | ((values > -1) & (values < 5))) and dates.read.any():
        details = ["times, as fractions of a day"]
    else:
        span = _extent(values, lambda days: str(np.datetime64(int(np.floor(days)), "D")))
        details = [span, "as days since 1970", *([order] if order else [])]
    return _column(cells, "date", values, strays, details, {"order": order, "guessed": guessed})


def _column(
    cells: Cells, kind: str, values: Floats, strays: Bools, details: list[str], rule: Reading
) -> tuple[Floats, Reading]:
    if missing := cells.rows_with(np.isnan(values)):
        details = [*details, f"{missing:,} missing"]
    known_strays = cells.folded.filter(strays)[:20].to_pylist() if strays.any() else []
    reading = {"name": cells.name, "kind": kind, "detail": "; ".join(details)}
    return values[cells.codes], reading | rule | {"strays": known_strays}


def _extent(values: Floats, show: Callable[[float], str]) -> str:
    if np.isnan(values).all():
        return "no values"
    return f"from {show(np.nanmin(values))} to {show(np.nanmax(values))}"


def _only(choices: set[str]) -> str | None:
    return next(iter(choices)) if len(choices) == 1 else None


def _guess_mark(cells: Cells, numerals: Numerals, habits: Habits, notes: list[str]) -> str:
    doubtful = numerals.doubtful
    written = "," if (doubtful & matches(cells.folded, ",")).any() else "."
    # Beside 760, 1.792 is more likely 1792: numbers with three decimals are seldom whole.
    hundreds = numerals.read & ~doubtful & (np.abs(numerals.with_point) >= 100)
    is_grouping = hundreds.sum() > 1 or (written == "," and habits.sheet.separator != ";")
    mark = {".": ",", ",": "."}[written] if is_grouping else written
    if written == "," or is_grouping or habits.marks or habits.sheet.separator == ";":
        notes.append(
            f"Column {quoted(cells.name)}: the {MARK_NAMES[written]} of {cells.example(doubtful)} "
            f"could mark decimals or thousands, and was taken to mark "
            f"{'thousands' if is_grouping else 'decimals'}. If not, save the numbers like 1234.5."
        )
    return mark


def _guess_order(cells: Cells, dates: Dates, notes: list[str]) -> str:
    """The order that packs the dates closer, unless all fall on the first of a month."""
    spans = {order: np.nanmax(days) - np.nanmin(days) for order, days in dates.days.items()}
    if matches(cells.folded, r"^0?1/")[dates.read].all() or matches(cells.folded, r"^\d+\.").any():
        order = DAY_FIRST
    elif matches(cells.folded, r"^\d+/0?1/")[dates.read].all():
        order = MONTH_FIRST
    else:
        order = min(spans, key=spans.__getitem__)
    notes.append(
        f"Column {quoted(cells.name)}: {cells.example(dates.doubtful)} could be day first or "
        f"month first, and was read {order}. If not, save the dates like 2024-01-31."
    )
    return order


def _note_strays(cells: Cells, strays: Bools, thing: str, notes: list[str]) -> None:
    if strays.any():
        notes.append(
            f"Column {quoted(cells.name)}: {counted(cells.rows_with(strays), 'cell')} with no "
            f"{thing} taken as missing, such as {cells.example(strays)}."
        )
