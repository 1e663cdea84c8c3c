"""Finding the header among the first rows of a text file or a worksheet."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from fewfit.datasets.sheets.sheet import Row, name_keys

HEAD = 100  # the header is among this many first rows
NUMBER = re.compile(r"\s*[-+]?[\d.,]*\d([eE][-+]?\d+)?\s*")


def filled_rows(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if row[1] and (row[1][0].strip() or "".join(row[1]).strip()))


def find_header(head: list[Row], wanted: Sequence[str]) -> tuple[int, int]:
    """The header's place among a file's first rows, and how many of the wanted names it has."""
    filled = [sum(map(bool, map(str.strip, cells))) for _, cells in head]
    if len(head) > 1 and len(head[0][1]) == 2 and NUMBER.fullmatch(head[1][1][0]):
        filled[0] += not head[0][1][0].strip()  # pandas' index has no name
    usual = sorted(filled)[len(filled) * 3 // 4]
    first_wide = next(place for place, count in enumerate(filled) if 2 * count > usual)
    keys = set(name_keys(wanted))
    best, best_rank = first_wide, (0, 0)
    candidates = {
        place: cells
        for place, (_, cells) in enumerate(head)
        if filled[place] >= min(2, usual)
        and not (place > first_wide and any(map(NUMBER.fullmatch, cells)))
    }
    every_key = iter(name_keys([*chain(*candidates.values())]))  # each call has a high fixed cost
    for place, cells in candidates.items():
        named = [column for column in range(len(cells)) if next(every_key) in keys]
        if place > first_wide and any(_recurs(head, filled, place, column) for column in named):
            continue  # a row of data in which a value is spelt like a wanted name
        rank = (len(named), filled[place] + (not cells[0].strip()))  # an index has no name
        if named and rank > best_rank:
            if best_rank[0] and place > best + 2 and _shares_names(head[best][1], cells):
                break  # the header of a second export, which must not hide the first
            best, best_rank = place, rank
    return best, best_rank[0]


def _shares_names(header: list[str], cells: list[str]) -> bool:
    names = {*name_keys(header)} - {""}
    return 2 * len(names.intersection(name_keys(cells))) > max(2, len(names))


def _recurs(head: list[Row], filled: list[int], place: int, column: int) -> bool:
    """Whether another row of the table has the same text in this column."""
    row = head[place][1]
    return any(
        cells[column : column + 1] == [row[column]] and cells != row
        for other, (_, cells) in enumerate(head)
        if other > place or filled[other] >= filled[place]
    )
