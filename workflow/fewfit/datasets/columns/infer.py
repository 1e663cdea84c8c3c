"""Deciding what one column is: numbers, dates, nominal values, or something to leave out."""

from dataclasses import dataclass, replace

import numpy as np

from fewfit.arrays import Floats
from fewfit.datasets.columns import codes, identifiers
from fewfit.datasets.columns.bounds import are_bands, with_bounds
from fewfit.datasets.columns.choices import Choice, Reading, recorded
from fewfit.datasets.columns.date_column import as_dates, by_own_clock
from fewfit.datasets.columns.dates import Dates, read_dates
from fewfit.datasets.columns.nominals import Nominal, note_merged, read_nominal, value_keys
from fewfit.datasets.columns.notation import Notation
from fewfit.datasets.columns.numerals import Numerals, read_numerals
from fewfit.datasets.columns.quantities import as_numbers
from fewfit.datasets.sheets import limits
from fewfit.datasets.sheets.cells import Cells, fills
from fewfit.datasets.sheets.quoting import counted, listed, quoted
from fewfit.errors import InputError
from fewfit.remedies import option
from fewfit.text.texts import Texts

MANY_VALUES = 1_000  # past this, the rarer values of a column are pooled
KEPT_VALUES = 200
POOL = "(rarer values)"


@dataclass(frozen=True)
class Feature:
    reading: Reading
    x: Floats | None = None  # None for a column that is left out
    values: tuple[str, ...] | None = None
    texts: Texts | None = None
    clock: Floats | None = None  # of dates: as `x`, but not taken to UTC


def left_out(name: str, kind: str, detail: str) -> Feature:
    return Feature({"name": name, "kind": kind, "detail": detail})


def infer_column(cells: Cells, notation: Notation, notes: list[str]) -> Feature:
    if isinstance(cells.declared, tuple):
        return _words(cells, notes)
    if not codes.may_be_lists(cells):
        return _by_form(cells, notation, notes)
    lists = codes.guess_lists(cells, "." in notation.at_a_glance().shown("decimal"))
    feature = _words(cells, notes) if lists.value else _by_form(cells, notation, notes)
    return _with_choice(feature, "lists", lists, notes)


def _by_form(cells: Cells, notation: Notation, notes: list[str]) -> Feature:
    plain = read_numerals(cells)
    numerals = with_bounds(cells, plain)
    if are_bands(cells, numerals):
        numerals = plain
    if cells.declared == "numeric" or fills(cells, numerals.read | numerals.infinite):
        return _digits(cells, numerals, notation, notes)
    dates = read_dates(cells)
    if cells.declared == "date" or fills(cells, dates.read):
        return _dates(cells, dates, notation, notes)
    if codes.are_pairs(cells):
        return _pairs(cells, notes)
    exact = codes.have_decimal_parts(cells) and bool(codes.twins(cells).any())
    feature = _words(cells, notes, exact)
    if feature.x is not None and 2 * cells.rows_with(numerals.read) > cells.rows_with(cells.filled):
        notes.append(
            f"Column {quoted(cells.name)} is mostly numbers, but was read as nominal for values "
            f"such as {cells.example(numerals.strays)}. To read it as numbers, add "
            f"{option('numeric', cells.name)}."
        )
    return feature


def _dates(cells: Cells, dates: Dates, notation: Notation, notes: list[str]) -> Feature:
    x, reading = as_dates(cells, dates, notation, notes)
    return Feature(reading, x, clock=by_own_clock(cells, dates, x))


def _digits(cells: Cells, numerals: Numerals, notation: Notation, notes: list[str]) -> Feature:
    """A column whose texts read as numbers, though they may be ids or codes."""
    if (long := codes.guess_long_codes(cells, numerals)).value:
        feature = _words(cells, notes)
        return feature if feature.x is None else _with_choice(feature, "codes", long, notes)
    if identifiers.numbers_are_ids(cells.name, numerals.values(None)[cells.codes]):
        return id_column(cells, int(numerals.read.sum()), cells.rows_with(numerals.read), notes)
    are_codes = Choice(False) if cells.declared else codes.guess_codes(cells, numerals)
    if are_codes.value:
        feature = _words(cells, notes, _has_dotted_codes(cells))
    else:
        x, reading = as_numbers(cells, numerals, notation, notes)
        feature = Feature(reading, x)
    return _with_choice(feature, "codes", are_codes, notes)


def _with_choice(feature: Feature, key: str, choice: Choice, notes: list[str]) -> Feature:
    record = recorded({key: choice}, notes)
    record["guesses"] |= feature.reading.get("guesses", {})
    return replace(feature, reading=feature.reading | record)


def numeric_column(cells: Cells, notation: Notation, notes: list[str]) -> Feature:
    """A column that the user says holds numbers, or dates."""
    numerals, dates = with_bounds(cells, read_numerals(cells)), read_dates(cells)
    if cells.rows_with(dates.read) > cells.rows_with(numerals.read):
        return _dates(cells, dates, notation, notes)
    if numerals.strays.any() and not numerals.read.any():
        raise InputError(
            f"column {quoted(cells.name)} should hold numbers or dates, but has only values such "
            f"as {cells.example(numerals.strays)}."
        )
    x, reading = as_numbers(cells, numerals, notation, notes)
    return Feature(reading, x)


