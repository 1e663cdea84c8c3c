"""However the jobs are cut and wherever they run, the scores are the same."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

from fewfit.analysis.one_study import require_one_study
from fewfit.pipeline import resources
from fewfit.pipeline.plan import Plan
from fewfit.study.config import parse_study
from folders import shown
from project import SCORES, SMALL, Project, environment, finish, read_scores
from support import ROOT


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    classifiers = ["W-RF10", {"name": "mine", "estimator": "mine.py:Mine"}]
    project = Project.create(tmp_path_factory.mktemp("local"), classifiers=classifiers)
    project.run(cores=1)
    return project


@pytest.fixture
def project(local, tmp_path):
    project = local.copy(tmp_path / "study")
    shutil.rmtree(project.folder / "results")
    return project


@pytest.fixture
def slurm():
    script = ROOT / "tests" / "local-cluster.sh"
    if not shutil.which("slurmctld") or os.geteuid() or Path("/etc/slurm/slurm.conf").exists():
        pytest.skip("needs root, Debian's slurm-wlm and munge, and no cluster already set up")
    try:
        subprocess.run([script, "start"], check=True, stdout=subprocess.DEVNULL)
        yield
    finally:
        subprocess.run([script, "stop"], check=True)


@pytest.mark.slow
@pytest.mark.parametrize(("batch", "jobs"), [("dataset", 2), ("fold", 4), ("split", 8)])
def test_batches(batch, jobs, project, local):
    project.config["batch"] = batch
    assert len(project.trained(cores=2)) == jobs
    pd.testing.assert_frame_equal(project.scores(), local.scores(), check_exact=True)


@pytest.mark.slow
def test_slurm(slurm, project, local):
    command = [sys.executable, "-m", "fewfit", "run", "--configfile", "study.yaml", "--"]
    command += ["gather", "--profile", "profiles/slurm"]
    command += ["--slurm-init-seconds-before-status-checks", "2"]
    finish(command, project.folder, environment(PYTHONPATH="workflow"))
    pd.testing.assert_frame_equal(project.scores(), local.scores(), check_exact=True)
    jobs = subprocess.check_output(["squeue", "-h", "-t", "all", "-o", "%T %k %m"], text=True)
    assert len(re.findall(r"COMPLETED rule_train\S* 10\d\dM", jobs)) == len(jobs.splitlines()) == 2


@pytest.mark.slow
def test_a_second_study_on_slurm_in_groups_keeps_the_first(slurm, local, tmp_path):
    project = local.copy(tmp_path / "study")
    old = shown(project.folder / "results")
    project.config["protocol"]["seed"] = 1
    options = ["--profile", "profiles/slurm", "--slurm-init-seconds-before-status-checks", "2"]
    options += ["--groups", "train=training", "--group-components", "training=2"]
    project.run(*options, target=None, cores=1)
    submitted = subprocess.check_output(["squeue", "-h", "-t", "all"]).splitlines()
    assert len(submitted) == 3  # the group, refit_ahead and refit
    assert shown(*project.folder.glob("results/earlier/*")) == old
    assert require_one_study(project.folder / "results") == []
    assert len(pd.read_csv(project.folder / "results/tables/roc.csv"))


@pytest.mark.parametrize(
    ("accounting", "command"),
    [
        ("accounting_storage/slurmdbd", None),
        ("accounting_storage/none", "squeue"),
        ("(null)", "squeue"),
    ],
)
def test_the_profile_names_a_status_command_only_without_accounts(
    accounting, command, tmp_path, monkeypatch
):
    from snakemake.profiles import ProfileConfigFileParser

    (tmp_path / "scontrol").write_text(f"#!/bin/sh\necho 'AccountingStorageType   = {accounting}'")
    (tmp_path / "scontrol").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with (ROOT / "profiles/slurm/config.yaml").open() as file:
        profile = ProfileConfigFileParser().parse(file)
    assert profile.get("slurm-status-command") == command
    assert "slurm-init-seconds-before-status-checks" not in profile


@pytest.mark.slow
def test_another_scheduler(project, local):
    submit = project.folder / "submit"
    submit.write_text('#!/bin/sh\necho "$1 $2" >> submitted\nsh "$3" > /dev/null 2>&1 &\necho $!\n')
    submit.chmod(0o755)
    options = [
        "--executor",
        "cluster-generic",
        "--jobs",
        "2",
        "--seconds-between-status-checks",
        "1",
    ]
    project.run(*options, "--cluster-generic-submit-cmd", "./submit {rule} {resources.mem_mb}")
    assert project.read("submitted").split() == ["train", "1001"] * 2
    pd.testing.assert_frame_equal(project.scores(), local.scores(), check_exact=True)


@pytest.mark.slow
def test_as_a_module(local, tmp_path):
    shutil.copy(local.folder / "a.csv", tmp_path)
    study = {"datasets": local.config["datasets"], "classifiers": "W-RF10", "protocol": SMALL}
    (tmp_path / "Snakefile").write_text(
        f"module fewfit:\n    snakefile: {str(local.folder / 'Snakefile')!r}\n"
        f"    config: {study | {'batch': 'split'}!r}\n\n"
        "use rule * from fewfit as fewfit_*\n\n"
        f"rule mine:\n    input: {SCORES!r}\n    output: 'done'\n    shell: 'touch {{output}}'\n"
    )
    finish([sys.executable, "-m", "snakemake", "done", "-c2"], tmp_path, environment())
    expected = local.scores().query("classifier == 'W-RF10'")
    pd.testing.assert_frame_equal(read_scores(tmp_path / "results"), expected, check_exact=True)


def test_requests_follow_the_data_and_the_batch_and_grow_on_a_retry(tmp_path):
    class Files(list):
        data = property(lambda self: self[0])

    small, large = (Files([tmp_path / name]) for name in ("small", "large"))
    for files, size in (small, 10**4), (large, 10**8):
        files.data.touch()
        os.truncate(files.data, size)
    minutes = resources.training_minutes(Plan(parse_study({}, tmp_path), tmp_path))
    memory = resources.memory_mb(times_input=12)
    whole, fold = (SimpleNamespace(classifier="W-J48", batch=name) for name in ("all", "fold3"))

    assert minutes(whole, small, 1) < minutes(fold, large, 1) < minutes(whole, large, 1)
    assert memory(whole, small, 1) < memory(whole, large, 1)
    assert minutes(whole, large, 2) == 2 * minutes(whole, large, 1)
    assert memory(whole, large, 3) == 4 * memory(whole, large, 1)
