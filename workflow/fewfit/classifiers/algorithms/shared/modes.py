"""Replacing a missing value by its column's commonest."""

import numpy as np

from fewfit.arrays import Ints
from fewfit.jit.decorators import compiled


@compiled
def count_missing_as_mode(first: Ints, counts: Ints) -> Ints:
    """Move each missing slot's counts to its column's mode, the first of several.

    Return [slot]: the slot that stands for it, which for any but a missing one is itself.
    """
    stand_in = np.empty(len(counts), np.int64)
    for column in range(len(first) - 1):
        mode, most, missing = first[column], 0, first[column + 1] - 1
        for slot in range(first[column], missing):
            stand_in[slot] = slot
            rows = 0
            for label in range(counts.shape[1]):
                rows += counts[slot, label]
            if rows > most:
                mode, most = slot, rows
        stand_in[missing] = mode
        for label in range(counts.shape[1]):
            counts[mode, label] += counts[missing, label]
            counts[missing, label] = 0
    return stand_in
