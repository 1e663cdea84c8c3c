"""A grid search by stratified cross-validation inside the draw."""

from dataclasses import dataclass

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.learner import Fitted, Learner
from fewfit.errors import Refusal
from fewfit.metrics.compute import auc
from fewfit.schema import Schema

MOST_FOLDS = 5
_CHANCE = 0.5


@dataclass(frozen=True)
class Tuned:
    untuned: Learner  # for a draw that is too small to cross-validate
    grid: list[Learner]

    def fit(self, x: Floats, y: Ints, schema: Schema, seed: int) -> Fitted:
        folds = inner_folds(y, seed)
        if folds:
            scores = [_mean_auc(learner, x, y, schema, seed, folds) for learner in self.grid]
            # Rounded, so that the grid's order decides a tie and the order of a sum does not.
            order = np.argsort(-np.round(scores, 12), kind="stable")
            choices = [self.grid[position] for position in order]
        else:
            choices = [self.untuned, *self.grid]
        refusals = []
        for learner in choices:
            try:
                fitted = learner.fit(x, y, schema, seed)
                fitted.predict(x[:1])  # some, such as k-NN on too few rows, refuse only then
                return fitted
            except Refusal as refusal:
                refusals.append(refusal)
        raise refusals[0]


def inner_folds(y: Ints, seed: int) -> list[Ints]:
    """Test folds that each hold the two largest classes; none unless both have two rows."""
    count = min(MOST_FOLDS, int(np.sort(np.bincount(y, minlength=2))[-2]))
    if count < 2:
        return []
    rows = np.random.default_rng(seed).permutation(len(y))
    rows = rows[np.argsort(y[rows], kind="stable")]
    return [rows[fold::count] for fold in range(count)]


def _mean_auc(
    learner: Learner, x: Floats, y: Ints, schema: Schema, seed: int, folds: list[Ints]
) -> float:
    total = 0.0
    for test in folds:
        try:
            fitted = learner.fit(np.delete(x, test, axis=0), np.delete(y, test), schema, seed)
            total += auc(y[test], fitted.predict(x[test]).ranking)
        except Refusal:
            total += _CHANCE
    return total / len(folds)
