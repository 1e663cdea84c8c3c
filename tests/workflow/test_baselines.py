"""Stored scores: they are what training gives, and any that are not comparable are refused."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
import yaml

from fewfit.analysis.store import read_record, read_table
from fewfit.classifiers.build import build
from fewfit.datasets import catalogue
from fewfit.errors import InputError
from fewfit.jobs.stored import require_same, stored_columns
from fewfit.protocol.description import describe
from fewfit.protocol.scoring import score_splits
from fewfit.protocol.splits import make_splits
from fewfit.specs import Protocol
from fewfit.study import registry
from fewfit.study.baselines import SHIPPED, open_baseline
from fewfit.study.config import parse_study
from project import Project, fewfit, read_scores, write_table
from support import ROOT, UCI, needs_shared, paper_table

MINE = {"name": "mine", "estimator": "mine.py:Mine"}


def parse(text, folder):
    return parse_study(yaml.safe_load(text), folder)


@pytest.mark.parametrize("name", SHIPPED)
def test_one_that_ships_holds_the_default_classifiers_on_its_whole_group(name):
    study = open_baseline(name).study
    assert [spec.name for spec in study.datasets] == catalogue.groups()[name]
    defaults = [registry.classifier_spec(each) for each in registry.groups()["default"]]
    assert [(s.name, s.method) for s in study.classifiers] == [(s.name, s.method) for s in defaults]
    assert sum(path.stat().st_size for path in ROOT.glob("resources/baselines/*/*/*")) <= 10**7


@needs_shared
@pytest.mark.parametrize(
    ("name", "dataset"),
    [
        ("paper", "hepatitis"),
        ("paper", "sonar"),
        ("wide", "bridges"),
        ("wide", "prostate-progression"),
    ],
)
def test_a_sample_trained_again_gives_the_stored_scores(name, dataset):
    baseline, table = open_baseline(name), paper_table(dataset)
    protocol, folder = baseline.study.protocol, str(baseline.folder)
    splits = make_splits(table, protocol)
    require_same(folder, dataset, describe(table, splits))
    stored, sample = stored_columns(folder, dataset), [split.fold == 1 for split in splits]
    for spec in baseline.study.classifiers:
        chosen = [split for split in splits if split.fold == 1 and split.repeat < 2]
        again = score_splits(build(spec), table, splits, chosen, protocol)
        kept = np.array(sample) & (stored[spec.name]["repeat"] < 2)
        for metric in baseline.metrics_of(spec.name):
            gaps = abs(again[metric] - stored[spec.name][metric][kept])
            # Another processor may break a near tie the other way.
            assert np.mean(gaps < 1e-6) >= 0.8 and gaps.mean() < 0.01, (spec.name, metric)


def test_a_baseline_brings_its_protocol_and_leaves_only_ones_own_to_train(tmp_path):
    text = "{datasets: iris, baselines: wide, classifiers: [FewFit, LDA]}"
    study = parse(text, tmp_path)
    assert study.protocol == Protocol(folds=5, repeats=4, max_size=1024, max_test=500)
    assert [spec.name for spec in study.trained] == ["LDA"]
    assert study.stored == registry.groups()["default"] and len(study.classifiers) == 25


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("baselines: wid", 'holds no results. Did you mean "wide"?'),
        ("baselines: wide", 'no scores on the data set "wdbc" in wide'),
        ("{baselines: paper, datasets: [sonar, iris]}", 'no scores on the data set "iris"'),
        ("{baselines: [paper, wide], datasets: sonar}", "wide was scored on other splits"),
        ("{baselines: paper, datasets: sonar, protocol: {seed: 1}}", "has seed: 0, and this"),
        ("{baselines: wide, datasets: iris, protocol: {folds: 10}}", "its protocol has folds: 5,"),
        ("{baselines: wide, datasets: iris, metrics: [auc, brier]}", "not store brier. It"),
        (
            "{baselines: wide, datasets: {name: iris, path: a.csv, target: state}}",
            '"iris" is other data in wide, by its file',
        ),
        ("{datasets: wide, leave_out: irs}", 'no data set named "irs". Did you mean "iris"?'),
        ("{datasets: iris, leave_out: iris}", "no data set is left"),
    ],
)
def test_a_refusal_names_its_cause(text, message, tmp_path):
    write_table(tmp_path / "a.csv")
    with pytest.raises(InputError) as refusal:
        parse(text, tmp_path)
    assert message in str(refusal.value)


@needs_shared
def test_other_rows_or_draws_are_refused_once_the_table_is_read():
    baseline, table = open_baseline("wide"), paper_table("iris")
    splits = make_splits(table, baseline.study.protocol)
    about = describe(table, splits)
    for key, what in ("table_digest", "other data"), ("splits_digest", "other splits"):
        with pytest.raises(InputError, match=what):
            require_same(str(baseline.folder), "iris", about | {key: "0"})
    splits.shuffles[0, 0, :2] = splits.shuffles[0, 0, 1::-1]
    assert describe(table, splits)["splits_digest"] != about["splits_digest"]


@pytest.fixture(scope="module")
def earlier(tmp_path_factory):
    """A finished study in the folder `theirs`."""
    folder = tmp_path_factory.mktemp("baseline")
    project = Project.create(folder, classifiers=["W-VFI", MINE], results="theirs")
    project.run()
    return project


@pytest.mark.slow
def test_a_results_folder_serves_with_all_its_metrics(earlier, tmp_path):
    project = earlier.copy(tmp_path / "study")
    del project.config["protocol"]
    project.config |= {"results": "results", "baselines": ["theirs"], "metrics": ["brier", "auc"]}
    project.config["classifiers"] = [MINE, {"name": "again", "base": "W-VFI"}]
    assert project.trained(target=None) == ["a/again"]
    results = project.folder / "results"
    assert read_record(results)["stored"] == ["W-VFI", "mine"]
    columns = ["classifier", "fold", "size", "auc", "brier", "log_loss"]
    stored = project.scores().query("classifier != 'again'")
    pd.testing.assert_frame_equal(stored[columns], earlier.scores()[columns], check_exact=True)
    times = read_table(results, "qualities").groupby("classifier")["fit_seconds"].max()
    assert times.notna().to_dict() == {"W-VFI": False, "again": True, "mine": False}
    assert set(read_table(results, "confusion")["classifier"]) == {"again"}
    assert "their times, mistakes and important" in project.read("results/report.html")
    assert project.trained(target=None) == [] and "Nothing to be done" in project.output


@pytest.mark.slow
def test_a_folder_is_refused_after_an_edit_to_the_table_the_code_or_its_scores(earlier, tmp_path):
    def refusal(change):
        project = earlier.copy(tmp_path / str(len(list(tmp_path.iterdir()))))
        project.config |= {"results": "results", "baselines": ["theirs"]}
        change(project)
        with pytest.raises(InputError) as error:
            parse_study(project.config, project.folder)
        return str(error.value)

    assert "by its file" in refusal(lambda it: write_table(it.folder / "a.csv", seed=1))
    assert "by `drop`" in refusal(lambda it: it.config["datasets"][0].update(drop="age"))
    assert 'another classifier named "mine"' in refusal(lambda it: it.append("mine.py"))
    assert "was changed" in refusal(lambda it: it.append("theirs/tables/run.json", " "))
    assert "would be replaced" in refusal(lambda it: it.config.update(results="theirs"))


@pytest.mark.slow
def test_the_results_of_the_first_release_serve(tmp_path):
    (stored,) = ROOT.glob("tests/stored/format-1/**/tables")
    shutil.copytree(stored, tmp_path / "old/tables")
    study = {"datasets": "wine", "baselines": "old", "classifiers": "W-BN"}
    (tmp_path / "new.yaml").write_text(json.dumps(study))
    fewfit("run", "--configfile", "new.yaml", "--", "gather", cwd=tmp_path)
    old, new = (
        read_scores(tmp_path / name).query("dataset == 'wine'") for name in ("old", "results")
    )
    assert new["auc"][: len(old)].tolist() == old["auc"].tolist() and len(new) > len(old)


@pytest.mark.slow
@needs_shared
def test_a_table_read_otherwise_is_refused_and_a_copy_ties_with_its_stored_twin(tmp_path):
    project = Project.create(tmp_path)
    project.edit("resources/wide.yaml", "shape: [210, 7]\n", "shape: [210, 7]\n    drop: [V1]\n")
    project.config = {"datasets": ["iris", "seeds"], "baselines": ["wide"], "mirror": str(UCI)}
    project.config["classifiers"] = [{"name": "twin", "base": "W-VFI"}]
    refused = project.run(target=None, check=False)
    assert refused.returncode and 'other data than "seeds" has here' in refused.stdout

    project.config["leave_out"] = ["seeds"]
    assert project.trained(target=None) == []
    assert "These results leave out seeds" in project.output
    pairs = read_table(project.folder / "results", "comparisons")
    pair = pairs.query("first == 'W-VFI' and second == 'twin'")
    assert len(pair) and (pair["difference"].dropna() == 0).all()
