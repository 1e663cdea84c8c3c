"""Labels that are not a random sample, as far as the file's unlabelled rows can show it."""

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.datasets.checks.finding import RARELY, Finding, association, equal_bins, sample
from fewfit.datasets.columns.dates import read_dates
from fewfit.datasets.columns.nominals import read_nominal
from fewfit.datasets.columns.numerals import read_numerals
from fewfit.datasets.sheets.cells import Cells
from fewfit.datasets.sheets.quoting import listed
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.datasets.table import Table
from fewfit.remedies import option

FEWEST_ROWS, MOST_ROWS, MOST_COLUMNS = 20, 3_000, 200
BINS = 5
# The share of the labelled rows that would have to change their value to match the others.
NOTICED, VOIDING = 0.12, 0.2


def find_chosen_labels(
    table: Table, sheet: Sheet, is_labelled: np.ndarray, plain: list[str]
) -> Finding | None:
    if table.others is not None:
        return _chosen_by_fewfit(table)
    sides = [np.flatnonzero(rows) for rows in (is_labelled, ~is_labelled)]
    if min(map(len, sides)) < FEWEST_ROWS:
        return None
    for reading in table.readings:
        if reading["kind"] == "group":  # its rows are one case, so one of them stands for it
            group = sheet.cells(reading["name"]).codes
            shuffled = map(np.random.default_rng(0).permutation, sides)
            sides = [rows[np.unique(group[rows], return_index=True)[1]] for rows in shuffled]
    labelled, others = (sample(rows, MOST_ROWS) for rows in sides)
    if min(len(labelled), len(others)) < FEWEST_ROWS:
        return None
    kept = np.zeros(len(is_labelled), bool)
    kept[labelled] = kept[others] = True
    part, side = sheet.keep(kept), is_labelled[kept].astype(np.int64)
    names = [column.name for column in table.schema.columns if column.name in part.columns]
    names = [name for name in names if name not in plain][:MOST_COLUMNS]
    gaps = {}
    for name in names:
        bins = _bins(part.cells(name), table.kinds[name])
        known = bins >= 0
        if np.bincount(side[known], minlength=2).min() >= FEWEST_ROWS:
            gap = _gap(bins[known], side[known])
            if gap >= NOTICED and association(bins[known], side[known])[1] < RARELY / len(names):
                gaps[name] = gap
    if not gaps:
        return None
    names = sorted(gaps, key=lambda name: -gaps[name])
    return Finding(
        kind="chosen labels",
        voids=max(gaps.values()) >= VOIDING,
        seen=f"The {len(table.y):,} labelled rows are not a random sample of the file. They differ "
        f"from its {(~is_labelled).sum():,} other rows in {listed(names, 3)}.",
        effect="The score holds for rows like the labelled ones. On the others it may be much "
        "higher or lower, and a wanted recall may be missed.",
        remedy="For a score that holds for the whole file, label rows that are picked at random. "
        f"For the score on rows like the labelled ones, add {option('plain', *names)}.",
    )


def _chosen_by_fewfit(table: Table) -> Finding:
    return Finding(
        kind="chosen rows",
        voids=False,
        seen=f"The {len(table.y):,} labelled rows were chosen from {table.all_rows:,}, and most "
        "are hard cases.",
        effect="The ranking and the curves are measured on those rows alone, so they are gloomier "
        "than the score on the whole table.",
        remedy="",
    )


def _bins(cells: Cells, kind: str) -> Ints:
    """Each row's bin, or -1 where it has no value."""
    values: Floats
    if kind == "nominal":
        codes = read_nominal(cells).codes
        counts = np.bincount(codes[codes >= 0], minlength=1)
        rank = np.argsort(np.argsort(-counts, kind="stable"))
        common = min(2 * BINS, int((counts >= len(codes) / 20).sum()))  # the rest share a bin
        return np.where(codes < 0, -1, np.minimum(rank[codes], common))
    if kind == "date":
        dates = read_dates(cells)
        values = dates.values(next(iter(dates.days)))[cells.codes]
    else:
        values = read_numerals(cells).values(None)[cells.codes]
    known = np.isfinite(values)
    bins = np.full(len(values), -1)
    if known.any():
        bins[known] = equal_bins(values[known], BINS)
    return bins


def _gap(bins: Ints, side: Ints) -> float:
    one, other = (np.bincount(bins[side == each], minlength=bins.max() + 1) for each in (0, 1))
    return float(abs(one / one.sum() - other / other.sum()).sum() / 2)
