"""Finding the table among the rows of a text file or a worksheet: its header, body and footer."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np
import pyarrow.compute as pc

from fewfit.datasets.sheets import limits
from fewfit.datasets.sheets.cells import DASHES, MISSING, NO_NUMBER, mask
from fewfit.datasets.sheets.quoting import counted, quoted
from fewfit.datasets.sheets.sheet import Row, Sheet, column_names, gather, name_keys
from fewfit.errors import InputError

HEAD = 100  # the header is among this many first rows
FOOT = 10  # and totals and footnotes among this many last ones
NUMBER = re.compile(r"\s*[-+]?[\d.,]*\d([eE][-+]?\d+)?\s*")
TOTAL = re.compile(
    r"((grand|sub) ?)?(totals?|totaux|totale|sum|summe|somme|gesamt|average|mean)( général)? ?:?",
    re.IGNORECASE,
)


def filled_rows(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if row[1] and (row[1][0].strip() or "".join(row[1]).strip()))


def find_header(head: list[Row], wanted: Sequence[str]) -> tuple[int, int]:
    """The header's place among a file's first rows, and how many of the wanted names it has."""
    filled = [sum(map(bool, map(str.strip, cells))) for _, cells in head]
    usual = sorted(filled)[len(filled) * 3 // 4]
    first_wide = next(place for place, count in enumerate(filled) if 2 * count > usual)
    keys = set(name_keys(wanted))
    best, best_rank = first_wide, (0, 0)
    for place, (_, cells) in enumerate(head):
        if place > first_wide and any(map(NUMBER.fullmatch, cells)):
            continue
        if filled[place] < min(2, usual):
            continue
        named = [column for column, key in enumerate(name_keys(cells)) if key in keys]
        if place > first_wide and any(_recurs(head, filled, place, column) for column in named):
            continue  # a row of data in which a value is spelt like a wanted name
        rank = (len(named), filled[place] + (not cells[0].strip()))  # an index has no name
        if named and rank > best_rank:
            best, best_rank = place, rank
    return best, best_rank[0]


def lay_out(
    rows: Iterable[Row], wanted: Sequence[str], notes: list[str], lines: int, separator: str = ""
) -> Sheet:
    """The table whose header has the wanted names. The file has at most `lines` rows."""
    rows = filled_rows(rows)
    head = list(islice(rows, HEAD))
    if not head:
        raise InputError("it is empty.")
    place, _ = find_header(head, wanted)
    number, header = head[place]
    limits.check_shape(lines - number, len(header))
    if place:
        notes.append(f"The header is row {number}. What is above it was left out.")
    below = head[place + 1 :]
    # With commas between values, one value too many may as well be a decimal comma.
    if separator != "," and _have_row_names(below, len(header)):
        header = ["", *header]
        notes.append("The header has one name too few, so the first column was taken as unnamed.")
    if _starts_with_units(below):
        notes.append(f"Left out row {below.pop(0)[0]}: it looks like units or a second header.")
    names = column_names(header, notes)
    body = _body(chain(below, rows), header, notes)
    columns, row_numbers = gather(body, len(header))
    if not len(row_numbers):
        raise InputError("it has no rows below its header.")
    used = {
        name: column
        for name, written, column in zip(names, header, columns, strict=True)
        if written.strip() or pc.any(pc.not_equal(pc.utf8_trim_whitespace(column), "")).as_py()
    }
    return _without_footer(Sheet(used, row_numbers, notes=notes, separator=separator))


def _recurs(head: list[Row], filled: list[int], place: int, column: int) -> bool:
    """Whether another row of the table has the same text in this column."""
    row = head[place][1]
    return any(
        cells[column : column + 1] == [row[column]] and cells != row
        for other, (_, cells) in enumerate(head)
        if other > place or filled[other] >= filled[place]
    )


def _have_row_names(rows: list[Row], width: int) -> bool:
    """As R writes a table: each row starts with a name of its own, and the header does not."""
    firsts = {cells[0] for _, cells in rows if len(cells) == width + 1 and cells[-1]}
    return len(firsts) == len(rows) > 2


def _starts_with_units(rows: list[Row]) -> bool:
    """Whether the first row has no number, but words above two or more columns of numbers."""
    if len(rows) < 6 or any(cell.strip()[:1].isdigit() for cell in rows[0][1]):
        return False
    words_above_numbers = [
        first
        for first, *others in zip(*(cells for _, cells in rows[:6]), strict=False)
        if all(map(NUMBER.fullmatch, others))
        and first.strip().lower() not in (*MISSING, *DASHES, *NO_NUMBER)
    ]
    return len(words_above_numbers) > 1 and not any(
        re.search(r"(?<![a-zA-Z^])\d", first) for first in words_above_numbers
    )


def _body(rows: Iterable[Row], header: list[str], notes: list[str]) -> Iterator[Row]:
    """The rows at the header's width. Nothing that could shift a value passes in silence."""
    width = len(header)
    named = max(place for place, name in enumerate(header, 1) if name.strip())
    short, repeats = [], []
    for number, cells in rows:
        if len(cells) != width:
            if "".join(cells[width:]).strip():
                raise InputError(
                    f"row {number} has {len(cells)} values, but the header names {width}. "
                    "Put quotes around a value that holds the separator, and name every column."
                )
            if len(cells) == 1 and cells[0].startswith(("#", "```")) and width > 1:
                continue
            if len(cells) < named:
                short.append(number)
            cells = cells[:width] + [""] * (width - len(cells))
        if cells == header:
            repeats.append(number)
        else:
            yield number, cells
    if short:
        notes.append(
            f"{counted(len(short), 'row')} had fewer values than the header (first: row "
            f"{short[0]}). The last columns were taken as missing: check that no value is shifted."
        )
    if repeats:
        notes.append(
            f"Left out {counted(len(repeats), 'repeat')} of the header (first: row {repeats[0]})."
        )


def _without_footer(sheet: Sheet) -> Sheet:
    """Leave out the totals and footnotes under the table."""
    height = end = len(sheet.row_numbers)
    tails = [column[-FOOT:].to_pylist() for column in sheet.columns.values()]
    notes = []
    for cells in reversed([*zip(*tails, strict=True)][1:]):
        used = [place for place, cell in enumerate(cells) if cell.strip()]
        label = cells[used[0]]
        is_footnote = used == [0] and len(cells) > 2 and " " in label.strip()
        has_words = any(cells[place].strip()[0].isalpha() for place in used[1:])
        if has_words or not (is_footnote or TOTAL.fullmatch(label.strip())):
            break
        if mask(pc.equal([*sheet.columns.values()][used[0]], label)).sum() > 1:
            break
        end -= 1
        kind = "footnote" if is_footnote else "total"
        notes.append(f"Left out row {sheet.row_numbers[end]} as a {kind}: {quoted(label)}.")
    return replace(sheet.keep(np.arange(height) < end), notes=sheet.notes + notes[::-1])
