"""Cuts that ignore the class: bins of about the same number of rows, or of the same width."""

import numpy as np

from fewfit.arrays import Floats
from fewfit.classifiers.algorithms.binning.slots import Cuts, midway
from fewfit.jit.decorators import compiled


@compiled
def equal_frequency_cuts(ordered: Floats, bins: int) -> Cuts:
    """A bin closes at the first change of value once it holds its share of the rows.

    `ordered` is [column, place], rising, with -inf for a missing value.
    """
    n_columns, n_rows = ordered.shape
    share = (n_rows + bins - 1) // bins
    cuts = np.empty((n_columns, min(bins, n_rows)), np.float64)
    for column in range(n_columns):
        values = ordered[column]
        n_cuts, place = 0, share
        while place < n_rows:
            if values[place] == values[place - 1]:
                place += 1
            else:
                cuts[column, n_cuts] = midway(values[place - 1], values[place])
                n_cuts += 1
                place += share
        cuts[column, n_cuts] = np.inf
    return cuts


@compiled
def equal_width_cuts(ordered: Floats, bins: int) -> Cuts:
    """Each threshold moves to the middle of the gap that it falls in, so no bin is empty.

    `ordered` is [column, place], rising, with -inf for a missing value. Those take one of the bins.
    """
    n_columns, n_rows = ordered.shape
    cuts = np.empty((n_columns, min(bins, n_rows)), np.float64)
    for column in range(n_columns):
        values = ordered[column]
        n_cuts = place = 0
        while place < n_rows and values[place] == -np.inf:
            place += 1
        if 0 < place < n_rows:
            cuts[column, 0] = -np.inf
            n_cuts = 1
        if place < n_rows:
            shares = bins - n_cuts
            lowest = values[place]
            half_range = values[-1] / 2 - lowest / 2  # the whole may overflow
            for share in range(1, shares):
                threshold = 2 * (lowest / 2 + half_range / shares * share)
                before = place
                while place < n_rows and values[place] <= threshold:
                    place += 1
                if before < place < n_rows:
                    cuts[column, n_cuts] = midway(values[place - 1], values[place])
                    n_cuts += 1
        cuts[column, n_cuts] = np.inf
    return cuts
