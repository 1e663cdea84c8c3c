"""One data set once its classifiers are trained: its table, its splits and all their scores."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from fewfit.arrays import Ints
from fewfit.datasets.table import Table
from fewfit.errors import InputError
from fewfit.protocol.batches import batch_names
from fewfit.protocol.description import describe
from fewfit.protocol.draws import describe_draws
from fewfit.protocol.scoring import Columns, require_one_fit
from fewfit.protocol.splits import Split, Splits
from fewfit.specs import ClassifierSpec


class Scores(NamedTuple):
    columns: Columns
    complexity_unit: str
    drawn: Ints


@dataclass
class Trained:
    name: str
    data: str
    splits: str
    folders: dict[str, str]  # of each classifier's scores
    batch: str

    @cached_property
    def table(self) -> Table:
        return Table.load(self.data)

    @cached_property
    def index(self) -> Splits:
        return Splits.load(self.splits)

    def read(self, classifiers: list[ClassifierSpec]) -> tuple[dict[str, Any], dict[str, Scores]]:
        """What the analysis needs to know of the data set, and each classifier's scores."""
        scores = {spec.name: self._scores(spec) for spec in classifiers}
        chosen = {
            spec.name: describe_draws(self.index, scores[spec.name].drawn)
            for spec in classifiers
            if spec.query
        }
        return describe(self.table, self.index) | {"chosen_draws": chosen}, scores

    @cached_property
    def _every_split(self) -> Ints:
        return np.array(list(self.index))

    def _scores(self, spec: ClassifierSpec) -> Scores:
        folder, (folds, repeats, _) = self.folders[spec.name], self.index.shuffles.shape
        parts, drawn = [], []
        for batch in batch_names(self.batch, folds, self.index.sizes, repeats):
            path = Path(folder, f"{batch}.npz")
            try:
                with np.load(path) as stored:
                    parts.append(stored["rows"])
                    drawn.append(stored["drawn"])
                    unit = str(stored["complexity_unit"])
            except (BadZipFile, zlib.error, ValueError, KeyError, EOFError):
                path.unlink(missing_ok=True)
                raise InputError(f"{path} was damaged. Run again, and it is made again.") from None
        names = parts[0].dtype.names
        columns = {name: np.concatenate([part[name] for part in parts]) for name in names}
        found = np.transpose([columns[name] for name in Split._fields])
        if not np.array_equal(found, self._every_split):
            raise InputError(f"{folder} holds other splits. Delete it, and run again.")
        if spec.runs_estimator:
            require_one_fit(columns, f'classifier "{spec.name}" on {self.name}')
        return Scores(columns, unit, np.concatenate(drawn))
