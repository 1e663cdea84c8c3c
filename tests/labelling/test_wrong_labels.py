"""Finding and counting wrong labels, and what `fit` and `run` say of them."""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.metrics import roc_auc_score

import fewfit
from fewfit.datasets.table import CHOSEN
from fewfit.labelling import doubts
from fewfit.labelling.doubts import WrongLabels, against_true_labels, doubts_of, wrong_labels
from fewfit.metrics.intervals import Score, Scored
from fewfit.models.training import train_model
from fewfit.report.doubts import doubt_sentences
from fewfit.report.model.doubts import wrong_label_sentences
from fewfit.study.registry import classifier_spec
from support import random_table
from text_tables import messages


def changed(y, count, classes=2):
    """The first labels become other classes."""
    shifts = np.random.default_rng(1).integers(1, classes, count)
    return np.concatenate([(y[:count] + shifts) % classes, y[count:]])


def simulated(rows, classes, sureness):
    """Rows whose probabilities are exactly true."""
    rng = np.random.default_rng(0)
    chances = softmax(sureness * rng.normal(size=(rows, classes)), axis=1)
    y = (chances.cumsum(axis=1) < rng.random((rows, 1))).sum(axis=1)
    return Scored(y, chances, chances.argmax(axis=1), np.arange(rows))


def frame_with(wrong):
    table = random_table(300, numeric=12, nominal=0)
    kind = np.array(["well", "ill"])[changed(table.y, wrong)]
    return pd.DataFrame(table.x).add_prefix("x").assign(kind=kind)


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.slow
def test_a_floor_is_told_from_classes_that_overlap(classes):
    scored = simulated(3000, classes, sureness=2.5)
    assert (scored.predicted != scored.y).mean() > 0.1
    assert wrong_labels(scored, scored.y) is None
    y = changed(scored.y, 300, classes)
    wrong, low, high = wrong_labels(scored._replace(y=y), y)
    assert low < 300 < high and wrong == pytest.approx(300, rel=0.2)
    # Where only some of the rows were scored, the count is still for all.
    assert wrong_labels(scored._replace(y=y), np.tile(y, 2)).wrong == pytest.approx(
        2 * wrong, abs=1
    )


def test_a_few_odd_groups_are_no_sign_of_wrong_labels():
    scored = simulated(40, 2, sureness=8)
    scored = scored.of_rows(np.argsort(scored.probabilities.min(axis=1)))  # the surest first
    copies = scored._replace(y=changed(scored.y, 2)).of_rows(np.arange(40).repeat(20))
    assert wrong_labels(copies._replace(groups=np.arange(800)), copies.y)
    assert wrong_labels(copies, copies.y) is None


@pytest.mark.parametrize(("metric", "classes"), [("auc", 2), ("accuracy", 2), ("accuracy", 4)])
def test_a_score_is_corrected_to_that_against_true_labels(metric, classes):
    rng = np.random.default_rng(0)
    truth = np.maximum(rng.integers(-1, classes, 100_000), 0)  # of unequal classes
    said = rng.normal(size=(len(truth), classes)) + 2 * np.eye(classes)[truth]

    def score(y):
        return roc_auc_score(y, said[:, 1]) if metric == "auc" else (said.argmax(1) == y).mean()

    y, found = changed(truth, 10_000, classes), WrongLabels(10_000, 9_000, 11_000)
    seen = Score(metric, score(y), score(y), score(y))
    true = against_true_labels(seen, found, np.bincount(y))
    assert true.mean == pytest.approx(score(truth), abs=0.004)
    assert seen.mean + 0.04 < true.low < true.mean < true.high


def test_a_score_that_cannot_be_corrected_is_not():
    found = WrongLabels(30, 20, 40)
    for metric, counts in ("auc", [250, 50]), ("auc", [100] * 3), ("f1", [150, 150]):
        assert against_true_labels(Score(metric, 0.8, 0.7, 0.9), found, np.array(counts)) is None


