"""The table from which the MODL costs are made."""

import math
from functools import cache

import numpy as np

from fewfit.arrays import Floats
from fewfit.jit.decorators import hot


def log_factorials(largest: int) -> Floats:
    """log k! for k from 0 to `largest` at least. The table is shared: do not write to it."""
    return _table(int(largest).bit_length())


@cache
def _table(bits: int) -> Floats:
    return np.fromiter(map(math.lgamma, range(1, 2**bits + 1)), np.float64)


@hot
def rounding(log_factorial: Floats, n_rows: int) -> float:
    """Costs that differ by less than this are equal, but for the rounding of their sums."""
    return 1e-12 * (1 + log_factorial[n_rows])
