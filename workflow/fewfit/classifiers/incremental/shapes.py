"""What the incremental models need to know of a schema, and how their arrays grow with it."""

from typing import Any

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.learner import Prediction
from fewfit.schema import Schema

NUMERIC, TEXT = 0, -1
LARGEST = 1e100  # a number is cut to this, so that sums of squares stay finite


def kinds_of(schema: Schema) -> Ints:
    """For each column NUMERIC, TEXT, or the number of its values. A text's cell is no number."""
    kinds = schema.n_values.copy()
    kinds[[*schema.texts]] = TEXT
    return kinds


def grown(array: Any, shape: tuple[int, ...], fill: float = 0) -> Any:
    if array.shape == shape:
        return array
    larger = np.full(shape, fill, array.dtype)
    larger[tuple(map(slice, array.shape))] = array
    return larger


def plainly(probabilities: Floats) -> Prediction:
    return Prediction(probabilities, probabilities)


def guess(rows: int, classes: int) -> Prediction:
    return plainly(np.full((rows, classes), 1 / classes))
