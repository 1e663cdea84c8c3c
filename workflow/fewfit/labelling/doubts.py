"""Which labels may be wrong, and how many are, from what held-out models say of them."""

from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.build import from_algorithm
from fewfit.datasets.table import Table
from fewfit.protocol.scoring import run_split

JUDGE = from_algorithm("blend", {})
RATES = np.arange(0, 0.3, 0.01)
PRIOR, SPREAD = np.array([1.0, 0.0]), np.array([1.0, 1.0])
EVIDENCE, MOST_TAUGHT, TINY = 3.0, 5_000, 1e-9


class Doubts(NamedTuple):
    order: Ints  # places of the rows that can be judged, the most doubtful first
    suggested: Ints  # for each row, the likeliest class other than its label
    chance: Floats  # for each row, that its label is wrong
    wrong: int  # about how many labels are, or 0 if none can be told to be
    low: int
    high: int


def doubts_of(table: Table, seed: int) -> Doubts:
    y, rng = table.y, np.random.default_rng(seed)
    rows, classes = np.arange(len(y)), table.schema.n_classes
    groups = rows if table.groups is None else np.unique(table.groups, return_inverse=True)[1]
    fold = rng.permutation(groups.max() + 1)[groups] % (10 if len(y) <= 2_000 else 3)
    said, judged = np.full((len(y), classes), 1 / classes), np.zeros(len(y), bool)
    for test in (fold == each for each in np.unique(fold)):
        if len(train := rng.permutation(rows[~test])[:MOST_TAUGHT]):
            outcome = run_split(JUDGE, table, train, table.x[test], seed % 2**31)
            said[test] = outcome.prediction.probabilities
            judged[test] = np.isin(y[test], y[train])
    suggested = np.where(np.eye(classes, dtype=bool)[y], -1, said).argmax(axis=1)
    chance = np.zeros(len(y))
    if not judged.any() or classes < 2:
        return Doubts(rows[:0], suggested, chance, 0, 0, 0)
    shares = np.broadcast_to(np.log(np.bincount(y) / len(y)), said.shape)
    features = np.stack([np.log(said + TINY), shares], axis=2)[judged]
    fits, chances = map(np.array, zip(*(_fit(features, y[judged], r) for r in RATES), strict=True))
    weights = np.exp(fits - fits.max()) / np.exp(fits - fits.max()).sum()
    chance[judged] = weights @ chances
    rates = RATES[np.searchsorted(weights.cumsum(), [0.5, 0.025, 0.975])]
    counts = np.round(rates * len(y) * (fits.max() - fits[:2].max() > EVIDENCE)).astype(int)
    order = rows[judged][np.argsort(-chance[judged], kind="stable")]
    return Doubts(order, suggested, chance, *counts.tolist())


def _fit(features: Floats, y: Ints, rate: float) -> tuple[float, Floats]:
    weights, rows, floor = PRIOR, np.arange(len(y)), rate / (features.shape[1] - 1) + TINY
    for _ in range(15):
        scores = features @ weights
        true = np.exp(scores - scores.max(axis=1, keepdims=True))
        true /= true.sum(axis=1, keepdims=True)
        given = floor + (1 - rate - floor) * true
        centred = features - np.einsum("rc,rcf->rf", true, features)[:, None]
        slopes = (given - floor)[:, :, None] * centred
        slope = (slopes[rows, y] / given[rows, y, None]).sum(axis=0) - (weights - PRIOR) / SPREAD**2
        curve = np.einsum("rcf,rcg->fg", slopes / given[:, :, None], slopes) + np.diag(SPREAD**-2)
        weights = weights + np.clip(np.linalg.solve(curve, slope), -0.5, 0.5)
    fit = np.log(given[rows, y]).sum() - (((weights - PRIOR) / SPREAD) ** 2).sum() / 2
    return fit, floor * (1 - true[rows, y]) / given[rows, y]
