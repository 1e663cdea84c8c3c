"""Real runs into a folder that holds something already."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from base64 import b64encode
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest

from fewfit.analysis.one_study import require_one_study
from fewfit.analysis.store import read_record, read_table
from fewfit.publishing.contents import Contents
from folders import everything, shown
from project import Project, environment, fewfit, finish, wait_for, write_table
from support import UCI, needs_shared

pytestmark = pytest.mark.slow
FLAGS = ["--target", "state", "--classifiers", "W-VFI", "--folds", 2, "--repeats", 1]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("finished"), classifiers=["W-VFI"])
    write_table(project.folder / "b.csv", seed=1)
    project.run(target=None)
    return project


@pytest.fixture
def project(finished, tmp_path):
    """A finished study of the table a, about to be run on b."""
    project = finished.copy(tmp_path / "study")
    project.config["datasets"] = [{"name": "b", "path": "b.csv", "target": "state"}]
    return project


def kill(run, number=signal.SIGKILL):
    os.killpg(run.pid, number)
    run.wait(60)


def test_a_rerun_killed_at_any_moment_leaves_one_whole_study(project):
    """test_publish.py kills publishing itself at every step."""
    results = project.folder / "results"
    old = shown(results)
    shutil.copytree(results, project.folder / "pristine")
    moments = [  # the file that appears, the seconds after that, and the signal
        ("logs/scores/b", 0.2, signal.SIGKILL),
        ("logs/staged/*/gather.log", 0.05, signal.SIGINT),
        ("logs/staged/*/tables.log", 0.1, signal.SIGKILL),
        ("logs/staged/*/figures_1.log", 0.4, signal.SIGINT),
        ("logs/staged/*/report.log", 0.2, signal.SIGKILL),
        ("logs/staged/*/publish.log", 0.05, signal.SIGINT),
        ("cache/staged/*/published", 0, signal.SIGKILL),
    ]
    found = set()
    for pattern, delay, number in moments:
        shutil.rmtree(results)
        shutil.copytree(project.folder / "pristine", results)
        earlier = set(results.glob(pattern))
        run = project.start(target=None)
        wait_for(lambda: set(results.glob(pattern)) - earlier)  # noqa: B023
        time.sleep(delay)
        if run.poll() is None:
            kill(run, number)
        (dataset,) = read_record(results)["datasets"]
        found.add(dataset)
        if dataset == "a":
            assert shown(results) == old, pattern
        else:
            assert set(shown(results)) == Contents(results).listed, pattern
            assert require_one_study(results) == []
            assert shown(*results.glob("earlier/[!.]*")) == old
    assert found == {"a", "b"}
    assert "Traceback" not in project.read("output.txt")


@pytest.mark.parametrize(
    ("batch", "output"),
    [
        ("shared", "data/b/*.npz"),
        ("shared", "splits/b/*.npz"),
        ("split", "splits/b/*.npz"),
        ("split", "splits/b/*.json"),
    ],
)
def test_a_rerun_killed_as_a_file_appears_runs_to_its_end_next_time(batch, output, project):
    results = project.folder / "results"
    project.config["batch"] = batch
    run = project.start(target=None)
    while not list(results.glob(f"cache/{output}")):
        assert run.poll() is None
    kill(run)
    assert "Only a part" not in project.run(target=None).stdout
    assert list(read_record(results)["datasets"]) == ["b"] and require_one_study(results) == []


def test_forcing_an_early_stage_of_an_unfinished_study_finishes_it(project):
    project.run(target="gather")
    assert project.trained("--forcerun", "prepare", target=None) == []
    assert list(read_record(project.folder / "results")["datasets"]) == ["b"]


def test_a_result_that_is_asked_for_by_its_path_follows_the_study(project):
    shutil.rmtree(project.folder / ".snakemake")
    asked = {"target": "results/tables/alc.csv"}
    assert "The earlier results are kept in" in project.run(**asked).stdout
    assert read_table(project.folder / "results", "alc")["dataset"].tolist() == ["b"]
    assert (project.folder / "results/figures/curves/b.png").exists()
    assert "Nothing to be done" in project.run(**asked).stdout


def test_a_stage_that_is_asked_for_by_name_leaves_a_whole_study_alone(project):
    old = shown(project.folder / "results")
    for _ in range(2):
        assert "are as they were" in project.run(target="tables").stdout
    assert shown(project.folder / "results") == old


def test_a_lost_table_and_a_mixed_one_are_made_again_without_training(project):
    project.run(target=None)
    results = project.folder / "results"
    (results / "tables/roc.csv").unlink()
    shutil.copy(*results.glob("earlier/*/tables/confusion.csv"), results / "tables")
    assert project.trained(target=None) == []
    assert "confusion.csv is from another study" in project.output
    assert require_one_study(results) == [] and len(read_table(results, "roc"))


def test_a_dry_run_changes_nothing(project):
    project.config["datasets"].append({"name": "a", "path": "a.csv", "target": "state"})
    os.truncate(project.score_files()[0], 100)
    project.command()
    before = everything(project.folder)
    assert "is damaged" in project.run("-n", target=None).stdout
    for out in "results", "new":
        fewfit("run", "b.csv", *FLAGS, "--out", out, "--", "-np", cwd=project.folder)
    assert everything(project.folder) == before


def test_a_run_that_the_lock_refuses_changes_nothing(project):
    os.truncate(project.score_files()[0], 100)
    project.config["datasets"].append({"name": "a", "path": "a.csv", "target": "state"})
    project.command()
    holding = "from fewfit.publishing.lock import *; hold(Path('results')); print(); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", holding], cwd=project.folder, **pipes) as holder:
        holder.stdout.readline()
        before = everything(project.folder)
        for refused in (
            project.run(target=None, check=False),
            fewfit("run", "b.csv", *FLAGS, cwd=project.folder, check=False),
            fewfit("report", cwd=project.folder, check=False),
        ):
            assert refused.returncode == 1 and "another run is writing" in refused.stdout
        assert everything(project.folder) == before
        holder.communicate(b"\n")


def test_snakemake_refuses_a_users_file_before_any_job(project):
    (project.folder / "report.html").write_text("<h1>Mine</h1>")
    project.config["results"] = "."
    project.command()
    before = everything(project.folder)
    refused = project.run(target=None, check=False)
    assert refused.stdout.splitlines()[-1].startswith("Error: report.html is your own file")
    assert everything(project.folder) == before


def test_a_run_into_the_users_folder_leaves_their_files_and_runs_none(tmp_path):
    write_table(tmp_path / "a.csv")
    mine = ["logs/report.log", "cache/data/a/raw.npz", "cache/staged/x", "figures/.x.partial"]
    for name in mine:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("mine")
    for module in "numexpr", "coverage", "bottleneck":
        (tmp_path / f"{module}.py").write_text("open('was run', 'w')\nraise ImportError")
    (tmp_path / "own.py").write_text("from sklearn.naive_bayes import GaussianNB as Own")
    (tmp_path / "own.yaml").write_text("classifiers: [W-VFI, {name: own, estimator: own.Own}]")
    flags = ["--target", "state", "--configfile", "own.yaml", "--folds", 2, "--repeats", 1]
    fewfit("run", "a.csv", *flags, "--out", ".", cwd=tmp_path)
    fewfit("report", ".", cwd=tmp_path)
    for name in "own", "W-VFI":
        fewfit("fit", ".", "--classifier", name, cwd=tmp_path)
    fewfit("predict", "a.fewfit", "a.csv", cwd=tmp_path)
    assert [(tmp_path / name).read_text() for name in mine] == ["mine"] * 4
    assert not (tmp_path / "was run").exists()


def test_a_file_edited_during_the_run_gets_a_remark(project):
    run = project.start(target=None)
    wait_for(lambda: list(project.folder.glob("results/cache/splits/b/*.npz")))
    write_table(project.folder / "b.csv", rows=90)
    assert run.wait(120) == 0
    assert "b.csv changed while the study ran. These results are for its earlier" in project.read(
        "output.txt"
    )
    assert pd.read_csv(project.folder / "results/tables/datasets.csv")["rows"].tolist() == [60]


@pytest.mark.parametrize("delay", [0, 0.02, 0.3, 1])
def test_ctrl_c_while_snakemake_starts(delay, tmp_path):
    (tmp_path / "mine.yaml").write_text("{datasets: wine, classifiers: W-VFI}")
    command = [sys.executable, "-m", "fewfit", "run", "--configfile", "mine.yaml"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    run = subprocess.Popen(command, cwd=tmp_path, start_new_session=True, **pipes)
    wait_for((tmp_path / "results/study.yaml").exists)
    time.sleep(delay)
    os.killpg(run.pid, signal.SIGINT)
    assert "Traceback" not in run.communicate(timeout=60)[0] and run.returncode != 0


def test_how_much_is_shown_changes_nothing_that_is_done(project):
    (project.folder / "bad.csv").write_text("a,b\n")
    project.config["datasets"].insert(0, {"name": "bad", "path": "bad.csv", "target": "b"})
    for flags in [], ["--verbose"]:
        shutil.rmtree(project.folder / "results")
        assert project.trained(*flags, cores=1, check=False) == ["b/W-VFI"]
        assert ("jobs, 00:" in project.output) == (not flags)


@needs_shared
def test_a_mirrors_login_reaches_it_and_is_stored_nowhere(tmp_path):
    asked = []

    class Mirror(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.headers["Authorization"])

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Mirror, directory=UCI)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        (tmp_path / "mine.yaml").write_text(
            f"mirror: http://me:hunter2@127.0.0.1:{server.server_port}\ndatasets: sonar\n"
            "classifiers: {name: bayes, estimator: sklearn.naive_bayes.GaussianNB}"
        )
        variables = {"FEWFIT_CACHE": str(tmp_path / "cache"), "no_proxy": "127.0.0.1"}
        flags = ["--configfile", "mine.yaml", "--repeats", 1, "--", "-p"]
        printed = fewfit("run", *flags, cwd=tmp_path, **variables).stdout
        server.shutdown()
    assert asked == [f"Basic {b64encode(b'me:hunter2').decode()}"]
    files = (path for path in tmp_path.rglob("*") if path.is_file())
    assert [path.name for path in files if b"hunter2" in path.read_bytes()] == ["mine.yaml"]
    assert "hunter2" not in printed


def test_snakemake_alone_is_told_what_to_install(project):
    hidden = "import sys; sys.modules.update(numba=None, tqdm=None); from snakemake.cli import main"
    command = [sys.executable, "-c", f"{hidden}; main()", "-c1", "--sdm", "conda"]
    last = finish(command, project.folder, environment(), check=False).stdout.splitlines()[-1]
    assert "lacks numba" in last and last.endswith(f"-m pip install {project.folder}")


def test_a_storage_provider_is_refused_at_the_start(project):
    pytest.importorskip("snakemake_storage_plugin_fs")
    flags = ["--default-storage-provider", "fs", "--default-storage-prefix", "remote"]
    last = project.run(*flags, check=False).stdout.splitlines()[-1]
    assert last.startswith("Error: --default-storage-provider: ")
