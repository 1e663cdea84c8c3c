"""The incremental models, against scikit-learn, river and worked examples."""

import math

import numpy as np
import pytest
from sklearn.linear_model import SGDClassifier
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from fewfit.classifiers.build import build
from fewfit.classifiers.incremental import hoeffding
from fewfit.classifiers.incremental.windowed import Windowed
from fewfit.classifiers.start import starter, starter_of
from fewfit.errors import InputError, Refusal
from fewfit.metrics.compute import auc
from fewfit.schema import Column, Schema
from fewfit.study.registry import classifier_spec, groups, resolve_classifiers
from support import ROOT, needs_shared, paper_table, random_table


def started(definition, schema, seed=0):
    entry = definition if isinstance(definition, str) else {"name": "it", **definition}
    return starter(resolve_classifiers([entry], ROOT)[0])(schema, seed)


def prequential(model, x, y, delay=0):
    said = []
    for place in range(len(y)):
        said.append(model.predict(x[place : place + 1]).probabilities[0])
        if (known := place - delay) >= 0:
            model.learn(x[known : known + 1], y[known : known + 1])
    return np.array(said)


def numeric(columns, classes=2):
    return Schema(tuple(Column(f"c{i}") for i in range(columns)), tuple("abcdefgh"[:classes]))


def test_naive_bayes_on_a_worked_example():
    model = started("NB-Incremental", numeric(1))
    model.learn(np.array([[0.0], [2.0], [4.0], [np.nan]]), np.array([0, 0, 1, 1]))
    # The column's variance is 8/3. So the classes' are (2 + 8/3) / 2 and 8/3, about 1 and 4.
    a, b = (math.exp(-(g**2) / 2 / v) / math.sqrt(v) for g, v in ((2, 7 / 3), (1, 8 / 3)))
    assert model.predict(np.array([[3.0]])).probabilities[0, 0] == pytest.approx(a / (a + b))


@pytest.mark.parametrize(
    ("kinds", "peer", "gap"), [((0, 4), CategoricalNB(), 1e-12), ((3, 0), GaussianNB(), 0.005)]
)
def test_naive_bayes_ends_where_scikit_learns_does(kinds, peer, gap):
    table = random_table(3000, *kinds, classes=3)
    model = started("NB-Incremental", table.schema)
    model.learn(table.x, table.y)
    expected = peer.fit(table.x, table.y).predict_proba(table.x[:200])
    np.testing.assert_allclose(model.predict(table.x[:200]).probabilities, expected, atol=gap)


@pytest.mark.parametrize(("delta", "rows"), [(1e-7, 9), (1e-3, 4)])
def test_a_leaf_splits_as_soon_as_the_hoeffding_bound_allows(delta, rows):
    """The gain is about 1 bit, and the bound is the root of ln(1 / delta) / 2n."""
    schema = Schema((Column("tells", ("u", "v")),), ("a", "b"))
    model = started({"algorithm": "hoeffding", "params": {"grace": 1, "delta": delta}}, schema)
    sizes = []
    for place in range(12):
        model.learn(np.array([[place % 2.0]]), np.array([place % 2]))
        sizes.append(model.complexity())
    assert sizes.index(3) + 1 == rows


@needs_shared
@pytest.mark.parametrize("name", ["mushroom", "electricity-stream"])
@pytest.mark.parametrize(("ours", "theirs"), [("majority", "mc"), ("adaptive", "nba")])
@pytest.mark.slow
def test_the_tree_agrees_with_rivers(name, ours, theirs):
    pytest.importorskip("river")
    table = paper_table(name)
    order = np.random.default_rng(0).permutation(len(table.y))[:8000]
    x, y = table.x[order], table.y[order]
    own = started({"base": "Hoeffding-Adaptive", "leaves": ours}, table.schema)
    params = {"leaf_prediction": theirs}
    peer = started(
        {"estimator": "river.tree.HoeffdingTreeClassifier", "params": params}, table.schema
    )
    said = [prequential(model, x, y).argmax(axis=1)[2000:] for model in (own, peer)]
    first_test = peer._model.debug_one(peer._named(x[0].tolist()))
    assert first_test.startswith(f"{table.schema.columns[own.nodes[0].column].name} ")
    assert np.mean(said[0] == y[2000:]) == pytest.approx(np.mean(said[1] == y[2000:]), abs=0.01)
    assert np.mean(said[0] == said[1]) > 0.9


