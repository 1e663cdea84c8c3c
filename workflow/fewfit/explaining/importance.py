"""How much AUC is lost on held-out rows when a column is shuffled (Breiman 2001)."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import scipy  # which loads scipy.special at its first use: `predict` needs none of it

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.learner import Fitted, predict_changed
from fewfit.datasets.checks.finding import association, sample
from fewfit.datasets.table import Table
from fewfit.errors import Refusal
from fewfit.explaining.twins import ALIKE, binned, likeness, twin_groups

MOST_COLUMNS = 100  # of a wider table, those that are most related to the class
PREDICTIONS = 100_000  # for the importances of a saved model
MOST_SHUFFLES, FEWEST_ROWS, ROWS_AT_ONCE = 10, 300, 2_000
WIDE, MANY_CLASSES = 50, 20  # beyond so many columns or classes, a prediction costs in proportion
LEVEL = 0.05
# Each held-out row helped to train the models that judge the others, so their luck adds up.
WIDENING = 1.2


class Importance(NamedTuple):
    column: str
    importance: float
    low: float  # of a 95% interval
    high: float
    # Above 0 even when allowing for the number of columns. A twin must go with the class too.
    clear: bool
    twins: tuple[str, ...]  # it was shuffled together with these, and shares their importance
    overlaps: tuple[str, ...]  # these can partly stand in for it


class Effect(NamedTuple):
    """The rows that have one value in one column, and how often they are of one class.

    It stands here so that opening a model need not import effects.py, and pandas with it.
    """

    column: str
    kind: str  # "value", "range", "empty", "rest" (the values that are not listed) or "word"
    value: str
    label: int  # the class
    rows: int
    said: float  # the model's mean probability on those rows
    seen: float  # the share that are of the class. NaN where the rows have no labels
    low: float  # of that share's 95% interval
    high: float
    way: int  # 1 or -1 if clearly above or below the other rows, and the model agrees; or else 0


def importances(
    folds: Sequence[tuple[Fitted, Ints]], table: Table, predictions: int, seed: int
) -> list[Importance]:
    """From the largest down, and of twins, from the one that is most related to the class.

    Each model comes with rows that it has not learnt from.
    About that many `predictions` are made. With no two classes of two rows there is no result.
    """
    random, width = np.random.default_rng(seed), table.x.shape[1]
    places = _screened(table)
    columns = [table.schema.columns[place] for place in places]
    alike = likeness(table.x[sample(np.arange(len(table.y)), ROWS_AT_ONCE)][:, places], columns)
    groups = twin_groups(alike)
    each = predictions / (len(groups) * max(width / WIDE, 1))
    rows, fold_of = _judged(folds, table.y, max(FEWEST_ROWS, round(each)), random)
    if len(np.unique(table.y[rows])) < 2:
        return []
    each /= max(table.schema.n_classes / MANY_CLASSES, 1)  # each class still needs its rows
    shuffles = int(np.clip(each // len(rows), 1, MOST_SHUFFLES))
    donors = np.array(
        [np.resize(random.permutation(len(table.y)), len(rows)) for _ in range(shuffles)]
    )

    changed, placed = [places[:0], *(places[group] for group in groups)], []
    parts = [
        (part, _shuffled(fitted, table.x, rows[part], donors[:, part], changed))
        for fold, (fitted, _) in enumerate(folds)
        if len(own := np.flatnonzero(fold_of == fold))
        for part in np.array_split(own, 1 + len(own) * shuffles // ROWS_AT_ONCE)
    ]
    scores = np.empty((shuffles, len(rows), table.schema.n_classes))
    try:
        for _ in changed:
            for part, said in parts:
                scores[:, part] = next(said)
            placed.append(np.mean([_placements(table.y[rows], each) for each in scores], axis=0))
    except Refusal:
        return []
    drops = placed[0] - np.array(placed[1:])
    cases, found = rows if table.groups is None else table.groups[rows], []
    for group, drop in zip(groups, drops, strict=True):
        mean, low, high, chance = _with_interval(drop, table.y[rows], cases)
        clear = chance < LEVEL / (len(groups) + width - len(places))
        chances = _chances(table, places[group])
        members = group[np.argsort(chances, kind="stable")]
        is_related = np.sort(chances) < LEVEL / len(group)
        for one, counts in zip(members, is_related | ~is_related.any(), strict=True):
            twins = tuple(columns[other].name for other in members if other != one)
            near = np.setdiff1d(np.flatnonzero(alike[one] >= ALIKE), group)
            overlaps = tuple(columns[other].name for other in near)
            matters = bool(clear and low > 0 and counts)
            found.append(Importance(columns[one].name, mean, low, high, matters, twins, overlaps))
    return sorted(found, key=lambda each: -each.importance)


def _shuffled(
    fitted: Fitted, x: Floats, rows: Ints, donors: Ints, changed: list[Ints]
) -> Iterator[Floats]:
    """[shuffle, row, class], as each group of columns in turn takes the donors' cells."""
    changes = ((places, x[np.ix_(donors.ravel(), places)]) for places in changed)
    for said in predict_changed(fitted, np.tile(x[rows], (len(donors), 1)), changes):
        yield said.ranking.reshape(*donors.shape, -1)


