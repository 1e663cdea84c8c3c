"""Rows under the header that still describe the columns: units, questions, a tool's own codes.

Such a row has nothing in common with the rows below it. One cell that fits its column makes the
row data, since it is better to keep a header than to lose a row.
"""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile, zip_longest

from fewfit.datasets.formats.stacked import plain_name
from fewfit.datasets.sheets.cells import DASHES, MISSING, NO_NUMBER
from fewfit.datasets.sheets.quoting import quoted
from fewfit.datasets.sheets.sheet import Row

MOST = 5  # such rows under one header
WIDEST = 200  # columns that are looked at
FEWEST_BELOW = 5  # rows that show what a column holds
QUANTITY = re.compile(r"[\W\d]*\d([\W\deTZ]*| ?[^\d/^=]{1,8})")  # 12, <0.5, 12 kg, 2024-01-31 08:00
ASKS = ("?", "\uff1f")
OWN_NUMBER = re.compile(r"(?<![\w^])\d+(?![\d/^])")  # as in "about 5", and not "m2" or "1/min"


@dataclass
class Likeness:
    """How the cells of a row compare with the columns below them."""

    fitting: int = 0
    words: int = 0  # above a column of numbers or dates
    new: int = 0  # above a column whose few values recur, and none of them
    captions: int = 0  # cells that read as a column's description

    @property
    def odd(self) -> int:
        return self.words + self.new

    @property
    def is_header(self) -> bool:
        if self.fitting or self.odd < 2:
            return False
        return self.captions > 0 or self.words > 1 or (self.words > 0 and self.odd > 2)


def count_subheaders(header: list[str], rows: list[Row], notes: list[str]) -> int:
    """How many of the first rows under the header are no data."""
    table = [[cell.strip() for cell in cells[:WIDEST]] for _, cells in rows]
    names = [name.strip() for name in header[:WIDEST]]
    table[1:] = takewhile(lambda cells: cells != names, table[1:])  # a second export has its own
    likenesses = []
    for count in range(min(MOST, len(table) - 1), 0, -1):
        below = table[count:]
        likenesses = [_compare(table[0], names, below)]
        if not likenesses[0].fitting:
            likenesses += [_compare(cells, names, below) for cells in table[1:count]]
        all_odd = all(each.odd and not each.fitting for each in likenesses)
        is_sure = len(below) >= FEWEST_BELOW or sum(each.captions for each in likenesses) > 1
        if all_odd and is_sure and likenesses[-1].is_header:
            for number, cells in rows[:count]:
                notes.append(
                    f"Left out row {number}: it looks like units or a further header, "
                    f"with {_example(cells)}."
                )
            return count
    if likenesses and likenesses[0].odd > max(1, 3 * likenesses[0].fitting):
        notes.append(
            f"Row {rows[0][0]} is unlike the rows below it, with {_example(rows[0][1])}. "
            "It was kept as data. If it is part of the header, delete it."
        )
    return 0


def _compare(cells: list[str], names: list[str], below: list[list[str]]) -> Likeness:
    likeness = Likeness()
    in_row = Counter(cells)
    for cell, name, column in zip(cells, names, zip_longest(*below, fillvalue=""), strict=False):
        if likeness.fitting > FEWEST_BELOW and likeness.fitting > likeness.odd:
            break  # plainly data
        values = Counter(value for value in column if not _is_gap(value))
        if _is_gap(cell) or not values:
            continue
        quantities = [value for value in values.elements() if QUANTITY.fullmatch(value)]
        is_measured = len(quantities) >= 0.8 * values.total()
        if cell.lower() in map(str.lower, values):
            # A tick box is headed by its only value, and is blank where it is not ticked.
            likeness.fitting += len(values) > 1 or "" not in column
        elif (is_measured and QUANTITY.fullmatch(cell)) or _shares_a_shape(cell, values):
            likeness.fitting += 1
        elif cell.lower() not in NO_NUMBER:
            is_word = is_measured and (len(cell.split()) > 3 or not OWN_NUMBER.search(cell))
            is_new = not is_measured and values.total() >= max(FEWEST_BELOW, 3 * len(values))
            likeness.words += is_word
            likeness.new += is_new
            is_long = len(cell) > max(15, 2 * max(map(len, values)))
            likeness.captions += (
                (is_word and is_long)
                or (is_new and (is_long or in_row[cell] > 1))
                or (cell.endswith(ASKS) and not any(value.endswith(ASKS) for value in values))
                or plain_name(cell) == plain_name(name)
            )
    return likeness


def _is_gap(cell: str) -> bool:
    return cell.lower() in MISSING or cell in DASHES


def _shares_a_shape(cell: str, values: Counter[str]) -> bool:
    """As the codes P017 and P204 do, or two dates with the month in letters."""

    def shape(text: str) -> str:
        return re.sub(r"[^\W_]", "x", text)

    has_digit = re.compile(r"\d").search
    return bool(has_digit(cell)) and shape(cell) in map(shape, filter(has_digit, values))


def _example(cells: list[str]) -> str:
    return quoted(next(cell.strip() for cell in reversed(cells) if cell.strip()))
