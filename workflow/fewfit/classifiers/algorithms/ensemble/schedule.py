"""How much each of FewFit's members counts, given the size of the draw and its classes."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fewfit.classifiers.algorithms.ensemble.weights import BY_SIZE, MANY_CLASSES, SIZES


class Weights(NamedTuple):
    # Between the classes that the draw holds.
    prior: float = 0.0
    rare: float = 0.0
    bayes: float = 0.0
    ridge: float = 0.0
    kernel: float = 0.0
    trees: float = 0.0
    boosted: float = 0.0
    # For the classes that it lacks.
    unseen: float = 0.0
    odd_numbers: float = 0.0
    odd_values: float = 0.0


FOR_UNSEEN = ("unseen", "odd_numbers", "odd_values")
BETWEEN_SEEN = tuple(name for name in Weights._fields if name not in FOR_UNSEEN)


def interpolate(
    by_size: dict[str, list[float]], many_classes: dict[str, list[float]], n_rows: int, n_seen: int
) -> Weights:
    """Linear in log size, and in 2 / classes from `by_size` at two to `many_classes` at no end."""
    crowd, size, sizes = max(1 - 2 / n_seen, 0.0), math.log(n_rows), np.log(SIZES)
    return Weights(
        *(
            float((1 - crowd) * np.interp(size, sizes, by_size[name]))
            + float(crowd * np.interp(size, sizes, many_classes[name]))
            for name in Weights._fields
        )
    )


@lru_cache(maxsize=1024)
def weights_for(n_rows: int, n_seen: int) -> Weights:
    return interpolate(BY_SIZE, MANY_CLASSES, n_rows, n_seen)
