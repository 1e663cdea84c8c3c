"""Text through the study, `next`, `fit`, `predict` and the Python API."""

import pickle
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import fewfit
from fewfit.datasets.columns.rewriting import as_seen
from fewfit.errors import InputError
from fewfit.estimators import FewFit, Forest, Preprocessed
from fewfit.models import model as model_module
from fewfit.models.archive import load, save
from fewfit.models.training import train_model
from fewfit.specs import ClassifierSpec
from labelling_job import Job, labels_in
from project import fewfit as run_fewfit
from project import read_scores
from text_tables import command, messages, predictions, table_of

SHOP, NEW = messages(200), messages(100, seed=1)
COLUMNS = ["channel", "message"]
QUICK = ["--folds", "2", "--repeats", "1", "--sizes", "4,64"]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SHOP.to_csv("shop.csv", index=False)


def own_tf_idf():
    words = make_column_transformer((TfidfVectorizer(), "message"))
    return make_pipeline(words, LogisticRegression(C=10))


@pytest.mark.parametrize("classifier", ["FewFit", "W-ADT", "LDA"])
def test_a_saved_model_predicts_new_texts_and_keeps_none_of_its_own(classifier, capsys):
    said = command(capsys, "fit", "shop.csv", "--target", "topic", "--classifier", classifier)
    assert 'Read "message" as text' in said
    found = predictions(capsys, "shop.fewfit", NEW[["message", "ticket", "channel"]], "--trust")
    chances = found.filter(like="probability_")
    assert list(found.columns[:3]) == ["row", "ticket", "predicted"]
    assert (chances.idxmax(axis=1) == "probability_" + found["predicted"]).all()
    assert (found["predicted"] == NEW["topic"]).mean() > 0.75
    with zipfile.ZipFile("shop.fewfit") as archive:
        assert not any(b"toaster" in archive.read(name) for name in archive.namelist())


def seen(frame):
    """Its columns, with the messages as they are read from a file."""
    return frame[COLUMNS].assign(message=frame["message"].map(as_seen))


def test_a_prediction_does_not_depend_on_the_rows_beside_it(capsys, monkeypatch):
    command(capsys, "fit", "shop.csv", "--target", "topic")
    whole = predictions(capsys, "shop.fewfit", NEW).filter(like="probability_")
    monkeypatch.setattr(model_module, "_TEXTS_AT_ONCE", 7)
    backwards = predictions(capsys, "shop.fewfit", NEW[::-1]).filter(like="probability_")
    np.testing.assert_allclose(backwards[::-1], whole, atol=1e-5)
    estimator = FewFit(text="message", random_state=0).fit(SHOP[COLUMNS], SHOP["topic"])
    theirs = whole[[f"probability_{name}" for name in estimator.classes_]]
    np.testing.assert_allclose(estimator.predict_proba(NEW[COLUMNS]), theirs, atol=1e-5)


def test_rows_carry_their_texts_to_a_loaded_model_and_bare_numbers_are_refused(capsys):
    command(capsys, "fit", "shop.csv", "--target", "topic")
    written = predictions(capsys, "shop.fewfit", NEW).filter(like="probability_")
    model = load("shop.fewfit")
    rows = model.read("new.csv")
    answers = model.predict(rows, np.array([9, 3]))
    np.testing.assert_allclose(answers.probabilities, written.iloc[[9, 3]], atol=1e-6)
    with pytest.raises(InputError, match="reads text"):
        model.probabilities(rows.x)


@pytest.mark.slow
def test_a_cell_of_a_megabyte_and_empty_cells_go_through(capsys):
    long = "I forgot my password. " * 48_000
    frame = SHOP.assign(message=[long, "", *SHOP["message"][2:]])
    frame.to_csv("shop.csv", index=False)
    command(capsys, "fit", "shop.csv", "--target", "topic")
    found = predictions(capsys, "shop.fewfit", NEW[:3].assign(message=[long + "!", "", "😀"]))
    assert np.isfinite(found.filter(like="probability_")).all(axis=None) and len(found) == 3


def test_a_raw_estimator_gets_the_strings_in_a_study_and_from_a_saved_model(tmp_path, capsys):
    frame = SHOP.assign(message=SHOP["message"].mask(SHOP.index % 9 == 0, ""))
    theirs = own_tf_idf().fit(seen(frame), frame["topic"])
    spec = ClassifierSpec("own", estimator=f"{__name__}.own_tf_idf", preprocess=False)
    save(train_model(spec, table_of(frame, tmp_path, text=["message"]), 0), "own.fewfit")
    new = NEW.assign(message=["", *NEW["message"][1:]])
    found = predictions(capsys, "own.fewfit", new, "--trust")
    found = found[[f"probability_{name}" for name in theirs.classes_]]
    np.testing.assert_allclose(found, theirs.predict_proba(seen(new)), atol=1e-3)
    assert frame["message"][1].encode() not in Path("own.fewfit").read_bytes()


def test_a_model_without_a_sentence_model_takes_none(capsys):
    command(capsys, "fit", "shop.csv", "--target", "topic")
    with pytest.raises(InputError, match="uses no sentence model"):
        load("shop.fewfit", text_model="somewhere")


