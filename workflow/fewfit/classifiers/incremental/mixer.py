"""Weights for the members of FewFit-Stream, which follow whatever has been working lately.

Three sets of weights are kept. One trusts the slow member alone, and never moves. The others are
logistic regressions learnt by an extended Kalman filter, of which one expects slow change and one
quick. Their answers are averaged by how well each has predicted (Herbster and Warmuth 1998).
"""

import numpy as np

from fewfit.arrays import Floats
from fewfit.classifiers.incremental.recent import MEMBERS, SLOW
from fewfit.classifiers.incremental.tally import to_shares
from fewfit.jit.decorators import compiled, hot

# For each set: the variance of a weight at first, what each row adds to that, and its first trust.
FIRST_VARIANCE = (0.0, 0.03, 0.03)
DRIFT = (0.0, 1e-6, 2e-3)
FIRST_TRUST = (0.8, 0.15, 0.05)
SHARED = 1e-3  # of the trust is handed out anew at each row, so that any set can come back
MOST_VARIANCE = 1.0  # a long calm must not leave the weights free to leap
LEAST_CURVATURE = 0.02  # or a sure mistake would move them without narrowing them


class Mixer:
    def __init__(self) -> None:
        self._weights = np.tile(np.eye(MEMBERS)[SLOW], (len(DRIFT), 1))
        self._covariances = np.array(FIRST_VARIANCE)[:, None, None] * np.eye(MEMBERS)
        self._trust = np.array(FIRST_TRUST)

    def answers(self, scores: Floats) -> Floats:
        """Probabilities [set, class] from scores [member, class]. The last row is their average."""
        return _answers(scores, self._weights, self._trust)

    def learn(self, scores: Floats, answers: Floats, label: int) -> None:
        _learn(scores, answers, label, self._weights, self._covariances, self._trust)


@hot
def _answer(scores: Floats, weights: Floats, out: Floats) -> None:
    for label in range(len(out)):
        out[label] = 0.0
        for member in range(len(weights)):
            out[label] += weights[member] * scores[member, label]
    to_shares(out)


@compiled
def _answers(scores: Floats, weights: Floats, trust: Floats) -> Floats:
    answers = np.zeros((len(trust) + 1, scores.shape[1]))
    for each in range(len(trust)):
        _answer(scores, weights[each], answers[each])
        for label in range(scores.shape[1]):
            answers[-1, label] += trust[each] * answers[each, label]
    for label in range(scores.shape[1]):
        answers[-1, label] = min(answers[-1, label], 1.0)  # rounding may pass it
    return answers


@hot
def _contrast(scores: Floats, shares: Floats, truth: int, out: Floats) -> float:
    """Each member's score for the true class less that for its rivals. Gives the rivals' share."""
    rest = 1e-300
    for label in range(len(shares)):
        rest += shares[label] * (label != truth)
    for member in range(len(out)):
        out[member] = 0.0
        for label in range(len(shares)):
            out[member] += shares[label] / rest * (scores[member, truth] - scores[member, label])
    return rest


@hot
def _filter(contrast: Floats, rest: float, weights: Floats, spread: Floats, gain: Floats) -> None:
    """One step of the Kalman filter, in which `spread` is the covariance of the weights."""
    curvature, variance = rest * max(1 - rest, LEAST_CURVATURE), 0.0
    for one in range(len(weights)):
        gain[one] = 0.0
        for other in range(len(weights)):
            gain[one] += spread[one, other] * contrast[other]
        variance += contrast[one] * gain[one]
    shrink = 1 / (1 + curvature * variance)
    for one in range(len(weights)):
        weights[one] += gain[one] * rest * shrink
        for other in range(len(weights)):
            spread[one, other] -= gain[one] * gain[other] * curvature * shrink


@compiled
def _learn(
    scores: Floats, answers: Floats, truth: int, weights: Floats, spreads: Floats, trust: Floats
) -> None:
    shares, contrast, gain = np.empty(scores.shape[1]), np.empty(MEMBERS), np.empty(MEMBERS)
    total = 0.0
    for each in range(len(trust)):
        trust[each] *= answers[each, truth] + 1e-3
        total += trust[each]
        for member in range(MEMBERS):
            if spreads[each, member, member] < MOST_VARIANCE:
                spreads[each, member, member] += DRIFT[each]
        # If the label came late, the weights have moved since `answers` were given.
        _answer(scores, weights[each], shares)
        rest = _contrast(scores, shares, truth, contrast)
        _filter(contrast, rest, weights[each], spreads[each], gain)
    for each in range(len(trust)):
        trust[each] = (1 - SHARED) * trust[each] / total + SHARED * FIRST_TRUST[each]
