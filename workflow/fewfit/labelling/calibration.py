"""How likely each class really is, given a row's scores: a Bayesian logistic regression.

Rows were chosen by their scores and never by their own labels, so this relation is the same for
chosen rows as for all. The posterior is Laplace's approximation.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from fewfit.arrays import Floats, Ints

STEPS = 30
SHIFT_SPREAD = 1.0  # of each class's log odds, beforehand


class Calibration(NamedTuple):
    """The weights of the features, and then a shift for each class."""

    mode: Floats
    covariance: Floats

    def draws(self, count: int, rng: np.random.Generator) -> Floats:
        """In mirrored pairs, which steadies their mean."""
        half = (
            rng.standard_normal((count // 2, len(self.mode)))
            @ np.linalg.cholesky(self.covariance).T
        )
        return self.mode + np.concatenate([half, -half])


def chances(features: Floats, parameters: Floats) -> Floats:
    """[row, class] from features of shape [row, class, feature]."""
    weights, shifts = np.split(parameters, [features.shape[2]])
    return softmax(features @ weights + shifts, axis=1)


def calibrate(
    features: Floats, y: Ints, expected: Floats, spread: Floats, row_weight: float
) -> Calibration:
    """`expected` and `spread` give each feature's weight its normal prior."""
    n_classes = features.shape[1]
    prior = np.concatenate([expected, np.zeros(n_classes)])
    precision = np.concatenate([spread, np.full(n_classes, SHIFT_SPREAD)]) ** -2.0
    mode, truth = prior.copy(), np.eye(n_classes)[y]
    for _ in range(STEPS):
        fitted = chances(features, mode)
        misses = truth - fitted
        slope = np.concatenate([np.einsum("rc,rcf->f", misses, features), misses.sum(axis=0)])
        curve = row_weight * _information(features, fitted) + np.diag(precision)
        step = np.linalg.solve(curve, row_weight * slope - precision * (mode - prior))
        mode += step / max(1, 2 * np.abs(step).max())
        if np.abs(step).max() < 1e-6:
            break
    return Calibration(mode, np.linalg.inv(curve))


def _information(features: Floats, fitted: Floats) -> Floats:
    centred = features - np.einsum("rc,rcf->rf", fitted, features)[:, None]
    weighted = centred * fitted[:, :, None]
    mixed = weighted.sum(axis=0)
    among_weights = np.einsum("rcf,rcg->fg", weighted, centred)
    among_shifts = np.diag(fitted.sum(axis=0)) - fitted.T @ fitted
    return np.block([[among_weights, mixed.T], [mixed, among_shifts]])
