"""The contingency table of two codings of the same rows."""

import numpy as np

from fewfit.arrays import Ints


def contingency(one: Ints, other: Ints, shape: tuple[int, int] | None = None) -> Ints:
    """How many rows have each pair of codes. By default it reaches to the largest of each."""
    height, width = shape or (one.max() + 1, other.max() + 1)
    return np.bincount(one * width + other, minlength=height * width).reshape(height, width)
