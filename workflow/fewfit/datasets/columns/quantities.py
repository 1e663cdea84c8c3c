"""A column of numbers, with every doubt in it settled and recorded."""

import numpy as np

from fewfit.arrays import Bools, Floats
from fewfit.datasets.columns.choices import Choice, Reading, recorded
from fewfit.datasets.columns.notation import Notation, settle
from fewfit.datasets.columns.numerals import Numerals
from fewfit.datasets.columns.ranges import are_tiny, extent, range_of, shown_number
from fewfit.datasets.sheets.cells import Cells
from fewfit.datasets.sheets.quoting import counted, listed, quoted

MARK_NAMES = {".": "point", ",": "comma"}


def as_numbers(
    cells: Cells,
    numerals: Numerals,
    notation: Notation,
    notes: list[str],
    rule: Reading | None = None,
) -> tuple[Floats, Reading]:
    """`rule` is the column's reading from training, if these are new rows."""
    mark = settle(
        "decimal", cells, numerals, notation, rule, lambda: _guess_mark(cells, numerals, notation)
    )
    values = numerals.values(mark.value)
    record = recorded({"decimal": mark, "bounds": _bounds(cells, numerals, values)}, notes)
    name = quoted(cells.name)
    note_strays(cells, numerals.strays, "number", notes)
    if numerals.infinite.any():
        count = counted(cells.rows_with(numerals.infinite), "infinite value")
        example = cells.example(numerals.infinite)
        notes.append(f"Column {name}: {count} taken as missing, such as {example}.")
    # A currency may be left off some cells, but 12 beside 12% is a hundred times larger.
    if len([symbol for symbol in numerals.symbols if symbol or "%" in numerals.symbols]) > 1:
        symbols = listed([symbol or "no symbol" for symbol in numerals.symbols])
        notes.append(f"Column {name} mixes {symbols}. Check that its numbers are on one scale.")

    details = [extent(values, shown_number)]
    details += ["decimal comma"] * (mark.value == ",")
    details += ["% as hundredths"] * ("%" in numerals.symbols)
    details += [f"in {numerals.unit}"] * bool(numerals.unit)
    record |= {"unit": numerals.unit, "percent": "%" in numerals.symbols, "tiny": are_tiny(values)}
    return finished_column(cells, "numeric", values, numerals.strays, details, record)


def finished_column(
    cells: Cells, kind: str, values: Floats, strays: Bools, details: list[str], rule: Reading
) -> tuple[Floats, Reading]:
    """From a value for each distinct text to one for each row, and the column's reading."""
    if missing := cells.rows_with(np.isnan(values)):
        details = [*details, f"{missing:,} missing"]
    known_strays = cells.folded.filter(strays)[:20].to_pylist() if strays.any() else []
    reading = {"name": cells.name, "kind": kind, "detail": "; ".join(details)}
    return values[cells.codes], reading | rule | {"strays": known_strays, "range": range_of(values)}


def _bounds(cells: Cells, numerals: Numerals, values: Floats) -> Choice:
    """New rows may hold <3 though these do not, so the reading always allows it."""
    if numerals.bounded is None or not numerals.bounded.any():
        return Choice(True)
    count = counted(cells.rows_with(numerals.bounded), "cell")
    return Choice(
        True,
        f"Column {quoted(cells.name)}: {count} with only a limit placed just beyond it, such as "
        f"{cells.example(numerals.bounded)}, which was read as "
        f"{shown_number(values[numerals.bounded][0])}.",
    )


def _guess_mark(cells: Cells, numerals: Numerals, notation: Notation) -> Choice:
    doubtful = numerals.doubtful
    written = "," if (doubtful & cells.match_folded(",")).any() else "."
    # Beside 760, 1.792 is more likely 1792: numbers with three decimals are seldom whole.
    hundreds = numerals.read & ~doubtful & (np.abs(numerals.with_point) >= 100)
    is_grouping = hundreds.sum() > 1 or (written == "," and notation.sheet.separator != ";")
    mark = {".": ",", ",": "."}[written] if is_grouping else written
    has_hint = notation.shown("decimal") or notation.sheet.separator == ";"
    if not (written == "," or is_grouping or has_hint):
        return Choice(mark)
    return Choice(
        mark,
        f"Column {quoted(cells.name)}: the {MARK_NAMES[written]} of {cells.example(doubtful)} "
        f"could mark decimals or thousands, and was taken to mark "
        f"{'thousands' if is_grouping else 'decimals'}. If not, save the numbers like 1234.5.",
    )


def note_strays(cells: Cells, strays: Bools, thing: str, notes: list[str]) -> None:
    if strays.any():
        notes.append(
            f"Column {quoted(cells.name)}: {counted(cells.rows_with(strays), 'cell')} with no "
            f"{thing} taken as missing, such as {cells.example(strays)}."
        )
