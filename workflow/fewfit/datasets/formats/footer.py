"""Totals and footnotes under a table. "Average" may be a value, so the numbers decide."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fewfit.arrays import Floats
from fewfit.datasets.columns.dates import read_dates
from fewfit.datasets.columns.identifiers import texts_are_ids
from fewfit.datasets.columns.notation import proved_by
from fewfit.datasets.columns.numerals import read_numerals
from fewfit.datasets.sheets.cells import DASHES, MISSING, Cells, mask
from fewfit.datasets.sheets.quoting import quoted
from fewfit.datasets.sheets.sheet import Sheet

FOOT = 10  # totals and footnotes are among this many last rows
FEWEST_ABOVE = 5  # in fewer rows, a number may well be the largest or the sum by chance
SCALE = 7  # values of a rating scale
SUM = re.compile(
    r"((grand|sub) ?)?(totals?|totaux|totale|sum|summe|somme|gesamt)( général)? ?:?", re.IGNORECASE
)
MEAN = re.compile(r"((grand|sub) ?)?(average|mean) ?:?", re.IGNORECASE)


@dataclass(frozen=True)
class Column:
    """A column, of which the first `end` rows are data and a later row may sum them up."""

    name: str
    texts: pa.ChunkedArray
    end: int

    @cached_property
    def cells(self) -> Cells:
        return Cells.of(self.name, self.texts, np.arange(len(self.texts)))

    @cached_property
    def numbers(self) -> Floats:
        numerals = read_numerals(self.cells)
        return numerals.values("," if proved_by(numerals) == {","} else ".")[self.cells.codes]

    @cached_property
    def above(self) -> Floats:
        return self.numbers[: self.end][~np.isnan(self.numbers[: self.end])]

    @cached_property
    def n_filled(self) -> int:
        return int(self.cells.filled[self.cells.codes[: self.end]].sum())

    @property
    def holds_words(self) -> bool:
        return self.n_filled > 0 and not len(self.above)

    @property
    def holds_categories(self) -> bool:
        """Otherwise a word that it has not had before is out of place in it."""
        codes = self.cells.codes[: self.end]
        measured = max(len(self.above), int(read_dates(self.cells).read[codes].sum()))
        is_id = texts_are_ids(self.name, len(np.unique(codes)), self.end)
        return 2 * measured < self.n_filled and not is_id

    def is_sum(self, row: int) -> bool:
        total = self.above.sum()
        return len(self.above) > 1 and self._shows(row, total, abs(total) / 1000)

    def is_mean(self, row: int) -> bool:
        return len(self.above) > 1 and self._shows(row, self.above.mean(), 1e-9)

    def is_usual(self, row: int) -> bool:
        """Whether the cell is one of a few values, such as 0 and 1, that a mean may round to."""
        values = np.unique(self.above)
        return self.numbers[row] in values and len(values) <= SCALE

    def is_largest(self, row: int) -> bool:
        return len(self.above) >= FEWEST_ABOVE and abs(self.numbers[row]) > abs(self.above).max()

    def _shows(self, row: int, number: float, slack: float) -> bool:
        """Whether the cell is this number, rounded to the digits that the cell has."""
        text = self.texts[row].as_py()
        decimals = re.search(r"[.,](\d+)\D*(e0)?$", text)
        digits = (len(decimals[1]) if decimals else 0) + 2 * ("%" in text)
        return bool(abs(self.numbers[row] - number) <= 0.5 * 10.0**-digits + slack)


def without_footer(sheet: Sheet) -> Sheet:
    height = len(sheet.row_numbers)
    tails = [column[-FOOT:].to_pylist() for column in sheet.columns.values()]
    rows = dict(enumerate(zip(*tails, strict=True), max(height - FOOT, 0)))
    for end in filter(None, rows):
        columns = [Column(name, texts, end) for name, texts in sheet.columns.items()]
        notes = []
        for row in range(end, height):
            kind = _kind(columns, row, [cell.strip() for cell in rows[row]])
            if kind is None:
                break
            label = quoted(next(cell for cell in rows[row] if cell.strip()))
            notes.append(f"Left out row {sheet.row_numbers[row]} as a {kind}: {label}.")
        else:
            return replace(sheet.keep(np.arange(height) < end), notes=sheet.notes + notes)
    return sheet


def _kind(columns: list[Column], row: int, cells: list[str]) -> str | None:
    used = [place for place, cell in enumerate(cells) if cell.lower() not in (*MISSING, *DASHES)]
    if not used or any(cells[place][0].isalpha() for place in used[1:]):
        return None
    label, labelled = cells[used[0]], columns[used[0]]
    figures = [columns[place] for place in used[1:]]
    if used == [0] and len(cells) > 2 and " " in label and not any(cells[1:]):
        kind, found = "footnote", True
    elif SUM.fullmatch(label) or MEAN.fullmatch(label):
        kind, found = "total", _sums_up(label, labelled, figures, columns, row)
    else:
        kind, found = "total", _adds_up(figures + [labelled] * (not label[0].isalpha()), row)
    is_only = found and mask(pc.equal(labelled.texts, labelled.texts[row])).sum() == 1
    return kind if is_only else None


def _sums_up(
    label: str, labelled: Column, figures: list[Column], columns: list[Column], row: int
) -> bool:
    """Whether a row that is named like a total also behaves like one."""
    if not labelled.holds_categories or any(column.holds_words for column in figures):
        return True
    if MEAN.fullmatch(label):
        means = [column for column in figures if column.is_mean(row)]
        return sum(not column.is_usual(row) for column in means) > len(figures) - len(means)
    # Subtotals, or an edit since, spoil a sum. It is still large, and has no words beside it.
    return (
        any(column.is_sum(row) and not column.is_usual(row) for column in figures)
        or all(column.is_largest(row) for column in figures)
        or any(column.holds_words for column in columns if column is not labelled)
    )


def _adds_up(figures: list[Column], row: int) -> bool:
    """Whether a row under any other name, or none, holds nothing but its columns' sums."""
    return len(figures) > 1 and all(
        _stands_out(column, row) and column.is_sum(row) for column in figures
    )


def _stands_out(column: Column, row: int) -> bool:
    """A look at the last rows alone, which spares reading a long column for an ordinary row."""
    start = max(column.end - 100, 0)
    return Column(column.name, column.texts[start:], column.end - start).is_largest(row - start)
