"""The labels that a program has recorded: one SQLite file, to which rows are only ever added."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from fewfit.arrays import Ints
from fewfit.datasets.formats.detect import about
from fewfit.datasets.rounds.names import RECORDED, ROW
from fewfit.datasets.rounds.read import Answer, answers_in
from fewfit.datasets.rounds.write import cells_of
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.errors import InputError

FORMAT = 1
_SCHEMA = """CREATE TABLE IF NOT EXISTS labels (
    id INTEGER PRIMARY KEY, row INTEGER NOT NULL, target TEXT NOT NULL, label TEXT NOT NULL,
    labeller TEXT, time TEXT NOT NULL, replaces TEXT, cells TEXT NOT NULL
)"""


class Recorded(NamedTuple):
    row: int  # as the column `row` of a round
    target: str
    label: str
    labeller: str | None
    time: str
    replaces: str | None  # the class that the table or a round gave this row at that time
    cells: str  # as JSON, to show that the row is still the same one


_FIELDS = ", ".join(Recorded._fields)


def to_record(
    table: Sheet, target: str, places: Ints, labels: Sequence[str], by: object
) -> list[Recorded]:
    """The lines for these rows' new labels, but for what each replaces."""
    cells, labeller = cells_of(table, target, places), None if by is None else str(by)
    time, lines = datetime.now(UTC).isoformat(timespec="seconds"), []
    for at, (row, label) in enumerate(zip(table.row_numbers[places].tolist(), labels, strict=True)):
        own = json.dumps({name: column[at] for name, column in cells.items()})
        lines.append(Recorded(row, target, label, labeller, time, None, own))
    return lines


def read_recorded(folder: str | Path | None) -> list[Recorded]:
    """The oldest first."""
    if folder is None or not Path(folder, RECORDED).is_file():
        return []
    with _opened(Path(folder, RECORDED)) as store:
        if not store.execute("PRAGMA user_version").fetchone()[0]:  # its first write was cut off
            return []
        return list(map(Recorded._make, store.execute(f"SELECT {_FIELDS} FROM labels ORDER BY id")))


def add_recorded(folder: Path, labels: Sequence[Recorded]) -> None:
    """All of them, or none."""
    with _opened(folder / RECORDED) as store, store:
        store.execute("BEGIN IMMEDIATE")
        store.execute(_SCHEMA)
        store.execute(f"PRAGMA user_version = {FORMAT}")
        store.executemany(f"INSERT INTO labels ({_FIELDS}) VALUES (?, ?, ?, ?, ?, ?, ?)", labels)


def as_answers(labels: Sequence[Recorded], table: Sheet, target: str) -> list[Answer]:
    """They are checked against the table as a round's lines are."""
    alike = defaultdict(list)
    for each in labels:
        line = {ROW: str(each.row), each.target: each.label} | json.loads(each.cells)
        alike[tuple(line)].append(line)
    answers = []
    for names, lines in alike.items():
        columns = {name: pa.chunked_array([[line[name] for line in lines]]) for name in names}
        with about(RECORDED):
            sheet = Sheet(columns, 1 + np.arange(len(lines)))
            answers += answers_in(sheet, Path(RECORDED), table, target)
    return answers


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as store:
            if (number := store.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                raise InputError(
                    f"{path} has format {number}, and this fewfit reads format {FORMAT}. "
                    "Upgrade fewfit."
                )
            yield store
    except sqlite3.Error as error:
        raise InputError(f"{path}: {error}. It holds labels, so keep it.") from None
