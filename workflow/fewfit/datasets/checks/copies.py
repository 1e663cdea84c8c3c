"""Rows that are equal in every feature, more often than chance explains."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fewfit.arrays import Floats, Ints
from fewfit.datasets.checks.finding import SAMPLE
from fewfit.datasets.checks.kin import Kin, example, newly_joined
from fewfit.datasets.sheets.quoting import listed
from fewfit.datasets.table import Table

FEWEST = 4
# Shares of one class's rows, and of all the rows.
NOTICED, MATTERS, MATTERS_IN_ALL = 0.05, 0.25, 0.1
FEWEST_OF_A_CLASS = 10
MOST_STAMPS = 2
TIMES_CHANCE = 3


def find_copies(table: Table) -> tuple[Ints, Kin | None]:
    """A number for each row, which its copies share, and whether those are more than chance."""
    table = _without_cycles(table)
    pattern = _patterns(table.x)
    if found := _copies(table, table.x, pattern, "every feature"):
        return pattern, found
    # A copy may have been given a record number or a time of its own.
    stamps = _stamps(table)
    if 0 < len(stamps) <= min(MOST_STAMPS, table.x.shape[1] - (1 if table.schema.texts else 2)):
        rest = np.delete(table.x, stamps, axis=1)
        but = listed([table.schema.columns[place].name for place in stamps])
        without = _patterns(rest)
        if found := _copies(table, rest, without, f"every feature but {but}"):
            return without, found
    return pattern, None


def _without_cycles(table: Table) -> Table:
    """A copy that has a time of its own has its own weekday and hour too. They come last."""
    width = table.x.shape[1] - sum("from" in reading for reading in table.readings)
    if width in (0, table.x.shape[1]):
        return table
    schema = replace(table.schema, columns=table.schema.columns[:width])
    return replace(table, x=table.x[:, :width], schema=schema)


def _stamps(table: Table) -> list[int]:
    """The columns of whole numbers or dates that hardly ever repeat."""
    dates = {name for name, kind in table.kinds.items() if kind == "date"}
    start = table.x[:SAMPLE]
    return [
        place
        for place, column in enumerate(table.schema.columns)
        if column.values is None and not column.texts
        if column.name in dates or not (start[:, place] % 1).any()
        if len(pd.unique(start[:, place])) >= 0.95 * len(start)
    ]


def _patterns(x: Floats) -> Ints:
    """They count up in order of appearance."""
    return pd.factorize(row_hashes(x))[0]


def _copies(table: Table, x: Floats, pattern: Ints, compared: str) -> Kin | None:
    if len(pattern) - pattern.max() <= FEWEST:
        return None
    copies, rows = newly_joined(table.groups, pattern), np.bincount(table.y)
    share = (np.bincount(table.y[copies], minlength=len(rows)) / rows.clip(FEWEST_OF_A_CLASS)).max()
    if len(copies) < FEWEST or share < NOTICED or _chance_explains(x, pattern):
        return None
    seen = (
        f"{len(copies):,} of the {len(pattern):,} rows repeat an earlier row in {compared}, which "
        f"is more than chance explains. {example(table, pattern, copies)}"
    )
    matters = share >= MATTERS or len(copies) >= MATTERS_IN_ALL * len(pattern)
    return Kin("copies", pattern, seen, matters=bool(matters))


def _chance_explains(x: Floats, pattern: Ints) -> bool:
    """Columns of few values repeat rows by themselves. Then many rows are nearly equal, too."""
    random = np.random.default_rng(0)
    if len(x) > SAMPLE:
        # A sample of rows would part the copies, so each row that is drawn brings its own.
        kept = np.isin(pattern, random.choice(pattern, SAMPLE // 2))
        x = x[kept][: 5 * SAMPLE]
    cells = _cell_hashes(x)
    whole = cells.sum(axis=0)
    distinct = len(pd.unique(whole))
    copies = len(x) - distinct
    if_independent = len(x) - len(pd.unique(random.permuted(cells, axis=1).sum(axis=0)))
    # Rows that differ in one column alone would have been equal, had it happened to agree.
    from_near_ones = 0.0
    for column in cells:
        agree = ((np.unique(column, return_counts=True)[1] / len(x)) ** 2).sum()
        near = distinct - len(pd.unique(whole - column))
        from_near_ones = max(from_near_ones, near * agree / max(1 - agree, 0.1))
    chance = max(if_independent, from_near_ones)
    return copies < min(TIMES_CHANCE * chance, chance + len(x) / 4) + FEWEST


def row_hashes(x: Floats) -> np.ndarray:
    total = np.zeros(len(x), np.uint64)
    for start in range(0, len(x), SAMPLE):  # in parts, to need little memory
        total[start : start + SAMPLE] = _cell_hashes(x[start : start + SAMPLE]).sum(axis=0)
    return total


def _cell_hashes(x: Floats) -> np.ndarray:
    """[column, row]. A row's hash is their sum, so that a column can be taken out of it."""
    bits = np.where(np.isnan(x), np.nan, x + 0.0).view(np.uint64)  # one NaN, and one zero
    # Saved models hold these hashes, so they must not rest on a generator that may change.
    salts = pd.util.hash_array(np.arange(1, x.shape[1] + 1, dtype=np.uint64))
    return pd.util.hash_array((bits + salts).ravel()).reshape(x.shape).T
