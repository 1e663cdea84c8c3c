import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import fewfit
from fewfit.api.curves import score_table
from fewfit.classifiers.learner import Algorithm
from fewfit.protocol.diagnostics import FALSE_POSITIVE_RATES, diagnose, roc
from fewfit.protocol.splits import make_splits
from fewfit.specs import Protocol
from project import environment, write_table
from support import ROOT, random_table


def test_scores_equal_a_plain_scikit_learn_loop():
    table, protocol = random_table(120, nominal=0), Protocol(folds=3, repeats=2, sizes=[16, 40])
    scores = score_table(table, [LogisticRegression()], protocol)
    splits = make_splits(table, protocol)
    expected = []
    for split in splits:
        draw, test = splits.draw(split), splits.tests[split.fold]
        model = make_pipeline(StandardScaler(), LogisticRegression())
        model.fit(table.x[draw], table.y[draw])
        expected.append(roc_auc_score(table.y[test], model.decision_function(table.x[test])))
    np.testing.assert_allclose(scores["auc"], expected)


def test_refusals_score_as_chance_and_say_why():
    scores = score_table(random_table(), [KNeighborsClassifier(8)], Protocol(folds=2, repeats=2))
    refused = scores[scores["size"] < 8]
    assert (refused["auc"] == 0.5).all() and (refused["status"] != "ok").all()
    assert refused["message"].str.contains("n_neighbors").any()
    assert (scores.loc[scores["size"] > 8, "status"] == "ok").all()


def test_an_estimator_that_refuses_everything_is_an_error():
    with pytest.raises(fewfit.InputError, match=r'"KNeighborsClassifier" refused every split'):
        score_table(random_table(), [KNeighborsClassifier(500)], Protocol(folds=2, repeats=1))


def test_a_classifiers_scores_do_not_depend_on_the_others():
    table, protocol = random_table(), Protocol(folds=2, repeats=2)
    alone = score_table(table, ["W-RF10"], protocol)
    among = score_table(table, ["W-VFI", "W-RF10"], protocol).query("classifier == 'W-RF10'")
    assert alone["auc"].tolist() == among["auc"].tolist()


def test_learning_curves_take_names_and_estimators(tmp_path):
    frame = write_table(tmp_path / "a.csv")
    labels = frame.pop("state")
    classifiers = ["W-RF10", SVC(), SVC(C=9), ("mine", fewfit.classifier("W-RF10"))]
    curves = fewfit.learning_curves(frame, labels, classifiers, repeats=2, folds=3)
    means = curves.pivot(index="size", columns="classifier", values="mean")
    assert sorted(means) == ["SVC", "SVC-2", "W-RF10", "mine"]
    assert means["mine"].tolist() == means["W-RF10"].tolist()
    assert (curves["low"] < curves["high"]).all()
    assert len(fewfit.plot_curves(curves).get_lines()) >= 4


@pytest.mark.parametrize("names", [("true", "false"), (1, 2), (1, -1)])
def test_renaming_the_labels_changes_no_number(names, tmp_path):
    frame = write_table(tmp_path / "a.csv")
    labels = frame.pop("state")
    renamed = labels.map(dict(zip(("ill", "well"), names, strict=True)))
    settings = {"repeats": 1, "folds": 3, "metrics": ["auc", "f1"]}
    first, second = (
        fewfit.learning_curves(frame, each, ["W-RF10"], **settings) for each in (labels, renamed)
    )
    pd.testing.assert_frame_equal(first, second)


def test_a_misspelt_keyword_is_refused():
    with pytest.raises(fewfit.InputError, match='Did you mean "repeats"'):
        fewfit.learning_curves(np.eye(9), np.arange(9) % 2, repeat=3)


def test_copied_rows_give_a_warning():
    table = random_table(40)
    with pytest.warns(UserWarning, match="40 of the 80 rows repeat an earlier row"):
        fewfit.learning_curves(np.tile(table.x, (2, 1)), np.tile(table.y, 2), "W-VFI", repeats=1)


@pytest.mark.filterwarnings("ignore:.*nearly the same")
def test_groups_stop_near_copies_from_leaking():
    random = np.random.default_rng(0)
    subject = np.repeat(np.arange(60), 5)
    x = random.normal(size=(60, 4))[subject] + random.normal(0, 0.01, (300, 4))
    y = random.permutation(np.arange(60) % 2)[subject]
    leaky, given, found = (
        fewfit.learning_curves(x, y, ["1-NN"], sizes=[200], repeats=1, **keys)["mean"].item()
        for keys in ({"copies": "apart"}, {"groups": subject, "copies": "apart"}, {})
    )
    assert leaky > 0.95 and given == found == pytest.approx(0.5, abs=0.15)


def test_unlabelled_rows_are_left_out_with_their_groups():
    table = random_table()
    labels = pd.Series(table.y).mask(np.arange(100) < 10)
    groups, settings = np.arange(100) // 2, {"folds": 3, "repeats": 1}
    with pytest.warns(UserWarning, match="10 rows .* with no label"):
        found = fewfit.learning_curves(table.x, labels, "W-VFI", groups=groups, **settings)
    rest = fewfit.learning_curves(
        table.x[10:], labels[10:], "W-VFI", groups=groups[10:], **settings
    )
    pd.testing.assert_frame_equal(found, rest)


@pytest.mark.parametrize("positive", [0, 1])
def test_the_roc_curve_is_scikit_learns(positive):
    random = np.random.default_rng(0)
    y = np.arange(74) % 2
    score = (random.normal(size=74) + y).round()
    rates = roc_curve(y == positive, score if positive else -score, drop_intermediate=False)
    found = roc(y, np.column_stack([-score, score]), positive)
    np.testing.assert_allclose(found, np.interp(FALSE_POSITIVE_RATES, *rates[:2]))


def test_the_refit_repeats_the_studys_fits_and_shows_overfitting():
    table = replace(random_table(200), y=np.arange(200) % 2)  # labels that cannot be learnt
    protocol = Protocol(repeats=1, sizes=[64])
    forest = Algorithm("forest", {"trees": 10})
    (found,) = diagnose(forest, table, make_splits(table, protocol), protocol, None)
    scores = score_table(table, ["W-RF10"], protocol)
    assert found["test"]["auc"] == pytest.approx(scores["auc"].mean())
    assert np.trace(found["confusion"]) == pytest.approx(scores["accuracy"].mean())
    assert found["train"]["auc"] > 0.95 > 0.65 > found["test"]["auc"]


def test_the_snakefile_and_a_built_ins_job_stay_light():
    script = """
import sys
from pathlib import Path
from fewfit.pipeline.invocation import Plan, parse_study
import fewfit.analysis.outputs
config = {"classifiers": ["default", "classic", {"name": "a", "base": "W-RF10", "params": {"trees": 3}}]}
Plan(parse_study(config, Path.cwd()), Path.cwd()).fingerprints
heavy = {"sklearn", "pandas", "matplotlib", "numba"}
assert not heavy & set(sys.modules), heavy & set(sys.modules)

from fewfit.jobs.train import build
from fewfit.schema import Column, Schema
from fewfit.study.registry import classifier_spec
import numpy as np
schema = Schema((Column("a"),), ("x", "y"))
build(classifier_spec("W-RF10")).fit(np.arange(4.0)[:, None], np.arange(4) % 2, schema, 0)
assert heavy & set(sys.modules) == {"numba"}, heavy & set(sys.modules)
"""  # noqa: E501
    variables = environment(PYTHONPATH=str(ROOT / "workflow"))
    subprocess.run([sys.executable, "-c", script], env=variables, check=True)
