"""How likely each class really is, given a row's scores: a Bayesian logistic regression.

A round's rows were chosen by their scores and never by their own labels, so this relation is the
same for them as for all rows. Labels that were picked by their class have shifted log odds, but
the same weights (Prentice and Pyke 1979). The posterior is Laplace's approximation.
"""

from typing import NamedTuple

import numpy as np
import scipy  # which loads scipy.special at its first use: `predict` needs none of it

from fewfit.arrays import Bools, Floats, Ints

STEPS = 50
# Of each class's log odds, beforehand. Labels that were picked by class skew the model's too.
SHIFT_SPREAD, SKEWED_SPREAD = 1.0, 3.0


class Calibration(NamedTuple):
    """The weights of the features, and then a shift for each class."""

    mode: Floats
    covariance: Floats

    def draws(self, count: int, rng: np.random.Generator) -> Floats:
        """In mirrored pairs, which steadies their mean."""
        root = np.linalg.cholesky(self.covariance)
        half = rng.standard_normal((count // 2, len(self.mode))) @ root.T
        return self.mode + np.concatenate([half, -half])


def chances(features: Floats, parameters: Floats) -> Floats:
    """[row, class] from features of shape [row, class, feature]."""
    weights, shifts = np.split(parameters, [features.shape[2]])
    return scipy.special.softmax(features @ weights + shifts, axis=1)


def calibrate(
    features: Floats,
    y: Ints,
    sources: list[Bools],
    expected: Floats,
    spread: Floats,
    row_weight: float,
) -> Calibration:
    """`expected` and `spread` give each feature's weight its normal prior.

    Each of the `sources` of rows has shifts of its own, and those of the first are returned.
    """
    _, n_classes, n_features = features.shape
    shifts = np.full(len(sources) * n_classes, SKEWED_SPREAD if sources[1:] else SHIFT_SPREAD)
    # Each of many classes has too few labels to pin its shift down. Drawn freely, the shifts would
    # be noise that no classifier could match, and every score would come out too low.
    shifts /= np.sqrt(n_classes - 1)
    prior = np.concatenate([expected, 0 * shifts])
    precision = np.concatenate([spread, shifts]) ** -2.0
    mode = prior.copy()
    for _ in range(STEPS):
        slope, curve = -precision * (mode - prior), np.diag(precision)
        for number, rows in enumerate(sources):
            own = np.r_[:n_features, n_features + number * n_classes + np.arange(n_classes)]
            gradient, information = _derivatives(features[rows], y[rows], mode[own])
            slope[own] += row_weight * gradient
            curve[np.ix_(own, own)] += row_weight * information
        step = np.linalg.solve(curve, slope)
        mode += step / max(1, 2 * np.abs(step).max())
        if np.abs(step).max() < 1e-6:
            break
    kept = slice(n_features + n_classes)
    return Calibration(mode[kept], np.linalg.inv(curve)[kept, kept])


def _derivatives(features: Floats, y: Ints, parameters: Floats) -> tuple[Floats, Floats]:
    """The log likelihood's gradient, and its Fisher information."""
    fitted = chances(features, parameters)
    misses = np.eye(fitted.shape[1])[y] - fitted
    gradient = np.concatenate([np.einsum("rc,rcf->f", misses, features), misses.sum(axis=0)])
    centred = features - np.einsum("rc,rcf->rf", fitted, features)[:, None]
    weighted = centred * fitted[:, :, None]
    mixed = weighted.sum(axis=0)
    among_weights = np.einsum("rcf,rcg->fg", weighted, centred)
    among_shifts = np.diag(fitted.sum(axis=0)) - fitted.T @ fitted
    return gradient, np.block([[among_weights, mixed.T], [mixed, among_shifts]])
