"""Spotting a column that gives the target away."""

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.datasets.checks.finding import SAMPLE, Finding
from fewfit.datasets.sheets.quoting import listed
from fewfit.remedies import option

LEAK = "Likely leak"
FEW_NUMBERS = 20  # up to this many distinct numbers count as values
ERRORS_LEFT = 0.05  # of those made by always naming the largest class
SURPRISE = 7.0  # in nats: chance alone flags about one table in a thousand


def leaking_columns(x: Floats, y: Ints, n_values: Ints) -> list[int]:
    """The columns that, each alone, tell the class of almost every row."""
    if len(y) > SAMPLE:
        rows = np.random.default_rng(0).choice(len(y), SAMPLE, replace=False)
        x, y = x[rows], np.unique(y[rows], return_inverse=True)[1]
    counts = np.bincount(y)
    if -(counts * np.log(counts / len(y))).sum() < SURPRISE + np.log(x.shape[1]):
        return []
    allowed = ERRORS_LEFT * (len(y) - counts.max())
    by_class = np.argsort(y, kind="stable")
    x, y, starts = x[by_class], y[by_class], np.cumsum(counts) - counts
    lows, highs = np.fmin.reduceat(x, starts), np.fmax.reduceat(x, starts)
    ends, ordered = np.sort(np.vstack([lows, np.nextafter(highs, np.inf)]).T), np.sort(x.T)
    distinct = 1 + ((ordered[:, 1:] != ordered[:, :-1]) & ~np.isnan(ordered[:, :-1])).sum(axis=1)
    leaks = []
    for column, cells in enumerate(x.T):
        if n_values[column] or distinct[column] <= FEW_NUMBERS:
            bins = np.unique(cells, return_inverse=True)[1]
        else:
            # Cut where a class's range starts or ends; the missing cells are a bin of their own.
            edges = ends[column]
            bins = np.where(np.isnan(cells), len(edges) + 1, edges.searchsorted(cells, "right"))
        if _could_tell(bins, y, allowed) and _errors(bins, y, counts) <= allowed:
            leaks.append(column)
    return leaks


def leak_finding(names: list[str]) -> Finding | None:
    if not names:
        return None
    return Finding(
        kind="leak",
        voids=True,
        seen=f"{LEAK}: {listed(names)} can alone tell the class of almost every row.",
        effect="If a column is filled in only once the class is known, the score is too high.",
        remedy=f"To leave it out, add {option('drop', *names[:5])}. If it is known before the "
        f"class is, add {option('plain', *names[:5])}.",
    )


def _could_tell(bins: Ints, y: Ints, allowed: float) -> bool:
    """A quick test that most columns fail: the fullest bin alone has few enough errors."""
    classes = np.bincount(y[bins == np.bincount(bins).argmax()])
    return bool(classes.sum() - classes.max() <= allowed)


def _errors(bins: Ints, y: Ints, counts: Ints) -> int:
    """Rows outside their bin's largest class. A row alone in its bin proves nothing."""
    pairs, sizes = np.unique(bins * len(counts) + y, return_counts=True)
    sizes[(sizes == 1) & (pairs % len(counts) != counts.argmax())] = 0
    right = np.zeros(bins.max() + 1, dtype=np.int64)
    np.maximum.at(right, pairs // len(counts), sizes)
    return len(y) - int(right.sum())
