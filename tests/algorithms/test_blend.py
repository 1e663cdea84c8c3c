"""FewFit as a whole: what it learns from few rows, and what must not change its answers."""

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import log_loss, roc_auc_score

from fewfit.classifiers.algorithms.ensemble import blend
from fewfit.classifiers.algorithms.ensemble.draw import Draw
from fewfit.classifiers.algorithms.ensemble.members import column_sums, fit_members
from fewfit.classifiers.algorithms.ensemble.schedule import SIZES, Weights, weights_for
from fewfit.classifiers.algorithms.ensemble.shape import fit_shape
from fewfit.classifiers.algorithms.ensemble.weights import COEFFICIENTS, USUAL_TRAITS
from fewfit.classifiers.learner import FittedAlgorithm, predict_changed
from fewfit.schema import Column, Schema
from support import random_table

SOME_SIZES = [2, 3, 8, 40, 150, 300]


def schema_of(n_values, classes=2):
    columns = (Column(f"c{i}", tuple(map(str, range(n))) or None) for i, n in enumerate(n_values))
    return Schema(tuple(columns), tuple(map(str, range(classes))))


def chances(x, y, rows, schema=None, seed=0):
    x, rows = np.array(x, float, order="C"), np.array(rows, float, order="C")
    schema = schema or schema_of([0] * x.shape[1])
    return blend.predict(blend.fit(x, np.array(y), schema, blend.Options(), seed), rows)


def mixed(size, classes=3):
    table = random_table(size + 60, classes=classes, missing=0.1, seed=size)
    return table.x[:size], table.y[:size], table.x[size:], table.schema


def test_two_rows_order_the_whole_line_between_them():
    second = chances([[1], [9]], [0, 1], np.linspace(1, 9, 50)[:, None])[:, 1]
    assert (np.diff(second) > 0).all()
    assert 0.1 < second[0] < 0.5 < second[-1] < 0.9


def test_one_class_is_likeliest_near_its_rows_and_the_other_further_off():
    unseen = chances([[10], [11], [12]], [0, 0, 0], [[11], [13], [20], [1e3], [1e6], [2]])[:, 1]
    assert (np.diff(unseen[:5]) > 0).all()
    assert unseen[5] > unseen[0]
    assert unseen[0] < 0.25


def test_one_class_finds_a_new_value_and_a_first_count_unusual():
    rows = [[0, 0], [1, 0], [2, 0], [2, 3]]
    unseen = chances([[0, 0], [0, 0], [1, 0]], [1, 1, 1], rows, schema_of([3, 0]))[:, 0]
    assert (np.diff(unseen) > 0).all()


def test_an_unseen_class_grows_less_likely_with_every_row_that_lacks_it():
    draws = np.random.default_rng(0).normal(size=(20, 256, 3))
    unseen = [np.mean([chances(x[:n], [0] * n, x)[:, 1] for x in draws]) for n in (2, 8, 32, 256)]
    assert unseen == sorted(unseen, reverse=True)
    assert 0.2 < unseen[0] < 0.5
    assert unseen[-1] < 0.02


@pytest.mark.parametrize("size", SOME_SIZES)
def test_the_order_of_classes_changes_nothing(size):
    x, y, rows, schema = mixed(size, classes=4)
    order = np.array([2, 0, 3, 1])
    assert np.array_equal(chances(x, order[y], rows, schema)[:, order], chances(x, y, rows, schema))


@pytest.mark.parametrize("size", SOME_SIZES)
def test_the_order_of_values_changes_next_to_nothing(size):
    x, y, rows, schema = mixed(size)
    before = chances(x, y, rows, schema)
    x[:, 3:], rows[:, 3:] = (x[:, 3:] + 1) % 3, (rows[:, 3:] + 1) % 3
    # Boosting, which starts above 64 rows, may break a tie between two values the other way.
    assert np.abs(chances(x, y, rows, schema) - before).mean() < (1e-9 if size <= 64 else 0.01)


def test_with_more_columns_than_rows_rounding_errors_decide_nothing():
    table = random_table(40, numeric=30, nominal=0)
    x, y, rows = table.x[:8], table.y[:8], table.x[8:]
    assert np.abs(chances(x * (1 + 1e-14), y, rows) - chances(x, y, rows)).max() < 1e-9


