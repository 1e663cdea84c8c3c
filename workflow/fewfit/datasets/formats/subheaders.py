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
# What Orange and other tools write under a column's name, to give its type or its role.
TYPE = re.compile(
    r"continuous|discrete|nominal|ordinal|categor(y|ical)|factor|numeric(al)?|number|real|double"
    r"|decimal|integer|(u?int|float)\d*|bool(ean)?|logical|binary|str(ing)?|text|object|character"
    r"|(var)?char(\(\d+\))?|date|time|datetime(64.*)?|timestamp|class|meta|ignore|weight|target"
    r"|feature|[cdstmiw]",
    re.IGNORECASE,
)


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
    counts = range(min(MOST, len(table) - 1), 0, -1)
    count = next((each for each in counts if _are_headers(table[:each], names, table[each:])), 0)
    for number, cells in rows[:count]:
        notes.append(
            f"Left out row {number}: it looks like units or a further header, "
            f"with {_example(cells)}."
        )
    if counts and not count:
        first = compare(table[0], names, table[1:])
        if first.odd > max(1, 3 * first.fitting):
            notes.append(
                f"Row {rows[0][0]} is unlike the rows below it, with {_example(rows[0][1])}. "
                "It was kept as data. If it is part of the header, delete it."
            )
    return count


def _are_headers(top: list[list[str]], names: list[str], below: list[list[str]]) -> bool:
    others = [cells for cells in top if not _names_types(cells, below)]
    if not others:  # one word alone may well be a value
        return sum(bool(cell) for cells in top for cell in cells) > 1
    likenesses = []
    for cells in others:
        likenesses.append(compare(cells, names, below))
        if likenesses[-1].fitting or not likenesses[-1].odd:
            return False
    if all(map(_has_only_units, others, likenesses)):
        return True
    is_sure = len(below) >= FEWEST_BELOW or sum(each.captions for each in likenesses) > 1
    return is_sure and (likenesses[-1].is_header or others[-1] is not top[-1])


def _names_types(cells: list[str], below: list[list[str]]) -> bool:
    """Whether each cell is a type or a role that its column lacks, or lists the column's values."""
    if not any(map(TYPE.fullmatch, cells)):
        return False
    columns = zip_longest(*below, fillvalue="")
    pairs = [
        (cell, {*column}) for cell, column in zip(cells, columns, strict=False) if not _is_gap(cell)
    ]
    types = [(cell, values) for cell, values in pairs if TYPE.fullmatch(cell)]
    lists = [cell for cell, values in pairs if " " in cell and values <= {*cell.split(), *MISSING}]
    is_sure = len(below) >= FEWEST_BELOW or any(len(cell) > 1 for cell, _ in types)
    are_new = 2 * sum(cell not in values for cell, values in types) > len(types)
    return len(types) + len(lists) == len(pairs) and is_sure and are_new


def _has_only_units(cells: list[str], likeness: Likeness) -> bool:
    """Words above numbers and nothing else would give nothing to learn from, or to predict by."""
    return len(cells) > 1 and likeness.words == sum(not _is_gap(cell) for cell in cells)


def compare(cells: list[str], names: list[str], below: list[list[str]]) -> Likeness:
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
