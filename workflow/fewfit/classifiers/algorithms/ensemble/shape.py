"""The shape of a row, apart from its size: for columns that rise and fall together.

In a spectrum, or in the measures of one animal, the class can lie in small differences that the
other members' scale flattens. So this one whitens the logarithms and keeps only each row's
direction. It is a ridge regression on that direction and on random folds of it, and keeps no row.
"""

import math
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.ensemble.kernel import (
    agreement,
    left_out_fit,
    ridge_targets,
    sampled,
)
from fewfit.classifiers.algorithms.ensemble.terms import Chosen, among, product, squared_lengths
from fewfit.jit.decorators import compiled

FEWEST_COLUMNS, FEWEST_ROWS, MOST_ROWS, MOST_AXES = 4, 8, 2048, 64
ALIKE = 0.5  # the share of the variance that the main axis must have
FARTHEST = 4.0  # standard deviations
# What is added to every variance, as a share of their mean beside the main axis: a floor, and so
# much for each column that a row must pay for.
SHRINKAGE = 0.3, 1.0
SOFTNESS = 0.1  # of the usual length: a row as short as this has little direction
FOLDS, RIDGE = 96, 1.0
_LEAST, _CENTRE, _SPREAD = range(3)


class Shape(NamedTuple):
    places: Ints
    scales: Floats  # [place, (least, centre, spread)]: a least above 0 asks for the logarithm
    stretch: Floats  # [axis, place]
    folds: Floats  # [fold, axis]
    slopes: Floats  # [axis and then fold and then the constant, class]


NO_SHAPE = Shape(np.zeros(0, np.int64), *np.zeros((4, 0, 0)))


def fit_shape(x: Floats, y: Ints, shares: Floats, places: Ints) -> tuple[Shape, float]:
    """At a weight of 1; and how well it does on each row without it. `places` hold numbers."""
    if len(places) < FEWEST_COLUMNS or len(y) < FEWEST_ROWS or len(shares) < 2:
        return NO_SHAPE, 0.0
    kept = sampled(len(y), MOST_ROWS, 0)
    x, y = x[kept], y[kept]
    scales = _learn(x, places)
    points = _standard(x, places, scales)
    # Two steps of the power method find a main axis that is as strong as that.
    main = points.T @ (points @ np.sign(points.T @ points.sum(axis=1)))
    if ((points @ main) ** 2).sum() <= ALIKE * (points**2).sum() * (main @ main):
        return NO_SHAPE, 0.0
    _, roots, axes = np.linalg.svd(points[: max(MOST_ROWS // len(places), 256)], False)
    variances = roots**2 / (roots**2).sum()
    floor = (1 - variances[0]) / len(places) * (SHRINKAGE[0] + SHRINKAGE[1] * len(places) / len(y))
    stretch = (axes / np.sqrt(variances + floor + 1e-12)[:, None])[variances > 1e-14][:MOST_AXES]
    stretch /= math.sqrt(((points @ stretch.T) ** 2).sum() / len(y))
    # The folds are drawn among the columns, since the sign of an axis is the processor's choice.
    chance = np.random.default_rng(0).normal(size=(FOLDS, len(places))) * math.sqrt(2 / FOLDS)
    folds = np.ascontiguousarray(chance @ axes[: len(stretch)].T)
    features = _features(product(stretch, points.T), folds).T
    mean, targets = features.mean(axis=0), ridge_targets(y, shares)
    features = features - mean
    if len(y) <= len(mean):
        pulls, fit = left_out_fit(features @ features.T, RIDGE, targets)
        slopes = features.T @ pulls
    else:
        solved = np.linalg.solve(features.T @ features + RIDGE * np.eye(len(mean)), features.T)
        slopes, own = solved @ targets, np.einsum("rf,fr->r", features, solved)
        fit = agreement(targets - (targets - features @ slopes) / (1 - own)[:, None], targets)
    return Shape(places, scales, stretch, folds, np.vstack([slopes, -mean @ slopes])), fit


def shape_sums(shape: Shape, x: Floats, chosen: Chosen) -> Floats:
    """[axis, row]."""
    own, given = among(shape.places, chosen)
    return product(shape.stretch[:, own], _standard(x, given, shape.scales[own]).T)


def shape_scores(shape: Shape, along: Floats) -> Floats:
    return product(shape.slopes[:-1].T, _features(along, shape.folds)) + shape.slopes[-1][:, None]


@compiled
def _learn(x: Floats, places: Ints) -> Floats:
    scales = np.zeros((len(places), 3))
    for at, place in enumerate(places):
        least = math.inf
        for value in x[:, place]:
            least = value if value < least else least
        # A power of two, since the least number itself is one row's own.
        least = 2.0 ** (math.floor(math.log2(least)) - 1) if 1e-300 < least < math.inf else 0.0
        known = centre = squares = 0.0
        for value in x[:, place]:
            if value == value:
                value = math.log(value) if least else min(max(value, -1e100), 1e100)
                known += 1
                shift = value - centre
                centre += shift / known
                squares += shift * (value - centre)
        scales[at, _LEAST], scales[at, _CENTRE] = least, centre
        scales[at, _SPREAD] = math.sqrt(squares / max(known, 1.0))
    return scales


@compiled
def _standard(x: Floats, places: Ints, scales: Floats) -> Floats:
    """[row, place], with 0 for a missing number."""
    points = np.zeros((len(x), len(places)))
    for row in range(len(x)):
        for at, place in enumerate(places):
            value, least, spread = x[row, place], scales[at, _LEAST], scales[at, _SPREAD]
            if value == value and spread:
                value = math.log(max(value, least)) if least else value
                points[row, at] = min(
                    max((value - scales[at, _CENTRE]) / spread, -FARTHEST), FARTHEST
                )
    return points


def _features(along: Floats, folds: Floats) -> Floats:
    """[axis and then fold, row], from points [axis, row]."""
    along = along / np.sqrt(squared_lengths(along) + SOFTNESS**2)
    return np.vstack([along, np.abs(product(folds, along))])
