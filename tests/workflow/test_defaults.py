"""A user's table gets the same protocol, however its study is started."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fewfit import learning_curves
from fewfit.analysis.store import read_record
from fewfit.errors import InputError
from fewfit.protocol.defaults import suited_protocol
from fewfit.specs import Protocol
from project import Project, fewfit, read_scores, write_table
from support import random_table

QUICK = {"repeats": 1}


def with_rare_class(rows=3):
    return replace(random_table(60), y=(np.arange(60) < rows).astype(np.int64))


def grouped(table, groups, kind="subjects"):
    findings = [
        {"kind": kind, "seen": "Two wards.", "effect": "Effect.", "remedy": "Add plain."},
        {"kind": "leak", "seen": "A leak.", "effect": "Effect.", "remedy": "Drop it."},
    ]
    return replace(table, groups=groups, findings=findings)


def test_only_the_keys_that_were_not_chosen_follow_the_table():
    protocol, notes = suited_protocol(with_rare_class(), Protocol(), [])
    assert protocol == Protocol(folds=3, sizes="powers+full")
    assert notes == ['Class "class1" has 3 rows, too few for 10 folds. Using 3 folds.']
    assert suited_protocol(with_rare_class(), Protocol(), ["sizes"])[0] == Protocol(folds=3)
    with pytest.raises(InputError, match=r"too few for 10 folds\. Use --folds 3"):
        suited_protocol(with_rare_class(), Protocol(), ["folds"])


@pytest.mark.parametrize(
    ("given", "limits"),
    [
        ({}, (8192, 2000)),
        ({"max_size": None}, (None, 2000)),
        ({"sizes": [9000]}, (None, 2000)),
        ({"max_size": 64, "max_test": None}, (64, None)),
        ({"resampling": "prequential", "folds": 2}, (None, None)),
    ],
)
def test_a_large_table_gets_the_limits_that_were_left_open(given, limits):
    protocol, notes = suited_protocol(random_table(20_001), Protocol(**given), given)
    assert (protocol.max_size, protocol.max_test) == limits and len(notes) == (2000 in limits)


@pytest.mark.parametrize("kind", ["copies", "near copies", "shared text", "subjects"])
@pytest.mark.parametrize("resampling", ["kfold", "holdout", "prequential"])
def test_groups_that_allow_no_split_are_traced_to_their_finding(kind, resampling):
    table = random_table(60)
    with pytest.raises(InputError) as refusal:
        suited_protocol(grouped(table, table.y, kind), Protocol(resampling), [])
    assert str(refusal.value).endswith(". Two wards. Add plain.")


@pytest.mark.parametrize(
    ("rare", "groups", "chosen", "are_blamed"),
    [
        (1, np.arange(60) // 2, [], False),
        (3, np.arange(60) % 30, ["folds"], False),
        (3, np.arange(60) // 3, [], True),
    ],
)
def test_groups_are_blamed_only_where_they_are_in_the_way(rare, groups, chosen, are_blamed):
    with pytest.raises(InputError) as refusal:
        suited_protocol(grouped(with_rare_class(rare), groups), Protocol(), chosen)
    assert ("Two wards" in str(refusal.value)) == are_blamed


def test_learning_curves_has_the_same_defaults():
    table = with_rare_class()
    with pytest.warns(UserWarning, match="Using 3 folds"):
        curves = learning_curves(table.x, table.y, "W-VFI", **QUICK)
    stated = learning_curves(table.x, table.y, "W-VFI", folds=3, sizes="powers+full", **QUICK)
    pd.testing.assert_frame_equal(curves, stated)
    assert curves["size"].max() == 40


@pytest.fixture(scope="module")
def flagged(tmp_path_factory):
    """`fewfit run DATA` on a table with a rare class, into the folder `flags`."""
    classifiers = ["W-VFI", {"name": "asks", "base": "W-VFI", "query": "margin"}]
    folder = tmp_path_factory.mktemp("flagged")
    project = Project.create(folder, classifiers=classifiers, protocol=dict(QUICK))
    frame = write_table(folder / "a.csv").assign(state=["ill"] * 4 + ["well"] * 56)
    frame.assign(number=[f"P{row:03}" for row in range(60)]).to_csv(folder / "a.csv", index=False)
    (folder / "own.yaml").write_text(json.dumps({"classifiers": classifiers, "protocol": QUICK}))
    flags = ["--target", "state", "--configfile", "own.yaml", "--out", "flags"]
    project.output = fewfit("run", "a.csv", *flags, cwd=folder).stdout
    return project


@pytest.mark.slow
@pytest.mark.parametrize("batch", ["shared", "fold"])
def test_a_configured_study_scores_and_tells_as_the_flags_do(batch, flagged, tmp_path):
    project = flagged.copy(tmp_path / "study")
    project.config["batch"] = batch
    said = project.run(target=None).stdout
    pd.testing.assert_frame_equal(project.scores(), read_scores(project.folder / "flags"))
    assert (project.scores()["fold"].max(), project.scores()["size"].max()) == (3, 45)
    for line in 'a.csv: 60 rows; "state" has 2', "numeric: age, dose", "Using 4 folds.":
        assert said.count(line) == flagged.output.count(line) == 1
    assert "add nominal: [number]" in said and "add --nominal number" in flagged.output
    record = read_record(project.folder / "results")
    assert record["study"]["protocol"]["folds"] == record["datasets"]["a"]["protocol"]["folds"] == 4
    assert "Using 4 folds." in project.read("results/report.html")


@pytest.mark.slow
def test_a_built_in_set_beside_it_keeps_the_papers_and_chosen_folds_stay(flagged, tmp_path):
    project = flagged.copy(tmp_path / "study")
    project.config["classifiers"] = ["W-VFI"]
    assert project.trained() == ["a/W-VFI"]
    project.config["datasets"].append("wine")
    assert project.trained() == ["wine/W-VFI"]
    largest = project.scores().groupby("dataset")[["fold", "size"]].max()
    assert largest.to_numpy().tolist() == [[3, 45], [9, 128]]
    project.config["protocol"]["folds"] = 10
    assert "too few for 10 folds. Use --folds 4" in project.run(check=False).stdout


@pytest.mark.slow
def test_the_saved_study_follows_a_table_that_has_grown(flagged, tmp_path):
    project = flagged.copy(tmp_path / "study")
    write_table(project.folder / "a.csv", rows=90)
    fewfit("run", "--configfile", "flags/study.yaml", cwd=project.folder)
    assert read_scores(project.folder / "flags")["fold"].max() == 9


@pytest.mark.slow
def test_a_baseline_of_such_a_table_brings_what_it_used(flagged, tmp_path):
    project = flagged.copy(tmp_path / "study")
    project.config["classifiers"] = [{"name": "twin", "base": "W-VFI"}]
    assert project.trained() == ["a/twin"]
    project.config["baselines"] = ["flags"]
    assert project.trained(target=None) == []
    del project.config["protocol"]
    assert project.trained() == []
    scores = project.scores().groupby("classifier")["auc"].agg(list)
    assert scores["twin"] == scores["W-VFI"]
    project.config["protocol"] = QUICK | {"folds": 10}
    assert "its protocol has folds: 4, and" in project.run(check=False).stdout