def nominal_column(cells: Cells, notes: list[str]) -> Feature:
    """A column that the user says is nominal."""
    as_written, exact = is_taken_as_written(cells), _has_dotted_codes(cells)
    return _nominal(cells, read_nominal(cells, as_written, exact), as_written, exact, notes)


def is_taken_as_written(cells: Cells) -> bool:
    """Words that are said to be nominal stay as they are. Among numbers, NA is a missing value."""
    return bool(read_numerals(cells).strays.any())


def _has_dotted_codes(cells: Cells) -> bool:
    return codes.have_decimal_parts(cells) or bool(codes.twins(cells).any())


def _pairs(cells: Cells, notes: list[str]) -> Feature:
    """Cells such as 120/80 are values if they repeat enough. They are never an id."""
    feature = _words(cells, [])
    fate = "was left out" if feature.x is None else "was read as nominal, which loses their order"
    notes.append(
        f"Column {quoted(cells.name)} has two numbers in a cell, such as "
        f"{cells.example(cells.filled)}, and {fate}. To use the numbers, split it into two "
        "columns, or turn each cell into one number."
    )
    if feature.x is None:
        return left_out(cells.name, "pairs", "left out: two numbers in a cell")
    return feature


def _words(cells: Cells, notes: list[str], exact: bool = False) -> Feature:
    nominal = read_nominal(cells, exact=exact)
    name, distinct, rows = cells.name, len(nominal.values), int((nominal.codes >= 0).sum())
    if isinstance(cells.declared, tuple):
        distinct = len(np.unique(nominal.codes[nominal.codes >= 0]))
    elif not rows:
        notes.append(f"Left out column {quoted(name)}: it has no values.")
        return left_out(name, "empty", "left out: no values")
    elif identifiers.is_free_text(nominal.values, rows):
        notes.append(
            f"Left out column {quoted(name)}: it looks like free text. To learn from its words, "
            f"add {option('text', name)}. To use each text as a value, add "
            f"{option('nominal', name)}."
        )
        return left_out(name, "text", f"left out: free text, {distinct:,} different")
    if rows and identifiers.texts_are_ids(name, distinct, rows):
        return id_column(cells, distinct, rows, notes)
    if distinct > MANY_VALUES and cells.declared is None:
        return _pooled(cells, nominal, exact, notes)
    as_written = False
    if isinstance(cells.declared, tuple):
        # A file may declare both Aa and aa, and then the next file's must be told apart too.
        keys = value_keys(nominal.values, as_written=False, exact=exact)
        as_written = len(keys.unique()) < len(keys)
    return _nominal(cells, nominal, as_written, exact, notes)


def id_column(
    cells: Cells, distinct: int, rows: int, notes: list[str], content: str = ""
) -> Feature:
    """`content` says what it holds, if that identifies a person."""
    found = (
        f"{content}, " * bool(content) + f"{counted(distinct, 'value')} in {counted(rows, 'row')}"
    )
    advice = f"To use it, add {option('nominal', cells.name)} or {option('numeric', cells.name)}."
    if distinct < rows:
        advice += (
            f" If rows that share a value are of one subject, add {option('group', cells.name)}."
        )
    notes.append(f"Left out column {quoted(cells.name)}: it looks like an id ({found}). {advice}")
    return left_out(cells.name, "id", f"left out: an id, {found}")


def _pooled(cells: Cells, nominal: Nominal, exact: bool, notes: list[str]) -> Feature:
    counts = np.bincount(nominal.codes[nominal.codes >= 0])
    kept = np.sort(np.argsort(-counts, kind="stable")[:KEPT_VALUES])
    places = np.full(len(counts) + 1, float(KEPT_VALUES))
    places[kept], places[-1] = np.arange(KEPT_VALUES), np.nan
    detail = f"{len(counts):,} values, of which all but the {KEPT_VALUES} most common count as one"
    notes.append(
        f"Column {quoted(cells.name)} has {detail}. To keep them all, add "
        f"{option('nominal', cells.name)}."
    )
    reading = {"name": cells.name, "kind": "nominal", "detail": detail}
    rule = {"as_written": False, "exact": exact, "missing": nominal.missing, "pooled": True}
    values = (*nominal.values.take(kept).to_pylist(), POOL)
    return Feature(reading | rule, places[nominal.codes], values)


def _nominal(
    cells: Cells, nominal: Nominal, as_written: bool, exact: bool, notes: list[str]
) -> Feature:
    what = f"values in column {quoted(cells.name)}"
    limits.check(len(nominal.values), limits.MAX_VALUES, what, f"Add {option('drop', cells.name)}.")
    note_merged(cells, nominal, notes)
    values = tuple(nominal.values.to_pylist())
    detail = f"{counted(len(values), 'value')}: {listed(values)}"
    if missing := int((nominal.codes < 0).sum()):
        spelt = f" ({listed(nominal.missing)})" if nominal.missing else ""
        detail += f"; {missing:,} missing{spelt}"
    reading = {"name": cells.name, "kind": "nominal", "detail": detail}
    rule = {"as_written": as_written, "exact": exact, "missing": nominal.missing, "pooled": False}
    return Feature(reading | rule, nominal.as_floats(), values)
