"""A run that is disturbed loses only the batches in flight, and then ends as if it had not been."""

import os
import shutil
import signal
import subprocess

import pandas as pd
import pytest

from project import Project, wait_for, write_table

pytestmark = pytest.mark.slow

# The first fit that finds the file "trap" takes it, and waits until the file "release" appears.
WAITS = """
import os, pathlib, time

class Waits(Mine):
    def before_fit(self, x):
        if os.path.exists("trap"):
            os.remove("trap")
            pathlib.Path("pid.new").write_text(str(os.getpid()))
            os.rename("pid.new", "pid")
            for _ in range(2400):
                if os.path.exists("release"):
                    break
                time.sleep(0.05)
"""
MISBEHAVES = """
import ctypes, os, signal

class Hangs(Mine):
    def before_fit(self, x):
        sum(range(10**14))

class Crashes(Mine):
    def before_fit(self, x):
        ctypes.string_at(0)

class Quits(Mine):
    def before_fit(self, x):
        os._exit(0)

class Allocates(Mine):
    def before_fit(self, x):
        np.ones(10**15)

class Killed(Mine):
    def before_fit(self, x):
        os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    classifiers = ["W-VFI", {"name": "waits", "estimator": "mine.py:Waits"}]
    project = Project.create(tmp_path_factory.mktemp("undisturbed"), classifiers=classifiers)
    project.append("mine.py", WAITS + MISBEHAVES)
    project.run()
    return project


@pytest.fixture
def project(undisturbed, tmp_path):
    """The study with one batch left to do."""
    project = undisturbed.copy(tmp_path / "study")
    project.score_files()[-1].unlink()
    (project.folder / "results/tables/scores.parquet").unlink()
    return project


@pytest.fixture
def caught(project):
    """A run, and the process of its job, which is in the middle of a fit."""
    (project.folder / "trap").touch()
    run = project.start()
    wait_for((project.folder / "pid").exists)
    yield run, int(project.read("pid"))
    (project.folder / "release").touch()
    run.wait(60)


def has_ended(pid):
    state = subprocess.run(["ps", "-o", "stat=", str(pid)], capture_output=True, check=False).stdout
    return state.strip()[:1] in (b"", b"Z")


@pytest.mark.parametrize("fault", ["ctrl-c", "kill the job", "kill the run"])
def test_the_next_run_resumes(fault, project, caught, undisturbed):
    run, job = caught
    if fault == "kill the job":
        os.kill(job, signal.SIGKILL)
    else:
        os.killpg(run.pid, signal.SIGINT if fault == "ctrl-c" else signal.SIGKILL)
    assert run.wait(60) != 0
    wait_for(lambda: has_ended(job))
    assert "Traceback" not in project.read("output.txt")
    assert project.trained() == ["a/waits"]
    pd.testing.assert_frame_equal(project.scores(), undisturbed.scores())


def test_an_orphan_cannot_corrupt_a_newer_output(project, caught):
    run, job = caught
    run.kill()
    run.wait()
    project.edit("mine.py", "nearness = 1 / (", "nearness = (")
    assert project.trained() == ["a/waits"]
    newer = {path: path.read_bytes() for path in project.score_files()}
    (project.folder / "release").touch()
    wait_for(lambda: has_ended(job))
    assert {path: path.read_bytes() for path in project.score_files()} == newer


def test_one_folder_takes_one_run_but_another_folder_is_free(project, caught, undisturbed):
    refused = project.run(check=False)
    assert refused.returncode != 0 and "another run is writing to" in refused.stdout
    project.run("--config", "results=other")
    (project.folder / "release").touch()
    assert caught[0].wait(60) == 0
    pd.testing.assert_frame_equal(project.scores(), undisturbed.scores())
    project.config["results"] = "other"
    pd.testing.assert_frame_equal(project.scores(), undisturbed.scores())


def test_a_truncated_score_file_is_made_again(project, undisturbed):
    (path,) = project.score_files()
    path.write_bytes(path.read_bytes()[:-40])
    assert project.trained() == ["a/W-VFI", "a/waits"]
    pd.testing.assert_frame_equal(project.scores(), undisturbed.scores())


def test_truncated_gathered_scores_are_gathered_again(undisturbed, tmp_path):
    project = undisturbed.copy(tmp_path / "study")
    os.truncate(project.folder / "results/tables/scores.parquet", 900)
    assert project.trained() == []
    pd.testing.assert_frame_equal(project.scores(), undisturbed.scores())


def test_a_full_disk(project, undisturbed):
    results, kept = project.folder / "results", project.folder / "kept"
    results.rename(kept)
    results.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", results]
    if subprocess.run(mount, capture_output=True, check=False).returncode:
        pytest.skip("needs the right to mount a small file system")
    try:
        subprocess.run(["cp", "-a", f"{kept}/.", results], check=True)
        with pytest.raises(OSError, match="No space"):
            (results / "filler").write_bytes(bytes(2**20))
        failed = project.run(check=False)
        assert failed.returncode != 0 and "No space left on device" in failed.stdout
        assert "Traceback" not in failed.stdout
        (results / "filler").unlink()
        assert project.trained() == ["a/waits"]
        pd.testing.assert_frame_equal(project.scores(), undisturbed.scores())
    finally:
        subprocess.run(["umount", results], check=True)


def test_an_estimator_at_fault_is_named_and_the_others_go_on(project):
    expected = {
        "Hangs": "took longer than its `timeout` on one split",
        "Crashes": "crashed the interpreter (SIGSEGV)",
        "Quits": "ended the interpreter with status 0",
        "Allocates": "ran out of memory",
        "Killed": "was killed, as happens when memory runs out",
    }
    faulty = [{"name": name, "estimator": f"mine.py:{name}", "timeout": 2} for name in expected]
    typo = {"name": "typo", "estimator": "sklearn.svm.SCV"}
    project.config["classifiers"] = [*faulty, typo, *project.config["classifiers"]]
    failed = project.run(check=False)
    assert failed.returncode != 0 and "Traceback" not in failed.stdout
    for name, cause in expected.items():
        assert f'classifier "{name}" on a {cause}' in failed.stdout
    assert 'classifier "typo"' in failed.stdout
    assert [path.parts[-3] for path in project.score_files()] == ["W-VFI", "waits"]


def test_an_estimator_that_refuses_every_split_fails_the_gathering(undisturbed, tmp_path):
    project = undisturbed.copy(tmp_path / "study")
    params = {"n_neighbors": 99}
    knn = {"name": "far", "estimator": "sklearn.neighbors.KNeighborsClassifier", "params": params}
    project.config["classifiers"] = [knn]
    failed = project.run(check=False)
    assert 'classifier "far" on a refused every split' in failed.stdout
    assert "n_neighbors = 99" in failed.stdout
    pd.testing.assert_frame_equal(project.scores(), undisturbed.scores())  # the last good ones


def test_a_data_set_that_fails_leaves_a_report_on_the_others(undisturbed, tmp_path):
    project = undisturbed.copy(tmp_path / "study")
    shutil.rmtree(project.folder / "results/tables")
    (project.folder / "b.csv").write_text("age,state\n")
    project.config["datasets"].append({"name": "b", "path": "b.csv", "target": "state"})
    failed = project.run(target=None, check=False)
    assert failed.returncode and "Error: b.csv" in failed.stdout
    assert "These results leave out b" in project.read("results/report.html")
    pd.testing.assert_frame_equal(project.scores(), undisturbed.scores())

    write_table(project.folder / "b.csv", seed=1)
    assert project.trained(target=None) == ["b/W-VFI", "b/waits"]
    whole = project.read("results/report.html")
    assert "These results leave out" not in whole
    (project.folder / "b.csv").write_text("age,state\n")
    assert "add `leave_out: [b]`" in project.run(target=None, check=False).stdout
    assert project.read("results/report.html") == whole
