"""Several rows of one subject, such as a patient's visits: alike, and of the same class."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Bools, Floats, Ints
from fewfit.datasets.checks.finding import Finding
from fewfit.datasets.sheets.quoting import quoted
from fewfit.datasets.table import Table
from fewfit.remedies import option

KIND = "subjects"
FEWEST_SUBJECTS = 5  # that have several rows
# A column can be learnt by heart where it has this many values, of no more rows each on average.
MANY_VALUES, FEW_ROWS_EACH = 10, 50
PAIRS, PAIRS_EACH = 100, 3  # shared out, so that one common value, such as 0, does not decide
SURE = 4  # standard errors
MOST_COMPARED = 50  # columns
NEIGHBOURHOOD, NEAR, FAR = 2_000, 10, 40  # rows
EFFECT = (
    "When one subject's rows are both learnt and tested, a classifier can score well by knowing "
    "the subject. The score is then too high for new subjects."
)


class Candidate(NamedTuple):
    name: str
    values: Floats  # of the sampled rows; NaN is missing
    place: int | None  # among the features, or None for a column that is left out
    is_number: bool
    is_id: bool = False  # by its name or its reading


class Rows(NamedTuple):
    """A sample of the table."""

    x: Floats
    y: Ints
    pattern: Ints
    group: Ints
    is_nominal: np.ndarray

    @classmethod
    def of(cls, table: Table, pattern: Ints, rows: Ints) -> "Rows":
        group = rows if table.groups is None else table.groups[rows]
        return cls(table.x[rows], table.y[rows], pattern[rows], group, table.schema.n_values > 0)

    def can_be_parted(self, one: Ints, other: Ints) -> np.ndarray:
        """Pairs of one group never are, and copies have a finding of their own."""
        return (self.group[one] != self.group[other]) & (self.pattern[one] != self.pattern[other])


def subject_columns(rows: Rows, candidates: Iterable[Candidate]) -> list[Candidate]:
    """The columns that name a subject, the likeliest first: ids, then words, then numbers."""
    found = [each for each in candidates if _names_subjects(rows, each)]
    return sorted(found, key=_unlikeliness)


def _unlikeliness(column: Candidate) -> tuple[bool, bool, bool, int]:
    """A subject's age repeats with it too, but has fewer values than there are subjects."""
    is_measured = column.is_number and bool((np.nan_to_num(column.values) % 1).any())
    is_feature = column.place is not None
    return (
        is_measured,
        not column.is_id,
        is_feature and column.is_number,
        -len(np.unique(column.values)),
    )


def by_column(column: Candidate) -> Finding:
    name = quoted(column.name)
    remedy = f"To keep each subject on one side, add {option('group', column.name)}."
    if column.is_number and column.place is not None:
        if _unlikeliness(column)[0]:
            return _unnamed(f"Rows that share a value of {name} are alike and have the same class")
        remedy += " If another column names the subject, give that one instead."
    return Finding(
        kind=KIND,
        voids=True,
        seen=f"Rows that share a value of {name} look like rows of one subject: they mostly have "
        "the same class.",
        effect=EFFECT,
        remedy=remedy,
    )