@pytest.mark.parametrize("size", SOME_SIZES)
def test_units_change_nothing(size):
    x, y, rows, schema = mixed(size)
    units = np.array([2.0**900, 2.0**-900, 1024, 1, 1])
    assert np.array_equal(chances(x * units, y, rows * units, schema), chances(x, y, rows, schema))


def test_sorting_the_rows_by_class_matters_no_more_than_the_seed():
    x, y, rows, schema = mixed(300)

    def mean_over(seeds, order):
        return np.mean([chances(x[order], y[order], rows, schema, seed) for seed in seeds], axis=0)

    shuffled = mean_over(range(12), np.arange(300))
    by_seed = np.abs(mean_over(range(12, 24), np.arange(300)) - shuffled).mean()
    assert np.abs(mean_over(range(12, 24), y.argsort()) - shuffled).mean() < 2 * by_seed


@pytest.mark.parametrize("size", SOME_SIZES)
def test_a_row_is_scored_alike_in_any_company(size):
    x, y, rows, schema = mixed(size)
    model = blend.fit(x, y, schema, blend.Options(), 0)
    alone = np.vstack([blend.predict(model, row[None]) for row in rows])
    assert np.array_equal(blend.predict(model, np.tile(rows, (9, 1))), np.tile(alone, (9, 1)))


@pytest.mark.parametrize("lasting", [False, True])
def test_changed_rows_are_scored_as_whole_ones_are(lasting):
    table = random_table(60, numeric=8, nominal=3, classes=3, missing=0.1)
    table.x[:, :8] += np.arange(60)[:, None] % 7  # a size, which gives the rows a shape
    draw = Draw(table.x[:45], table.y[:45], table.schema)
    draw.shape = fit_shape(draw.x, draw.y, draw.shares, np.arange(8))
    model = fit_members(draw, Weights(*[0.2] * len(Weights._fields)), 0)
    assert len(column_sums(model, draw.x, draw.cells)) == 6  # so every member takes part
    x, groups = table.x[45:], [[], [2], [9], [0, 2, 10], [*range(11)]]
    changes = [(np.array(own, int), table.x[at : at + 15, own]) for at, own in enumerate(groups)]
    short = blend.predict_changed(model, x, changes, lasting)
    whole = predict_changed(FittedAlgorithm("blend", model), x, changes, lasting)  # being narrow
    for (places, cells), by_short, by_whole in zip(changes, short, whole, strict=True):
        rows = x.copy()
        rows[:, places] = cells
        assert np.array_equal(by_whole.probabilities, blend.predict(model, rows))
        np.testing.assert_allclose(by_short, by_whole.probabilities, rtol=1e-10)
        x = rows if lasting else x


def test_no_ordering_is_lost_between_classes_far_apart():
    random = np.random.default_rng(0)
    y = np.arange(900) % 2
    x = random.normal(size=(900, 60)) + 5 * y[:, None]
    found = chances(x[:600], y[:600], x[600:])
    assert (found.argmax(axis=1) == y[600:]).all()
    assert len(set(found[:, 0])) == len(set(found[:, 1])) == 300


def test_huge_scores_keep_their_order_and_stay_inside_0_and_1():
    scores = np.array([np.zeros(5), [-2000, -1000, 0, 1000, 2000]])
    second = blend.to_probabilities(scores, np.array([0, 1]), 2)[:, 1]
    assert (np.diff([0, *second, 1]) > 0).all()


@pytest.mark.parametrize("seed", range(60))
def test_awkward_draws_give_probabilities(seed):
    random = np.random.default_rng(seed)
    size, classes = random.choice([1, 2, 3, 9, 70, 140, 300]), random.choice([2, 3, 40])
    n_values = random.choice([0, 0, 0, 1, 2, 3000], random.integers(1, 6))
    odd = [0, 1, -1, 1 + 1e-15, 1e300, -1.7e308, 1.7e308, 5e-324, np.nan]

    def rows(count):
        pools = [[*random.integers(n, size=300), np.nan] if n else odd for n in n_values]
        few = (random.choice(pool, random.choice([1, 2, 300])) for pool in pools)
        return np.column_stack([random.choice(pool, count) for pool in few])

    y = (random.random(size) ** random.choice([1, 30]) * classes).astype(np.int64)
    found = chances(rows(size), y, rows(20), schema_of(n_values, classes), seed)
    assert ((found > 0) & (found < 1)).all()
    assert found.sum(axis=1) == pytest.approx(1)


