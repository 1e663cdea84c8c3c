"""How alike two rows are, whatever their columns' units. No label goes into it."""

import numpy as np

from fewfit.arrays import Floats
from fewfit.schema import Schema

SAMPLE = 2_000  # the rows that set each column's scale
MOST_VALUES = 50  # of a nominal column; rarer ones all look alike
# A number spans 0 to 1. These are the sizes of a nominal value, and of a number's being missing.
VALUE_SIZE, GAP_SIZE = 0.5, 0.3
# Central rows are near everything, and so would be picked first, though they lie between the
# classes. Moving each row this far towards a sphere favours rows that are typical of a direction.
TOWARDS_SPHERE = 0.75


def as_points(x: Floats, rows: np.ndarray, schema: Schema) -> Floats:
    """These rows, placed so that the squared distance between two rows of `x` is 1 on average."""
    sample = min(len(x), SAMPLE)
    cells = x[np.concatenate([np.arange(sample), rows])]
    parts = [
        (_values if is_nominal else _ranks)(cells[:, place], sample).astype(np.float32)
        for place, is_nominal in enumerate(schema.n_values > 0)
    ]
    points = np.hstack(parts)
    points -= points[:sample].mean(axis=0)
    points /= np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-6) ** TOWARDS_SPHERE
    return points[sample:] / max(np.sqrt(2 * points[:sample].var(axis=0).sum()), 1e-6)


def squared_distances(some: Floats, others: Floats) -> Floats:
    squares = (some**2).sum(axis=1)[:, None] + (others**2).sum(axis=1)
    return np.maximum(squares - 2 * some @ others.T, 0)


def _ranks(numbers: Floats, sample: int) -> Floats:
    gaps = np.isnan(numbers)
    known = np.sort(numbers[:sample][~gaps[:sample]])
    below, up_to = np.searchsorted(known, numbers, "left"), np.searchsorted(known, numbers, "right")
    ranks = np.where(gaps, 0.5, (below + up_to) / max(2 * len(known), 1))
    return np.column_stack([ranks, GAP_SIZE * gaps] if gaps.any() else [ranks])


def _values(codes: Floats, sample: int) -> Floats:
    codes = np.nan_to_num(codes, nan=-1)
    values, counts = np.unique(codes[:sample], return_counts=True)
    commonest = values[np.argsort(-counts, kind="stable")[:MOST_VALUES]]
    return VALUE_SIZE * (codes[:, None] == commonest)
