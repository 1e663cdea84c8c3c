"""Simulated streams, with and without a change in how the columns bear on the label."""

import numpy as np
from scipy.signal import lfilter

from fewfit.datasets.from_frame import table_from_frame

KINDS = ("plain", "curved", "rare", "five classes", "slow columns", "runs of labels")


def stream(kind, seed, rows=2_000, change=None):
    """From row `change` on, another column decides."""
    random = np.random.default_rng(seed)

    def slow(memory, *shape):
        noise = random.normal(size=(rows, *shape))
        return lfilter([np.sqrt(1 - memory**2)], [1, -memory], noise, axis=0)

    x = slow(0.9 * (kind in ("slow columns", "runs of labels")), 6)
    sign = np.where(np.arange(rows) < (change or rows), x[:, 0], x[:, 1])
    luck = slow(0.9 * (kind == "runs of labels"))
    score = (sign**2 + sign * x[:, 2] - 1 if kind == "curved" else sign) + 0.7 * luck
    edges = {"rare": [2.0], "five classes": [-1, -0.3, 0.3, 1]}.get(kind, [0])
    return table_from_frame(x, np.digitize(score, edges))
