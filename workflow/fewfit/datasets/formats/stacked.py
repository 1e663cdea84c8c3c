"""Several exports in one file, one below the other, each under a header of its own."""

import re
from collections.abc import Iterable, Iterator

from fewfit.datasets.formats.row_names import ROW_NAMES
from fewfit.datasets.sheets.quoting import counted, listed
from fewfit.datasets.sheets.sheet import Row
from fewfit.errors import InputError

HAS_LETTER = re.compile(r"[^\W\d_]").search
IGNORED = re.compile(r'[\s_"\ufeff]')  # a byte-order mark also keeps the quotes after it


def unstacked(
    header: list[str],
    subheaders: list[Row],
    sample: list[Row],
    rows: Iterable[Row],
    notes: list[str],
) -> Iterator[Row]:
    """The rows without later headers, in the first header's order. `sample` is the first rows."""
    telling = _telling_names(header, sample)
    # Most rows are passed on after a look at three cells, since there may be millions.
    spellings = {header[0]} | {
        spelling
        for name in header
        if plain_name(name) in telling
        for spelling in (name, name.strip(), name.lower(), name.upper(), name.title())
    }
    further = [sorted(cells) for _, cells in subheaders]
    order: list[int] | None = None
    repeats: list[int] = []
    moved: list[int] = []
    under_header = False
    for row in rows:
        number, cells = row
        if (
            cells[0] in spellings or cells[-1] in spellings or cells[len(cells) // 2] in spellings
        ) and (cells == header or _names_columns(cells, header, telling)):
            order, under_header = _order(header, row), True
            (moved if order else repeats).append(number)
        elif not (under_header and sorted(cells) in further):
            under_header = False
            yield (number, _in_order(cells, order)) if order else row
    if repeats:
        notes.append(
            f"Left out {counted(len(repeats), 'repeat')} of the header (first: row {repeats[0]})."
        )
    if moved:
        notes.append(
            f"Left out {counted(len(moved), 'repeat')} of the header in another order (first: row "
            f"{moved[0]}). The values below were matched to their columns by name."
        )


def plain_name(text: str) -> str:
    return IGNORED.sub("", text).lower()


def _telling_names(header: list[str], sample: list[Row]) -> set[str]:
    """The names that tell a header from data: words that no row of data has as a value."""
    names = {plain_name(name) for name in header if HAS_LETTER(name)}
    values: set[str] = set()
    for cells in (cells for _, cells in sample if HAS_LETTER("".join(cells))):
        found = names.intersection(map(plain_name, filter(HAS_LETTER, {*cells})))
        if found and not _names_columns(cells, header, names):
            values |= found
    return names - values


def _names_columns(cells: list[str], header: list[str], names: set[str]) -> bool:
    """Whether most of the row is these names, each once."""
    found = names.intersection(map(plain_name, cells))
    if len(found) < 2:
        return False
    width = min(len({*row} - {""}) for row in (cells, header))
    repeats = sum(plain_name(cell) in found for cell in cells) - len(found)
    return 2 * len(found) > width and repeats <= len(header) - len({*header})


def _order(header: list[str], later: Row) -> list[int] | None:
    """Where each column stands under a later header, or None if all stand where they did."""
    number, cells = later
    if header[0] == ROW_NAMES and len(cells) == len(header) - 1:
        cells = [ROW_NAMES, *cells]
    first, second = list(map(plain_name, header)), list(map(plain_name, cells))
    second += [""] * (len(first) - len(second))
    if sorted(filter(None, first)) != sorted(filter(None, second)):
        shared = {*first} & {*second}
        others = [name for name in header + cells if plain_name(name) not in shared | {""}]
        raise InputError(
            f"row {number} is a second header, whose columns differ from the first's"
            f"{f' in {listed(others)}' if others else ''}. Give both parts the same columns."
        )
    places: dict[str, list[int]] = {}
    for place, name in enumerate(second):
        places.setdefault(name, []).append(place)
    order = [places[name].pop(0) for name in first]
    return None if order == [*range(len(first))] else order + places.get("", [])


def _in_order(cells: list[str], order: list[int]) -> list[str]:
    if len(cells) == 1 and cells[0].startswith("#"):
        return cells
    moved = [cells[place] if place < len(cells) else "" for place in order] + cells[len(order) :]
    while len(moved) > len(cells) and not moved[-1]:  # a short row is still seen to be short
        moved.pop()
    return moved
