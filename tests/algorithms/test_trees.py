"""C4.5, CART, the forest and the alternating decision tree, against values worked out apart."""

from itertools import pairwise, product

import numpy as np
import pytest
from scipy.special import expit
from sklearn.tree import DecisionTreeClassifier

from fewfit.classifiers.algorithms.trees.cost_complexity import LINK, set_prices
from fewfit.classifiers.algorithms.trees.information import weight_log
from fewfit.classifiers.algorithms.trees.tally import ONE
from fewfit.classifiers.learner import Algorithm
from fewfit.errors import Refusal
from fewfit.schema import Column, Schema
from support import random_table

GAP = np.nan
UNPRUNED = {"prune": False}
TREES = [("c45", {}), ("c45", UNPRUNED), ("cart", {}), ("cart", UNPRUNED), ("forest", {})]


def fit(algorithm, rows, n_values=(0,), classes=2, **params):
    """Each row ends with its class, and a column with 0 values is numeric."""
    rows = np.array(rows, dtype=float)
    columns = (Column("x", tuple(map(str, range(count))) or None) for count in n_values)
    schema = Schema(tuple(columns), tuple(map(str, range(classes))))
    return Algorithm(algorithm, params).fit(rows[:, :-1].copy(), rows[:, -1].astype(int), schema, 0)


def second_class(model, *rows):
    x = np.array(rows, dtype=float).reshape(len(rows), -1)
    return model.predict(x).probabilities[:, 1].tolist()


def test_c45_grows_quinlans_weather_tree():
    # Outlook (sunny, overcast, rain), temperature, humidity, windy, play.
    days = [
        *([0, 85, 85, 0, 0], [0, 80, 90, 1, 0], [1, 83, 86, 0, 1], [2, 70, 96, 0, 1]),
        *([2, 68, 80, 0, 1], [2, 65, 70, 1, 0], [1, 64, 65, 1, 1], [0, 72, 95, 0, 0]),
        *([0, 69, 70, 0, 1], [2, 75, 80, 0, 1], [0, 75, 70, 1, 1], [1, 72, 90, 1, 1]),
        *([1, 81, 75, 0, 1], [2, 71, 91, 1, 0]),
    ]
    model = fit("c45", days, (3, 0, 0, 2))
    assert model.complexity() == 8
    # The threshold is 75, a value of the draw, and not the gap's middle at 77.5.
    assert second_class(model, [0, 70, 75, 0], [0, 70, 76, 0], [2, 70, 75, 1]) == [1, 0, 0]
    assert second_class(model, [GAP, 70, 90, 1]) == pytest.approx([4 / 14])


@pytest.mark.parametrize(("algorithm", "params"), [("c45", {}), ("cart", UNPRUNED)])
def test_a_row_without_the_value_is_shared_between_the_branches(algorithm, params):
    model = fit(algorithm, [[1, 0]] * 5 + [[2, 1]] * 3 + [[GAP, 1]] * 2, **params)
    assert second_class(model, 1, 2, GAP) == pytest.approx([1.25 / 6.25, 1, 0.5])


def test_an_unseen_value_stops_in_c45_and_takes_the_heavier_branch_in_cart():
    rows = [[1, 0]] * 5 + [[2, 1]] * 3
    assert second_class(fit("c45", rows, (4,)), 0, 1, 2, 3) == [3 / 8, 0, 1, 3 / 8]
    assert second_class(fit("cart", rows, (4,), prune=False), 0, 1, 2, 3) == [0, 0, 1, 0]


@pytest.mark.parametrize(("algorithm", "params"), TREES)
def test_each_of_thousands_of_values_finds_its_branch(algorithm, params):
    random = np.random.default_rng(0)
    seen = np.sort(random.choice(np.r_[1:100, 1000:1100, 4900:4999], 120, replace=False))
    labels = np.arange(len(seen)) % 3 == 0
    rows = np.repeat(np.column_stack([seen, labels]), 12, axis=0)
    scores = np.array(second_class(fit(algorithm, rows, (5000,), **params), *range(5000)))
    np.testing.assert_array_equal(scores[seen], labels)
    assert np.delete(scores, seen) == pytest.approx(0 if algorithm == "cart" else 1 / 3, abs=0.03)


@pytest.mark.parametrize(("algorithm", "params"), [*TREES, ("adtree", {})])
@pytest.mark.parametrize(
    "pair", [(-1.7e308, 1.7e308), (1e308, 1.7e308), (1e17, np.nextafter(1e17, np.inf))]
)
def test_extreme_and_neighbouring_numbers_are_parted(algorithm, params, pair):
    model = fit(algorithm, [[pair[0], 0], [pair[1], 1]] * 20, **params)
    assert second_class(model, *pair) == pytest.approx([0, 1], abs=0.02)


