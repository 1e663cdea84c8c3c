"""A model on labelled rows, beside what its training led one to expect."""

from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from fewfit.arrays import Floats, Ints
from fewfit.datasets.checks.leaks import LEAK, leaking_columns
from fewfit.datasets.new_rows import NewRows
from fewfit.datasets.sheets.quoting import listed, quoted
from fewfit.errors import InputError
from fewfit.metrics.intervals import Score, Scored, is_worse, scores_of, wilson
from fewfit.models.calibration import calibration
from fewfit.models.familiar import as_known_for
from fewfit.models.labelled import NO_LABEL, Labels, groups_of, labels_of, overlap_with_training
from fewfit.models.model import TrainedModel
from fewfit.models.routing import Check, Routing
from fewfit.models.shift import Shift, shifts

COLUMNS = ["metric", "mean", "low", "high", "training_mean", "training_low", "training_high"]
FEWEST_CASES = 5
WIDE = 0.1  # of AUC: a fall this large should not pass unseen

Verdict = Literal[
    "worse",
    "no worse",
    "too wide",  # the interval is, to tell
    "too few",  # rows are outside the largest class
    "one class",
    "trained on",  # every row
    "swapped",  # the classes are
    "no estimate",  # from training
]


class ClassShift(NamedTuple):
    place: int
    now: float
    before: float


