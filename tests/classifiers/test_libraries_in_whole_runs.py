"""Other people's estimators through a study, `fewfit fit` and `fewfit predict`."""

import sys
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest
import yaml

from fewfit import learning_curves
from fewfit.analysis.store import read_table
from fewfit.cli import main
from fewfit.datasets.catalogue import load_frame
from fewfit.models.archive import load
from project import fewfit, read_scores, write_table
from support import UCI, needs_shared

pytestmark = pytest.mark.slow

OWN = """
from sklearn.compose import make_column_transformer
from sklearn.ensemble import StackingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline

stack = StackingClassifier([("linear", LogisticRegression())], cv=2)
wary = FixedThresholdClassifier(LogisticRegression(), threshold=0.1)
words = make_pipeline(make_column_transformer((CountVectorizer(), "note")), LogisticRegression())
"""
LIBRARIES = {
    "catboost": ("CatBoostClassifier", {"iterations": 20}),
    "lightgbm": ("LGBMClassifier", {"n_estimators": 20, "min_child_samples": 5, "verbose": -1}),
    "xgboost": ("XGBClassifier", {"n_estimators": 20, "enable_categorical": True}),
}
PROTOCOL = {"folds": 2, "repeats": 2, "sizes": [32, 64]}


def write(path, seed):
    frame = write_table(path, rows=180, seed=seed).rename(columns={"dose": "dose [mg], daily"})
    frame.loc[::11, "ward"] = None
    frame.loc[1, "ward"] = f"annex {seed}"
    frame["note"] = [f"feels {state} on day {seed}{row}" for row, state in enumerate(frame.state)]
    frame.to_csv(path, index=False)


def run_study(folder, **config):
    (folder / "study.yaml").write_text(yaml.safe_dump(config | {"protocol": PROTOCOL}))
    fewfit("run", "--configfile", "study.yaml", "--cores", "1", cwd=folder)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    write(folder / "old.csv", 1)
    write(folder / "new.csv", 2)
    (folder / "own.py").write_text(OWN)
    classifiers = [
        {"name": name, "estimator": f"{name}.{kind}", "params": params, "preprocess": False}
        for name, (kind, params) in LIBRARIES.items()
        if find_spec(name)
    ]
    classifiers += [
        {"name": name, "estimator": f"own.py:{name}", "preprocess": name != "words"}
        for name in ("stack", "wary", "words")
    ]
    dataset = {"name": "old", "path": "old.csv", "target": "state", "nominal": ["note"]}
    run_study(folder, datasets=[dataset], classifiers=classifiers)
    return folder


@pytest.mark.parametrize("name", [*LIBRARIES, "stack", "wary", "words"])
def test_a_study_a_model_and_its_predictions(folder, name, monkeypatch, capfd):
    if name in LIBRARIES:
        pytest.importorskip(name)
    scores = read_scores(folder / "results").query("classifier == @name")
    assert set(scores["status"]) == {"ok"} and scores["auc"].mean() > 0.6

    monkeypatch.chdir(folder)
    monkeypatch.setattr(sys, "path", list(sys.path))
    assert main(["fit", "results", "--classifier", name, "--out", f"{name}.fewfit"]) == 0
    assert "learn:" not in "".join(capfd.readouterr())
    command = "predict", f"{name}.fewfit", "new.csv", "--trust"
    fewfit(*command, "--out", f"{name}.csv", cwd=folder)  # a process that has not seen the model
    written = pd.read_csv(folder / f"{name}.csv")
    assert not list(folder.rglob("catboost_info"))

    model = load(folder / f"{name}.fewfit", trust=True)
    predicted, probabilities = model.predict(model.read(folder / "new.csv"))
    np.testing.assert_allclose(written.filter(like="probability"), probabilities, atol=1e-12)
    assert written["predicted"].tolist() == [model.schema.classes[each] for each in predicted]

    is_ill = written["predicted"] == "ill"
    assert is_ill.equals(written["probability_ill"] >= (0.1 if name == "wary" else 0.5))
    if name == "wary":
        assert scores["recall"].mean() > 0.8 > scores["specificity"].mean()
        assert main([*command, "--threshold", "0.6", "--out", "stricter.csv"]) == 0
        stricter = pd.read_csv(folder / "stricter.csv")
        assert (stricter["predicted"] == "ill").equals(written["probability_ill"] >= 0.6)
    if name == "words":
        assert written["predicted"].equals(pd.read_csv(folder / "new.csv")["state"])


@needs_shared
def test_a_built_in_frame_gives_the_workflows_curves(tmp_path):
    names = ["W-NB-NS", "W-RF10", "LDA"]
    run_study(tmp_path, datasets=["crx"], classifiers=names, mirror=str(UCI))
    ours = learning_curves(*load_frame("crx", str(UCI)), names, **PROTOCOL)
    theirs = read_table(tmp_path / "results", "curves").query("metric == 'auc'")
    np.testing.assert_allclose(ours["mean"], theirs["mean"], rtol=0, atol=1e-12)
