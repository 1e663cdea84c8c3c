"""Seeded random numbers for compiled code: SplitMix64 (Steele, Lea and Flood 2014).

The state is an array that the caller holds, so no fit disturbs the numbers of another.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fewfit.jit.decorators import hot

Chance: TypeAlias = NDArray[np.uint64]

_STRIDE = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MIX = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MIX = np.uint64(0x94D049BB133111EB)


def seeded(seed: int) -> Chance:
    """Call this from Python, and pass the result to compiled code."""
    return np.array([seed], dtype=np.uint64)


@hot
def uniform(chance: Chance) -> float:
    """A number from 0 up to, but not including, 1."""
    bits = chance[0] + _STRIDE
    chance[0] = bits
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST_MIX
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND_MIX
    bits ^= bits >> np.uint64(31)
    return float(np.int64(bits >> np.uint64(11)) * 2.0**-53)


@hot
def below(chance: Chance, limit: int) -> int:
    """A whole number from 0 to limit - 1."""
    return int(uniform(chance) * limit)


@hot
def shuffle(chance: Chance, items: NDArray[Any]) -> None:
    for last in range(len(items) - 1, 0, -1):
        other = below(chance, last + 1)
        items[last], items[other] = items[other], items[last]
