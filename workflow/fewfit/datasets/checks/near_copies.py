"""Rows that lie far closer to each other than any others do, with no column to say why."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Bools, Floats, Ints
from fewfit.datasets.checks.finding import sample
from fewfit.datasets.checks.kin import Kin, example, linked, newly_joined
from fewfit.datasets.checks.points import points_of, squared_distances
from fewfit.datasets.checks.trial import FALL_IN_DOUBT, fall
from fewfit.datasets.table import Table

FEWEST_ROWS, FEWEST_COLUMNS = 20, 2
AT_ONCE = 2_000  # rows, each of which is compared with each
NEIGHBOURS, MOST_NEIGHBOURS = 40, 200
# A row's near copies end at a gap, beyond which a ball must grow this much in volume and in
# radius to reach another row. By chance, one row in `EMPTY` has such a gap.
EMPTY, WIDER = 20, 1.3
CHASM = 1.5
FEWEST_WITH_A_GAP = 0.15  # of the rows of some class
TIMES_CHANCE = 3
REACHES = (1.6, 1.25, 1.0)  # times the distance at which near copies usually lie
CUTS = 3  # ways to cut a large table into parts, since each parts a few near copies


class Pairs(NamedTuple):
    one: Ints
    other: Ints
    apart: Floats
    before_a_gap: Bools


def find_near_copies(table: Table, rows: Ints) -> Kin | None:
    """`rows` has one of each set of equal rows."""
    if len(rows) < FEWEST_ROWS or table.x.shape[1] - len(table.schema.texts) < FEWEST_COLUMNS:
        return None
    near = _neighbourhood(table, rows)
    pairs = _pairs(table, near)
    is_new = True if table.groups is None else table.groups[pairs.one] != table.groups[pairs.other]
    with_gap = np.unique(pairs.one[pairs.before_a_gap & is_new])
    if not _are_many(table, near, with_gap):
        return None
    # Columns of few values make gaps by themselves, also when each is shuffled.
    by_chance = _pairs(table, near, shuffled=True)
    if len(with_gap) < TIMES_CHANCE * len(np.unique(by_chance.one[by_chance.before_a_gap])):
        return None
    groups = _groups(table, [pairs, *(_pairs(table, part) for part in _other_parts(table, rows))])
    repeats = newly_joined(table.groups, groups)
    if fall(table, groups) < FALL_IN_DOUBT:
        return None
    seen = (
        f"{len(repeats):,} of the {len(groups):,} rows are nearly the same as an earlier row, as "
        f"if one subject had several. {example(table, groups, repeats)}"
    )
    return Kin("near copies", groups, seen)


def _pairs(table: Table, rows: Ints, shuffled: bool = False) -> Pairs:
    """The rows that are each other's near copies by a gap, and all that are about as close."""
    points, places = points_of(table, rows)
    random = np.random.default_rng(0)
    for place in np.unique(places) if shuffled else ():
        points[:, places == place] = random.permutation(points[:, places == place])
    squares = squared_distances(points) + _grain(points, places, table)
    np.fill_diagonal(squares, np.inf)
    count = min(NEIGHBOURS, len(rows) // 3)
    if len(rows) >= 8 * (NEIGHBOURS + 1):
        # Where most rows have no stranger among so few neighbours, it takes more to find a gap.
        some = np.sort(squares[:: len(rows) // 100], axis=1)
        most = min(MOST_NEIGHBOURS, len(rows) // 8)
        if np.median((some[:, count + 1 : most + 1] / some[:, count:most]).max(axis=1)) > CHASM**2:
            count = most + 1
    nearest = np.argpartition(squares, count, axis=1)[:, :count]
    radii = np.sqrt(np.take_along_axis(squares, nearest, axis=1))
    nearest, radii = np.take_along_axis(nearest, radii.argsort(axis=1), axis=1), np.sort(radii)

    one, other = np.indices(nearest.shape)[0].ravel(), nearest.ravel()
    inside = _before_a_gap(np.log(radii)).ravel()
    # An outlier has a gap behind a whole cluster, to which it does not belong.
    inside[inside] = np.isin((other * len(rows) + one)[inside], (one * len(rows) + other)[inside])
    apart = radii.ravel()
    usual = np.quantile(apart[inside], 0.75) if inside.any() else np.inf
    kept = inside | (apart <= REACHES[0] * usual)
    return Pairs(rows[one[kept]], rows[other[kept]], apart[kept] / usual, inside[kept])


def _before_a_gap(radii: Floats) -> Bools:
    """`radii` has the logarithm of each row's distance to each neighbour, the nearest first."""
    count = radii.shape[1]
    # Among independent rows, the distance to the k-th neighbour is a power of k.
    growth = np.median(radii[:, -1] - radii[:, count // 2 - 1]) / np.log(count / (count // 2))
    gaps = np.diff(radii, axis=1)
    widest = gaps.argmax(axis=1)
    by_chance = np.log(EMPTY) * growth / np.sqrt(1 + widest)
    is_wide = gaps.max(axis=1) >= np.maximum(by_chance, np.log(WIDER))
    return is_wide[:, None] & (np.arange(count) <= widest[:, None])


def _groups(table: Table, parts: list[Pairs]) -> Ints:
    """Where two subjects lie close, neither has a gap. So distance counts too, unless it chains."""
    one, other, apart, before_a_gap = map(np.concatenate, zip(*parts, strict=True))
    by_gaps = linked(len(table.y), one[before_a_gap], other[before_a_gap])
    for reach in REACHES:
        close = before_a_gap | (apart <= reach)
        groups = linked(len(table.y), one[close], other[close])
        if np.bincount(groups).max() <= max(3 * np.bincount(by_gaps).max(), 10):
            return groups
    return by_gaps


def _grain(points: Floats, places: Ints, table: Table) -> float:
    """Columns of few values have gaps by nature. This much is added to each squared distance."""
    steps = [np.diff(np.unique(cells)) for cells in points.T[table.schema.n_values[places] == 0]]
    coarse = [float(np.mean(each**2)) for each in steps if len(each)]
    coarse += [1.5] * int((table.schema.n_values[np.unique(places)] > 0).sum())
    return max(min(coarse, default=0.0), 1e-5)


def _are_many(table: Table, rows: Ints, with_gap: Ints) -> bool:
    counts = np.bincount(table.y[rows])
    found = np.bincount(table.y[with_gap], minlength=len(counts))
    by_chance = counts / EMPTY
    many = np.maximum(FEWEST_WITH_A_GAP * counts, by_chance + 5 * np.sqrt(by_chance) + 2)
    return bool((found >= many).any() or len(with_gap) >= FEWEST_WITH_A_GAP * len(rows) + 5)


def _neighbourhood(table: Table, rows: Ints) -> Ints:
    """Some rows that lie together. A random sample would part the near copies."""
    return next(_cut(table, rows, np.random.default_rng(0)))


def _other_parts(table: Table, rows: Ints) -> Iterator[Ints]:
    for seed in range(CUTS * (len(rows) > AT_ONCE)):
        yield from _cut(table, rows, np.random.default_rng(seed))


def _cut(table: Table, rows: Ints, random: np.random.Generator) -> Iterator[Ints]:
    """In halves, each time by another column."""
    if len(rows) <= AT_ONCE:
        yield rows
        return
    some = table.x[sample(rows, 200)]
    varies = np.nan_to_num(some, nan=np.inf) != np.nan_to_num(some[:1], nan=np.inf)
    weights = varies.mean(axis=0) ** 2 + 1e-9
    cells = table.x[rows, random.choice(len(weights), p=weights / weights.sum())]
    order = np.argpartition(cells, len(rows) // 2)
    for half in order[: len(rows) // 2], order[len(rows) // 2 :]:
        yield from _cut(table, np.sort(rows[half]), random)