def test_a_tree_stops_at_its_limit_and_never_splits_on_more_values_than_that():
    random = np.random.default_rng(0)
    x = np.column_stack([np.arange(3000.0) % 500, random.random(3000)])
    schema = Schema((Column("id", tuple(map(str, range(500)))), Column("c")), ("a", "b"))
    params = {"max_leaves": 4, "grace": 50, "tie": 1}
    model = started({"algorithm": "hoeffding", "params": params}, schema)
    model.learn(x, (x[:, 1] * 9).astype(int) % 2)
    tests = [node for node in model.nodes if isinstance(node, hoeffding.Test)]
    assert [test.column for test in tests] == [1, 1, 1]


def test_a_classifier_in_the_leaves_starts_from_its_parents_rows():
    random = np.random.default_rng(0)
    side, number = random.random(700) < 0.5, random.normal(size=700)
    x, y = np.column_stack([side, number]), np.where(side, number > 1.3, number > -1.3).astype(int)
    schema = Schema((Column("side", ("u", "v")), Column("number")), ("a", "b"))
    scores = {}
    for leaves in "majority", "W-J48":
        model = started({"base": "Hoeffding-Bayes", "leaves": leaves}, schema)
        model.learn(x[:200], y[:200])
        assert model.complexity() == 3  # so the leaves have had no row of their own
        scores[leaves] = np.mean(model.predict(x[200:]).probabilities.argmax(axis=1) == y[200:])
    assert scores["majority"] < 0.92 and scores["W-J48"] > 0.97


def test_a_batch_classifier_is_that_classifier_on_its_window():
    table, learner = random_table(100, missing=0.1), build(classifier_spec("W-NB-NS"))
    model, drawn = Windowed(learner, 16, table.schema, 0), []
    for end in range(1, 101):
        before = model._fitted
        model.learn(table.x[end - 1 : end], table.y[end - 1 : end])
        if model._fitted is not before:
            drawn.append(end)
            rows = slice(max(end - 16, 0), end)
            expected = learner.fit(table.x[rows], table.y[rows], table.schema, 0).predict(table.x)
            np.testing.assert_array_equal(model.predict(table.x)[0], expected[0])
    assert drawn[:14] == [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 18, 22, 26]


def test_partial_fit_is_called_row_by_row():
    table, peer = random_table(80, nominal=0), SGDClassifier("log_loss", random_state=1)
    model = starter_of(peer, preprocess=False)(table.schema, 0)
    prequential(model, table.x, table.y)
    assert not hasattr(peer, "coef_")
    for row, label in zip(table.x, table.y, strict=True):
        peer.partial_fit([row], [label], classes=[0, 1])
    np.testing.assert_allclose(model.predict(table.x)[0], peer.predict_proba(table.x))


def test_a_river_model_gives_what_it_gives_alone_and_is_seeded():
    linear = pytest.importorskip("river.linear_model")
    table, peer = random_table(80, nominal=0), linear.LogisticRegression()
    model = started({"estimator": "river.linear_model.LogisticRegression"}, table.schema)
    expected = []
    for row, label in zip(table.x.tolist(), table.y, strict=True):
        expected.append(peer.predict_proba_one(dict(enumerate(row)))[True])
        peer.learn_one(dict(enumerate(row)), bool(label))
    np.testing.assert_allclose(prequential(model, table.x, table.y)[:, 1], expected)

    table, forest = random_table(150, missing=0.1), {"estimator": "river.forest.ARFClassifier"}
    one, same, other = (
        prequential(started(forest, table.schema, seed), table.x, table.y) for seed in (1, 1, 2)
    )
    assert (one == same).all() and (one != other).any()


def test_a_river_model_that_cannot_do_the_task_says_so():
    pytest.importorskip("river")
    with pytest.raises(InputError, match="is not a classifier"):
        started({"estimator": "river.linear_model.LinearRegression"}, numeric(1))
    with pytest.raises(Refusal, match="two classes only"):
        binary = {"estimator": "river.linear_model.LogisticRegression"}
        started(binary, numeric(1, 3)).predict(np.zeros((1, 1)))


@pytest.mark.parametrize("name", groups()["stream"])
def test_odd_columns_give_finite_probabilities(name):
    table = random_table(450, numeric=5, classes=3, missing=0.2)
    x = table.x * [1e300, 1e-300, 0, np.nan, 1, 1, 1]
    said = prequential(started(name, table.schema), x, table.y)
    assert (said >= 0).all() and np.allclose(said.sum(axis=1), 1)


