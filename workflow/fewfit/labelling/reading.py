"""A job's table and labels, which are read again only once a file has changed."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd

from fewfit.datasets.formats.frame import sheet_of_frame
from fewfit.datasets.open import named_in_errors, opened
from fewfit.datasets.pool import Pool
from fewfit.datasets.rounds.memory import Memory, turn_at
from fewfit.datasets.rounds.names import JOB, MEMORY, label_files
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.datasets.text_columns import with_model
from fewfit.files import sha256
from fewfit.progress import progress_bar
from fewfit.specs import DatasetSpec

TICK = 3  # seconds


class PoolReader:
    """A file counts as changed by its content, since a clock can miss an edit."""

    def __init__(self, spec: DatasetSpec, frame: pd.DataFrame | None, show: list[str]) -> None:
        self.spec, self._show, self._folder = spec, show, Path(str(spec.labels))
        self._table = "", None if frame is None else sheet_of_frame(frame)
        self._typed: Pool | None = None
        self._settled: object = None
        self._last: tuple[dict[Path, str], Pool] | None = None

    @contextmanager
    def editing(self) -> Iterator[Pool]:
        """No one else changes the job meanwhile. What the block adds to its memory is saved."""
        sheet = self.sheet()
        with turn_at(self._folder) as can_save:
            sums = {file: sha256(file) for file in label_files(self._folder)}
            if self._last and self._last[0] == sums:
                pool = self._last[1]
            else:
                pool = self._pool(sheet, Memory(self._folder, sums))
            memory, self._last = pool.rounds.memory, None
            if can_save and not memory.is_saved:
                self._save(memory, sums)
            known = memory.counts()
            self._made = known, pool
            yield pool
            if memory.counts() != known:
                self._save(memory, sums)
            if memory.counts() == self._made[0]:
                self._last = sums, self._made[1]

    def again(self, memory: Memory) -> Pool:
        """Within `editing`: as it will be once that memory is saved."""
        pool = self._pool(self.sheet(), memory)
        self._made = memory.counts(), pool
        return pool

    def _save(self, memory: Memory, sums: dict[Path, str]) -> None:
        memory.save()
        sums[self._folder / MEMORY] = sha256(self._folder / MEMORY)

    def keep(self, spec: DatasetSpec) -> None:
        """For when job.yaml has been given a part of the keys, which leaves the pool as it is."""
        self.spec = spec
        if self._last:
            self._last[0][self._folder / JOB] = sha256(self._folder / JOB)

    def _pool(self, sheet: Sheet, memory: Memory) -> Pool:
        with progress_bar(desc="Reading the table"), named_in_errors(self.spec, sheet):
            pool = self._typed = Pool.of(sheet, self.spec, memory, self._show, self._typed)
            schema = with_model(pool.table.schema, self.spec.text_model)
        return replace(pool, table=replace(pool.table, schema=schema))

    def sheet(self) -> Sheet:
        """The table as its file is now, without the labels of its rounds."""
        path, (before, sheet) = self.spec.path, self._table
        found = Path(path).stat() if path and Path(path).is_file() else None
        marks = found and (found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)
        if sheet is not None and marks and marks == self._settled:
            return sheet
        # Once the file is older than a tick of any clock, an edit must change those marks.
        is_old = found and time.time() - found.st_ctime > TICK
        now = sha256(str(path)) if found else ""
        if sheet is None or now != before:
            with progress_bar(desc="Reading the table"), opened(self.spec) as sheet:
                self._table, self._last, self._typed = (now, sheet), None, None
        self._settled = marks if is_old else None
        return sheet
