"""From scores to probabilities, both laid out as [class, row]."""

import math

import numpy as np

from fewfit.arrays import Floats
from fewfit.jit.decorators import compiled, hot


@hot
def exp_below_0(power: float) -> float:
    """To within 1e-13. A loop over it uses vector instructions, as one over `math.exp` cannot."""
    part = max(power, -64.0) / 256
    series = 1 / 120 + part * (
        1 / 720 + part * (1 / 5040 + part * (1 / 40320 + part * (1 / 362880)))
    )
    result = 1 + part * (1 + part * (1 / 2 + part * (1 / 6 + part * (1 / 24 + part * series))))
    for _ in range(8):
        result *= result
    return result


@compiled
def softmax(scores: Floats, chances: Floats) -> None:
    n_classes, n_rows = scores.shape
    if n_classes == 2:  # one exponential instead of two
        for row in range(n_rows):
            odds = math.exp(min(scores[1, row] - scores[0, row], 700.0))
            chances[0, row], chances[1, row] = 1 / (1 + odds), odds / (1 + odds)
        return
    tops, totals = np.empty(n_rows), np.zeros(n_rows)
    for label in range(n_classes):
        for row in range(n_rows):
            tops[row] = max(tops[row], scores[label, row]) if label else scores[label, row]
    for label in range(n_classes):
        for row in range(n_rows):
            chances[label, row] = exp_below_0(scores[label, row] - tops[row])
            totals[row] += chances[label, row]
    for label in range(n_classes):
        for row in range(n_rows):
            chances[label, row] /= totals[row]