def by_nearness(table: Table, pattern: Ints) -> Finding | None:
    """With no column to tell, subjects show as rows that lie far closer than the others do."""
    # A sample would part a subject's rows, and the first rows of a file often keep them together.
    chosen = np.unique(pattern[:NEIGHBOURHOOD], return_index=True)[1]
    rows = Rows.of(table, pattern, np.sort(chosen))
    numeric = np.flatnonzero(~rows.is_nominal)[: 4 * MOST_COMPARED]
    fine = [place for place in numeric if len(np.unique(rows.x[:, place])) > 20][:MOST_COMPARED]
    if len(fine) < 3 or len(chosen) < 1.5 * FAR:
        return None
    ranks = np.column_stack([_ranks(rows.x[:, place]) for place in fine])
    asked = np.arange(0, len(chosen), 1 + len(chosen) // 400)
    squares = (ranks**2).sum(axis=1)
    apart = np.sqrt(np.maximum(squares[asked, None] + squares - 2 * ranks[asked] @ ranks.T, 1e-12))
    apart[rows.group[asked, None] == rows.group] = np.inf
    order = np.argsort(apart, axis=1)[:, :FAR]
    distance = np.take_along_axis(apart, order, axis=1)
    if not np.isfinite(distance).all():
        return None
    first, near, far = distance[:, 0], distance[:, NEAR - 1], distance[:, FAR - 1]
    # Among independent rows, the distance to the k-th neighbour grows as a power of k.
    expected = np.median(near / far) ** (np.log(NEAR) / np.log(FAR / NEAR))
    close = first / near < expected / 2
    same = rows.y[order] == rows.y[asked, None]
    usual = same[close, NEAR // 2 : NEAR].mean() if close.any() else 1.0
    if close.mean() < 0.5 or _beyond(same[close, 0], usual) < 0.5:
        return None
    return _unnamed("Most rows have a near twin of the same class")


def _unnamed(sign: str) -> Finding:
    return Finding(
        kind=KIND,
        voids=True,
        seen=f"{sign}, as if one subject had several rows.",
        effect=EFFECT,
        remedy=f"If so, add a column that names the subject, and give {option('group', 'COLUMN')}.",
    )


def _names_subjects(rows: Rows, column: Candidate) -> bool:
    # In random order within a value, since a file may be sorted by class.
    known = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(column.values)))
    order = known[np.argsort(column.values[known], kind="stable")]
    same = np.diff(column.values[order]) == 0
    starts = np.flatnonzero(np.append(True, ~same))
    sizes = np.diff(starts, append=len(order))
    repeated = int((sizes > 1).sum())
    if repeated < max(FEWEST_SUBJECTS, 2 * len(np.unique(rows.y))):
        return False
    one, other = order[:-1], order[1:]
    parted = same & rows.can_be_parted(one, other)
    turn = (np.arange(len(order)) - np.repeat(starts, sizes))[1:]
    paired = parted & (turn <= max(PAIRS_EACH, PAIRS // repeated))
    is_feature, mostly_repeat = column.place is not None, np.median(sizes) > 1
    if parted.sum() < min(len(rows.y) / 10, 100):
        return False
    if is_feature and column.is_number and not mostly_repeat:
        return False

    agree = rows.y[one] == rows.y[other]
    # Of the rows that have a value, since a column may be filled in for one class only.
    usual = ((np.bincount(rows.y[known]) / len(known)) ** 2).sum()
    excess = min(_beyond(agree[paired], usual), _beyond(agree[parted], usual))
    if excess < (0.8 if is_feature else 0.3):
        return False
    # A measurement tells the class by its size, so the next value to it would tell the same.
    by_size = agree[~same].mean() if column.is_number and not column.is_id else 0.0
    by_heart = repeated >= MANY_VALUES and sizes.mean() <= FEW_ROWS_EACH
    if (
        by_heart
        and (is_feature or column.is_id)
        and _beyond(agree[paired], max(usual, by_size)) >= 0.9
    ):
        return True
    return _likeness(rows, order, paired, ~same, column) < (0.5 if is_feature else 0.7)


def _beyond(agree: np.ndarray, usual: float) -> float:
    """How far agreement goes from the usual share to all of it; 0 where that may be chance."""
    if not len(agree) or usual >= 1:
        return 0.0
    excess = agree.mean() - usual
    return excess / (1 - usual) if excess > SURE * np.sqrt(usual * (1 - usual) / len(agree)) else 0


def _likeness(rows: Rows, order: Ints, paired: Bools, adjacent: Bools, column: Candidate) -> float:
    """How much the pairs differ in the other features, against any two rows of one class.

    For a number, also against rows of adjacent values, which are alike if it is a measurement.
    """
    strangers = np.empty(len(rows.y), np.int64)
    random = np.random.default_rng(0)
    by_class = [np.lexsort((random.random(len(rows.y)), rows.y)) for _ in range(2)]
    strangers[by_class[0]] = by_class[1]
    one, other = order[:-1], order[1:]
    pairs = [(one[paired], other[paired]), (one[paired], strangers[one[paired]])]
    pairs += [(one[adjacent], other[adjacent])] * column.is_number
    apart = np.zeros(len(pairs))
    for place in range(0, rows.x.shape[1], 1 + rows.x.shape[1] // MOST_COMPARED):
        if place != column.place:
            cells = _ranks(rows.x[:, place])
            gaps = [abs(cells[first] - cells[second]) for first, second in pairs]
            apart += [np.mean((gap > 0) / 2 if rows.is_nominal[place] else gap) for gap in gaps]
    return apart[0] / apart[1:].min() if apart[1:].min() else 1.0


def _ranks(cells: Floats) -> Floats:
    """From 0 to 1, so that every column counts alike. Missing cells come last."""
    ordered = np.sort(cells)
    ends = np.searchsorted(ordered, cells, "left") + np.searchsorted(ordered, cells, "right")
    return ends / (2 * len(cells))