def test_fewfit_stream_starts_as_fewfit_and_recovers_from_a_swap():
    table = random_table(1300, numeric=8)
    y = np.where(np.arange(1300) < 1000, table.y, 1 - table.y)
    ours, plain = (
        prequential(started(name, table.schema), table.x, y) for name in ("FewFit-Stream", "FewFit")
    )
    np.testing.assert_allclose(ours[2:5], plain[2:5], atol=0.03)
    errors = [(said.argmax(axis=1) != y)[1000:].sum() for said in (ours, plain)]
    assert errors[0] < 60 and errors[1] > 250


@pytest.mark.parametrize(("delay", "least"), [(0, 0.88), (100, 0.72)])
def test_it_leans_on_the_last_label_only_while_that_comes_in_time(delay, least):
    """Labels stay for 10 rows on average, and the one column alone gets 77% right."""
    random = np.random.default_rng(0)
    y = (random.random(3000) < 0.1).cumsum() % 2
    x = random.normal(size=(3000, 1)) + 1.5 * y[:, None]
    said = prequential(started("FewFit-Stream", numeric(1)), x, y, delay)
    assert (said.argmax(axis=1) == y)[1000:].mean() > least


def test_equal_rows_with_late_labels_are_judged_like_distinct_ones():
    random = np.random.default_rng(0)
    y = (random.random(2000) < 0.05).cumsum() % 2
    equal = random.integers(3, size=(2000, 1)).astype(float)
    losses = []
    for x in equal, equal + 1e-13 * np.arange(2000)[:, None]:
        said = prequential(started("FewFit-Stream", numeric(1)), x, y, delay=100)
        losses.append(-np.log(said[np.arange(2000), y])[500:].mean())
    assert losses[0] < losses[1] + 0.05


def test_equal_rows_that_are_never_labelled_do_not_pass_for_late_ones():
    random = np.random.default_rng(0)
    x, y = random.integers(3, size=(200, 1)).astype(float), random.integers(2, size=200)
    busy, plain = (started("FewFit-Stream", numeric(1)) for _ in range(2))
    for place in range(200):
        busy.predict(np.array([[0.0], [1.0], [2.0]]))
        for model in busy, plain:
            prequential(model, x[place : place + 1], y[place : place + 1])
    np.testing.assert_array_equal(busy.predict(x)[0], plain.predict(x)[0])


def river_models():
    from river import ensemble, forest, linear_model, naive_bayes, preprocessing, tree

    hoeffding = tree.HoeffdingTreeClassifier
    return {
        "GaussianNB": naive_bayes.GaussianNB(),
        "AMF": forest.AMFClassifier(),
        "SRP": ensemble.SRPClassifier(n_models=3),
        "bagged trees": ensemble.BaggingClassifier(hoeffding(), 3),
        "scaled tree": preprocessing.StandardScaler() | hoeffding(),
        "two forests": ensemble.VotingClassifier([forest.ARFClassifier(2) for _ in "12"]),
        "tree and line": ensemble.VotingClassifier([hoeffding(), linear_model.PAClassifier()]),
    }


@pytest.mark.parametrize("name", ["GaussianNB", "AMF", "SRP", "bagged trees", "scaled tree"])
def test_a_river_model_learns_from_nominal_columns(name):
    pytest.importorskip("river")
    table = random_table(300, numeric=0, nominal=4)
    said = prequential(starter_of(river_models()[name])(table.schema, 0), table.x, table.y)
    assert auc(table.y[100:], said[100:]) > 0.8


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("SRP", {"colour0": "green"}),
        ("two forests", {"colour0": "green"}),
        ("tree and line", {"colour0=red": 0, "colour0=green": 1, "colour0=blue": 0}),
    ],
)
def test_values_go_as_strings_only_if_every_part_takes_them(name, given):
    pytest.importorskip("river")
    model = starter_of(river_models()[name])(random_table(numeric=0).schema, 5)
    model.learn(np.array([[1.0, 0.0]]), np.array([0]))
    assert model._named([1.0, np.nan]) == given
    if name == "two forests":
        told = [(each.seed, each.nominal_attributes) for each in model._model]
        assert told == [(seed, ["colour0", "colour1"]) for seed in (5, 6)]
