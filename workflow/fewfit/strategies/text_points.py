"""Texts as points, so that a strategy can tell which are alike. No label goes into it."""

from functools import lru_cache

import numpy as np
from scipy.linalg import eigh

from fewfit.arrays import Floats
from fewfit.classifiers.text.views import Linear, centred_similarities, learn_views
from fewfit.text.texts import Texts

SAMPLE = 1_000  # the rows that set the directions
DIRECTIONS = 24


def text_points(texts: Texts, codes: Floats, sample: int) -> np.ndarray:
    """Each cell's text, at length 1, along the main directions of the first `sample` cells."""
    axes = _axes(texts, codes[: min(sample, SAMPLE)].tobytes())
    points = axes.of(axes.view.rows({0: texts}, codes[:, None])).astype(np.float32)
    return points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-6)


@lru_cache(maxsize=8)
def _axes(texts: Texts, codes: bytes) -> Linear:
    """Principal components of the sentence vectors, or without a model of the terms."""
    view, rows = learn_views({0: texts}, np.frombuffer(codes)[:, None], 0, DIRECTIONS)[-1]
    kernel = centred_similarities(rows)
    count = len(kernel)
    spreads, pulls = eigh(kernel, subset_by_index=[max(count - DIRECTIONS, 0), count - 1])
    weights = rows.T @ (pulls * (spreads > 1e-4) / np.sqrt(np.maximum(spreads, 1e-4)))
    return Linear(view, weights, -(rows.mean(axis=0) @ weights))
