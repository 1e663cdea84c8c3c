"""Built-in classifiers share a training job, and still stand or fall alone."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fewfit.pipeline import sharing
from fewfit.pipeline.plan import Plan
from fewfit.protocol.batches import part_names, part_of
from fewfit.study.config import parse_study
from project import Project

TOGETHER = ["W-NB-NS", "W-VFI", "W-RF10"]
MISBEHAVIOURS = {
    "import ctypes; ctypes.string_at(0)": "crashed the interpreter (SIGSEGV)",
    "raise KeyError('oops')": "raised KeyError('oops')",
    "import time; time.sleep(600)": "took longer than its `timeout` on one split",
}


def jobs_for(plan, names, cores):
    """Those of the first part, where they are cut."""
    outputs = map(Path, sharing.outputs(plan, "wine", names, cores))
    firsts = (path for path in outputs if not part_of(path.stem)[0])
    return [sharing.members(plan, path.parts[-3]) for path in firsts]


def test_each_classifier_that_is_asked_for_is_in_exactly_one_job(tmp_path):
    own = [{"name": f"nb{n}", "base": "W-NB-NS"} for n in range(sharing.MOST_APART)]
    config = {"datasets": "wine", "classifiers": ["paper", "classic", *own]}
    plan = Plan(parse_study(config | {"results": str(tmp_path)}, tmp_path), tmp_path)
    random = np.random.default_rng(0)
    for share in 0.02, 0.3, 1:
        names = [name for name in plan.classifiers if random.random() < share]
        jobs = jobs_for(plan, names, int(random.integers(1, 9)))
        assert sorted(name for job in jobs for name in job) == sorted(names)
        for job in jobs:
            assert len(job) == 1 or not any(plan.classifiers[name].references for name in job)


def test_there_is_a_job_for_each_core_and_a_stale_receipt_is_not_asked_for(tmp_path):
    config = {"datasets": "wine", "classifiers": TOGETHER, "results": str(tmp_path)}
    plan = Plan(parse_study(config, tmp_path), tmp_path, absolute=True)
    assert [len(jobs_for(plan, TOGETHER, cores)) for cores in (1, 2, 3, 8)] == [1, 2, 3, 3]
    (receipt,) = map(Path, sharing.outputs(plan, "wine", TOGETHER, 1))
    receipt.parent.mkdir(parents=True)
    receipt.touch()
    assert jobs_for(plan, TOGETHER, 1) == [[name] for name in TOGETHER]


def test_only_a_data_set_with_much_of_the_work_is_cut(tmp_path):
    def parts(cores, **config):
        plan = Plan(parse_study(config | {"results": str(tmp_path)}, tmp_path), tmp_path)
        return {name: len(sharing.batches_for(plan, name, cores)) for name in plan.datasets}

    assert [parts(cores, datasets="adult")["adult"] for cores in (1, 2, 64)] == [1, 2, 10]
    assert parts(2, datasets=["adult", "wine"]) == {"adult": 2, "wine": 1}
    assert parts(2, datasets="adult", protocol={"resampling": "holdout"}) == {"adult": 1}
    assert parts(2, datasets="wine", classifiers="W-VFI") == {"wine": 1}
    assert {*parts(2, datasets="wide").values()} == {1}


@pytest.mark.parametrize("parts", [1, 2, 3, 8])
def test_each_part_has_every_member_and_starts_with_another(parts):
    names = [*"abcdefghijklmnop"]
    orders = [sharing.in_order(names, batch) for batch in part_names(parts)]
    assert all(sorted(order) == names for order in orders)
    assert len({order[0] for order in orders}) == parts


@pytest.mark.slow
def test_a_cut_job_gives_the_same_scores_and_a_lost_part_is_made_alone(finished, tmp_path):
    project = finished.copy(tmp_path / "study")
    shutil.rmtree(project.folder / "results")
    project.edit(
        "workflow/fewfit/pipeline/sharing.py", "LEAST_SECONDS = 1 ", "LEAST_SECONDS = 1e-9 "
    )
    # As if the table had turned out too small for a third fold.
    project.edit("workflow/fewfit/pipeline/sharing.py", "effort.folds(plan, dataset)", "3")
    project.trained(cores=3)
    assert len(project.jobs) == 3
    assert {path.stem for path in project.score_files()} == {*part_names(3)}
    pd.testing.assert_frame_equal(project.scores(), finished.scores(), check_exact=True)

    next(project.folder.glob("results/cache/scores/a/votes/*/part2of3.npz")).unlink()
    project.config["batch"] = "dataset"  # which keeps the parts that are there
    assert project.trained(cores=1) == ["a/votes"]
    pd.testing.assert_frame_equal(project.scores(), finished.scores(), check_exact=True)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    classifiers = [TOGETHER[0], {"name": "votes", "base": "W-VFI", "timeout": 3}, TOGETHER[2]]
    project = Project.create(tmp_path_factory.mktemp("shared"), classifiers=classifiers)
    assert len(project.trained(cores=1)) == 3 and len(project.jobs) == 1
    return project


@pytest.mark.slow
def test_one_that_crashes_raises_or_hangs_fails_alone(finished, tmp_path):
    project = finished.copy(tmp_path / "study")
    module = "workflow/fewfit/classifiers/algorithms/bayes/vfi.py"
    sound = project.read(module)
    for code, cause in MISBEHAVIOURS.items():
        shutil.rmtree(project.folder / "results/cache/scores")
        (project.folder / module).write_text(f"{sound}\n\ndef fit(*_):\n    {code}\n")
        project.trained(cores=1, check=False)
        assert len(project.jobs) == 1 and f'classifier "votes" on a {cause}' in project.output
        assert [path.parts[-3] for path in project.score_files()] == ["W-NB-NS", "W-RF10"]
    (project.folder / module).write_text(sound)
    assert project.trained(cores=1) == ["a/votes"]
    pd.testing.assert_frame_equal(project.scores(), finished.scores(), check_exact=True)


@pytest.mark.slow
def test_a_forced_run_trains_each_again_alone_with_the_same_scores(finished, tmp_path):
    project = finished.copy(tmp_path / "study")
    assert len(project.trained("--forcerun", "train")) == len(project.jobs) == 3
    pd.testing.assert_frame_equal(project.scores(), finished.scores(), check_exact=True)
