"""One data set once its classifiers are trained: its table, its splits and all their scores."""

import zlib
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from fewfit.arrays import Ints
from fewfit.datasets.table import Table
from fewfit.errors import InputError
from fewfit.jobs.stored import equally_precise, record_of, require_same, stored_columns
from fewfit.protocol.batches import IN_ONE, batch_names, begun_in, part_of
from fewfit.protocol.description import describe
from fewfit.protocol.draws import describe_draws
from fewfit.protocol.scoring import Columns, require_one_fit
from fewfit.protocol.splits import Split, Splits
from fewfit.specs import ClassifierSpec, Study


class Scores(NamedTuple):
    columns: Columns
    complexity_unit: str
    drawn: Ints
    periods: Any = None  # of a prequential study


@dataclass
class Trained:
    name: str
    data: str
    splits: str
    folders: dict[str, str]  # of each classifier's scores
    batch: str
    stored: dict[str, str]  # the baseline's folder, for each classifier that was not trained

    @cached_property
    def table(self) -> Table:
        return Table.load(self.data)

    @cached_property
    def index(self) -> Splits:
        return Splits.load(self.splits)

    def read(self, study: Study) -> tuple[dict[str, Any], dict[str, Scores]]:
        """What the analysis needs to know of the data set, and each classifier's scores."""
        about, classifiers = (
            describe(self.table, self.index, self.index.protocol),
            study.classifiers,
        )
        about |= {
            "protocol": asdict(self.index.protocol),
            "notes": about["notes"] + self.index.notes,
        }
        kept = {}
        for folder in set(self.stored.values()):
            require_same(folder, self.name, about)
            kept[folder] = stored_columns(folder, self.name)
        scores = {
            spec.name: self._stored(spec, kept) if spec.name in self.stored else self._scores(spec)
            for spec in classifiers
        }
        if self.stored:
            equally_precise([each.columns for each in scores.values()])
        chosen = {s.name: self._chosen(s.name, scores[s.name]) for s in classifiers if s.query}
        return about | {"chosen_draws": chosen}, scores

    def _chosen(self, name: str, scores: Scores) -> Any:
        if name in self.stored:
            return record_of(self.stored[name])["datasets"][self.name]["chosen_draws"][name]
        return describe_draws(self.index, scores.drawn, self.table)

    def _stored(self, spec: ClassifierSpec, kept: dict[str, dict[str, Columns]]) -> Scores:
        folder = self.stored[spec.name]
        columns = kept[folder].get(spec.name)
        if columns is None or not self._holds_every_split(columns):
            raise InputError(f'baselines: {folder} lacks splits of "{spec.name}" on {self.name}.')
        return Scores(columns, record_of(folder)["complexity_units"][spec.name], np.zeros(0, int))

    def _holds_every_split(self, columns: Columns) -> bool:
        found = np.transpose([columns[name] for name in Split._fields])
        return np.array_equal(found, self._every_split)

    @cached_property
    def _every_split(self) -> Ints:
        return np.array(list(self.index))

    def _scores(self, spec: ClassifierSpec) -> Scores:
        folder, (folds, repeats, _) = self.folders[spec.name], self.index.shuffles.shape
        parts, drawn, periods = [], [], []
        batches = batch_names(self.batch, folds, self.index.sizes, repeats)
        for batch in (self.batch in IN_ONE and begun_in(folder)) or batches:
            path = Path(folder, f"{batch}.npz")
            try:
                with np.load(path) as stored:
                    if "rows" not in stored and part_of(batch)[0] >= folds:
                        continue
                    parts.append(stored["rows"])
                    drawn.append(stored["drawn"])
                    periods += [stored["periods"]] if "periods" in stored else []
                    unit = str(stored["complexity_unit"])
            except (BadZipFile, zlib.error, ValueError, KeyError, EOFError):
                path.unlink(missing_ok=True)
                raise InputError(f"{path} was damaged. Run again, and it is made again.") from None
        names = parts[0].dtype.names
        columns = {name: np.concatenate([part[name] for part in parts]) for name in names}
        if not self._holds_every_split(columns):
            raise InputError(f"{folder} holds other splits. Delete it, and run again.")
        if spec.runs_estimator:
            require_one_fit(columns, f'classifier "{spec.name}" on {self.name}')
        return Scores(columns, unit, np.concatenate(drawn), np.concatenate(periods or [[]]))
