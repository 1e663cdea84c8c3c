"""Whether and where a stream changed: a test that one rule from columns to label fits all of it.

A linear model is fitted to all the rows, whatever their order. Where the rule changes, its errors
lean one way before that place and the other way after it, so their running sum strays from zero
(Andrews 1993; Zeileis and Hornik 2007). See docs/method/streams.md.
"""

from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.datasets.table import Table

# Neighbouring blocks are not quite independent, so this is stricter than the 5% that it must keep.
LEVEL, SHUFFLES = 0.01, 999
FEWEST_ROWS, MOST_ROWS, MOST_CHANGES = 100, 50_000, 4
MOST_DIRECTIONS, MOST_CLASSES, MOST_VALUES, MOST_FEATURES = 30, 8, 10, 500
PLACES = 1_000  # at which a change is looked for


class Change(NamedTuple):
    row: int  # how many rows of the stream come before it
    p_value: float


def changes_in(table: Table, order: Ints) -> list[Change] | None:
    """The clearest few, in the order of time. None if the rows are too few for the test."""
    if len(order) < FEWEST_ROWS:
        return None
    step, random = -(-len(order) // MOST_ROWS), np.random.default_rng(0)
    features, y = _features(table, order[::step]), table.y[order[::step]]
    commonest = np.argsort(-np.bincount(y), kind="stable")[:MOST_CLASSES]
    labels = (y[:, None] == commonest).astype(np.float64)

    def tested(start: int, stop: int) -> list[tuple[float, float, int, int, int]]:
        if stop - start < FEWEST_ROWS:
            return []
        p_value, size, place = _test(features[start:stop], labels[start:stop], random)
        return [(p_value, -size, start, start + place, stop)] * (p_value <= LEVEL)

    found: list[Change] = []
    waiting = tested(0, len(y))
    while waiting and len(found) < MOST_CHANGES:
        (p_value, _, start, place, stop), *waiting = sorted(waiting)
        found.append(Change(step * place, p_value))
        waiting += tested(start, place) + tested(place, stop)
    return sorted(found)


def _features(table: Table, rows: Ints) -> Floats:
    """Each number's rank and its distance from the middle; marks of gaps, values and terms."""
    from scipy.stats import rankdata

    parts: list[np.ndarray] = []
    for column, cells in zip(table.schema.columns[:MOST_FEATURES], table.x[rows].T, strict=False):
        gaps = np.isnan(cells)
        if column.texts:
            held = column.texts.terms.strengths[column.texts.places(cells)] > 0
            parts += [*held[:, np.argsort(-held.sum(axis=0))[: MOST_FEATURES // 2]].toarray().T]
        elif column.values:
            counts = np.bincount(cells[~gaps].astype(np.int64))
            parts += [cells == code for code in np.argsort(-counts, kind="stable")[:MOST_VALUES]]
        else:
            ranks = rankdata(cells, nan_policy="omit") / max((~gaps).sum(), 1)
            centred = np.sqrt(3) * np.where(gaps, 0, ranks - 0.5)  # spread as a mark is
            parts += [centred, abs(centred)]
        parts += [gaps] * bool(gaps.any())
    return np.column_stack([np.zeros(len(rows)), *parts[:MOST_FEATURES]])


def _test(
    features: Floats, labels: Floats, random: np.random.Generator
) -> tuple[float, float, int]:
    """The p-value, the statistic, and the likeliest place.

    Whole blocks of rows are shuffled for the p-value, since neighbours in time are often alike.
    """
    rows, centred = len(labels), features - features.mean(axis=0)
    spreads, directions = np.linalg.eigh(centred.T @ centred)
    kept = np.flatnonzero(spreads > 1e-6)[-min(MOST_DIRECTIONS, rows // 10) :]
    basis = np.column_stack(
        [np.full(rows, rows**-0.5), centred @ directions[:, kept] / np.sqrt(spreads[kept])]
    )
    errors = labels - basis @ (basis.T @ labels)

    def sums(count: int) -> tuple[Floats, Ints]:
        parts = np.array_split(np.arange(rows), count)
        by_part = np.array([(basis[part].T @ errors[part]).ravel() for part in parts])
        return by_part, np.array([*map(len, parts)])

    blocks, sizes = sums(round(np.sqrt(rows)))
    size = _strays(blocks, sizes).max()
    orders = (random.permutation(len(sizes)) for _ in range(SHUFFLES))
    as_large = sum(_strays(blocks[each], sizes[each]).max() >= size - 1e-12 for each in orders)
    cells, lengths = sums(min(rows, PLACES))
    # A few rows at either end stray far by luck alone.
    ends = lengths.cumsum()[:-1]
    inner = (ends >= sizes[0]) & (ends <= rows - sizes[-1])
    place = ends[np.argmax(_strays(cells, lengths) * inner)]
    return (1 + int(as_large)) / (1 + SHUFFLES), float(size), int(place)


def _strays(sums: Floats, sizes: Ints) -> Floats:
    """The squared length of the running sum after each part but the last, over its variance."""
    before = sizes.cumsum()[:-1] / sizes.sum()
    return (sums.cumsum(axis=0)[:-1] ** 2).sum(axis=1) / (before * (1 - before))
