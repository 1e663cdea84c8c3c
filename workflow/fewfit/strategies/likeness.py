"""How alike two rows are, whatever their columns' units. No label goes into it."""

import numpy as np

from fewfit.arrays import Floats
from fewfit.schema import Schema

SAMPLE = 2_000  # the rows that set each column's scale
MOST_VALUES = 50  # of a nominal column; rarer ones all look alike
# A number counts by its standard score, which shows a tail, and for this share by its rank, which
# no outlier can squeeze. A rank spans 0 to 1, and the score is scaled to the same spread.
RANK_SHARE, RANK_SPREAD, FARTHEST = 0.25, 0.29, 4
# These are the sizes of a nominal value, and of a number's being missing.
VALUE_SIZE, GAP_SIZE = 0.5, 0.3
TEXT_SIZE = 0.7  # a text then counts for about six numbers
# Central rows are near everything, and so would be picked first, though they lie between the
# classes. Moving each row this far towards a sphere favours rows that are typical of a direction.
TOWARDS_SPHERE = 0.75


def as_points(x: Floats, rows: np.ndarray, schema: Schema) -> tuple[Floats, Floats]:
    """These rows, placed so that the squared distance between two rows of `x` is 1 on average.

    Beside them, how pronounced each is: its distance from the table's centre, as first placed.
    """
    sample = min(len(x), SAMPLE)
    cells = x[np.concatenate([np.arange(sample), rows])]
    parts = [
        (_values if is_nominal else _numbers)(cells[:, place], sample).astype(np.float32)
        for place, is_nominal in enumerate(schema.n_values > 0)
        if place not in schema.texts
    ]
    if schema.texts:
        from fewfit.strategies.text_points import text_points

        parts += [
            TEXT_SIZE * text_points(t, cells[:, at], sample) for at, t in schema.texts.items()
        ]
    points = np.hstack(parts)
    points -= points[:sample].mean(axis=0)
    lengths = np.maximum(np.linalg.norm(points, axis=1), 1e-6)
    points /= lengths[:, None] ** TOWARDS_SPHERE
    spread = max(np.sqrt(2 * points[:sample].var(axis=0).sum()), 1e-6)
    return points[sample:] / spread, lengths[sample:] / lengths[:sample].mean()


def squared_distances(some: Floats, others: Floats) -> Floats:
    squares = (some**2).sum(axis=1)[:, None] + (others**2).sum(axis=1)
    return np.maximum(squares - 2 * some @ others.T, 0)


def _numbers(numbers: Floats, sample: int) -> Floats:
    gaps = np.isnan(numbers)
    known = np.sort(numbers[:sample][~gaps[:sample]])
    below, up_to = np.searchsorted(known, numbers, "left"), np.searchsorted(known, numbers, "right")
    placed = RANK_SHARE * ((below + up_to) / max(2 * len(known), 1) - 0.5)
    if len(known) and known[0] < known[-1]:
        size = np.abs(known).max()  # divided out, so that squares of huge numbers stay finite
        with np.errstate(over="ignore"):
            scores = (numbers / size - (known / size).mean()) / (known / size).std()
        placed += (1 - RANK_SHARE) * RANK_SPREAD * scores.clip(-FARTHEST, FARTHEST)
    placed[gaps] = 0
    return np.column_stack([placed, GAP_SIZE * gaps] if gaps.any() else [placed])


def _values(codes: Floats, sample: int) -> Floats:
    codes = np.nan_to_num(codes, nan=-1)
    values, counts = np.unique(codes[:sample], return_counts=True)
    commonest = values[np.argsort(-counts, kind="stable")[:MOST_VALUES]]
    return VALUE_SIZE * (codes[:, None] == commonest)
