"""Rows that belong together, so that a split must not part them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from fewfit.arrays import Ints
from fewfit.datasets.table import Table

LARGEST = 0.35  # the share of the rows in one group, beyond which there are too few to hold out


class Kin(NamedTuple):
    """One guess at which rows belong together."""

    kind: str
    groups: Ints
    seen: str
    column: str | None = None  # where it was seen
    in_doubt: bool = False  # new rows may well be of these groups too, as they are of cities
    names_them: bool = False  # the column is only a name, from which nothing is to be learnt
    words: int = 0  # in the runs that its texts share; below 0, last lines; 0, a whole cell
    matters: bool = True  # whether parting them would raise the score much


def linked(count: int, one: Ints, other: Ints) -> Ints:
    """A group for each of `count` rows, in which each of these pairs is together."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(one), bool), (one, other)), shape=(count, count))
    return connected_components(links, directed=False)[1].astype(np.int64)


def first_alike(keys: np.ndarray) -> Ints:
    """For each key, the first place that has it."""
    codes = pd.factorize(keys)[0]
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))[codes]


def joined(one: Ints | None, other: Ints) -> Ints:
    """The finest groups that part no rows which either keeps together."""
    if one is None:
        return pd.factorize(other)[0]
    rows = np.tile(np.arange(len(other)), 2)
    return linked(len(other), rows, np.concatenate([first_alike(one), first_alike(other)]))


def newly_joined(before: Ints | None, groups: Ints) -> Ints:
    """The rows that `groups` puts with an earlier row, from which they were apart `before`."""
    rows = np.arange(len(groups))
    was_first = True if before is None else first_alike(before) == rows
    return np.flatnonzero(was_first & (first_alike(joined(before, groups)) != rows))


def can_be_held_out(before: Ints | None, groups: Ints) -> bool:
    """Whether no group swallows the table, unless one did before."""
    largest = 0 if before is None else np.bincount(before).max()
    return bool(np.bincount(joined(before, groups)).max() <= max(largest, LARGEST * len(groups)))


def are_the_classes(y: Ints, groups: Ints) -> bool:
    """Whether most classes are mostly one group. Then rows are alike because of their class."""
    sizes = pd.Series(y).groupby([y, groups]).size().groupby(level=0)
    is_one = (sizes.max() > sizes.sum() / 2) & (sizes.max() > 1)
    return bool(sizes.sum()[is_one].sum() > len(y) / 2)


def example(table: Table, groups: Ints, repeats: Ints) -> str:
    numbers = np.arange(1, len(groups) + 1) if table.row_numbers is None else table.row_numbers
    first = first_alike(groups)
    row = next((row for row in repeats if first[row] != row), repeats[0])
    return f"Rows {numbers[first[row]]} and {numbers[row]} are an example."
