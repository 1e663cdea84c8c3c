"""The labels of a new file, and which of its rows a model has already learnt from."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from fewfit.arrays import Bools, Ints
from fewfit.datasets.columns.matching import match_values
from fewfit.datasets.columns.missing import without_missing
from fewfit.datasets.columns.nominals import read_nominal
from fewfit.datasets.new_rows import NewRows
from fewfit.models.model import TrainedModel

NO_LABEL, UNKNOWN_CLASS = -1, -2
SELDOM = 0.05


class Labels(NamedTuple):
    y: Ints  # a place among the model's classes, or one of the two above
    unknown: list[str]  # the classes that the model has never seen, the commonest first


def labels_of(model: TrainedModel, rows: NewRows) -> Labels | None:
    """None if the file has no column for the target."""
    if model.target not in rows.names:
        return None
    rule = model.reading(model.target)
    sheet = without_missing(rows.only(model.target), rule.get("also_missing", []), [])
    cells = sheet.cells(rows.names[model.target])
    places, unseen = match_values(cells, model.schema.classes, {"as_written": False}, [])
    y = np.where(unseen[cells.codes], UNKNOWN_CLASS, np.nan_to_num(places, nan=NO_LABEL))
    by_use = np.flatnonzero(unseen)[np.argsort(-cells.counts[unseen], kind="stable")]
    return Labels(y.astype(np.int64), [*dict.fromkeys(cells.texts.take(by_use).to_pylist())])


class WithLabels(NamedTuple):
    rows: Bools
    has_target: bool  # as a column
    knows_rounds: bool  # whether the rows that were labelled in rounds could be recognised


def rows_with_labels(model: TrainedModel, rows: NewRows) -> WithLabels:
    labels, in_rounds = labels_of(model, rows), labelled_in_rounds(model, rows)
    found = np.zeros(len(rows.x), bool) if in_rounds is None else in_rounds
    if labels is not None:
        found = found | (labels.y != NO_LABEL)
    return WithLabels(found, labels is not None, in_rounds is not None)


def groups_of(model: TrainedModel, rows: NewRows) -> tuple[Ints, str]:
    """A number for each row, and the column that it comes from. Without one, each row is alone."""
    alone = -1 - np.arange(len(rows.x))
    named = [each["name"] for each in model.readings if each["kind"] == "group" or "groups" in each]
    if not named:
        return alone, ""
    if named[0] not in rows.names:
        return alone, named[0]
    codes = read_nominal(rows.cells_of(named[0])).codes
    return np.where(codes < 0, alone, codes), named[0]


class Overlap(NamedTuple):
    equal: Bools  # to a training row, in every column that the model uses
    by_chance: float  # the share of new rows that would be

    @property
    def is_telling(self) -> bool:
        """Whether an equal row can be taken for the very same one."""
        return self.by_chance <= SELDOM


def overlap_with_training(model: TrainedModel, rows: NewRows) -> Overlap | None:
    """A new row equals a training row about as often as one of those equals another (Good 1953)."""
    return _overlap(model.hashes(rows), model.summary.hashes) if model.summary.spread else None


def _overlap(hashes: np.ndarray, trained: np.ndarray) -> Overlap:
    repeated = pd.Series(trained).duplicated(keep=False).mean()
    return Overlap(np.isin(hashes, trained), float(repeated))


def labelled_in_rounds(model: TrainedModel, rows: NewRows) -> Bools | None:
    """Those labels are not in the table. None if the rows that have them cannot be recognised."""
    trained = model.summary
    if trained.row_numbers is None:
        return np.zeros(len(rows.x), bool)
    hashes = model.hashes(rows)
    pairs = pd.MultiIndex.from_arrays([hashes, rows.row_numbers])
    in_place = pairs.isin(pd.MultiIndex.from_arrays([trained.hashes, trained.row_numbers]))
    if in_place.sum() >= (1 - SELDOM) * len(trained.hashes):  # so it is the table itself
        return in_place
    overlap = _overlap(hashes, trained.hashes)
    is_repeated = pd.Series(hashes).duplicated(keep=False).to_numpy()
    if not overlap.equal.any() or (overlap.is_telling and not is_repeated[overlap.equal].any()):
        return overlap.equal
    return None
