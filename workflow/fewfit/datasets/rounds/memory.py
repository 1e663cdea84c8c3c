"""All that a job has been told: one SQLite file, to which lines are only ever added.

docs/reference/rounds.md describes the format.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, get_type_hints

from fewfit.datasets.rounds.names import LOCK, MEMORY, round_files
from fewfit.errors import InputError
from fewfit.files import sha256, taking_turns

FORMAT = 1


class Sighting(NamedTuple):
    """Where an item stood in the table. An item is a row, under a number that never changes."""

    item: int  # from 0
    row: int
    cells: str | None  # as JSON, unless they are as at its last sighting


class Ask(NamedTuple):
    round: int
    item: int
    row: int  # as the round has it
    sighting: int  # the one with the cells that the round shows, from 0
    picked: str
    labeller: str | None
    file: str
    shown: str  # the label that a review shows; or, in a search, what was ranked


class Label(NamedTuple):
    item: int
    row: int
    target: str
    label: str
    labeller: str | None
    time: str
    source: str  # a round's file, under its first name, or the program that recorded it
    round: int = 0  # of that file
    settles: int = 0  # whether it takes the place of everyone's earlier labels
    replaces: str | None = None  # the table's own label, if it corrects that
    typed: str | None = None  # what a spreadsheet had made of it
    remark: str | None = None
    request: str | None = None  # so that one which is sent twice is kept once


class ReadFile(NamedTuple):
    name: str
    checksum: str
    source: str
    labeller: str | None


class Change(NamedTuple):
    """To the classes. The changes of one command share a step, and are undone together."""

    step: int
    kind: str
    old: str
    new: str
    labels: int  # how many there were by then
    time: str


_TABLES: dict[str, Any] = {
    "sightings": Sighting,
    "asks": Ask,
    "labels": Label,
    "files": ReadFile,
    "changes": Change,
}


class Memory:
    """A list for each of the file's tables. `save` keeps what was appended, all of it or none."""

    sightings: list[Sighting]
    asks: list[Ask]
    labels: list[Label]
    files: list[ReadFile]
    changes: list[Change]

    def __init__(self, folder: str | Path | None, sums: dict[Path, str] | None = None) -> None:
        """`sums` are the checksums of its rounds, if they have just been taken."""
        self._folder, self._path, self._sums = folder, Path(folder or "", MEMORY), sums or {}
        vars(self).update({name: [] for name in _TABLES})
        self.catch_up()

    def catch_up(self) -> None:
        """Read what others have added. Nothing of its own may be unsaved."""
        if self._folder is not None and self._path.is_file():
            with self._opened("BEGIN") as (store, has_tables):
                for name, kind in _TABLES.items() if has_tables else ():
                    query = (
                        f"SELECT {', '.join(kind._fields)} FROM {name} WHERE id >= ? ORDER BY id"
                    )
                    lines = vars(self)[name]
                    lines += map(kind._make, store.execute(query, [len(lines)]))
        self._saved = self.counts()

    def unread(self) -> dict[Path, str]:
        """The rounds that are new or have changed, with their checksums."""
        read = {each.name: each.checksum for each in self.files}
        sums = {file: self._sums.get(file) or sha256(file) for file in round_files(self._folder)}
        return {
            file: checksum for file, checksum in sums.items() if read.get(file.name) != checksum
        }

    @property
    def is_saved(self) -> bool:
        return self.counts() == self._saved

    def save(self) -> None:
        """Only in a `turn_at` the folder that began before the memory was read."""
        if self.is_saved:
            return
        with self._opened("BEGIN IMMEDIATE") as (store, has_tables):
            for name, kind in _TABLES.items():
                if not has_tables:
                    store.execute(f"CREATE TABLE {name} (id INTEGER PRIMARY KEY, {_columns(kind)})")
                # With its own ids, a writer that lacked the lock fails, and changes nothing.
                new = enumerate(vars(self)[name][self._saved[name] :], self._saved[name])
                insert = f"INSERT INTO {name} VALUES (?{', ?' * len(kind._fields)})"
                store.executemany(insert, ((number, *line) for number, line in new))
            store.execute(f"PRAGMA user_version = {FORMAT}")
        self._saved = self.counts()

    def counts(self) -> dict[str, int]:
        return {name: len(vars(self)[name]) for name in _TABLES}

    @contextmanager
    def _opened(self, begin: str) -> Iterator[tuple[sqlite3.Connection, bool]]:
        """A file whose first write was cut off has no tables."""
        try:
            connection = sqlite3.connect(self._path, timeout=60, isolation_level=None)
            with closing(connection) as store, store:
                store.execute(begin)
                if (number := store.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                    raise InputError(
                        f"{self._path} has format {number}, and this fewfit reads format "
                        f"{FORMAT}. Upgrade fewfit."
                    )
                yield store, bool(number)
        except sqlite3.Error as error:
            raise InputError(
                f"{self._path}: {error}. It holds labels, so keep it. If it is damaged, put a "
                "backup in its place. Without one, move it out of the folder, and the rounds are "
                "read again."
            ) from None


@contextmanager
def turn_at(folder: str | Path) -> Iterator[bool]:
    """Whether the folder can be written to. If so, no other process does that meanwhile."""
    if not os.access(folder, os.W_OK):
        yield False
        return
    with taking_turns(Path(folder, LOCK)):
        yield True


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _columns(kind: type) -> str:
    hints = get_type_hints(kind).items()
    return ", ".join(f"{name} {'INTEGER' if hint is int else 'TEXT'}" for name, hint in hints)