class RowsEvaluation:
    def __init__(self, model: TrainedModel, rows: NewRows, accuracy: float | None = None) -> None:
        self.labels, self.rows, self._accuracy = _labels(model, rows), rows, accuracy
        self.model = model = as_known_for(model, rows)
        used = np.flatnonzero(self.labels.y >= 0)
        _refuse_the_same_leak(model, rows.x[used], self.labels.y[used])
        self._groups, self.group_column = groups_of(model, rows)
        predicted, probabilities = model.predict(rows, used)
        self.scored = Scored(self.labels.y[used], probabilities, predicted, self._groups[used])
        self.measured = {each.metric: each for each in scores_of(self.scored, model.positive)}
        self.calibration = calibration(self.scored, model.positive)
        self._overlap = overlap = overlap_with_training(model, rows)
        self.overlap = overlap and overlap._replace(equal=overlap.equal[used])  # of scored rows

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each metric, with its 95% interval here and in training."""
        expected, unknown = self.model.training_scores, Score("", np.nan, np.nan, np.nan)
        rows = [(*own, *expected.get(name, unknown)[1:]) for name, own in self.measured.items()]
        return pd.DataFrame(rows, columns=COLUMNS)

    @cached_property
    def new_rows(self) -> Scored:
        """The scored rows that it has not learnt from, on which the verdict rests."""
        if self.overlap and self.overlap.is_telling and self.overlap.equal.any():
            return self.scored.of_rows(~self.overlap.equal)
        return self.scored

    @cached_property
    def promise(self) -> Check | None:
        """A row of a class that it has never seen counts here, as a mistake."""
        if not self._accuracy:
            return None
        is_new = self.labels.y != NO_LABEL
        if self._overlap and self._overlap.is_telling:
            is_new &= ~self._overlap.equal
        places = np.flatnonzero(is_new)
        answers = self.model.predict(self.rows, places)
        routing = Routing(self.model, self.rows, places, answers, self._accuracy)
        return Check.of(routing, answers.predicted == self.labels.y[places], self._groups[places])

    @cached_property
    def on_new_rows(self) -> dict[str, Score]:
        if self.new_rows is self.scored:
            return self.measured
        return {each.metric: each for each in scores_of(self.new_rows, self.model.positive)}

    @cached_property
    def verdict(self) -> Verdict:
        """AUC decides, since one of eleven metrics would often be worse by luck."""
        y, groups = self.new_rows.y, self.new_rows.groups
        if self.swapped:
            return "swapped"
        if not self.model.training_scores:
            return "no estimate"
        if not len(y):
            return "trained on"
        now, before = self.on_new_rows["auc"], self.model.training_scores["auc"]
        if np.isnan(now.mean):
            return "one class"
        if len(np.unique(groups[y != np.bincount(y).argmax()])) < FEWEST_CASES:
            return "too few"
        if is_worse(now, before):
            return "worse"
        return "too wide" if before.mean - now.low > WIDE else "no worse"

    @property
    def is_worse(self) -> bool | None:
        """Than in training. None where these rows cannot tell."""
        return {"worse": True, "no worse": False}.get(self.verdict)

    @cached_property
    def swapped(self) -> list[tuple[int, int]]:
        """Each class of these rows that scores as another of the model's should, and that other."""
        members, count = np.eye(self.model.schema.n_classes)[self.scored.y], len(self.scored.y)
        rows = members.sum(axis=0)[:, None]
        pairs_of_rows = np.maximum(rows * (count - rows), 1)
        # [class in the file, class of the model]: how well the one's probability finds the other,
        # as an AUC above chance.
        ranks = pd.DataFrame(self.scored.probabilities).rank().to_numpy() - (count + 1) / 2
        finds = members.T @ ranks / pairs_of_rows
        luck = 3 * np.sqrt((count + 1) / 12 / pairs_of_rows[:, 0])
        if (finds.diagonal() < finds.max(axis=1) / 3).sum() < 2:
            return []
        from scipy.optimize import linear_sum_assignment  # which is slow to import

        given, meant = linear_sum_assignment(finds + 1e-6 * np.eye(len(finds)), maximize=True)
        best = finds[given, meant]
        clear = (best > np.maximum(luck, 0.1)) & (finds.diagonal() < best / 3)
        pairs = list(zip(given[clear].tolist(), meant[clear].tolist(), strict=True))
        return pairs if len(pairs) > 1 else []

    @property
    def unseen_subjects(self) -> list[str]:
        """The columns of many values in which most rows have one that it has never seen."""
        schema = self.model.schema
        return [
            schema.columns[place].name
            for place, unseen in self.rows.unseen.items()
            if unseen.mean() > 0.5 and schema.n_values[place] >= FEWEST_CASES
            if not self.model.reading(schema.columns[place].name).get("in_doubt")
        ]

    @cached_property
    def shifts(self) -> list[Shift] | None:
        """The columns that differ from the training table's. None if the model cannot tell."""
        spread, overlap = self.model.summary.spread, self._overlap
        if not spread or not overlap:
            return None
        predictor = self.model.predictor(self.rows)
        x, rows_per_case = predictor.x, len(self._groups) / len(np.unique(self._groups))
        # Training rows gave the common words, so they hold more of those than any new row would.
        if self.model.schema.texts and overlap.is_telling:
            x = x[~overlap.equal]
        return shifts(spread, x, predictor.schema, rows_per_case) if len(x) else []

    @cached_property
    def class_shift(self) -> ClassShift | None:
        model, summary, scored = self.model, self.model.summary, self.scored
        if not summary.spread or summary.row_numbers is not None:  # chosen rows are no sample
            return None
        before = summary.class_shares
        now = np.bincount(scored.y, minlength=len(before)) / len(scored.y)
        most = model.positive if len(before) == 2 else int(abs(now - before).argmax())
        cases = len(np.unique(scored.groups)), model.rows / summary.spread.rows_per_case
        # Fewer cases widen the intervals, which allows for the number of classes.
        ends = [
            wilson(each[most], size / np.log2(len(before)))
            for each, size in zip((now, before), cases, strict=True)
        ]
        if ends[0][0] <= ends[1][1] and ends[1][0] <= ends[0][1]:
            return None
        return ClassShift(most, float(now[most]), float(before[most]))


def _labels(model: TrainedModel, rows: NewRows) -> Labels:
    labels, target = labels_of(model, rows), quoted(model.target)
    if labels is None:
        raise InputError(f"no column named {target}, which should hold the labels.")
    if labels.unknown and labels.y.max() < 0:
        raise InputError(
            f"column {target} holds {listed(labels.unknown)}, and none of the model's classes, "
            f"which are {listed(model.schema.classes)}."
        )
    if labels.y.max() < 0:
        raise InputError(f"no row has a label in {target}.")
    return labels


def _refuse_the_same_leak(model: TrainedModel, x: Floats, y: Ints) -> None:
    """The score on these rows would be as void as the one from training."""
    y, warnings = np.unique(y, return_inverse=True)[1], model.summary.warnings
    for place in leaking_columns(x, y, model.schema.n_values) if warnings else ():
        name = quoted(model.schema.columns[place].name)
        for warning in warnings:
            if name in warning and warning.startswith(LEAK):
                raise InputError(
                    f"{name} tells the class here too, so its score would be as void as the "
                    f"model's. {warning}"
                )
