"""Smoothed frequencies, as Weka's Bayes classifiers take them."""

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.jit.decorators import compiled


def class_prior(y: Ints, n_classes: int, pseudo_count: float) -> Floats:
    counts = np.bincount(y, minlength=n_classes)
    return (counts + pseudo_count) / (len(y) + n_classes * pseudo_count)


@compiled
def likelihoods(first: Ints, counts: Ints, pseudo_count: float) -> Floats:
    """[slot, class], from the columns' first slots. A missing value says nothing: it has 1."""
    likelihood = np.empty(counts.shape, np.float64)
    for column in range(len(first) - 1):
        start, missing = first[column], first[column + 1] - 1
        for label in range(counts.shape[1]):
            total = (missing - start) * pseudo_count
            for slot in range(start, missing):
                total += counts[slot, label]
            for slot in range(start, missing):
                likelihood[slot, label] = (counts[slot, label] + pseudo_count) / total
            likelihood[missing, label] = 1
    return likelihood


def free_parameters(first: Ints, n_classes: int) -> int:
    """Of the prior and the likelihoods, which each sum to 1."""
    return n_classes - 1 + n_classes * (int(first[-1]) - 2 * (len(first) - 1))
