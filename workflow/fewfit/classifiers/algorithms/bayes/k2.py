"""The K2 search for each column's parents, and the tables of the columns that get some.

Cooper and Herskovits (1992), "A Bayesian method for the induction of probabilistic networks from
data". The class is a parent of every column, and is not listed among them. `codes` is always
[column, row], and holds values from 0 to the column's width, less one.
"""

import math
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints

PSEUDO_COUNT = 0.5
NO_PARENT = -1
_LARGEST_KEY = 2**62


class Tally(NamedTuple):
    """Only the combinations of values that the draw holds, since a whole table may be vast."""

    keys: Ints  # rising
    counts: Ints  # [key, class]


class Families(NamedTuple):
    parents: Ints  # [column, place], filled up with NO_PARENT
    widths: Ints  # [column]
    settings: Tally  # of the parents
    outcomes: Tally  # of the parents and the column


def search_parents(codes: Ints, widths: Ints, y: Ints, n_classes: int, most: int) -> Ints:
    """Each column takes, one by one, the earlier column that raises its score most."""
    n_columns = len(codes)
    halves = range(1, 2 * len(y) + int(widths.max(initial=0)) + 1)
    log_gamma = np.array([math.inf, *(math.lgamma(half / 2) for half in halves)])
    parents = np.full((n_columns, min(most, n_columns)), NO_PARENT)
    for column, (values, width) in enumerate(zip(codes, widths.tolist(), strict=True)):
        setting, keys = y, n_columns * n_classes * width
        best = _scores(y[None], values, width, log_gamma)[0]
        for place in range(parents.shape[1]):
            fitting = np.flatnonzero(widths[:column] <= _LARGEST_KEY // keys)
            candidates = np.setdiff1d(fitting, parents[column])
            settings = setting * widths[candidates, None] + codes[candidates]
            scores = _scores(settings, values, width, log_gamma)
            highest, rounding = scores.max(initial=-math.inf), 1e-11 * (1 + abs(best))
            if highest <= best + rounding:
                break
            choice = np.argmax(scores >= highest - rounding)
            parents[column, place] = parent = candidates[choice]
            setting, best, keys = settings[choice], highest, keys * int(widths[parent])
    return parents


def _scores(settings: Ints, values: Ints, width: int, log_gamma: Floats) -> Floats:
    """[candidate]: the log of the marginal likelihood. `log_gamma[k]` is log Γ(k / 2)."""
    outcomes = np.sort(settings * width + values)

    def over_runs(keys: Ints, halves: int) -> Floats:
        first = np.ones(keys.shape, bool)
        first[:, 1:] = keys[:, 1:] != keys[:, :-1]
        starts = np.flatnonzero(first)
        terms = log_gamma[2 * np.diff(starts, append=keys.size) + halves] - log_gamma[halves]
        return np.bincount(starts // len(values), terms, len(keys)).astype(float)

    return over_runs(outcomes, 1) - over_runs(outcomes // width, width)


def count_families(codes: Ints, widths: Ints, parents: Ints, y: Ints, n_classes: int) -> Families:
    def tally(keys: Ints) -> Tally:
        distinct, places = np.unique(keys, return_inverse=True)
        cells = (places.reshape(keys.shape) * n_classes + y).ravel()
        counts = np.bincount(cells, minlength=len(distinct) * n_classes)
        return Tally(distinct, counts.reshape(-1, n_classes))

    keys = [_keys(codes, widths, parents, child) for child in children(parents)]
    settings, outcomes = np.array(keys, np.int64).reshape(-1, 2, len(y)).swapaxes(0, 1)
    return Families(parents, widths, tally(settings), tally(outcomes))


def children(parents: Ints) -> Ints:
    """The columns that have a parent besides the class."""
    return np.flatnonzero((parents != NO_PARENT).any(axis=1))


def add_log_likelihoods(families: Families, codes: Ints, logs: Floats) -> None:
    """Add the children's to `logs`, which is [class, row]."""

    def look_up(tally: Tally, keys: Ints) -> Ints:
        places = np.minimum(tally.keys.searchsorted(keys), len(tally.keys) - 1)
        return tally.counts[places].T * (tally.keys[places] == keys)

    for child in children(families.parents):
        settings, outcomes = _keys(codes, families.widths, families.parents, child)
        logs += np.log(
            (look_up(families.outcomes, outcomes) + PSEUDO_COUNT)
            / (look_up(families.settings, settings) + PSEUDO_COUNT * families.widths[child])
        )


def _keys(codes: Ints, widths: Ints, parents: Ints, child: int) -> tuple[Ints, Ints]:
    """[row]: a number for the parents' values, and one for those with the child's."""
    setting = np.zeros(codes.shape[1], np.int64)
    for parent in parents[child][parents[child] != NO_PARENT]:
        setting = setting * widths[parent] + codes[parent]
    outcome = setting * widths[child] + codes[child]
    return setting * len(codes) + child, outcome * len(codes) + child
