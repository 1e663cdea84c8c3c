"""The discretisations and the grouping, against their definitions and exhaustive search."""

import json
from functools import cache
from itertools import combinations
from math import comb, factorial, log, prod

import numpy as np
import pytest

from fewfit.classifiers.algorithms.binning.log_factorials import log_factorials
from fewfit.classifiers.algorithms.binning.modl import modl_cuts
from fewfit.classifiers.algorithms.binning.modl_grouping import log_partitions, modl_groups
from fewfit.classifiers.algorithms.binning.slots import lay_out, locate
from fewfit.classifiers.algorithms.binning.unsupervised import (
    equal_frequency_cuts,
    equal_width_cuts,
)
from support import SHARED, needs_shared, paper_table

MISSING = -np.inf


def listed(cuts):
    row = cuts[0].tolist()
    return row[: row.index(np.inf)]


def parts_cost(parts):
    """From whole numbers, so that it shares no arithmetic with the code under test."""
    return sum(
        log(comb(sum(part) + len(part) - 1, len(part) - 1))
        + log(factorial(sum(part)) // prod(map(factorial, part)))
        for part in np.asarray(parts).tolist()
    )


def intervals_cost(values, y, cuts):
    parts = np.zeros((len(cuts) + 1, y.max() + 1), int)
    np.add.at(parts, (np.searchsorted(cuts, values), y), 1)
    return log(comb(len(y) + len(cuts), len(cuts))) + parts_cost(parts)


@cache
def stirling(values, groups):
    if not values or not groups:
        return int(values == groups)
    return groups * stirling(values - 1, groups) + stirling(values - 1, groups - 1)


def groups_cost(counts, groups):
    parts = [counts[np.equal(groups, group)].sum(axis=0) for group in set(groups)]
    ways = sum(stirling(len(counts), size) for size in range(1, len(parts) + 1))
    return log(ways) + parts_cost(parts)


def all_groupings(n_values):
    if n_values == 0:
        return [[]]
    return [
        [*rest, group]
        for rest in all_groupings(n_values - 1)
        for group in range(max(rest, default=-1) + 2)
    ]


def grouped(counts):
    slots = lay_out(np.array([len(counts)]), np.empty((0, 0)))
    with_missing = np.vstack([counts, np.zeros_like(counts[0])])
    return modl_groups(slots, with_missing, counts.sum(axis=0))[:-1].tolist()


def random_counts(random, n_values, n_classes):
    shares = random.dirichlet(np.full(n_classes, 0.6), n_values)
    counts = random.multinomial(random.integers(1, 20, n_values), shares)
    counts[0] += 1
    return counts


@pytest.mark.parametrize(
    ("values", "bins", "cuts"),
    [
        ([1, 2, 3, 4, 5, 6, 7], 3, [3.5, 6.5]),
        ([1, 1, 1, 1, 2, 3], 3, [1.5]),
        ([MISSING, 1, 3], 10, [MISSING, 2]),
        ([5, 5], 10, []),
        ([1.0, 1.0 + 2**-52], 10, [1.0]),
        ([1e308, 1.5e308], 10, [1.25e308]),
    ],
)
def test_equal_frequency(values, bins, cuts):
    assert listed(equal_frequency_cuts(np.array([values], float), bins)) == cuts


@pytest.mark.parametrize(
    ("values", "bins", "cuts"),
    [
        ([0, 1, 2, 3, 8], 4, [2.5, 5.5]),
        ([MISSING, 0, 2, 3, 4], 3, [MISSING, 2.5]),
        ([MISSING, MISSING], 10, []),
        ([0.1, 0.1, 0.1], 10, []),
        ([-1.5e308, 0, 1.5e308], 4, [-7.5e307, 7.5e307]),
    ],
)
def test_equal_width(values, bins, cuts):
    assert listed(equal_width_cuts(np.array([values], float), bins)) == cuts


@pytest.mark.parametrize("n_cuts", [0, 1, 5, 11, 12, 13, 100])
def test_a_value_falls_in_the_interval_that_ends_at_it(n_cuts):
    cuts = np.arange(float(n_cuts))
    values = np.append(np.arange(-1, n_cuts + 1, 0.25), np.nan)
    cells = locate(lay_out(np.array([0]), cuts[None]), np.array([0]), values[:, None].copy())
    assert cells[0].tolist() == [*np.searchsorted(cuts, values[:-1]), n_cuts + 1]


@pytest.mark.parametrize("n_classes", [2, 3])
def test_discretisation_is_nearly_always_the_best_and_no_single_cut_improves_it(n_classes):
    random = np.random.default_rng(n_classes)
    optimal = divided = 0
    for _ in range(60):
        counts = random_counts(random, 7, n_classes)
        values, y = (np.repeat(axis.ravel(), counts.ravel()) for axis in np.indices(counts.shape))
        cuts = listed(modl_cuts(values[None].astype(float), y, n_classes))
        found = intervals_cost(values, y, cuts)
        costs = {
            chosen: intervals_cost(values, y, chosen)
            for size in range(7)
            for chosen in combinations(np.arange(6) + 0.5, size)
        }
        for chosen, cost in costs.items():
            if len(set(chosen) - set(cuts)) == 1 and set(cuts) <= set(chosen):
                assert cost > found - 1e-8
        optimal += found < min(costs.values()) + 1e-8
        divided += len(cuts) > 0
    assert optimal >= 57  # Boullé (2006) reports 95% for this search
    assert divided > 20


@pytest.mark.parametrize("n_classes", [2, 3])
def test_grouping_is_nearly_always_the_best(n_classes):
    random = np.random.default_rng(n_classes)
    optimal = divided = 0
    for _ in range(40):
        counts = random_counts(random, 6, n_classes)
        groups = grouped(counts)
        best = min(groups_cost(counts, grouping) for grouping in all_groupings(6))
        optimal += groups_cost(counts, groups) < best + 1e-8
        divided += len(set(groups)) > 1
    assert optimal >= 38
    assert divided > 20


@pytest.mark.parametrize("n_values", [1, 2, 7, 150])
def test_the_count_of_groupings_is_the_sum_of_stirling_numbers(n_values):
    logs = log_partitions(n_values, n_values, log_factorials(n_values))
    sums = np.cumsum([stirling(n_values, size) for size in range(1, n_values + 1)], dtype=object)
    assert logs[1:] == pytest.approx([log(ways) for ways in sums], abs=1e-9)


def test_thousands_of_values_fall_into_their_true_groups():
    counts = np.tile([[27, 3], [15, 15], [3, 27]], (1000, 1))
    counts[:300] *= 2
    groups = np.reshape(grouped(counts), (-1, 3))
    assert (groups == groups[0]).all()
    assert len(set(groups[0])) == 3


def test_noise_is_left_whole():
    random = np.random.default_rng(0)
    y = random.integers(2, size=2000)
    assert listed(modl_cuts(random.normal(size=(1, 2000)), y, 2)) == []
    assert len(set(grouped(random.multinomial(40, [0.5, 0.5], 50)))) == 1


@needs_shared
def test_cuts_cost_no_more_than_those_of_khiops():
    """Khiops 11 has another prior, so its cuts are a good rival rather than the answer."""
    reference = json.loads((SHARED / "reference" / "khiops_modl.json").read_text())
    table = paper_table("ionosphere")
    excess = []
    for number, column in reference["datasets"]["ionosphere"]["columns"].items():
        values = table.x[:, int(number) - 1]
        cuts = listed(modl_cuts(values[None].copy(), table.y, 2))
        theirs = intervals_cost(values, table.y, column["cuts"])
        excess.append(intervals_cost(values, table.y, cuts) / theirs - 1)
    assert len(excess) == 34
    assert np.mean(np.array(excess) < 1e-9) >= 0.95
    assert max(excess) < 0.01
