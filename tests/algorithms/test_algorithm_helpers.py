"""Ranks, entropy and random numbers, which the compiled algorithms share."""

import numpy as np
import pytest
from scipy import stats

from fewfit.classifiers.algorithms.shared.entropy import total_entropy, x_log_x, x_log_x_table
from fewfit.classifiers.algorithms.shared.random_numbers import below, seeded, shuffle, uniform
from fewfit.classifiers.algorithms.shared.sorted_columns import rank_columns


@pytest.mark.parametrize("rows", [1, 2, 7, 300])
@pytest.mark.parametrize(
    "values",
    [
        [-1e300, -2.5, -1, -0.0, 0.0, 1e-300, 3, np.finfo(float).max],
        [-0.3, -(0.1 + 0.2), 0.1 + 0.2, 0.3, 5e-324, 0],
    ],
    ids=["apart", "neighbouring"],
)
def test_ranks_agree_with_numpy(rows, values):
    random = np.random.default_rng(rows)
    x = random.choice(values, size=(rows, 6))
    x[random.random(x.shape) < 0.3] = np.nan
    x[:, 0] = np.nan
    ranked = rank_columns(x)
    for index, column in enumerate(x.T):
        distinct, inverse = np.unique(column, return_inverse=True)
        assert ranked.n_known[index] == np.isfinite(column).sum()
        assert ranked.n_distinct[index] == np.isfinite(distinct).sum()
        np.testing.assert_array_equal(ranked.ranks[index], inverse)
        np.testing.assert_array_equal(ranked.order[index], np.argsort(column, kind="stable"))
        np.testing.assert_array_equal(ranked.values[index, inverse], column)


def test_entropy_agrees_with_scipy():
    counts = np.array([5, 0, 9, 2])
    bits = total_entropy._dispatcher.py_func(counts, x_log_x_table(16))
    assert bits == pytest.approx(16 * stats.entropy(counts, base=2))
    assert x_log_x._dispatcher.py_func(0.5) == pytest.approx(-0.5)
    assert x_log_x._dispatcher.py_func(-1e-17) == 0


@pytest.fixture(scope="module")
def sample():
    from numba import njit

    @njit
    def draw(chance, count):
        first = uniform(chance)
        dice = np.empty(count, np.int64)
        orders = np.empty(count, np.int64)
        for index in range(count):
            dice[index] = below(chance, 6)
            items = np.arange(3)
            shuffle(chance, items)
            orders[index] = 3 * items[0] + items[1]
        return first, dice, orders

    return draw(seeded(0), 6000)


def test_the_generator_is_splitmix64(sample):
    assert sample[0] == (0xE220A8397B1DCDAF >> 11) / 2**53  # its first output for the seed 0


def test_dice_and_shuffles_are_fair(sample):
    for outcomes in sample[1:]:
        counts = np.unique(outcomes, return_counts=True)[1]
        assert len(counts) == 6
        assert stats.chisquare(counts).pvalue > 0.001
