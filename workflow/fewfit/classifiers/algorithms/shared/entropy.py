"""Entropy in bits. n rows with class counts c have n H = x_log_x(n) - sum of x_log_x(c)."""

import math
from functools import cache

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.jit.decorators import hot

BITS_A_NAT = 1 / math.log(2)


def x_log_x_table(largest: int) -> Floats:
    """k log2 k for k from 0 to `largest` at least. The table is shared: do not write to it."""
    return _table(int(largest).bit_length())


@cache
def _table(bits: int) -> Floats:
    counts = np.arange(2.0**bits)
    return counts * np.log2(np.maximum(counts, 1))


@hot
def x_log_x(weight: float) -> float:
    """For weights that need not be whole, and that rounding may have left just below zero."""
    return weight * math.log(weight) * BITS_A_NAT if weight > 0 else 0.0


@hot
def total_entropy(counts: Ints, table: Floats) -> float:
    """The entropy of the class counts, times their sum."""
    total = 0
    bits = 0.0
    for count in counts:
        total += count
        bits -= table[count]
    return bits + table[total]
