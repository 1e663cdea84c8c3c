"""From a model's scores to how many rows are truly positive, and to the cheapest threshold.

Many classifiers are too sure or too timid, so the held-out rows first say what a score is worth.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from fewfit.arrays import Floats
from fewfit.labelling.calibration import calibrate
from fewfit.labelling.estimate import WholeTable
from fewfit.models.model import HeldOut, Model

LEAST_PROBABILITY = 1e-6
EXPECTED_SLOPE, SLOPE_SPREAD = 1.0, 0.5
DRAWS = 400
# No line is quite true, and the final model is none of the folds'. So the rivals are stretched and
# shifted by about this much at this many rows. tests/benchmarks/decisions/costs.py checks it.
STRETCH, SHIFT, AT_ROWS = 0.25, 0.2, 200


class Worth(NamedTuple):
    """The true log-odds, as a line in the model's (Platt 1999): its best guess, then rivals."""

    slopes: Floats
    intercepts: Floats

    def chances(self, scores: Floats, draw: int = 0) -> Floats:
        return expit(self.slopes[draw] * _log_odds(scores) + self.intercepts[draw])

    def hits_among(self, scores: Floats) -> tuple[float, float, float]:
        """The positive rows to expect, and a 95% range that allows for the luck of these too."""
        random = np.random.default_rng(0)
        levels, counts = np.unique(_log_odds(scores).round(2), return_counts=True)
        draws = range(1, len(self.slopes))
        hits = [random.binomial(counts, self.chances(expit(levels), draw)).sum() for draw in draws]
        low, high = np.quantile(hits, [0.025, 0.975], method="inverted_cdf")
        return float(self.chances(scores).sum()), float(low), float(high)

    def threshold_for(self, false_alarm: float, miss: float) -> float:
        """The score from which flagging a row costs less than passing it (Elkan 2001)."""
        wanted = logit(false_alarm / (false_alarm + miss))
        if self.slopes[0] <= 0:  # the scores say nothing, so flag every row or none
            return 0.0 if self.intercepts[0] >= wanted else np.inf
        needed, reach = (wanted - self.intercepts[0]) / self.slopes[0], -logit(LEAST_PROBABILITY)
        return 0.0 if needed <= -reach else np.inf if needed > reach else float(expit(needed))


AS_THEY_ARE = Worth(np.ones(DRAWS + 1), np.zeros(DRAWS + 1))


def worth_of(model: Model) -> Worth | None:
    """None if the model has more than two classes, or had too few rows to hold any out."""
    if model.whole_table:
        return _on_whole_table(model.whole_table)
    return (
        _on_held_out(model.held_out, model.held_out_groups) if len(model.held_out.scores) else None
    )


def _on_held_out(held_out: HeldOut, groups: np.ndarray | None) -> Worth:
    odds, y = _log_odds(held_out.scores), held_out.is_positive.astype(np.int64)
    features = np.stack([0 * odds, odds], axis=1)[:, :, None]
    weight = 1.0 if groups is None else len(np.unique(groups)) / len(groups)
    priors = np.array([EXPECTED_SLOPE]), np.array([SLOPE_SPREAD])
    fit = calibrate(features, y, [np.ones(len(y), bool)], *priors, weight)
    random = np.random.default_rng(0)
    slopes, first, second = np.vstack([fit.mode, fit.draws(DRAWS, random)]).T
    misfit = random.normal(0, (AT_ROWS / (weight * len(y))) ** 0.25, (2, DRAWS))
    stretch, shift = 1 + np.append(0, STRETCH * misfit[0]), np.append(0, SHIFT * misfit[1])
    slopes, intercepts = stretch * slopes, stretch * (second - first) + shift
    if slopes[0] <= 0:  # held-out scores of a useless model lean the wrong way
        intercepts += slopes * odds.mean()
        slopes = 0 * slopes
    return Worth(slopes, intercepts)


def _on_whole_table(whole: WholeTable) -> Worth:
    """A line through each draw's rates of positive rows, weighted as in a logistic regression."""
    filled = whole.shares > 0
    rates = np.vstack([whole.positives.mean(axis=0), whole.positives])[:, filled]
    rates = (rates / whole.shares[filled]).clip(1e-3, 1 - 1e-3)
    odds, weights = (
        _log_odds(whole.scores[filled]),
        whole.shares[filled] * rates[0] * (1 - rates[0]),
    )
    if len(odds) < 2 or not np.ptp(odds):
        return Worth(np.zeros(len(rates)), logit(rates.mean(axis=1)))
    return Worth(*np.polyfit(odds, logit(rates).T, 1, w=np.sqrt(weights)))


def _log_odds(scores: Floats) -> Floats:
    return logit(np.clip(scores, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY))
