"""Training on a whole table, saving, opening, and thresholds."""

import json
import pickle
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from fewfit.datasets.table import Table
from fewfit.errors import InputError
from fewfit.metrics.compute import auc
from fewfit.models.archive import FORMAT, load, save
from fewfit.models.model import HeldOut
from fewfit.models.thresholds import OnHeldOut
from fewfit.models.training import train_model
from fewfit.remedies import option
from fewfit.schema import Column, Schema
from fewfit.specs import ClassifierSpec
from fewfit.study.registry import classifier_spec, groups
from support import random_table

TWO, THREE = (random_table(rows=60, classes=classes, missing=0.1) for classes in (2, 3))
NEW = random_table(rows=200, missing=0.2, seed=1).x
FOREST = classifier_spec("W-RF10")
SPECS = [
    *map(classifier_spec, groups()["default"]),
    replace(FOREST, name="pairs", multiclass="one-vs-one", tune={"trees": [1, 2]}),
    ClassifierSpec("relay", early=classifier_spec("W-VFI"), late=FOREST, switch_after=8),
]


@pytest.fixture
def saved(tmp_path):
    save(train_model(FOREST, TWO, 0), tmp_path / "m.fewfit")
    return tmp_path / "m.fewfit"


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    header = json.loads(members["model.json"])
    change(header, members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"model.json": json.dumps(header)}).items():
            archive.writestr(name, content)


@pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.name)
def test_a_built_in_opens_without_trust_and_predicts_as_before(spec, tmp_path):
    for table in (TWO, THREE):
        model = train_model(spec, table, 0)
        save(model, tmp_path / "m")
        opened = load(tmp_path / "m")
        np.testing.assert_array_equal(opened.probabilities(NEW), model.probabilities(NEW))
        np.testing.assert_equal(opened.held_out, model.held_out)
        assert (opened.spec, opened.schema, opened.rows) == (spec, table.schema, 60)


def test_an_estimator_opens_only_with_trust(tmp_path):
    model = train_model(replace(classifier_spec("SVM-RBF"), multiclass="one-vs-one"), THREE, 0)
    save(model, tmp_path / "m")
    with pytest.raises(InputError, match="trust=True"):
        load(tmp_path / "m")
    opened = load(tmp_path / "m", trust=True)
    np.testing.assert_array_equal(opened.probabilities(NEW), model.probabilities(NEW))


def test_a_users_class_needs_its_file_as_it_was(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    file = tmp_path / "mine.py"
    source = "from sklearn.naive_bayes import GaussianNB\nclass Mine(GaussianNB):\n"
    file.write_text(source + "    pass")
    model = train_model(ClassifierSpec("mine", estimator=f"{file}:Mine"), THREE, 0)
    save(model, tmp_path / "m")
    assert (load(tmp_path / "m", True).probabilities(NEW) == model.probabilities(NEW)).all()

    file.write_text(source + "    def predict_proba(self, x): return super().predict_proba(-x)")
    with pytest.raises(InputError, match="no longer predicts as it did"):
        load(tmp_path / "m", trust=True)
    file.unlink()
    monkeypatch.delitem(sys.modules, type(model.fitted.estimator).__module__)
    with pytest.raises(InputError, match=r"needs code that is not here: .*mine\.py: no such file"):
        load(tmp_path / "m", trust=True)


class Leaves:
    """Unpickling it leaves a file behind."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("route", ["pickle", "array", "type", "import"])
def test_no_code_from_the_file_is_run(saved, route):
    trace = saved.with_name("trace")

    def plant(header, members):
        np.save(saved.with_name("objects.npy"), np.array([Leaves(trace)]))
        members["a.npy"] = saved.with_name("objects.npy").read_bytes()
        members["a.pickle"] = pickle.dumps(Leaves(trace))
        header["fitted"] = {
            "pickle": {"pickle": "a.pickle"},
            "array": {"array": "a.npy"},
            "type": {"type": "forest.Options", "fields": {}},
            "import": header["fitted"] | {"type": "absent.Model"},
        }[route]
        saved.with_name("e.py").write_text(f"open({str(trace)!r}, 'w')")
        header["spec"]["estimator"] = f"{saved.with_name('e.py')}:Mine"

    rewrite(saved, plant)
    with pytest.raises(InputError):
        load(saved)
    assert not trace.exists()


def test_a_changed_byte_gives_a_short_error_or_the_same_model(saved):
    content, expected = saved.read_bytes(), load(saved).probabilities(NEW)
    refused = 0
    for place in np.random.default_rng(0).integers(len(content), size=60):
        saved.write_bytes(content[:place] + bytes([content[place] ^ 0x55]) + content[place + 1 :])
        try:
            np.testing.assert_array_equal(load(saved).probabilities(NEW), expected)
        except InputError as error:
            assert str(error).startswith(str(saved)) and "\n" not in str(error)
            refused += 1
    assert refused > 40


def test_other_files_are_named_for_what_they_are(saved):
    def complaint():
        with pytest.raises(InputError) as caught:
            load(saved)
        return str(caught.value)

    rewrite(saved, lambda header, _: header.pop("schema"))
    assert "is damaged" in complaint()
    rewrite(saved, lambda header, _: header.update(format=FORMAT + 1))
    assert "Upgrade fewfit" in complaint()
    rewrite(saved, lambda header, _: header.pop("kind"))
    assert "not a model" in complaint()
    saved.write_bytes(saved.read_bytes()[:500])
    assert "cut short" in complaint()
    zipfile.ZipFile(saved, "w").close()
    assert "not a model" in complaint()
    saved.unlink()
    assert "no such file" in complaint()


def test_a_refusal_of_the_whole_table_is_an_error():
    spec = ClassifierSpec("far", estimator="sklearn.neighbors.KNeighborsClassifier")
    with pytest.raises(InputError, match=r"far cannot .*n_neighbors"):
        train_model(spec, random_table(rows=4), 0)


def test_held_out_scores_respect_groups():
    random = np.random.default_rng(0)
    subject = np.repeat(np.arange(60), 5)
    x = random.normal(size=(60, 4))[subject] + random.normal(size=(300, 4)) * 0.01
    table = Table(x, subject % 2, Schema(tuple(map(Column, "abcd")), ("ill", "well")))

    def score(table):
        scores, is_positive = train_model(FOREST, table, 0).held_out
        return auc(is_positive.astype(int), np.column_stack([1 - scores, scores]))

    assert score(replace(table, groups=subject)) < 0.7 < 0.95 < score(table)


@pytest.mark.parametrize(("positives", "recall"), [(9, 0.9), (19, 0.8), (25, 0.9), (200, 0.5)])
def test_a_threshold_gives_the_wanted_recall_on_average_and_no_more_than_it_must(positives, recall):
    # With uniform scores, the recall of a threshold on new rows is 1 minus that threshold.
    samples = np.random.default_rng(0).random((4000, positives))
    everyone = np.ones(positives, dtype=bool)
    achieved = 1 - np.mean([OnHeldOut(HeldOut(s, everyone)).threshold_for(recall) for s in samples])
    assert recall - 0.005 < achieved < recall + 1 / (positives + 1) + 0.005


def test_a_class_of_one_row_trains_but_has_no_threshold_for_recall():
    model = train_model(FOREST, replace(TWO, y=(np.arange(60) == 0).astype(np.int64)), 0)
    with pytest.raises(InputError, match=f"Give {option('threshold')}"):
        OnHeldOut(model.held_out).threshold_for(0.9)