def test_rounds_show_the_texts_as_text_and_their_labels_come_back(tmp_path, capsys):
    frame = SHOP.rename(columns={"topic": "state"})
    starts = np.resize(["=cmd() ", '"Quoted", ', "<script>x</script>\n", "+1 ", ""], 200)
    frame["message"] = starts + frame["message"]
    job = Job(tmp_path, capsys, frame)
    first = job.save(job.next("--count", 40))
    assert 'Read "message" as text' in job.said
    written = frame.set_index("ticket")["message"][first["ticket"]]
    assert list(first["message"]) == [f"'{t}" if t[0] in "=+" else t for t in written]
    second = job.save(job.next("--count", 40).sort_values("message"))
    assert job.read(text=["message"]) == labels_in(first, second)
    job.next()
    progress = pd.read_csv(job.labels / "progress.csv")
    assert list(progress["labels"]) == [40, 80] and progress["mean"].iloc[-1] > 0.8


def test_with_no_label_the_chosen_rows_cover_the_kinds_of_text():
    kinds = ["the cat sat on mat", "stock prices fell by", "rain is expected on", "он пришёл в дом"]
    kind = np.repeat(range(4), [140, 30, 20, 10])
    frame = pd.DataFrame({"said": [f"{kinds[k]} {row}" for row, k in enumerate(kind)]})
    assert set(kind[fewfit.next_rows(frame, count=8)]) == {0, 1, 2, 3}


@pytest.mark.filterwarnings("ignore:Note")
def test_learning_curves_read_texts_unless_told_otherwise():
    options = {"sizes": [128], "folds": 3, "repeats": 1}
    before, found = (
        fewfit.learning_curves(SHOP[COLUMNS], SHOP["topic"], "FewFit", **options, **keys)
        for keys in ({"nominal": "message"}, {})
    )
    raw = Preprocessed(own_tf_idf(), preprocess=False)
    theirs = {"name": "CoreSet", "base": "FewFit", "query": f"{__name__}.Farthest"}
    classifiers = ["FewFit", "FewFit-Active", theirs, LogisticRegression(), raw]
    after = fewfit.learning_curves(
        SHOP[COLUMNS], SHOP["topic"], classifiers, text="message", **options
    )
    assert before["mean"].item() < 0.65 and (after["mean"] > 0.88).all() and len(after) == 5
    assert found["mean"].item() == after["mean"][0]
    with pytest.raises(InputError, match='Did you mean "message"'):
        fewfit.learning_curves(SHOP[COLUMNS], SHOP["topic"], text=["mesage"])


class Farthest:
    def query(self, X, clf, candidates, batch_size):
        assert clf.predict_proba(X[candidates]).shape == (len(candidates), 4)
        return candidates[np.argsort(-np.linalg.norm(X[candidates], axis=1))[:batch_size]]


@pytest.mark.parametrize(
    "estimator",
    [
        FewFit(),
        Forest(),
        Preprocessed(LogisticRegression()),
        Preprocessed(own_tf_idf(), preprocess=False),
    ],
)
def test_an_estimator_is_cloned_and_pickled_without_its_texts(estimator):
    estimator = clone(clone(estimator).set_params(text=["message"]))
    stored = pickle.dumps(estimator.fit(SHOP[COLUMNS], SHOP["topic"]))
    assert pickle.loads(stored).score(NEW[COLUMNS], NEW["topic"]) > 0.7
    assert SHOP["message"][0].encode() not in stored


@pytest.mark.slow
def test_a_saved_study_finds_its_text_again_and_fit_follows_it(tmp_path, capsys):
    flags = ["--target", "topic", "--classifiers", "FewFit,W-RF10", *QUICK]
    assert 'Read "message" as text' in run_fewfit("run", "shop.csv", *flags, cwd=tmp_path).stdout
    assert read_scores("results").query("size == 64")["auc"].min() > 0.7
    counts = pd.read_csv("results/tables/datasets.csv").iloc[0]
    assert (counts["numeric"], counts["nominal"], counts["text"]) == (0, 1, 1)
    for again in ["shop.csv", *flags], ["--configfile", "results/study.yaml"]:
        assert "Nothing to be done" in run_fewfit("run", *again, cwd=tmp_path).stdout
    command(capsys, "fit")
    assert (predictions(capsys, "shop.fewfit", NEW)["predicted"] == NEW["topic"]).mean() > 0.8


@pytest.mark.slow
def test_a_raw_estimator_is_given_no_text_that_was_not_named(tmp_path):
    raw = {"name": "raw", "estimator": "sklearn.ensemble.HistGradientBoostingClassifier"}
    Path("own.yaml").write_text(yaml.safe_dump({"classifiers": [raw | {"preprocess": False}]}))
    flags = ["--target", "topic", "--configfile", "own.yaml", *QUICK]
    assert "add --text message" in run_fewfit("run", "shop.csv", *flags, cwd=tmp_path).stdout
    assert set(read_scores("results").query("size == 64")["status"]) == {"ok"}