def _screened(table: Table) -> Ints:
    if table.x.shape[1] <= MOST_COLUMNS:
        return np.arange(table.x.shape[1])
    chances = _chances(table, np.arange(table.x.shape[1]))
    return np.sort(np.argsort(chances, kind="stable")[:MOST_COLUMNS])


def _chances(table: Table, places: Ints) -> Floats:
    """Of each column's going with the class as closely as it does, by luck."""
    rows, columns = sample(np.arange(len(table.y)), ROWS_AT_ONCE), table.schema.columns
    return np.array(
        [
            0.0
            if columns[place].texts
            else association(binned(table.x[rows, place], columns[place]), table.y[rows])[1]
            for place in places
        ]
    )


def _judged(
    folds: Sequence[tuple[Fitted, Ints]], y: Ints, most: int, random: np.random.Generator
) -> tuple[Ints, Ints]:
    """Held-out rows, each once, and their folds. The classes take turns, so rare ones are kept."""
    tests = [np.empty(0, np.int64), *(test for _, test in folds)]
    rows, first = np.unique(np.concatenate(tests), return_index=True)
    fold_of = np.repeat(np.arange(len(tests)) - 1, list(map(len, tests)))[first]
    order = np.lexsort((random.random(len(rows)), y[rows]))
    turn = np.arange(len(rows)) - np.searchsorted(y[rows][order], y[rows][order])
    kept = order[np.argsort(turn, kind="stable")[:most]]
    kept = kept[np.bincount(y[rows[kept]])[y[rows[kept]]] > 1]  # one row shows no spread
    return rows[kept], fold_of[kept]


def _placements(y: Ints, scores: Floats) -> Floats:
    """For each row, the share of other classes' rows that score lower for its class."""
    shares = np.empty(len(y))
    for label in np.unique(y):
        own, others = scores[y == label, label], np.sort(scores[y != label, label])
        below = np.searchsorted(others, own, "left") + np.searchsorted(others, own, "right")
        shares[y == label] = below / (2 * len(others))
    return shares


def _with_interval(drop: Floats, y: Ints, cases: Ints) -> tuple[float, float, float, float]:
    """The mean over the classes, its interval (DeLong and others 1988), and a p-value."""
    y, case = (np.unique(each, return_inverse=True)[1] for each in (y, cases))
    counts = np.bincount(y)
    means = np.bincount(y, drop) / counts
    # A row counts twice: for its own class, and as a rival of the others.
    pulls = 2 / len(counts) * (drop - means[y]) / np.sqrt(counts * (counts - 1))[y]
    mean, error = float(means.mean()), WIDENING * float(np.linalg.norm(np.bincount(case, pulls)))
    freedom = max(min(case.max(), len(counts) * (counts.min() - 1)), 1)
    reach = float(scipy.special.stdtrit(freedom, 0.975)) * error
    # Rows that all agree prove no more than as many tosses of a coin would.
    tail = float(scipy.special.stdtr(freedom, -mean / max(error, 1e-12)))
    chance = max(tail, 0.5 ** int(case.max() + 1))
    return mean, mean - reach, mean + reach, chance
