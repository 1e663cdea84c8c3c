"""The ways to cut a table into training and test rows. Each test fold has two classes or more."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from fewfit.arrays import Ints
from fewfit.datasets.table import Table
from fewfit.errors import InputError
from fewfit.specs import Protocol

# Leave-one-out has a fold for each row, and each fold has all its draws.
MOST_LEFT_OUT = 2_000
HOLDOUT_ATTEMPTS = 100


class Folds(NamedTuple):
    tests: list[Ints]
    trains: Callable[[], Iterator[Ints]]  # made on demand: together they are many times the table


def resample(table: Table, protocol: Protocol, random: Generator) -> Folds:
    state = random.bit_generator.state
    folds = _cut(table, protocol, random)
    if _usable(folds, table):
        return folds

    cause = _why_unusable(folds, table, protocol)
    if protocol.resampling == "kfold":
        for count in range(min(protocol.folds - 1, _second_largest(table)[1]), 1, -1):
            random.bit_generator.state = state
            if _usable(_cut(table, replace(protocol, folds=count), random), table):
                raise TooManyFolds(cause, count)
    raise InputError(f"{cause}.")


class TooManyFolds(InputError):
    def __init__(self, cause: str, works: int) -> None:
        super().__init__(f"{cause}. Use --folds {works} (protocol.folds: {works}).")
        self.cause = cause
        self.works = works


def interleave_classes(rows: Ints, y: Ints) -> Ints:
    """Reorder shuffled rows so that each prefix is stratified, one row of each class first."""
    labels = y[rows]
    position = np.empty(len(rows))
    for label, count in zip(*np.unique(labels, return_counts=True), strict=True):
        turns = (np.arange(count) + 0.5) / count
        turns[0] -= 1  # before all others, the larger classes first
        position[labels == label] = turns
    return rows[np.argsort(position, kind="stable")]


def _usable(folds: Folds, table: Table) -> bool:
    return all(len(np.unique(table.y[test])) > 1 for test in folds.tests) and all(
        len(train) > 1 for train in folds.trains()
    )


def _second_largest(table: Table) -> tuple[str, int]:
    counts = np.bincount(table.y)
    label = np.argsort(-counts, kind="stable")[1]
    return table.schema.classes[label], int(counts[label])


def _why_unusable(folds: Folds, table: Table, protocol: Protocol) -> str:
    kfold = protocol.resampling == "kfold"
    asked = f"{protocol.folds} folds" if kfold else f"{protocol.resampling} resampling"
    if table.times is not None and not all(map(len, folds.tests)):
        return f"the time column has too few distinct values for {asked}"
    if any(len(train) < 2 for train in folds.trains()):
        why = "" if table.groups is None else ", since a group that is tested is not trained on"
        return f"{asked} would leave no rows to train on{why}"
    if table.times is not None:
        return f"forward in time, {asked} would leave a test period with fewer than two classes"
    if table.groups is not None:
        return f"with whole groups, {asked} would leave a test fold with fewer than two classes"
    name, rows = _second_largest(table)
    return f'class "{name}" has {rows} row{"s" * (rows != 1)}, too few for {asked}'


def _cut(table: Table, protocol: Protocol, random: Generator) -> Folds:
    if table.times is not None:
        return _forward_in_time(table, protocol)
    if protocol.resampling == "kfold":
        tests = _kfold(table, protocol.folds, random)
    elif protocol.resampling == "leave-one-out":
        tests = _leave_one_out(table, random)
    else:
        rounds = 1 if protocol.resampling == "holdout" else protocol.folds
        tests = [_holdout(table, protocol.test_fraction, random) for _ in range(rounds)]
    everything = np.arange(len(table.y))
    return Folds(tests, lambda: (np.delete(everything, test) for test in tests))


def _kfold(table: Table, count: int, random: Generator) -> list[Ints]:
    if table.groups is None:
        # Deal the shuffled rows of each class in turn, like cards.
        rows = random.permutation(len(table.y))
        rows = rows[np.argsort(table.y[rows], kind="stable")]
        return [np.sort(rows[fold::count]) for fold in range(count)]
    fold_of_row = _share_out_groups(table, count, random)
    return [np.flatnonzero(fold_of_row == fold) for fold in range(count)]


def _holdout(table: Table, fraction: float, random: Generator) -> Ints:
    if table.groups is not None:
        return _hold_out_groups(table, fraction, random)
    chosen = []
    for label in range(table.schema.n_classes):
        rows = random.permutation(np.flatnonzero(table.y == label))
        chosen.append(rows[: min(max(1, round(fraction * len(rows))), len(rows) - 1)])
    return np.sort(np.concatenate(chosen))


def _units(table: Table) -> tuple[Ints, Ints]:
    """Each row's unit (its group, or itself), and each unit's rows by class."""
    rows = np.arange(len(table.y))
    unit = rows if table.groups is None else np.unique(table.groups, return_inverse=True)[1]
    counts = np.zeros((unit.max() + 1, table.schema.n_classes), dtype=np.int64)
    np.add.at(counts, (unit, table.y), 1)
    return unit, counts


def _hold_out_groups(table: Table, fraction: float, random: Generator) -> Ints:
    """Groups in random order, up to the nearest share; again if a side has one class."""
    unit, counts = _units(table)
    for _ in range(HOLDOUT_ATTEMPTS):
        order = random.permutation(len(counts))
        taken = counts[order].cumsum(axis=0)
        last = np.abs(taken.sum(axis=1) - fraction * len(unit)).argmin()
        if min(np.count_nonzero(taken[last]), np.count_nonzero(taken[-1] - taken[last])) > 1:
            break
    return np.flatnonzero(np.isin(unit, order[: last + 1]))


def _share_out_groups(table: Table, folds: int, random: Generator) -> Ints:
    """Each row's fold. A group goes to the fold that has least of the group's classes.

    scikit-learn's StratifiedGroupKFold takes minutes on many groups.
    """
    unit, counts = _units(table)
    weights = counts / counts.sum(axis=0)
    held = np.zeros((folds, counts.shape[1]))
    part = np.empty(len(counts), dtype=np.int64)
    order = random.permutation(len(counts))
    # Groups large enough to upset the balance go first; the others keep their random order.
    large = np.floor(weights[order].max(axis=1) * folds * 2)
    for group in order[np.argsort(-large, kind="stable")]:
        part[group] = np.argmin(held @ weights[group] + 1e-12 * held.sum(axis=1))
        held[part[group]] += weights[group]
    return part[unit]


def _leave_one_out(table: Table, random: Generator) -> list[Ints]:
    """A fold for each row or group, with a partner from each class that it lacks.

    One row has no AUC, and scores pooled from different models are biased. Leaving out a pair
    (Airola et al. 2011) compares only scores of one model.
    """
    unit, counts = _units(table)
    if len(counts) > MOST_LEFT_OUT:
        raise InputError(
            f"leave-one-out would make {len(counts):,} folds, and the limit is "
            f"{MOST_LEFT_OUT:,}. Use protocol.resampling: kfold."
        )
    partners = [random.permutation(np.flatnonzero(column)) for column in counts.T]
    turns = np.zeros(len(partners), dtype=np.int64)
    tests = []
    for first in range(len(counts)):
        members = [first]
        for label, candidates in enumerate(partners):
            # A class's only unit is no partner: it would never be trained on.
            if len(candidates) > 1 and not counts[members, label].any():
                members.append(candidates[turns[label] % len(candidates)])
                turns[label] += 1
        tests.append(np.flatnonzero(np.isin(unit, members)))
    return tests


def _forward_in_time(table: Table, protocol: Protocol) -> Folds:
    """Test on later periods, and train on all that came before each. Equal times stay together."""
    assert table.times is not None
    times = table.times
    if protocol.resampling == "kfold":
        starts = 0.5 + 0.5 * np.arange(protocol.folds) / protocol.folds
    elif protocol.resampling == "holdout":
        starts = np.array([1 - protocol.test_fraction])
    else:
        raise InputError(
            f"{protocol.resampling} resampling cannot run forward in time. "
            "Use kfold or holdout, or leave out `time`."
        )
    positions = np.minimum(np.round(starts * len(times)).astype(np.int64), len(times) - 1)
    bounds = np.append(np.sort(times)[positions], np.inf)
    periods = list(pairwise(bounds))
    tests = [np.flatnonzero((times >= start) & (times < end)) for start, end in periods]

    def trains() -> Iterator[Ints]:
        for (start, _), test in zip(periods, tests, strict=True):
            earlier = times < start
            if table.groups is not None:
                earlier &= ~np.isin(table.groups, table.groups[test])
            yield np.flatnonzero(earlier)

    return Folds(tests, trains)