@pytest.mark.parametrize(("algorithm", "params"), TREES)
@pytest.mark.parametrize("seed", range(4))
def test_children_hold_all_their_parents_weight(algorithm, params, seed):
    # So many gaps multiply the rows beyond the room that is first set aside.
    table = random_table(300, 4, 4, classes=2 + seed, missing=0.2 * seed, seed=seed)
    fitted = Algorithm(algorithm, params).fit(table.x, table.y, table.schema, seed)
    nodes, counts = fitted.model.nodes, fitted.model.counts / ONE
    assert counts[: fitted.model.n_trees].sum(axis=1) == pytest.approx(300)
    waiting = [0]
    while waiting:
        at = waiting.pop()
        children = nodes[at]["first_child"] + np.arange(nodes[at]["n_children"])
        waiting += children.tolist()
        if len(children):
            assert counts[children].sum(axis=0) == pytest.approx(counts[at], abs=1e-6)
    if algorithm != "forest":
        unknown = fitted.predict(np.full((1, 8), GAP)).probabilities[0]
        assert unknown == pytest.approx(np.bincount(table.y) / 300)


def test_a_tree_as_deep_as_the_draw_is_long():
    rows = np.column_stack([np.arange(1500), np.arange(1500) % 2])
    model = fit("cart", rows, prune=False, min_rows=1)
    assert second_class(model, *rows[:, 0]) == rows[:, 1].tolist()


@pytest.mark.parametrize("classes", [2, 3])
def test_cart_grows_scikit_learns_tree_on_one_numeric_column(classes):
    table = random_table(400, 1, 0, classes)
    x = table.x.astype(np.float32).astype(float)
    ours = Algorithm("cart", UNPRUNED | {"min_rows": 1}).fit(x, table.y, table.schema, 0)
    theirs = DecisionTreeClassifier().fit(x, table.y)
    grid = np.linspace(-3, 4, 500)[:, None]
    assert ours.complexity() == theirs.tree_.node_count
    np.testing.assert_array_equal(ours.predict(grid).probabilities, theirs.predict_proba(grid))


@pytest.mark.parametrize(("classes", "values"), [(2, 7), (3, 4)])
@pytest.mark.parametrize("seed", range(5))
def test_cart_finds_the_best_subset_of_values(classes, values, seed):
    random = np.random.default_rng(seed)
    x, y = random.integers(values, size=200), random.integers(classes, size=200)

    def purity(sides):
        return sum((side**2).sum() / side.sum() for side in sides)

    masks = ((subset >> x & 1).astype(bool) for subset in range(1, 2**values - 1))
    best = max(purity([np.bincount(y[mask]), np.bincount(y[~mask])]) for mask in masks)
    trees = fit("cart", np.column_stack([x, y]), (values,), classes, prune=False).model
    assert purity(trees.counts[1:3] / ONE) == pytest.approx(best)


