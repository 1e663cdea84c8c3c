"""Letting a draw say which members suit it, and how sure to be: stacking (Wolpert 1992).

The members are fitted to two thirds of the rows and judged on the rest. In a small draw, each third
takes its turn.
"""

from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.ensemble.draw import Draw
from fewfit.classifiers.algorithms.ensemble.members import opinions
from fewfit.classifiers.algorithms.ensemble.schedule import BETWEEN_SEEN, Weights
from fewfit.schema import Schema

MIN_ROWS = 40  # fewer say too little to pay for more fits
MOST_IN_TURNS = 64  # of more rows, one third says enough
MAX_ROWS = 16384  # more would hardly move the weights
# How far a weight is expected to lie from the learnt one: by this share of it, and this much more.
SPREAD, LEAST_SPREAD = 0.4, 0.1
SURENESS_SPREAD = 0.55  # the share by which all the evidence together may be too strong or too weak
STEPS, LONGEST_STEP = 5, 0.3


class Trial(NamedTuple):
    names: list[str]
    said: Floats  # [member, class, row]
    y: Ints


def hold_trial(weights: Weights, draw: Draw, schema: Schema, seed: int) -> Trial | None:
    """What the members that have a weight say of rows they have not seen, given enough rows."""
    if len(draw.y) < MIN_ROWS or len(draw.seen) < 2:
        return None
    names = [name for name in BETWEEN_SEEN if getattr(weights, name)]
    rows, thirds = _divide(draw.y, seed)
    said, truths = [], []
    for third in range(3 if len(draw.y) <= MOST_IN_TURNS else 1):
        taught, judged = rows[thirds != third], rows[thirds == third]
        if len(judged):
            part = Draw(draw.x[taught], draw.y[taught], schema, draw.exact[taught])
            said.append(opinions(part, names, draw.exact[judged], seed)[:, part.seen.argsort()])
            truths.append(draw.y[judged])
    return Trial(names, np.concatenate(said, axis=2), np.concatenate(truths)) if said else None


def adjust(weights: Weights, trial: Trial | None) -> Weights:
    if trial is None:
        return weights
    prior = np.array([getattr(weights, name) for name in trial.names])
    evidence = SURENESS_SPREAD * prior * (np.array(trial.names) != "prior")
    covariance = np.diag((SPREAD * prior + LEAST_SPREAD) ** 2) + np.outer(evidence, evidence)
    found = most_probable(prior, np.linalg.inv(covariance), trial.said, trial.y)
    return weights._replace(**dict(zip(trial.names, found.tolist(), strict=True)))


def _divide(y: Ints, seed: int) -> tuple[Ints, Ints]:
    """Rows, and the third of each. A class's only row is in none, so every part has all classes."""
    rows = np.random.default_rng(seed).permutation(len(y))
    rows = rows[y[rows].argsort(kind="stable")]
    counts = np.bincount(y)
    place = np.arange(len(y)) - (counts.cumsum() - counts)[y[rows]]
    used = place < (counts * MAX_ROWS / len(y)).clip(2)[y[rows]]
    return rows[used], np.where(counts[y[rows]] > 1, (place + 1) % 3, -1)[used]


def most_probable(prior: Floats, precision: Floats, said: Floats, y: Ints) -> Floats:
    """Weights, none negative, for scores [member, class, row], by Newton's method."""
    weights, of_truth = prior, said[:, y, np.arange(len(y))].sum(axis=1)
    for _ in range(STEPS):
        total = np.tensordot(weights, said, 1)
        chances = np.exp(total - total.max(axis=0))
        chances /= chances.sum(axis=0)
        expected = (said * chances).sum(axis=1)
        slope = of_truth - expected.sum(axis=1) - precision @ (weights - prior)
        apart = ((said - expected[:, None]) * np.sqrt(chances)).reshape(len(said), -1)
        free = (weights > 0) | (slope > 0)
        curve = (apart @ apart.T + precision) * np.outer(free, free) + np.diag(~free)
        step = np.linalg.solve(curve, slope * free)
        weights = np.maximum(weights + step / max(np.abs(step).max() / LONGEST_STEP, 1), 0)
    return weights
