"""`fewfit.stream`, as a program uses it."""

import json
import pickle
import sys
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import fewfit
from fewfit.classifiers.incremental import awaited
from fewfit.streaming import rows as vocabulary
from fewfit.study.registry import groups
from project import CENTROIDS, environment, finish
from stream_rows import orders_of_a_shop, run
from support import ROOT

SGD = {"estimator": "sklearn.linear_model.SGDClassifier", "params": {"loss": "log_loss"}}
LEARNERS = [*groups()["stream"], "W-RF10", SGD, {"estimator": "sklearn.naive_bayes.GaussianNB"}]
STORED = ROOT / "tests" / "stored" / "streams-1"


@pytest.mark.parametrize(
    "name", ["FewFit-Stream", *(pytest.param(n, marks=pytest.mark.slow) for n in LEARNERS[3:7])]
)
@pytest.mark.slow
def test_rivers_checks(name):
    checks = pytest.importorskip("river.checks")
    model = fewfit.stream(name)
    assert len([*checks.yield_checks(model)]) > 40 and not model._unit_test_skips()
    checks.check_estimator(model)


def test_it_runs_in_rivers_pipelines_and_evaluation():
    pytest.importorskip("river")
    from river import datasets, evaluate, metrics, preprocessing

    model = preprocessing.StandardScaler() | fewfit.stream()
    score = evaluate.progressive_val_score(datasets.Phishing().take(300), model, metrics.ROCAUC())
    assert score.get() > 0.9


def test_it_needs_no_river_even_to_go_on_from_a_pickle_made_beside_it(tmp_path):
    model, rows = fewfit.stream(), orders_of_a_shop(60)
    run(model, rows)
    (tmp_path / "model").write_bytes(pickle.dumps(model))
    script = (
        "import pickle, sys; sys.modules['river'] = None; import fewfit;"
        "assert fewfit.stream(seed=3).clone().seed == 3;"
        f"print(pickle.load(open('model', 'rb')).predict_proba_one({rows[0][0]}))"
    )
    variables = environment(PYTHONPATH=str(ROOT / "workflow"))
    printed = finish([sys.executable, "-c", script], tmp_path, variables).stdout
    assert printed.strip() == str(model.predict_proba_one(rows[0][0]))


def test_a_river_model_is_told_of_the_first_rows_columns():
    forest = pytest.importorskip("river.forest")
    rows, peer = orders_of_a_shop(150), forest.ARFClassifier(seed=0, nominal_attributes=["shop"])
    ours = run(fewfit.stream({"estimator": "river.forest.ARFClassifier"}), rows)
    assert ours[-1] == pytest.approx(run(peer, rows)[-1])


@pytest.mark.slow
def test_a_learner_from_a_users_file_opens_in_another_process(tmp_path):
    (tmp_path / "own.py").write_text(CENTROIDS)
    model, rows = fewfit.stream({"estimator": f"{tmp_path}/own.py:Mine"}), orders_of_a_shop(30)
    run(model, rows)
    (tmp_path / "model").write_bytes(pickle.dumps(pickle.loads(pickle.dumps(model))))
    script = (
        f"import pickle; print(pickle.load(open('model', 'rb')).predict_proba_one({rows[0][0]}))"
    )
    variables = environment(PYTHONPATH=str(ROOT / "workflow"))
    printed = finish([sys.executable, "-c", script], tmp_path, variables).stdout
    assert printed.strip() == str(model.predict_proba_one(rows[0][0]))


@pytest.mark.parametrize("name", ["LDA", "W-VFI"])
def test_a_window_of_one_class_says_that_class(name):
    model = fewfit.stream({"base": name, "window": 8})
    run(model, [({"a": place}, "b" if place % 2 or place > 6 else "a") for place in range(30)])
    assert model.predict_one({"a": 0}) == "b"


def test_the_first_rows():
    model = fewfit.stream()
    assert model.predict_proba_one({"a": 1}) == {} and model.predict_one({}) is None
    model.learn_one({"a": 1}, "low")
    assert model.predict_proba_one({"a": 9}) == {"low": 1.0}
    model.learn_one({"a": 9}, "high")
    assert [model.predict_one({"a": cell}) for cell in (0, 10)] == ["low", "high"]
    assert fewfit.stream(classes=[3, 4]).predict_proba_one({}) == {3: 0.5, 4: 0.5}
    model = fewfit.stream()
    model.learn_one({"a": 1}, True)
    assert model.predict_proba_one({"a": 1})[False] < model.predict_proba_one({"a": 9})[False]


@pytest.mark.parametrize("name", LEARNERS, ids=str)
@pytest.mark.slow
def test_a_late_column_value_and_class_are_all_learnt(name):
    random, rows = np.random.default_rng(0), []
    for place in range(600):
        colour = random.choice(["red", "blue", "green"][: 2 + (place >= 150)])
        size = random.normal() if place >= 100 else [None, np.nan, pd.NA, ""][place % 4]
        is_large = place >= 100 and size > 0
        label = "new" if colour == "green" else "large" if is_large else "small"
        rows.append(({"colour": colour, "size": size}, label))
    model = fewfit.stream(name)
    said = run(model, rows)
    assert all(sum(each.values()) == pytest.approx(1) for each in said[1:])
    if name not in ("Last-Label", "Hoeffding-Majority"):
        asked = [("green", 0), ("red", 2), ("red", -2)]
        answers = [model.predict_one({"colour": colour, "size": size}) for colour, size in asked]
        assert answers == ["new", "large", "small"]


