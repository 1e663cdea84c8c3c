"""FewFit: a blend made for few examples, with nothing to tune.

Several members each score the classes that the draw holds, and their scores are added with weights
that were learnt across data sets for a draw of its size and traits. A larger one adjusts them.
Classes that the draw lacks share a probability that grows with how unusual the row is.
"""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.ensemble.cells import to_cells
from fewfit.classifiers.algorithms.ensemble.draw import Draw
from fewfit.classifiers.algorithms.ensemble.members import Model as Members
from fewfit.classifiers.algorithms.ensemble.members import fit_members, scores
from fewfit.classifiers.algorithms.ensemble.schedule import weights_for
from fewfit.classifiers.algorithms.ensemble.softmax import softmax
from fewfit.classifiers.algorithms.ensemble.stacking import adjust, hold_trial
from fewfit.classifiers.algorithms.ensemble.trees import count_votes
from fewfit.jit.decorators import compiled
from fewfit.schema import Schema

COMPLEXITY_UNIT = "parameters"
# Scores approach this smoothly, so no probability rounds to 0 or 1 and no ordering is lost.
SCORE_LIMIT = 10.0
Model: TypeAlias = Members


@dataclass
class Options:
    pass


def fit(x: Floats, y: Ints, schema: Schema, options: Options, seed: int) -> Model:
    draw = Draw(x, y, schema)
    weights = weights_for(len(y), draw.traits())
    return fit_members(draw, adjust(weights, hold_trial(weights, draw, schema, seed)), seed)


def predict(model: Model, x: Floats) -> Floats:
    total = scores(model, x, to_cells(model.scales, x))
    return to_probabilities(total, model.seen, model.n_classes)


def complexity(model: Model) -> int:
    parts = model.effects, model.kernel.pulls, model.boosted.steps, model.curved.pulls
    return count_votes(model.trees) + sum(part.size for part in parts)


@compiled
def to_probabilities(total: Floats, seen: Ints, n_classes: int) -> Floats:
    """[row, class] from the result of `scores`."""
    n_seen, n_rows = len(seen), total.shape[1]
    bounded, means = np.zeros((len(total), n_rows)), np.zeros(n_rows)
    for label in range(n_seen):
        for row in range(n_rows):
            means[row] += total[label, row] / n_seen
    for label in range(len(total)):
        for row in range(n_rows):
            score = total[label, row] - (means[row] if label < n_seen else 0.0)
            bounded[label, row] = score / math.sqrt(1 + (score / SCORE_LIMIT) ** 2)
    chances, probabilities = np.zeros((n_seen, n_rows)), np.zeros((n_rows, n_classes))
    softmax(bounded[:n_seen], chances)
    for row in range(n_rows):
        if_seen = 1.0
        if n_seen < n_classes:
            odds = math.exp(bounded[n_seen, row])
            if_seen = 1 / (1 + odds)
            for label in range(n_classes):
                probabilities[row, label] = odds * if_seen / (n_classes - n_seen)
        for label in range(n_seen):
            probabilities[row, seen[label]] = if_seen * chances[label, row]
    return probabilities
