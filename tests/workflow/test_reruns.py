"""After each kind of change, which training jobs does a run start?"""

import os
import shutil

import pandas as pd
import pytest

from project import CENTROIDS, SMALL, Project, write_table

pytestmark = pytest.mark.slow

ALGORITHMS = "workflow/fewfit/classifiers/algorithms"
EVERYTHING = ["a/W-RF10", "a/W-VFI", "a/library", "a/mine"]


def install_library(folder, version):
    site = folder / "site"
    shutil.rmtree(site, ignore_errors=True)
    (site / f"some_library-{version}.dist-info").mkdir(parents=True)
    metadata = f"Metadata-Version: 2.1\nName: some-library\nVersion: {version}\n"
    (site / f"some_library-{version}.dist-info" / "METADATA").write_text(metadata)
    (site / "some_library.py").write_text(CENTROIDS)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    classifiers = [
        "W-VFI",
        "W-RF10",
        {"name": "mine", "estimator": "mine.py:Mine", "params": {"power": 2}},
        {"name": "library", "estimator": "some_library.Mine"},
    ]
    project = Project.create(tmp_path_factory.mktemp("first"), classifiers=classifiers)
    install_library(project.folder, "1.0")
    project.variables = {"PYTHONPATH": "site"}
    assert project.trained() == EVERYTHING
    return project


@pytest.fixture
def project(finished, tmp_path):
    """A finished study, moved to a folder with a space in its name."""
    return finished.copy(tmp_path / "moved study")


def test_changes_that_mean_nothing(project):
    before = project.scores()
    for path in project.folder.rglob("*"):
        if ".snakemake" not in path.parts and "results" not in path.parts:
            os.utime(path)
    project.config = dict(reversed(project.config.items()))
    project.config["protocol"] = {"sizes": [16, 4], "repeats": 1, "folds": 2}
    project.config["classifiers"].reverse()
    project.variables["PYTHONHASHSEED"] = "2"
    assert project.trained(cores=1) == []
    assert (
        list(project.scores()["classifier"].unique()) == list(before["classifier"].unique())[::-1]
    )
    assert project.trained() == []
    assert "Nothing to be done" in project.output


def test_tables_and_figures_follow_without_training(project):
    write_table(project.folder / "b.csv", seed=1)
    project.config["datasets"].append({"name": "b", "path": "b.csv", "target": "state"})
    project.config["classifiers"] = ["W-VFI", "W-RF10"]
    assert project.trained(target=None) == ["b/W-RF10", "b/W-VFI"]
    assert (project.folder / "results/figures/curves/b.png").exists()

    project.config["datasets"].pop()
    project.config["classifiers"].pop()
    project.config["metrics"] = ["accuracy", "auc"]
    for module in "report/figures/write.py", "analysis/tables.py", "metrics/definitions.py":
        project.append(f"workflow/fewfit/{module}")
    project.append(
        "workflow/fewfit/report/study/closing.py", '\nclosing_text = lambda _: "Edited!"\n'
    )
    assert project.trained(target=None) == []
    alc = pd.read_csv(project.folder / "results/tables/alc.csv")
    assert alc[["dataset", "classifier", "metric"]].to_numpy().tolist() == [
        ["a", "W-VFI", "accuracy"],
        ["a", "W-VFI", "auc"],
    ]
    assert "Edited!" in project.output
    assert not (project.folder / "results/figures/curves/b.png").exists()


def test_a_classifier_added_or_its_params_edited(project):
    project.config["classifiers"].append("W-VFI-N")
    project.config["classifiers"][2]["params"]["power"] = 1
    assert project.planned() == ["a/W-VFI-N", "a/mine"] and len(project.jobs) == 2
    assert "classifiers mine: options changed" in project.output
    assert "W-VFI-N: added" in project.output
    assert project.trained() == ["a/W-VFI-N", "a/mine"]
    assert len(project.score_files()) == 5  # the superseded one is gone


def test_the_users_file_edited_after_snakemakes_records_are_lost(project):
    before = project.scores().query("classifier == 'mine' and size == 16")["auc"]
    shutil.rmtree(project.folder / ".snakemake")
    project.edit("mine.py", "nearness = 1 / (", "nearness = (")
    assert project.trained() == ["a/mine"]
    after = project.scores().query("classifier == 'mine' and size == 16")["auc"]
    assert after.tolist() == pytest.approx((1 - before).tolist())


def test_a_helper_edited_runs_as_new_compiled_code(project):
    before = project.scores().set_index("classifier")["log_loss"]
    project.edit(
        f"{ALGORITHMS}/shared/random_numbers.py", "0x9E3779B97F4A7C15", "0x9E3779B97F4A7C17"
    )
    assert project.trained() == ["a/W-RF10"]
    after = project.scores().set_index("classifier")["log_loss"]
    assert after["W-RF10"].tolist() != before["W-RF10"].tolist()


def test_an_algorithm_edited(project):
    project.append(f"{ALGORITHMS}/bayes/vfi.py")
    assert project.planned() == ["a/W-VFI"]


def test_a_file_that_only_running_the_estimator_reveals(project, tmp_path):
    (project.folder / "lib").mkdir()
    (project.folder / "lib/hidden.py").write_text("")
    project.append("mine.py", "\nimport sys\nsys.path.append('lib')\nimport hidden\n")
    assert project.trained() == ["a/mine"]
    project = project.copy(tmp_path / "copy")
    assert project.trained() == []
    project.append("lib/hidden.py")
    assert project.trained() == ["a/mine"]


def test_a_lost_table_is_read_again_and_its_scores_are_kept(project):
    shutil.rmtree(project.folder / "results/cache/data")
    project.config["classifiers"].append("W-VFI-N")
    assert project.trained() == ["a/W-VFI-N"]
    assert project.trained() == []


def test_a_new_version_of_a_library(project):
    install_library(project.folder, "1.1")
    assert project.planned() == ["a/library"]
    assert "library version changed" in project.output


def test_a_files_content_changed_behind_its_old_time(project):
    project.config["classifiers"] = ["W-VFI"]
    write_table(project.folder / "b.csv", seed=1)
    project.config["datasets"].append({"name": "b", "path": "b.csv", "target": "state"})
    assert project.trained() == ["b/W-VFI"]
    write_table(project.folder / "b.csv", seed=2)
    os.utime(project.folder / "b.csv", (0, 0))
    assert project.planned() == ["b/W-VFI"]


def test_the_seed_or_the_protocol(project):
    project.config["protocol"] = SMALL | {"draws": "stratified"}
    assert project.planned() == EVERYTHING
    project.config["protocol"] = SMALL | {"seed": 1}
    assert project.trained() == EVERYTHING
    assert len(project.score_files()) == 4
