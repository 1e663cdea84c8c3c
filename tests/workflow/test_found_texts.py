"""An estimator with `preprocess: false` gets the texts that its user named, and no others."""

import pytest

from fewfit.analysis.store import read_record
from fewfit.api.curves import score_table
from fewfit.models.archive import load, save
from fewfit.models.training import train_model
from fewfit.specs import ClassifierSpec, Protocol
from project import Project
from text_tables import messages, table_of

BOOSTING = "sklearn.ensemble.HistGradientBoostingClassifier"
RAW = ClassifierSpec("raw", estimator=BOOSTING, params={"max_iter": 2}, preprocess=False)
COUNTS = """
from sklearn.dummy import DummyClassifier

class Counts(DummyClassifier):
    complexity_unit = "columns"

    def partial_fit(self, x, y, classes):
        self.columns = x.shape[1]
        return self.fit(x.iloc[[0] * len(classes)], classes)

    def complexity(self):
        return self.columns
"""


def test_a_saved_model_does_without_the_found_text_on_new_rows_too(tmp_path):
    table = table_of(messages(60), tmp_path)
    assert [table.schema.columns[place].name for place in table.schema.texts] == ["message"]
    save(train_model(RAW, table, 0), tmp_path / "raw.fewfit")
    model = load(tmp_path / "raw.fewfit", trust=True)
    assert model.fitted.estimator.feature_names_in_.tolist() == ["channel"]
    messages(90).to_csv(tmp_path / "new.csv", index=False)
    assert len(model.predict(model.read(tmp_path / "new.csv")).predicted) == 90


@pytest.mark.parametrize(("named", "columns"), [([], 1), (["message"], 2)])
def test_a_stream_gives_it_the_named_ones(named, columns, tmp_path):
    (tmp_path / "counts.py").write_text(COUNTS)
    spec = ClassifierSpec("counts", estimator=f"{tmp_path}/counts.py:Counts", preprocess=False)
    table = table_of(messages(60), tmp_path, text=named)
    scores = score_table(table, [spec], Protocol("prequential", folds=2, repeats=1))
    assert set(scores["complexity"]) == {columns}


def test_a_table_of_one_found_text_leaves_it_nothing(tmp_path):
    table = table_of(messages(60)[["message", "topic"]], tmp_path)
    with pytest.raises(ValueError, match="gets only texts that `text` names"):
        score_table(table, [RAW], Protocol(folds=2, repeats=1))


@pytest.mark.slow
def test_adding_one_to_a_study_trains_no_other_and_takes_no_text_from_them(tmp_path):
    project = Project.create(tmp_path, classifiers=["W-RF10"])
    messages(200).to_csv(tmp_path / "a.csv", index=False)
    project.config["datasets"][0]["target"] = "topic"
    project.config["protocol"]["sizes"] = [64]
    assert project.trained() == ["a/W-RF10"]
    project.config["classifiers"].append(
        {"name": "raw", "estimator": BOOSTING, "preprocess": False}
    )
    assert project.trained() == ["a/raw"]
    assert 'To give "message" to "raw", add text: [message].' in project.output
    assert "To give" in read_record(tmp_path / "results")["datasets"]["a"]["notes"][-1]
    scores = project.scores()
    assert set(scores["status"]) == {"ok"} and scores["auc"][:2].min() > 0.7