def test_the_changed_labels_come_first_with_their_true_class():
    table = random_table(240, numeric=20, classes=3)
    found = doubts_of(replace(table, y=changed(table.y, 24, 3)), seed=0)
    assert sorted(found.order) == [*range(240)] and (found.order[:24] < 24).sum() >= 21
    assert (found.suggested[:24] == table.y[:24]).sum() >= 22
    assert found.low <= 24 <= found.high and found.chance.sum() == pytest.approx(24, abs=6)
    assert f"About {found.wrong} of the 240 labels seem wrong" in doubt_sentences(found, 240)[0]


def test_a_clean_table_has_an_order_and_no_claim():
    table = random_table(120)
    found = doubts_of(table, seed=2**40)
    assert found[3:] == (0, 0, 0) and (found.suggested != table.y).all()
    assert (np.diff(found.chance[found.order]) < 0).all()
    assert "none can be told to be wrong" in doubt_sentences(found, 120)[0]


def test_rows_whose_class_was_never_learnt_are_not_judged():
    table = random_table(10, classes=3)
    table = replace(table, y=np.array([2, 0, 1, 0, 1, 0, 1, 0, 1, 0]))
    assert sorted(doubts_of(table, 0).order) == [*range(1, 10)]
    for groups in table.y, np.zeros(10, int):
        found = doubts_of(replace(table, groups=groups), 0)
        assert not len(found.order) and not found.wrong and np.isfinite(found.chance).all()
        assert "No label can be judged" in doubt_sentences(found, 10)[0]


def test_models_learn_from_a_bounded_number_of_rows_of_other_groups(monkeypatch):
    table = replace(random_table(90), groups=np.arange(90) // 3)
    run_split, sizes = doubts.run_split, []

    def watched(learner, table, train, rows, seed):
        tested = table.groups[np.isin(table.x[:, 0], rows[:, 0])]
        assert not np.isin(table.groups[train], tested).any()
        sizes.append(len(train))
        return run_split(learner, table, train, rows, seed)

    monkeypatch.setattr(doubts, "run_split", watched)
    monkeypatch.setattr(doubts, "MOST_ROWS", 30)
    assert len(doubts_of(table, 0).order) == 90 and max(sizes) == 30


def test_fit_says_so_and_a_saved_model_remembers(tmp_path):
    with pytest.warns(Warning, match="of the 300 labels seem wrong.*fewfit review"):
        model = fewfit.fit(frame_with(wrong=30), "kind")
    model = fewfit.load(model.save(tmp_path / "model.fewfit"))
    assert model.summary.wrong_labels.low <= 30 <= model.summary.wrong_labels.high
    assert "Against true labels, its AUC" in model.explain(tmp_path / "page.html").read_text()
    void = replace(model, summary=model.summary._replace(warnings=("A leak.",)))
    assert not wrong_label_sentences(void)
    chosen = replace(model, summary=model.summary._replace(confusion=None))
    assert "Against true labels" not in wrong_label_sentences(chosen)[0]


def test_a_classifier_that_is_too_sure_claims_nothing():
    table = random_table(150, numeric=12)
    model = train_model(classifier_spec("W-J48"), replace(table, y=changed(table.y, 15)), 0)
    assert model.summary.wrong_labels is None


@pytest.mark.slow
@pytest.mark.parametrize("wrong", [0, 30])
def test_run_says_so(tmp_path, wrong):
    with warnings.catch_warnings(action="ignore"):
        results = fewfit.run(
            frame_with(wrong), "kind", out=tmp_path, classifiers=["FewFit"], repeats=1, cores=1
        )
    rows = results.table("wrong_labels")
    assert ((rows["low"] <= 30) & (rows["high"] >= 30)).tolist() == [True] * bool(wrong)
    for text in str(results.parts()), results.report.read_text():
        assert ("labels seem wrong" in text) == ("Against true labels" in text) == bool(wrong)


def test_chosen_texts_give_no_count(tmp_path):
    pool = fewfit.LabellingJob(tmp_path, messages(200), "topic").pool
    table = pool.labelled(np.ones(200, bool))
    table = replace(table, y=changed(table.y, 30, table.schema.n_classes))
    assert doubts_of(table, 0).wrong > 10
    chosen = doubts_of(replace(table, picked=np.full(200, CHOSEN)), 0)
    assert chosen.wrong == 0 and (chosen.order[:10] < 30).mean() > 0.5
