"""From unnormalised probabilities, or their logarithms, to probabilities."""

import math

import numpy as np

from fewfit.arrays import Floats
from fewfit.jit.decorators import compiled


@compiled
def posterior(logs: Floats) -> Floats:
    """[row, class] from [class, row]."""
    n_classes, n_rows = logs.shape
    probabilities = np.empty((n_rows, n_classes), np.float64)
    for row in range(n_rows):
        likeliest = 0
        for label in range(1, n_classes):
            if logs[label, row] > logs[likeliest, row]:
                likeliest = label
        total = 1.0
        probabilities[row, likeliest] = 1.0
        for other in range(n_classes - 1):
            label = other + (other >= likeliest)
            odds = math.exp(logs[label, row] - logs[likeliest, row])
            probabilities[row, label] = odds
            total += odds
        for label in range(n_classes):
            probabilities[row, label] /= total
    return probabilities


@compiled
def shares(totals: Floats) -> Floats:
    """[row, class] from [class, row]. A row of zeros gives every class the same."""
    n_classes, n_rows = totals.shape
    probabilities = np.empty((n_rows, n_classes), np.float64)
    for row in range(n_rows):
        total = 0.0
        for label in range(n_classes):
            total += totals[label, row]
        for label in range(n_classes):
            probabilities[row, label] = totals[label, row] / total if total else 1 / n_classes
    return probabilities
