"""What the weights are fitted to: a smooth AUC for ranking, and the log loss for calibration."""

import math

import numpy as np
from numba import njit

SHARPNESS = 6  # of the step that counts a pair as wrong, against the typical margin
LOG_LOSS_SHARE = 0.1


@njit
def loss_slopes(weights, base, opinions, n_seen, outputs, first, second, slopes):
    """Fill the slope for each member's weight, and give the AUC on these pairs of test rows.

    `base` is [output, row] and `opinions` [member, output, row]. `outputs` has each row's own.
    """
    total = base.astype(np.float64)
    for member in np.flatnonzero(weights):
        _add(total.ravel(), weights[member], opinions[member].ravel())
    n_rows = total.shape[1]
    among_seen, unseen = np.exp(np.minimum(total[:n_seen], 200.0)), np.zeros(n_rows)
    among_seen /= among_seen.sum(axis=0)
    chances = np.empty_like(total)
    if len(total) > n_seen:
        unseen = 1 / (1 + np.exp(-total[n_seen]))
        chances[n_seen] = unseen
    chances[:n_seen] = among_seen * (1 - unseen)

    by_log = np.zeros_like(total)  # the slope by the logarithm of each chance
    for row in range(n_rows):
        by_log[outputs[row], row] -= LOG_LOSS_SHARE / n_rows
    margins = np.empty(len(first))
    for pair in range(len(first)):
        own = chances[outputs[first[pair]]]
        margins[pair] = _logit(own[first[pair]]) - _logit(own[second[pair]])
    typical = math.sqrt((margins**2).mean() + 1e-6)
    wrong = 1 / (1 + np.exp(SHARPNESS * margins / typical))
    pulls = -SHARPNESS * wrong * (1 - wrong) / len(first) / typical
    pulls -= margins * (pulls * margins).mean() / typical**2
    for pair in range(len(first)):
        output = outputs[first[pair]]
        for row, sign in (first[pair], 1), (second[pair], -1):
            by_log[output, row] += sign * pulls[pair] / (1 - chances[output, row] + 1e-9)

    of_seen = by_log[:n_seen].sum(axis=0)
    by_log[:n_seen] -= of_seen * among_seen
    if len(total) > n_seen:
        by_log[n_seen] = by_log[n_seen] * (1 - unseen) - of_seen * unseen
    for member in np.flatnonzero(weights):
        slopes[member] = _dot(by_log.ravel(), opinions[member].ravel())
    return (np.sign(margins).mean() + 1) / 2


@njit
def _logit(chance):
    return math.log((chance + 1e-12) / (1 - chance + 1e-9))


@njit
def _add(total, weight, values):
    for place in range(len(total)):
        total[place] += weight * values[place]


@njit(fastmath=True)
def _dot(one, other):
    total = 0.0
    for place in range(len(one)):
        total += one[place] * other[place]
    return total
