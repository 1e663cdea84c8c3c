"""A file's table before its columns are typed. Every reader gives one."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from fewfit.arrays import Bools, Ints
from fewfit.datasets.sheets import limits
from fewfit.datasets.sheets.cells import Cells, Declared, fold, tidy
from fewfit.datasets.sheets.quoting import listed, quoted
from fewfit.errors import InputError, did_you_mean

Row: TypeAlias = tuple[int, list[str]]  # its number in the file, and its cells
BLOCK = 500_000  # cells held as Python strings at a time
BATCH, MOST_BYTES_IN_A_BATCH = 20_000, 1_000_000  # cells of several columns, examined together


@dataclass(frozen=True)
class Sheet:
    columns: dict[str, pa.ChunkedArray]
    row_numbers: Ints  # the line of a text file, the row of a workbook; from 1
    declared: dict[str, Declared] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    separator: str = ""
    title: str = ""  # of the worksheet
    advice: str = ""  # for an error on an absent column: how else the file could be read
    subheaders: list[dict[str, str]] = field(default_factory=list)  # rows of units and the like
    first_row: dict[str, str] = field(default_factory=dict)  # as names, if there is no header
    roles: dict[str, str] = field(default_factory=dict)  # "text" or "citation", if the format says

    def cells(self, name: str) -> Cells:
        return Cells.of(name, self.columns[name], self.row_numbers, self.declared.get(name))

    def __iter__(self) -> Iterator[Cells]:
        return self.each(self.columns)

    def each(self, names: Iterable[str]) -> Iterator[Cells]:
        """The `cells` of these columns. Short ones come in batches, which is quicker."""
        names, count = iter(names), BATCH // max(len(self.row_numbers), 1)
        while some := [*islice(names, max(count, 1))]:
            columns = [(name, self.columns[name], self.declared.get(name)) for name in some]
            if len(some) > 1 and sum(each[1].nbytes for each in columns) <= MOST_BYTES_IN_A_BATCH:
                yield from Cells.together(columns, self.row_numbers)
            else:
                yield from map(self.cells, some)

    def keep(self, rows: Bools) -> "Sheet":
        if rows.all():
            return self
        chosen = pa.array(rows)
        columns = {name: column.filter(chosen) for name, column in self.columns.items()}
        return replace(self, columns=columns, row_numbers=self.row_numbers[rows])

    def find(self, name: str) -> str:
        """The column that the user means by `name`."""
        if name in self.columns:
            return name
        alike = [other for other in self.alike(name) if _capitals(other) == _capitals(name)]
        if len(alike) == 1:
            return alike[0]
        hint = did_you_mean(name, self.columns) or f" The columns are {listed([*self.columns], 8)}."
        is_numbered = any(other.lstrip("-").replace(".", "", 1).isdigit() for other in self.columns)
        if is_numbered or self.first_row:
            hint += " The first row must name the columns."
        raise InputError(f"no column named {quoted(name)}.{hint} {self.advice}".rstrip())

    def alike(self, name: str) -> list[str]:
        return self._names_by_key.get(name_keys([name])[0], [])

    @cached_property
    def _names_by_key(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name, key in zip(self.columns, name_keys([*self.columns]), strict=True):
            names.setdefault(key, []).append(name)
        return names


def name_keys(names: Sequence[str]) -> list[str]:
    """Names as they are compared: whatever their case, spaces and underscores."""
    keys = fold(tidy(pa.array([_encodable(name) for name in names], pa.string()))).to_pylist()
    return [key.replace("_", "").replace(" ", "") for key in keys]


def column_names(header: Sequence[str], notes: list[str]) -> list[str]:
    """A distinct name for each column: "column 3" for a blank, "age (2)" for a second "age"."""
    written = tidy(pa.array(header, pa.string())).to_pylist()
    taken = set(written)
    seen: Counter[str] = Counter()
    names = []
    for place, text in enumerate(written, 1):
        name = stem = text or f"column {place}"
        seen[stem] += 1
        if seen[stem] > 1 or (not text and name in taken):
            while name in taken:
                name = f"{stem} ({max(seen[stem], 2)})"
                seen[stem] += name in taken
        taken.add(name)
        names.append(name)
    renamed = [name for name, text in zip(names, written, strict=True) if text and name != text]
    if renamed:
        notes.append(f"Columns that repeat an earlier name were renamed: {listed(renamed)}.")
    return names


def gather(rows: Iterable[Row], width: int) -> tuple[list[pa.ChunkedArray], Ints]:
    """Rows of `width` cells each, turned into compact columns; and the rows' numbers."""
    numbers = array("q")
    blocks: list[pa.Array] = []
    waiting: list[str] = []
    for number, cells in rows:
        numbers.append(number)
        waiting += cells
        if len(waiting) >= BLOCK:
            blocks.append(_by_column(waiting, width))
            waiting = []
            limits.check_shape(len(numbers), width)
    blocks.append(_by_column(waiting, width))
    limits.check_shape(len(numbers), width)
    heights = [len(block) // width for block in blocks]
    columns = [
        pa.chunked_array(
            block.slice(place * height, height)
            for block, height in zip(blocks, heights, strict=True)
        )
        for place in range(width)
    ]
    return columns, np.array(numbers, dtype=np.int64)


def _by_column(cells: list[str], width: int) -> pa.Array:
    order = np.arange(len(cells)).reshape(-1, width).T.ravel()
    return pa.array(cells, pa.string()).take(order)


def _capitals(name: str) -> list[bool]:
    return [letter.isupper() for letter in name if letter.isalpha()]


def _encodable(name: str) -> str:
    """A name typed on a command line under an ASCII locale arrives as escaped bytes."""
    return name.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
