"""A study finds its files after a copy or a move, and what is handed on shows no folder."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

from fewfit.analysis.store import read_record
from fewfit.cli import main
from fewfit.models.archive import load
from project import CENTROIDS, environment, fewfit, finish, read_scores, write_table
from simulated_results import simulate
from support import ROOT
from text_tables import MODEL, messages, needs_model

PRIVATE = "ward seven's"  # in the name of a folder
QUICK = ["--folds", 2, "--repeats", 1, "--sizes", "4,16"]
FAILS = """
class Fails(Mine):
    def __init__(self, power=2, weights=None):
        self.power, self.weights = power, weights

    def before_fit(self, x):
        assert self.weights.startswith("/")
        if len(x) < 8:
            open(__file__ + ".weights")
"""


def handed_on(results):
    """All the text of the page, the tables and the figures."""
    files = [results / "report.html", *results.glob("tables/**/*"), *results.glob("figures/**/*")]
    texts = [path.read_bytes().decode("latin-1") for path in files if path.is_file()]
    return "".join([*texts, *read_scores(results)["message"]])


def assert_no_folder_in(text, folder):
    for part in "ward seven", folder.name, folder.parent.name, str(ROOT), sys.prefix + "/":
        assert part not in text


def write_study(project, files):
    """The table, the estimator and the mirror lie in the folder `files`."""
    (project / files / "mirror").mkdir(parents=True)
    write_table(project / files / "a.csv")
    (project / files / "mine.py").write_text(CENTROIDS + FAILS)
    mine = {"name": "mine", "estimator": f"{files}/mine.py:Fails"}
    mine["params"] = {"weights": f"/srv/{PRIVATE}/weights.bin"}
    config = {"classifiers": ["W-VFI", mine], "mirror": f"{files}/mirror"}
    (project / "own.yaml").write_text(yaml.safe_dump(config))
    return ["run", f"{files}/a.csv", "--target", "state", "--configfile", "own.yaml", *QUICK]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    project = tmp_path_factory.mktemp("original") / PRIVATE
    fewfit(*write_study(project, "data"), cwd=project)
    return project


@pytest.fixture
def copy(original, tmp_path):
    subprocess.run(["cp", "-r", original, tmp_path / "copy"], check=True)
    return tmp_path / "copy"


def fitted_rows(project, *words):
    fewfit("fit", *words, "--classifier", "mine", "--out", "m.fewfit", cwd=project)
    return load(project / "m.fewfit", trust=True).rows


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("No such file: '/home/ann/my data/w.bin'", "No such file: 'w.bin'"),
        ("from /a/b.txt and (../../c/d.txt)", "from b.txt and (d.txt)"),
        ("'/a/O'Neil (2)/b' -> '~/c/d', at:file:///e/f", "'b' -> 'd', at:f"),
        ("see https://example.org/a/b, and/or 1 / 2 of n/k/2", None),
    ],
)
def test_folders_are_taken_out_of_a_message(text, shown):
    from fewfit.analysis.paths import without_folders

    assert without_folders(text) == (shown or text)


def test_results_that_hold_paths_follow_their_project_and_give_a_page_without(tmp_path, capsys):
    first, second = tmp_path / PRIVATE, tmp_path / "copy"
    first.mkdir()
    write_table(first / "a.csv")
    (first / "mine.py").write_text(CENTROIDS)
    config = {
        "datasets": [{"name": "a", "path": "a.csv", "target": "state"}],
        "classifiers": ["W-J48", {"name": "mine", "estimator": "mine.py:Mine"}],
        "mirror": ".",
    }
    model = {"name": str(first / "mini"), "revision": None}
    simulate(first, config, sizes=(2, 16), checksums={"a.csv": "0"}, text_model=model)
    scores = pd.read_parquet(first / "tables/scores.parquet")
    scores.loc[scores["status"] != "ok", "message"] = f"OSError: no file {first}/w.bin"
    scores.to_parquet(first / "tables/scores.parquet")
    confusion = first / "tables/confusion.csv"  # which is made up, and does not match the scores
    confusion.write_text(confusion.read_text().partition("\n")[0])
    shutil.move(first / "tables", first / "results/tables")
    shutil.copytree(first, second)
    record = read_record(second / "results")
    assert record["study"]["datasets"][0]["path"] == str(first / "a.csv")

    assert main(["report", str(second / "results")]) == 0
    page = (second / "results/report.html").read_text()
    assert "no file w.bin" in page and read_record(second / "results") == record
    assert_no_folder_in(page, tmp_path)
    write_table(second / "a.csv", rows=90)
    fit = ["fit", str(second / "results"), "--classifier", "W-J48", "--out", str(tmp_path / "m")]
    assert main(fit) == 0 and load(tmp_path / "m").rows == 90
    assert f"{second / 'a.csv'} has changed" in capsys.readouterr().err


@pytest.mark.slow
def test_nothing_outside_the_cache_names_a_folder_of_the_project(original):
    results = original / "results"
    assert "No such file or directory: " in "".join(read_scores(results)["message"])
    assert_no_folder_in(handed_on(results), original.parent)
    for name in "study.yaml", "study-paths.json":
        assert str(original.parent) not in (results / name).read_text()


@pytest.mark.slow
def test_a_copy_trains_nothing_and_then_uses_its_own_files(copy, original):
    from fewfit.study.stored import changed_files, stored_study

    again = ["run", "--configfile", copy / "results/study.yaml"]
    assert "train " not in fewfit(*again, cwd=copy).stdout
    assert changed_files(copy / "results") == []
    assert stored_study(copy / "results").mirror == str(copy / "data/mirror")
    write_table(copy / "data/a.csv", rows=90)
    (copy / "data/mine.py").write_text(CENTROIDS.replace("= 1 / (", "= (") + FAILS)
    assert changed_files(copy / "results") == [str(copy / "data" / n) for n in ("a.csv", "mine.py")]
    assert fitted_rows(copy) == 90

    fewfit(*again, cwd=original)
    assert read_record(copy / "results")["datasets"]["a"]["rows"] == 90
    assert (
        read_scores(copy / "results").query("classifier == 'mine' and size == 16")["auc"].max()
        < 0.5
    )
    assert read_record(original / "results")["datasets"]["a"]["rows"] == 60
    (kept,) = copy.glob("results/earlier/*")
    assert fitted_rows(copy, kept) == 90


@pytest.mark.slow
def test_snakemake_runs_a_copys_saved_study_on_its_own_table(copy):
    write_table(copy / "data/a.csv", rows=90)
    command = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "-c2"]
    finish([*command, "--configfile", "copy/results/study.yaml"], copy.parent, environment())
    assert read_record(copy / "results")["datasets"]["a"]["rows"] == 90
    moved = copy.rename(copy.with_name("moved"))
    again = finish([*command, "--configfile", "results/study.yaml"], moved, environment())
    assert "train " not in again.stdout and not copy.exists()
    assert fitted_rows(moved) == 90


@pytest.mark.slow
def test_a_copy_without_its_table_does_not_take_the_originals(copy):
    (copy / "data/a.csv").unlink()
    for words in ["fit"], ["run", "--configfile", "results/study.yaml"]:
        refused = fewfit(*words, cwd=copy, check=False)
        assert refused.returncode == 1 and str(copy / "data/a.csv") in refused.stdout


@pytest.mark.slow
def test_a_results_folder_that_is_copied_alone_still_finds_the_project(original, tmp_path):
    shutil.copytree(original / "results", tmp_path / "results")
    assert fitted_rows(tmp_path) == 60


@pytest.mark.slow
@pytest.mark.parametrize("outside", ["files", "results"])
def test_what_lies_outside_the_project_is_found_and_not_shown(outside, tmp_path):
    project, elsewhere = tmp_path / "project", tmp_path / PRIVATE
    project.mkdir()
    results = elsewhere / "out" if outside == "results" else project / "results"
    run = write_study(project, elsewhere if outside == "files" else "data")
    fewfit(*run, "--out", results, cwd=project)
    assert_no_folder_in(handed_on(results), tmp_path)
    shutil.rmtree(results / "cache")
    (tmp_path / "further/down").mkdir(parents=True)
    moved = results.parent.rename(tmp_path / "further/down/moved")
    assert fitted_rows(moved, results.name) == 60


@pytest.mark.slow
def test_a_baseline_follows_the_project_and_gives_its_own_estimator(copy):
    datasets = [{"name": "a", "path": "data/a.csv", "target": "state"}]
    config = {"datasets": datasets, "classifiers": "W-BN", "baselines": "results", "results": "new"}
    (copy / "new.yaml").write_text(json.dumps(config))
    fewfit("run", "--configfile", "new.yaml", cwd=copy)
    assert_no_folder_in(handed_on(copy / "new"), copy.parent)
    moved = copy.rename(copy.with_name("moved"))
    again = fewfit("run", "--configfile", moved / "new/study.yaml", cwd=moved.parent)
    assert "train " not in again.stdout and fitted_rows(moved, "new") == 60


@pytest.mark.slow
@needs_model
def test_the_labels_and_a_sentence_model_move_with_the_project(tmp_path):
    from fewfit.text.sentence_model import find_model

    project = tmp_path / PRIVATE
    (project / "mini/1_Pooling").mkdir(parents=True)
    for file, name in zip(find_model(MODEL).files(), ["model.onnx", "tokenizer.json"], strict=True):
        (project / "mini" / name).symlink_to(file)
    frame = messages(100).replace(r"\s+", " ", regex=True)
    frame.drop(columns="topic").to_csv(project / "a.csv", index=False)
    (project / "labels").mkdir()
    answers = frame.assign(row=frame.index + 2)[:60]
    answers.to_csv(project / "labels/round-001.csv", index=False)
    flags = ["--target", "topic", "--labels", "labels", "--text-model", "mini", *QUICK]
    fewfit("run", "a.csv", *flags, "--classifiers", "W-VFI", cwd=project)

    moved = project.rename(tmp_path / "moved")
    fewfit("run", "--configfile", "results/study.yaml", "--classifiers", "W-VFI,W-BN", cwd=moved)
    assert_no_folder_in(handed_on(moved / "results"), tmp_path)
    assert "sentence model mini" in (moved / "results/tables/readable/methods.md").read_text()
    fewfit("fit", cwd=moved)
    assert load(moved / "a.fewfit").rows == 60


@pytest.mark.slow
def test_git_takes_the_results_and_nothing_that_holds_rows(copy, tmp_path):
    def git(*words):
        return finish(["git", *words], copy, environment()).stdout

    fewfit("run", "--configfile", "results/study.yaml", "--seed", 1, cwd=copy)
    git("init")
    git("add", "-A")
    added = [Path(name) for name in git("ls-files").splitlines()]
    assert {path.parts[0] for path in added} == {"data", "own.yaml", "results"}
    assert {path.parts[1] for path in added if path.parts[0] == "results"} == {
        *("report.html", "tables", "figures"),
        *("study.yaml", "study-paths.json"),
    }
    git("checkout-index", "--all", f"--prefix={tmp_path}/clone/")
    shutil.rmtree(copy)
    fewfit("report", cwd=tmp_path / "clone")
    assert fitted_rows(tmp_path / "clone") == 60


def test_git_still_sees_a_users_own_logs(tmp_path):
    from fewfit.publishing import lock

    for name in "logs/mine.log", "logs/scores/a.log", "cache/data/a/table.npz":
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    lock.hold(tmp_path)
    lock.release()
    finish(["git", "init"], tmp_path, environment())
    seen = finish(["git", "ls-files", "--others", "--exclude-standard"], tmp_path, environment())
    assert seen.stdout.split() == ["logs/mine.log"]
