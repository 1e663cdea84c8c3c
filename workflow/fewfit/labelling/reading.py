"""A job's table and labels, of which only the files that have changed are read again."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from fewfit.datasets.formats.frame import sheet_of_frame
from fewfit.datasets.open import named_in_errors, opened
from fewfit.datasets.pool import Pool
from fewfit.datasets.rounds.names import label_files
from fewfit.datasets.rounds.read import Answer, read_round
from fewfit.datasets.rounds.recorded import Recorded
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.datasets.text_columns import with_model
from fewfit.files import sha256
from fewfit.specs import DatasetSpec

Checksums = dict[Path, str]


class PoolReader:
    """A file counts as changed by its content, since a clock can miss an edit."""

    def __init__(self, spec: DatasetSpec, frame: pd.DataFrame | None) -> None:
        self._spec = spec
        self._table = "", None if frame is None else sheet_of_frame(frame)
        self._rounds: dict[tuple[Path, str], tuple[list[Answer], list[str]]] = {}
        self._last: tuple[Checksums, Pool] | None = None

    def pool(self, pending: Sequence[Recorded] = ()) -> Pool:
        sheet, sums = self._sheet(), {file: sha256(file) for file in label_files(self._spec.labels)}
        if self._last and self._last[0] == sums and not pending:
            return self._last[1]
        rounds = self._rounds = {
            key: own for key, own in self._rounds.items() if key in sums.items()
        }

        def read(file: Path, table: Sheet, target: str) -> tuple[list[Answer], list[str]]:
            if (key := (file, sums.get(file, ""))) not in rounds:
                rounds[key] = read_round(file, table, target)
            return rounds[key]

        with named_in_errors(self._spec, sheet):
            pool = Pool.of(sheet, self._spec, read=read, pending=pending)
            schema = with_model(pool.table.schema, self._spec.text_model)
        pool = replace(pool, table=replace(pool.table, schema=schema))
        self._last = None if pending else (sums, pool)
        return pool

    def _sheet(self) -> Sheet:
        path, (before, sheet) = self._spec.path, self._table
        now = sha256(path) if path and Path(path).is_file() else ""
        if sheet is None or now != before:
            with opened(self._spec) as sheet:
                self._table, self._rounds, self._last = (now, sheet), {}, None
        return sheet
