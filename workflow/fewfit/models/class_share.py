"""A class's share of a new file, from its scores alone.

Each class's rows are taken to score as they did when held out. The mean of a function of the score
then moves in a line from the one class's mean to the other's as the share rises (Lipton, Wang and
Smola 2018). That gives a likelihood, in which the luck of the held-out rows counts too.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from fewfit.arrays import Floats

SHIFTS = np.linspace(-7, 7, 561)  # of the share's log-odds
STAYED, MOVED_BY = 0.3, 1.8  # beforehand: the chance that it has stayed, and else about how far
# The line that turns a share into counts is at its worst far from the training share, so the
# rivals are spread by this much. tests/benchmarks/decisions/class_shares.py checks the ranges.
WIDENING = 1.25
# The final model is none of the folds', so its log-odds are shifted and stretched by about this.
MISFIT, AT_ROWS = 0.12, 200


class Levels(NamedTuple):
    """Held-out log-odds, with how many independent cases of each side had them."""

    odds: Floats
    positives: Floats
    negatives: Floats

    @property
    def share(self) -> float:
        return float(self.positives.sum() / (self.positives + self.negatives).sum())


def shift_of_share(
    levels: Levels, odds: Floats, cases: float, true_odds: Callable[[Floats], Floats], count: int
) -> Floats:
    """How far the log-odds of the share have moved: the best guess, and then `count` rivals.

    `odds` are the new rows', which are that many independent `cases`.
    """
    known = (levels.positives + levels.negatives).sum()
    luck = 1 / np.sqrt(known * levels.share * (1 - levels.share))
    prior = STAYED * _normal(SHIFTS, luck**2) + (1 - STAYED) * _normal(SHIFTS, MOVED_BY**2)
    shares, best = expit(logit(levels.share) + SHIFTS), 0.0
    for _ in range(3):  # a row's chance at the true share is the function that tells it best

        def chance(of: Floats, shift: float = best) -> Floats:
            return expit(true_odds(of) + shift)

        (one, of_one), (rest, of_rest) = (
            _moments(chance(levels.odds), side) for side in (levels.positives, levels.negatives)
        )
        seen, misfit = chance(odds).mean(), MISFIT * (AT_ROWS / known) ** 0.25
        variance = (
            shares**2 * of_one / levels.positives.sum()
            + (1 - shares) ** 2 * of_rest / levels.negatives.sum()
            + (shares * of_one + (1 - shares) * (of_rest + shares * (one - rest) ** 2)) / cases
            + (chance(odds + misfit).mean() - seen) ** 2
            + (chance(odds * (1 + misfit)).mean() - seen) ** 2
        )
        gap = seen - shares * one - (1 - shares) * rest
        # Student's tails, so that a file which no share explains still gets one.
        likely = prior * (1 + gap**2 / variance / 10) ** -5.5 / np.sqrt(variance)
        below = (likely.cumsum() - likely / 2) / likely.sum()
        best = float(np.interp(0.5, below, SHIFTS))
    rivals = np.interp((np.arange(count) + 0.5) / count, below, SHIFTS)
    return np.append(best, best + WIDENING * np.random.default_rng(1).permutation(rivals - best))


def _moments(values: Floats, weights: Floats) -> tuple[float, float]:
    """The mean and the variance. A few rows may miss a rare error, so half of one is added."""
    mean = float(np.average(values, weights=weights))
    unseen = 0.5 * max(mean, 1 - mean) ** 2 * np.ptp(values) ** 2 / weights.sum()
    return mean, float(np.average((values - mean) ** 2, weights=weights) + unseen + 1e-12)


def _normal(x: Floats, variance: float) -> Floats:
    variance += (SHIFTS[1] - SHIFTS[0]) ** 2
    return np.exp(-(x**2) / (2 * variance)) / np.sqrt(variance)
