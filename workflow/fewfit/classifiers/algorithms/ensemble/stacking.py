"""Letting a draw say which members suit it: stacking (Wolpert 1992) around the learnt weights.

The members are fitted to two thirds of the rows and judged on the rest.
"""

from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.ensemble.members import Draw, opinions, prepare
from fewfit.classifiers.algorithms.ensemble.schedule import BETWEEN_SEEN, Weights
from fewfit.schema import Schema

MIN_ROWS = 64  # fewer say too little to pay for a second fit
MAX_ROWS = 16384  # more would hardly move the weights
PRIOR_SPREAD = 0.35  # how far a weight is expected to lie from the learnt one
STEPS, LONGEST_STEP = 5, 0.3


class Trial(NamedTuple):
    names: list[str]
    said: Floats  # [member, class, row]
    y: Ints


def hold_trial(weights: Weights, x: Floats, draw: Draw, schema: Schema, seed: int) -> Trial | None:
    """What the members that have a weight say of rows they have not seen, given enough rows."""
    if len(x) < MIN_ROWS or len(draw.seen) < 2:
        return None
    taught, judged = _divide(draw.y, seed)
    if not len(judged):
        return None
    part = prepare(x[taught], draw.y[taught], schema)
    names = [name for name in BETWEEN_SEEN if getattr(weights, name)]
    return Trial(
        names, opinions(part, names, x[judged], seed)[:, part.seen.argsort()], draw.y[judged]
    )


def adjust(weights: Weights, trial: Trial | None) -> Weights:
    if trial is None:
        return weights
    prior = np.array([getattr(weights, name) for name in trial.names])
    found = most_probable(prior, trial.said, trial.y)
    return weights._replace(**dict(zip(trial.names, found.tolist(), strict=True)))


def _divide(y: Ints, seed: int) -> tuple[Ints, Ints]:
    """Every third row of each class is kept for judging, so the others hold all the classes."""
    rows = np.random.default_rng(seed).permutation(len(y))
    rows = rows[y[rows].argsort(kind="stable")]
    counts = np.bincount(y)
    place = np.arange(len(y)) - (counts.cumsum() - counts)[y[rows]]
    used = place < (counts * MAX_ROWS / len(y))[y[rows]]
    return rows[used & (place % 3 != 2)], rows[used & (place % 3 == 2)]


def most_probable(prior: Floats, said: Floats, y: Ints) -> Floats:
    """Weights, none negative, for scores [member, class, row], by Newton's method."""
    weights, of_truth = prior, said[:, y, np.arange(len(y))].sum(axis=1)
    precision = np.eye(len(prior)) / PRIOR_SPREAD**2
    for _ in range(STEPS):
        total = np.einsum("m,mcr->cr", weights, said)
        chances = np.exp(total - total.max(axis=0))
        chances /= chances.sum(axis=0)
        expected = np.einsum("cr,mcr->mr", chances, said)
        slope = of_truth - expected.sum(axis=1) - (weights - prior) / PRIOR_SPREAD**2
        apart = (said - expected[:, None]) * np.sqrt(chances)
        curve = np.einsum("mcr,ncr->mn", apart, apart)
        free = (weights > 0) | (slope > 0)
        step = np.linalg.solve(curve * np.outer(free, free) + precision, slope * free)
        weights = np.maximum(weights + step / max(np.abs(step).max() / LONGEST_STEP, 1), 0)
    return weights