def test_a_code_for_unknown_does_not_flatten_its_column():
    y = np.arange(24) % 2
    x = 10.0 + 3 * y + np.random.default_rng(0).normal(size=24) / 2
    x[0] = 1e300
    second = chances(x[:, None], y, [[10], [13]])[:, 1]
    assert second[0] < 0.25 and second[1] > 0.75


def test_being_missing_is_learnt():
    y = np.arange(16) % 2
    second = chances(np.where(y, np.nan, 1.0)[:, None], y, [[1], [np.nan]])[:, 1]
    assert second[0] < 0.3 and second[1] > 0.7


def test_probabilities_come_near_the_true_ones():
    random = np.random.default_rng(0)
    x = random.normal(size=(3000, 5))
    truth = 1 / (1 + np.exp(1 - 1.5 * x[:, 0] + x[:, 1]))
    y = (random.random(3000) < truth).astype(np.int64)
    second = chances(x[:1000], y[:1000], x[1000:])[:, 1]
    forest = RandomForestClassifier(40, random_state=0).fit(x[:1000], y[:1000])
    forest_error = np.abs(forest.predict_proba(x[1000:])[:, 1] - truth[1000:]).mean()
    assert np.abs(second - truth[1000:]).mean() < 0.7 * forest_error
    assert log_loss(y[1000:], second) < log_loss(y[1000:], truth[1000:]) + 0.02


@pytest.mark.parametrize(
    ("n_columns", "size", "rule"),
    [
        (4, 300, lambda x: x[:, 0] * x[:, 1] > 0),
        (4, 64, lambda x: np.hypot(x[:, 0], x[:, 1]) > 1.2),
        (50, 64, lambda x: x[:, 0] > 0),
    ],
    ids=["exclusive or", "a ring", "one column of fifty"],
)
def test_it_learns(n_columns, size, rule):
    x = np.random.default_rng(0).normal(size=(size + 500, n_columns))
    y = rule(x).astype(np.int64)
    assert roc_auc_score(y[size:], chances(x[:size], y[:size], x[size:])[:, 1]) > 0.93


def test_it_finds_a_class_in_the_ratio_of_two_sizes_from_few_rows():
    random, y = np.random.default_rng(0), np.arange(316) % 2
    x = random.lognormal(3, 0.3, (316, 1)) * random.lognormal(0, 0.02, (316, 4))
    x[:, 0] *= 1 + 0.12 * y
    assert roc_auc_score(y[16:], chances(x[:16], y[:16], x[16:])[:, 1]) > 0.9


def test_sixty_rows_tell_how_sure_to_be():
    def sureness(gap):
        x, y = np.random.default_rng(0).normal(size=(20, 160, 6)), np.arange(160) % 2
        x[..., 0] += gap * y
        return np.mean([chances(rows[:60], y[:60], rows[60:]).max(axis=1) for rows in x])

    assert sureness(0) < 0.62 and sureness(6) > 0.95


def test_weights_follow_the_size_and_stop_at_what_was_learnt():
    usual, spread = np.array(USUAL_TRAITS)
    at_8, at_16, at_32 = (weights_for(size, usual).bayes for size in (8, 16, 32))
    assert at_8 == pytest.approx(np.exp(COEFFICIENTS["bayes"][1]))
    assert at_16 == pytest.approx(np.sqrt(at_8 * at_32))
    assert weights_for(10**6, usual) == weights_for(SIZES[-1], usual)
    assert weights_for(50, usual + 4 * spread) == weights_for(50, usual + 40 * spread)
    assert weights_for(64, usual).boosted == 0 < weights_for(65, usual).boosted