@pytest.mark.parametrize("name", LEARNERS, ids=str)
def test_a_pickle_goes_on_exactly_where_it_stopped(name):
    rows, model = orders_of_a_shop(330), fewfit.stream(name)
    run(model, rows[:230])
    for row, _ in rows[230:240]:  # these wait for their labels
        model.predict_one(row)
    twin = pickle.loads(pickle.dumps(model))
    for each in model, twin:
        for row, label in rows[230:240]:
            each.learn_one(row, label)
    assert run(twin, rows[240:]) == run(model, rows[240:])


@pytest.mark.parametrize("name", groups()["stream"])
def test_a_stored_pickle_goes_on_as_it_did(name):
    model = pickle.loads((STORED / f"{name}.pickle").read_bytes())
    stored = json.loads((STORED / "next.json").read_text())
    said = run(model, stored["rows"])
    # Later rows go through a new fit of FewFit, which a later release may improve.
    for ours, expected in zip(said, stored[name], strict=False):
        assert ours == pytest.approx(expected)
    assert np.isfinite([[*each.values()] for each in said]).all()


def test_asking_changes_nothing_that_is_learnt():
    rows, asked, silent = orders_of_a_shop(120), fewfit.stream(), fewfit.stream()
    for row, label in rows:
        asked.predict_one(row), asked.predict_one({"price": 1e6, "other": "x"})
        asked.learn_one(row, label)
        silent.learn_one(dict(reversed(row.items())), label)
    assert asked.predict_proba_one(rows[0][0]) == silent.predict_proba_one(rows[0][0])


@pytest.mark.parametrize(
    ("row", "label", "message"),
    [
        ([1, 2], "kept", "a row should be a dictionary, not a list"),
        ({"price": "12.5"}, "kept", "column 'price' has held numbers, and now holds '12.5'"),
        ({"shop": 3}, "kept", r"column 'shop' has held strings.*nominal=\['shop'\]"),
        ({"price": float("inf")}, "kept", "column 'price' holds a number that is infinite"),
        ({"price": 10**400}, "kept", "too large"),
        ({"when": date(2020, 1, 1)}, "kept", "column 'when' should hold a number, a string or"),
        ({"took": np.timedelta64(3, "D")}, "kept", "column 'took' should hold"),
        ({"tags": ["a"]}, "kept", "column 'tags' should hold"),
        ({}, None, "the label is missing"),
        ({}, float("nan"), "the label is missing"),
        ({}, ["kept"], "a label should be a string or a number"),
        ({f"w{n}": 1 for n in range(2001)}, "new", "limit of 2,000 columns"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_row_is_named_and_leaves_the_model_as_it_was(row, label, message):
    model = fewfit.stream()
    run(model, orders_of_a_shop(12))
    before = pickle.dumps(model)
    with pytest.raises(fewfit.InputError, match=message):
        model.learn_one({"fresh": "x"} | row if isinstance(row, dict) else row, label)
    assert pickle.dumps(model) == before


def test_kinds_of_number_are_alike_and_codes_can_be_categories():
    plain, mixed = fewfit.stream("NB-Incremental"), fewfit.stream("NB-Incremental")
    for number, kind in zip([1, 0, 3, 8], [bool, np.int8, Decimal, np.float32], strict=True):
        plain.learn_one({"a": float(number)}, number > 2)
        mixed.learn_one({"a": kind(number)}, np.bool_(number > 2))
    assert plain.predict_proba_one({"a": 2}) == mixed.predict_proba_one({"a": 2})
    model = fewfit.stream("NB-Incremental", nominal=["zip"])
    run(model, [({"zip": 10}, "a"), ({"zip": 20.0}, "b"), ({"zip": "W1"}, "a")])
    assert model.predict_proba_one({"zip": 20})["b"] == pytest.approx(0.5 / (0.5 + 0.4))


def test_numbers_in_quotes_give_a_warning():
    with pytest.warns(UserWarning, match="column 'price' holds numbers as strings"):
        run(fewfit.stream("Last-Label"), [({"price": f"{n}.5"}, n % 2) for n in range(30)])


def test_memory_stops_growing_with_ids_and_with_rows_that_are_never_labelled(monkeypatch):
    monkeypatch.setattr(vocabulary, "MOST_VALUES", 32)
    monkeypatch.setattr(awaited, "MOST_AWAITED", 32)
    model, sizes = fewfit.stream({"base": "FewFit-Stream", "params": {"window": 32}}), []
    for place, (row, label) in enumerate(orders_of_a_shop(600)):
        model.predict_one(row | {"price": -place})
        model.learn_one(row | {"id": f"order {place}"}, label)
        if place in (199, 599):  # FewFit's own size swings with the rows of its window
            sizes.append(len(pickle.dumps(model)) - len(pickle.dumps(model._model._slow._fitted)))
    assert sizes[1] < 1.01 * sizes[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"classifier": "FewFit-Streem"}, 'Did you mean "FewFit-Stream"'),
        ({"classifier": "stream"}, "is a group"),
        ({"classifier": "FewFit-Active"}, "chooses its own rows"),
        ({"classes": "ab"}, "classes: should be a list"),
        ({"seed": -1}, "seed: should be a whole number"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(fewfit.InputError, match=message):
        fewfit.stream(**arguments)
    with pytest.raises(fewfit.InputError, match=r"fewfit\.stream"):
        fewfit.classifier("FewFit-Stream")
