"""Rows that are equal in every feature, more often than chance explains."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fewfit.arrays import Floats, Ints
from fewfit.datasets.checks.finding import SAMPLE, Finding
from fewfit.datasets.sheets.quoting import listed
from fewfit.datasets.table import Table
from fewfit.remedies import option
from fewfit.specs import DatasetSpec

KIND = "copies"
FEWEST = 4
# Shares of one class's rows, and of all the rows.
NOTICED, VOIDING, VOIDING_IN_ALL = 0.05, 0.25, 0.1
FEWEST_OF_A_CLASS = 10
MOST_STAMPS = 2
TIMES_CHANCE = 3
LONG_TEXT = 30  # characters; two people seldom write so many alike
SAME_LABEL = 0.85  # rows that are equal by chance often differ in their labels


def find_copies(table: Table) -> tuple[Ints, Finding | None]:
    """A number for each row, which its copies share, and the finding if there is one."""
    pattern = _patterns(table.x)
    if found := _finding(table, table.x, pattern, "every feature"):
        return pattern, found
    # A copy may have been given a record number or a time of its own.
    stamps = _stamps(table)
    if 0 < len(stamps) <= min(MOST_STAMPS, table.x.shape[1] - (1 if table.schema.texts else 2)):
        rest = np.delete(table.x, stamps, axis=1)
        but = listed([table.schema.columns[place].name for place in stamps])
        without = _patterns(rest)
        if found := _finding(table, rest, without, f"every feature but {but}"):
            return without, found
    return pattern, None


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


def _finding(table: Table, x: Floats, pattern: Ints, compared: str) -> Finding | None:
    first = np.flatnonzero(np.diff(np.maximum.accumulate(pattern), prepend=-1))[pattern]
    copies = np.flatnonzero(first != np.arange(len(first)))
    if table.groups is not None:
        copies = copies[table.groups[copies] != table.groups[first[copies]]]
    if len(copies) < FEWEST or np.mean(table.y[copies] == table.y[first[copies]]) < SAME_LABEL:
        return None
    rows = np.bincount(table.y)
    share = (np.bincount(table.y[copies], minlength=len(rows)) / rows.clip(FEWEST_OF_A_CLASS)).max()
    if share < NOTICED or (_chance_explains(x, pattern) and not _have_long_texts(table, copies)):
        return None
    places = np.arange(1, len(first) + 1) if table.row_numbers is None else table.row_numbers
    return Finding(
        kind=KIND,
        voids=bool(share >= VOIDING or len(copies) >= VOIDING_IN_ALL * len(first)),
        seen=f"{len(copies):,} of the {len(first):,} rows repeat an earlier row in {compared}, "
        f"which is more than chance explains. For example, row {places[copies[0]]} repeats row "
        f"{places[first[copies[0]]]}.",
        effect="A classifier is then tested on rows that it has learnt, which can raise its score.",
        remedy=f"To test only on unseen rows, add {option('copies', 'together')}.",
    )


def _have_long_texts(table: Table, rows: Ints) -> bool:
    cells = (texts.cells(table.x[rows, place]) for place, texts in table.schema.texts.items())
    return any(np.median([len(text) for text in some]) >= LONG_TEXT for some in cells)


def find_repeated_texts(table: Table) -> Finding | None:
    """Short texts, such as "thanks", come again in new rows too. So this voids no score."""
    for place in table.schema.texts:
        rows = np.flatnonzero(~np.isnan(table.x[:, place]))
        cases = rows if table.groups is None else table.groups[rows]
        pairs = pd.DataFrame({"text": table.x[rows, place], "case": cases}).drop_duplicates()
        repeats, name = int(pairs["text"].duplicated().sum()), table.schema.columns[place].name
        if repeats >= max(FEWEST, VOIDING_IN_ALL * len(table.y)):
            return Finding(
                kind="repeated texts",
                voids=False,
                seen=f"{repeats:,} of the {len(table.y):,} rows repeat an earlier row's text in "
                f"{listed([name])}.",
                effect="The score holds for new rows whose texts repeat as often.",
                remedy=f"To test only on unseen texts, add {option('group', name)} and "
                f"{option('text', name)}.",
            )
    return None


def with_copies_together(spec: DatasetSpec, table: Table) -> tuple[DatasetSpec, Table]:
    """For a command on a file: where copies were found, and the user has not said what to do."""
    if spec.copies or not any(each["kind"] == KIND for each in table.findings):
        return spec, table
    return replace(spec, copies="together"), kept_together(table)


def kept_together(table: Table) -> Table:
    """The table with equal rows in one group, and with its finding on copies mended."""
    groups = find_copies(table)[0]
    if table.groups is not None:
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        nodes = groups.max() + table.groups.max() + 2
        ends = groups, groups.max() + 1 + table.groups
        links = coo_array((np.ones(len(groups)), ends), shape=(nodes, nodes))
        groups = connected_components(links, directed=False)[1][groups].astype(np.int64)
    elif groups.max() + 1 == len(groups):
        return table
    mended = {
        "voids": False,
        "effect": "Equal rows are kept on one side of each split, so they do not raise the score.",
        "remedy": f"If they are separate cases, add {option('copies', 'apart')}.",
    }
    findings = [each | mended if each["kind"] == KIND else each for each in table.findings]
    return replace(table, groups=groups, findings=findings)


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
