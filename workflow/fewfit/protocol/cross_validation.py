"""One cross-validation on all of a table's rows, for the score of a model that learns them all."""

import numpy as np

from fewfit.arrays import Ints
from fewfit.classifiers.learner import Fitted, Learner
from fewfit.datasets.table import Table
from fewfit.errors import InputError, Refusal
from fewfit.metrics.intervals import Scored
from fewfit.progress import progress_bar
from fewfit.protocol.resampling import Folds, TooManyFolds, resample
from fewfit.specs import Protocol

MOST_ROWS_FOR_FOLDS = 10_000  # beyond this, one held-out fifth has rows enough for a threshold


def cross_validated(
    learner: Learner, table: Table, seed: int
) -> tuple[list[tuple[Fitted, Ints]], Scored]:
    """Each fold's model and test rows, and what it says of those, in the table's order."""
    probabilities = np.full((len(table.y), table.schema.n_classes), np.nan)
    predicted, models = np.zeros(len(table.y), np.int64), []
    if folds := _folds(table, seed):
        tests = progress_bar(folds.tests, desc="Cross-validating")
        for test, train in zip(tests, folds.trains(), strict=True):
            try:
                fitted = learner.fit(table.x[train], table.y[train], table.task, seed)
                prediction = fitted.predict(table.x[test])
            except Refusal:
                continue
            probabilities[test], predicted[test] = (
                prediction.probabilities,
                prediction.votes.argmax(axis=1),
            )
            models.append((fitted, test))
    groups = np.arange(len(table.y)) if table.groups is None else table.groups
    every = Scored(table.y, probabilities, predicted, groups)
    return models, every.of_rows(~np.isnan(probabilities[:, 0]))


def _folds(table: Table, seed: int) -> Folds | None:
    """By group or forward in time where the table says so; none if a class has too few rows."""
    if len(np.unique(table.y)) < 2:
        return None
    protocol = Protocol("kfold" if len(table.y) <= MOST_ROWS_FOR_FOLDS else "holdout")
    try:
        return resample(table, protocol, np.random.default_rng(seed))
    except TooManyFolds as error:
        return resample(table, Protocol(folds=error.works), np.random.default_rng(seed))
    except InputError:
        return None
