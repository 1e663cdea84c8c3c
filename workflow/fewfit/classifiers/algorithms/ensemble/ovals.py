"""Quadratic discriminant analysis: each class is a cloud with a spread of its own.

That spread is shrunk to the one that all classes share (Friedman 1989), and its tails are heavy.
"""

import math
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.ensemble.terms import (
    Chosen,
    add_product,
    among,
    product,
    zero_if_missing,
)
from fewfit.classifiers.algorithms.ensemble.whitened import CURVED_SHRINKAGE, Clouds
from fewfit.jit.decorators import compiled

MOST_AXES = 24
SHARED_ROWS = 0.5  # for each axis: what the shared spread counts for in a class's own
FREEDOM = 5  # of Student's distribution


class Ovals(NamedTuple):
    places: Ints
    stretch: Floats  # [axis, place]
    centres: Floats  # [class, axis]
    roundings: Floats  # [class, axis, axis]: each makes its class round
    heights: Floats  # [class]
    weight: float


_NONE = np.zeros((0, 0))
NO_OVALS = Ovals(np.zeros(0, np.int64), _NONE, _NONE, np.zeros((0, 0, 0)), np.zeros(0), 0.0)


def fit_ovals(clouds: Clouds, y: Ints, weight: float) -> Ovals:
    stretch = clouds.stretch(*CURVED_SHRINKAGE)
    points = clouds.points @ stretch
    if points.shape[1] > MOST_AXES:  # the main ones, among which are those between the classes
        centred = points - points.mean(axis=0)
        main = np.linalg.eigh(centred.T @ centred)[1][:, -MOST_AXES:]
        stretch, points = stretch @ main, points @ main
    n_axes, centres = points.shape[1], clouds.centres @ stretch
    apart, shared = points - centres[y], SHARED_ROWS * n_axes
    scatters = np.array([(own := apart[y == label]).T @ own for label in range(len(centres))])
    spreads = (scatters + shared * np.eye(n_axes)) / (np.bincount(y) - 1 + shared)[:, None, None]
    roundings = np.linalg.inv(np.linalg.cholesky(spreads))
    heights = np.log(roundings.diagonal(axis1=1, axis2=2)).sum(axis=1)
    weight /= math.sqrt(max(n_axes, 1))
    return Ovals(
        clouds.places, np.ascontiguousarray(stretch.T), centres, roundings, heights, weight
    )


def ovals_sums(ovals: Ovals, cells: Floats, chosen: Chosen) -> Floats:
    """[axis, row]."""
    own, given = among(ovals.places, chosen)
    return product(ovals.stretch[:, own], zero_if_missing(cells[given]))


def ovals_scores(ovals: Ovals, points: Floats) -> Floats:
    squares = _squares(ovals.centres, ovals.roundings, points)
    falls = (len(points) + FREEDOM) / 2 * np.log1p(squares / FREEDOM)
    return ovals.weight * (ovals.heights[:, None] - falls)


@compiled
def _squares(centres: Floats, roundings: Floats, points: Floats) -> Floats:
    """[class, row]: the squared distance from its centre, once the class is round."""
    n_axes, n_rows = points.shape
    squares = np.zeros((len(centres), n_rows))
    apart, rounded = np.empty((n_axes, n_rows)), np.empty((n_axes, n_rows))
    for label in range(len(centres)):
        for axis in range(n_axes):
            centre = centres[label, axis]
            for row in range(n_rows):
                apart[axis, row], rounded[axis, row] = points[axis, row] - centre, 0.0
        add_product(roundings[label], apart, rounded)
        for axis in range(n_axes):
            for row in range(n_rows):
                squares[label, row] += rounded[axis, row] * rounded[axis, row]
    return squares