def test_cart_groups_many_values_of_many_classes():
    rows = [[value, 0 if value % 2 else 1 + value // 2 % 2] for value in range(12)] * 5
    trees = fit("cart", rows, (12,), 3, prune=False).model
    assert sorted((trees.counts[1:3] // ONE).tolist()) == [[0, 15, 15], [30, 0, 0]]


@pytest.mark.parametrize("seed", range(3))
def test_prices_give_the_prunings_of_least_cost(seed):
    from numba import njit

    table = random_table(300, missing=0.1, seed=seed)
    trees = Algorithm("cart", UNPRUNED).fit(table.x, table.y, table.schema, 0).model
    links = np.zeros(len(trees.nodes), LINK)
    _set_prices = njit(lambda links, trees: set_prices(links, trees, 0))
    _set_prices(links, trees)
    errors = trees.counts.min(axis=1) / ONE / 300

    def least_cost(at, price):
        node, as_leaf = trees.nodes[at], errors[at] + price
        if not node["n_children"]:
            return as_leaf
        below = sum(least_cost(node["first_child"] + side, price) for side in range(2))
        assert (below < as_leaf) == (links[at]["price"] > price)
        return min(below, as_leaf)

    for price in np.geomspace(1.1e-5, 0.51, 40):
        least_cost(0, price)


def test_cart_prunes_noise_and_keeps_a_real_step():
    random = np.random.default_rng(0)
    x = random.random((1000, 3))
    y = (x[:, 1] > 0.5) ^ (random.random(1000) < 0.15)
    assert fit("cart", np.column_stack([x, y]), (0, 0, 0), prune=False).complexity() > 40
    model = fit("cart", np.column_stack([x, y]), (0, 0, 0))
    assert model.complexity() == 3
    assert second_class(model, [0, 0.4, 0], [0, 0.6, 0]) == pytest.approx([0.15, 0.85], abs=0.04)


def test_cart_needs_more_rows_than_folds():
    rows = [[row, row % 2] for row in range(6)]
    with pytest.raises(Refusal, match="needs 6 rows, not 5"):
        fit("cart", rows[:5])
    assert fit("cart", rows).complexity() == 1
    assert fit("cart", rows[:5], folds=4).complexity() == 1


def test_a_forest_on_two_rows_is_right_in_three_trees_of_four():
    # Half the bootstrap samples hold both rows, and a quarter the wrong one alone.
    model = fit("forest", [[0, 0], [1, 1]], trees=4000)
    assert second_class(model, 0.49, 0.5) == pytest.approx([0.25, 0.75], abs=0.02)


def test_a_forest_tries_more_columns_until_one_gains_and_prefers_the_first():
    rows = [[5, 5, label, 5, label, 5, label] for label in (0, 1)] * 20
    roots = fit("forest", rows, (0,) * 6, trees=50, candidates=1).model.nodes[:50]
    assert set(roots["column"]) == {2, 4}
    roots = fit("forest", rows, (0,) * 6, trees=50, candidates=6).model.nodes[:50]
    assert set(roots["column"]) == {2}


def numbers_of_every_kind(rows, seed):
    """Spread, tied, mostly zero and noise, with gaps in every other table and a rare class."""
    random = np.random.default_rng(seed)
    y = random.permutation(np.arange(rows) % [2, 5, 20][seed % 3] == 0).astype(np.int64)
    x = random.normal(size=(rows, 6)) + y[:, None] * [0.8, 0.5, 0.5, 0.5, 0.1, 0]
    x[:, 1] = x[:, 1].round()
    x[:, 2:4] *= random.random((rows, 2)) < [0.1, 0.4]
    x[random.random(x.shape) < 0.03 * (seed % 2)] = GAP
    return x, y


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("rows", [12, 200, 5000])
@pytest.mark.parametrize(
    ("algorithm", "params"),
    # From 25 rows a branch, C4.5's least side does not depend on the number of classes.
    [("forest", {"trees": 3}), ("cart", UNPRUNED), ("c45", UNPRUNED | {"min_rows": 25})],
)
def test_the_bounds_for_two_classes_lose_no_cut(algorithm, params, rows, seed):
    # With a third class, though no row has it, every cut of every column is tried.
    x, y = numbers_of_every_kind(rows, seed)
    quick, full = (
        fit(algorithm, np.column_stack([x, y]), (0,) * 6, classes, **params).model
        for classes in (2, 3)
    )
    for field in "column", "threshold", "n_children", "weight":
        assert quick.nodes[field].tolist() == full.nodes[field].tolist()


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("rows", [40, 700])
def test_each_round_of_adtree_finds_the_least_z_of_all_cuts(rows, seed):
    x, y = numbers_of_every_kind(rows, seed)
    models = [fit("adtree", np.column_stack([x, y]), (0,) * 6, rounds=n).model for n in range(6)]
    grown = [pair for pair in pairwise(models) if len(pair[1].rules) > len(pair[0].rules)]
    assert grown
    for before, after in grown:
        reaches = [np.ones(rows, bool)]
        for parent, column, _, value, _ in before.rules:
            sides = x[:, column] < value, x[:, column] >= value
            reaches += [reaches[parent] & side for side in sides]
        weights = np.exp((1 - 2 * y) * (before.scores @ reaches))
        by_class = weights[:, None] * np.eye(2)[y]
        least = np.inf
        for reached, numbers in product(reaches, x.T):
            known = reached & ~np.isnan(numbers)
            if len(set(y[reached])) == 2:
                below = (numbers[known] < np.unique(numbers[known])[1:, None]) @ by_class[known]
                above = by_class[known].sum(axis=0) - below
                roots = np.sqrt((below + 1).prod(axis=1)) + np.sqrt((above + 1).prod(axis=1))
                least = (2 * roots + weights[~known].sum()).min(initial=least)
        assert after.rules[-1]["z"] == pytest.approx(least, rel=1e-9)


def test_one_round_of_adtree():
    model = fit("adtree", [[1, 0]] * 5 + [[2, 1]] * 3, rounds=1)
    root = np.log(4 / 6) / 2
    below, above = -np.log(5 * np.exp(root) + 1) / 2, np.log(3 * np.exp(-root) + 1) / 2
    expected = expit(root + np.array([below, above, 0]))
    assert second_class(model, 1.49, 1.5, GAP) == pytest.approx(expected)
    assert model.complexity() == 4


def test_adtree_puts_rules_under_rules():
    rows = [[0, 0, 0]] * 30 + [[0, 1, 1]] * 10 + [[1, 0, 1]] * 30 + [[1, 1, 0]] * 10
    scores = second_class(fit("adtree", rows, (2, 0)), [0, 0], [0, 1], [1, 0], [1, 1])
    assert scores == pytest.approx([0, 1, 1, 0], abs=0.15)


def test_adtree_refuses_three_classes():
    with pytest.raises(Refusal, match="two classes"):
        fit("adtree", [[0, 0], [1, 1], [2, 2]], classes=3)


def test_the_quick_logarithm():
    from numba import njit

    quick = njit(lambda weight: weight_log(weight))
    fractions = np.geomspace(1, 2**62, 3000).astype(np.int64)
    for weight in [*fractions, *(np.arange(1, 1100) * ONE)]:
        assert quick(weight) / weight == pytest.approx(np.log2(weight), abs=1e-12, rel=0)
    assert quick(0) == 0


@pytest.mark.parametrize("algorithm", ["c45", "cart"])
def test_a_huge_min_rows_gives_a_leaf(algorithm):
    assert fit(algorithm, [[0, 0], [1, 1]] * 20, min_rows=2**28).complexity() == 1
