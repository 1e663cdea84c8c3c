"""Whether a round's cells are still the table's, once a spreadsheet has had its way with either."""

import re
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fewfit.arrays import Bools, Floats, Ints
from fewfit.datasets.columns.dates import read_dates
from fewfit.datasets.columns.matching import truths
from fewfit.datasets.columns.nominals import among
from fewfit.datasets.columns.numerals import read_numerals
from fewfit.datasets.sheets.cells import Cells, mask, matches

# A spreadsheet saves a number as it shows it: to 11 characters, or as 1.23457E+17.
FEWEST_DIGITS, FEWEST_SCIENTIFIC = 6, 3
LONGEST_CELL = 32_000  # Excel cuts a text a little further on
# What it takes for a date or a time, and may rewrite beyond recall: 3-4, 1/2, 1.5, SEPT2.
_DATE_LIKE = r"^(\d{1,4}([-/.:] ?\d{1,4}){1,2}\.?|[a-z]{3,9}[- ]?\d{1,4}|\d{1,2}[- ]?[a-z]{3,9})$"
_REWRITTEN = r"^(\d{1,2}[-. ]+\pL{3,4}\.?|\pL{3,4}[-. ]+\d\d)$"
# As it writes TRUE and FALSE in other languages.
_TRUE = (
    "wahr",
    "vrai",
    "verdadero",
    "verdadeiro",
    "vero",
    "waar",
    "sant",
    "sand",
    "sann",
    "tosi",
    "prawda",
    "pravda",
    "igaz",
    "истина",
)
_FALSE = (
    "falsch",
    "faux",
    "falso",
    "onwaar",
    "falskt",
    "falsk",
    "usann",
    "epätosi",
    "fałsz",
    "nepravda",
    "hamis",
    "ложь",
)


def agree(saved: pa.ChunkedArray, original: pa.ChunkedArray) -> Bools:
    """For two columns of one length, whether each pair of cells says the same."""
    one, other = _each_row(saved), _each_row(original)
    texts = [list(map(_core, cells.folded.to_pylist())) for cells in (one, other)]
    same = np.array([a == b for a, b in zip(*texts, strict=True)], dtype=bool)
    if same.all():
        return same
    same |= ~one.filled & ~other.filled
    same |= (_truths(one) == _truths(other)) & (_truths(one) >= 0)
    same |= [_lost_letters(a, b) for a, b in zip(*texts, strict=True)]
    return same | _same_numbers(one, other) | _same_dates(one, other)


def _each_row(column: pa.ChunkedArray) -> Cells:
    """Cells with a text for each row, so that two columns can be compared place by place."""
    rows = np.arange(len(column))
    cells = Cells.of("", column, rows)
    return Cells("", _without_guard(cells.texts.take(cells.codes)), rows, rows)


def _core(text: str) -> str:
    return text[:LONGEST_CELL].strip()


def _truths(cells: Cells) -> Ints:
    return np.select(
        [among(cells.folded, _TRUE), among(cells.folded, _FALSE)], [1, 0], truths(cells.texts)
    )


def _lost_letters(saved: str, original: str) -> bool:
    """A narrow encoding writes ? for a letter that it lacks, or drops its accent."""
    if original.isascii() or len(saved) != len(original):
        return False
    return all(
        now == was or (not was.isascii() and now in ("?", normalize("NFD", was)[0]))
        for now, was in zip(saved, original, strict=True)
    )


def _same_numbers(one: Cells, other: Cells) -> Bools:
    first, second = read_numerals(one, ""), read_numerals(other, "")
    slack = np.maximum(_rounding(one), _rounding(other))
    same = np.zeros(len(slack), dtype=bool)
    for a in first.with_point, first.with_comma:
        for b in second.with_point, second.with_comma:
            # A spreadsheet keeps 15 digits, and of a fraction shows 9 with no zeros at the end.
            unseen = np.abs(a) * np.where((a % 1 == 0) & (b % 1 == 0), 1e-14, 1e-9)
            same |= np.abs(a - b) <= slack + unseen
    # Where a point marks thousands, 39.123456 is taken for a whole number, and comes back grouped.
    digits = (pc.replace_substring(cells.texts, ".", "") for cells in (one, other))
    return same | (matches(one.texts, r"^-?\d{1,3}(\.\d{3}){2,}$") & mask(pc.equal(*digits)))


def _rounding(cells: Cells) -> Floats:
    """Half the last digit of each number that has digits enough to have been rounded."""
    slack = np.zeros(len(cells.texts))
    for place, text in enumerate(cells.folded.to_pylist()):
        if found := re.fullmatch(r"-?(\d*)[.,](\d+)(?:e([-+]?\d{1,3}))?", text):
            power = min(int(found[3] or 0), 300)
            if len(found[1] + found[2]) >= (FEWEST_SCIENTIFIC if power else FEWEST_DIGITS):
                slack[place] = 0.51 * 10.0 ** (power - len(found[2]))
    return slack


def _same_dates(one: Cells, other: Cells) -> Bools:
    first, second = read_dates(one), read_dates(other)
    same = matches(other.folded, _DATE_LIKE) & ~second.read
    same &= first.read | matches(one.folded, _REWRITTEN)
    same |= second.read & matches(one.folded, _REWRITTEN)
    # Of a time with a fraction of a second, Excel shows only the minutes and the seconds.
    same |= matches(other.folded, r":\d\d[.,]\d") & matches(one.folded, r"^\d\d:\d\d[.,]\d$")
    for a in *first.days.values(), first.year_first:
        for b in *second.days.values(), second.year_first:
            same |= np.abs(a - b) < 1 / (24 * 60)  # the seconds are often dropped
    return same


def _without_guard(texts: pa.Array) -> pa.Array:
    """Some spreadsheets save the apostrophe that `without_formula` adds, and some do not."""
    return pc.replace_substring_regex(texts, "^'+ ?", "")
