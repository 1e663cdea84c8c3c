"""How far the score falls when some groups are held out whole, by a learner that needs no refit.

It is kernel ridge regression, whose answers for any rows that are left out have a closed form.
"""

import numpy as np
import pandas as pd

from fewfit.arrays import Floats, Ints
from fewfit.datasets.checks.kin import joined
from fewfit.datasets.checks.points import points_of, squared_distances
from fewfit.datasets.checks.words import Words
from fewfit.datasets.table import Table

MOST_ROWS, MOST_OF_A_GROUP = 1_000, 25
NEIGHBOURS = 5  # the distance to so many sets the kernel's width
NOISE, LINEAR = 0.5, 1.0
# Of AUC: less is not worth a guess. It takes more where the rows may as well be separate cases.
FALL, FALL_IN_DOUBT = 0.02, 0.04


def fall(table: Table, groups: Ints, is_feature: bool = False) -> float:
    """In AUC, against holding out the table's own groups. `is_feature` lets it see the group."""
    merged = joined(table.groups, groups)
    rows = _whole_groups(merged)
    y = table.y[rows]
    if (y == y[0]).all():
        return 0.0
    kernel = _kernel(table, rows)
    if is_feature:
        kernel += 0.5 * (groups[rows, None] == groups[rows])
    inverse = np.linalg.inv(kernel + NOISE * np.eye(len(rows)))
    members = y[:, None] == np.unique(y)
    before = rows if table.groups is None else table.groups[rows]
    parted, whole = (
        _auc(members, _held_out(inverse, members, by)) for by in (before, merged[rows])
    )
    return parted - whole


def _whole_groups(groups: Ints) -> Ints:
    """A sample of rows would part them."""
    if len(groups) <= MOST_ROWS:
        return np.arange(len(groups))
    random = np.random.default_rng(0)
    rows = random.permutation(len(groups))
    rows = rows[pd.Series(groups[rows]).groupby(groups[rows]).cumcount() < MOST_OF_A_GROUP]
    turns = random.permutation(groups.max() + 1)[groups[rows]]
    return rows[np.argsort(turns, kind="stable")[:MOST_ROWS]]


def _kernel(table: Table, rows: Ints) -> Floats:
    points = points_of(table, rows)[0]
    kernel = np.zeros((len(rows), len(rows)))
    if points.any():
        apart = squared_distances(points)
        width = np.median(np.sort(apart, axis=1)[:, min(NEIGHBOURS, len(rows) - 1)])
        kernel += np.exp(-apart / max(width, apart.mean() / 10))
        kernel += LINEAR * points @ points.T / (apart.mean() / 2)
    for place, texts in table.schema.texts.items():
        vectors = Words.of(texts.cells(table.x[rows, place])).vectors
        kernel += 2 * (vectors @ vectors.T).toarray()
    return kernel


def _held_out(inverse: np.ndarray, members: np.ndarray, groups: Ints) -> Floats:
    targets = members - members.mean(axis=0)
    pulls = inverse @ targets
    errors = pulls / inverse.diagonal()[:, None]
    for own in pd.Series(groups).groupby(groups).indices.values():
        if len(own) > 1:
            errors[own] = np.linalg.solve(inverse[np.ix_(own, own)], pulls[own])
    return (targets - errors).round(9)


def _auc(members: np.ndarray, scores: Floats) -> float:
    """Of each class against the rest, weighted by its rows."""
    counts, ranks = members.sum(axis=0), pd.DataFrame(scores).rank().to_numpy()
    wins = (ranks * members).sum(axis=0) - counts * (counts + 1) / 2
    return float((wins / (len(members) - counts)).sum() / len(members))
