"""The numeric columns, stretched so that each class is a round cloud: two members see them so.

Where columns move together, as sizes of one animal do, the class often lies in their differences.
One member is Fisher's linear discriminant. The other is kernel ridge regression with a Gaussian.
"""

import math
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.ensemble.kernel import ridge_pulls, sampled
from fewfit.classifiers.algorithms.ensemble.softmax import exp_below_0
from fewfit.classifiers.algorithms.ensemble.terms import (
    LINEAR,
    Chosen,
    among,
    product,
    squared_lengths,
    zero_if_missing,
)
from fewfit.jit.decorators import compiled

MAX_ANCHORS = 384
MOST_COLUMNS = 256  # of more, the covariance is taken from as few rows as there are anchors
# What is added to every variance, as a share of their mean: a floor, and so much for each column
# that a row must pay for.
LINEAR_SHRINKAGE, CURVED_SHRINKAGE = (0.005, 0.5), (0.02, 1.0)
MEAN_SQUARE = 1.5  # of the distances between anchors, once they are scaled
RIDGE = 0.3


class Clouds(NamedTuple):
    places: Ints  # of the numeric columns
    points: Floats  # [row, place]: the cells, with 0 for a missing one
    centres: Floats  # [class, place]
    axes: Floats  # [place, axis]: those of the covariance within classes
    variances: Floats  # [axis]
    crowding: float  # columns for each row

    def stretch(self, floor: float, per_column: float) -> Floats:
        """[place, axis]."""
        mean = self.variances.sum() / len(self.places) + 1e-3
        return self.axes / np.sqrt(self.variances + mean * (floor + per_column * self.crowding))


class Curved(NamedTuple):
    places: Ints
    stretch: Floats  # [axis, place]
    anchors: Floats  # [anchor, axis]
    pulls: Floats  # [anchor, class]


NO_CURVED = Curved(np.zeros(0, np.int64), np.zeros((0, 0)), np.zeros((0, 0)), np.zeros((0, 0)))


def find_clouds(cells: Floats, y: Ints, n_values: Ints) -> Clouds | None:
    """None without two numeric columns, and a class of two rows."""
    places, counts = np.flatnonzero(n_values == 0), np.bincount(y)
    if len(places) < 2 or len(y) == len(counts):
        return None
    points = zero_if_missing(cells[places].T)
    centres = (y == np.arange(len(counts))[:, None]) @ points / counts[:, None]
    step = math.ceil(len(y) / MAX_ANCHORS) if len(places) > MOST_COLUMNS else 1
    freedom = (len(y) - len(counts)) / step
    apart = (points[::step] - centres[y[::step]]) / math.sqrt(freedom)
    if len(places) > len(apart) + len(centres):  # the draw spans only so many directions
        span = _span(np.vstack([apart, centres]))
        inside = apart @ span
        variances, turned = np.linalg.eigh(inside.T @ inside)
        axes = span @ turned
    else:
        variances, axes = np.linalg.eigh(apart.T @ apart)
    return Clouds(places, points, centres, axes, np.maximum(variances, 0), len(places) / freedom)


def _span(rows: Floats) -> Floats:
    """Orthonormal [place, axis]. The rows depend on each other, and QR would make up the missing
    directions from rounding errors, which differ from one processor to the next.
    """
    squares, mixes = np.linalg.eigh(rows @ rows.T)
    real = squares > 1e-10 * squares[-1]
    return rows.T @ (mixes[:, real] / np.sqrt(squares[real]))


def linear_effects(clouds: Clouds, starts: Ints) -> Floats:
    """[class, term], damped where the classes lie far apart, since few rows overstate that."""
    stretch, middle = clouds.stretch(*LINEAR_SHRINKAGE), clouds.centres.mean(axis=0)
    centres = (clouds.centres - middle) @ stretch
    slopes, squares = centres @ stretch.T, (centres**2).sum(axis=1)
    effects = np.zeros((len(centres), starts[-1] + 1))
    effects[:, starts[clouds.places] + LINEAR] = slopes
    effects[:, -1] = -slopes @ middle - squares / 2
    return effects / math.sqrt(1 + 2 * squares.mean())


def fit_curved(clouds: Clouds, y: Ints, shares: Floats, weight: float, seed: int) -> Curved:
    kept, stretch = sampled(len(y), MAX_ANCHORS, seed), clouds.stretch(*CURVED_SHRINKAGE)
    anchors = clouds.points[kept] @ stretch
    scale = math.sqrt(MEAN_SQUARE / (2 * anchors.var(axis=0, ddof=1).sum() + 1e-9))
    anchors *= scale
    centred = anchors - anchors.mean(axis=0)
    squares = (centred**2).sum(axis=1)
    gram = np.exp(2 * centred @ centred.T - squares - squares[:, None])
    pulls = weight * ridge_pulls(gram, RIDGE, y[kept], shares)
    return Curved(clouds.places, np.ascontiguousarray(scale * stretch.T), anchors, pulls)


def curved_sums(curved: Curved, cells: Floats, chosen: Chosen) -> Floats:
    """[axis and then anchor, row]: the point, and its product with each anchor."""
    own, given = among(curved.places, chosen)
    stretch, cells = curved.stretch[:, own], zero_if_missing(cells[given])
    if len(cells) < len(stretch):  # the shorter way
        return product(np.vstack([stretch, curved.anchors @ stretch]), cells)
    points = product(stretch, cells)
    return np.vstack([points, product(curved.anchors, points)])


def curved_scores(curved: Curved, sums: Floats) -> Floats:
    points, products = sums[: len(curved.stretch)], sums[len(curved.stretch) :]
    of_anchors = np.einsum("ij,ij->i", curved.anchors, curved.anchors)
    return product(curved.pulls.T, _gaussians(of_anchors, squared_lengths(points), products))


@compiled
def _gaussians(of_anchors: Floats, of_rows: Floats, products: Floats) -> Floats:
    """[anchor, row], from their squared lengths and their products."""
    near = np.empty(products.shape)
    for anchor in range(len(near)):
        own = of_anchors[anchor]
        for row in range(len(of_rows)):
            near[anchor, row] = exp_below_0(2 * products[anchor, row] - of_rows[row] - own)
    return near
