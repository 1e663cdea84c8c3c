"""Jobs that are forked from one process behave as jobs of their own do."""

import json
import os
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

import pytest

from fewfit import classifier
from fewfit.interrupts import ctrl_c_held
from fewfit.jobs import runner, start
from fewfit.locations import PACKAGE
from fewfit.pipeline import nursery
from fewfit.pipeline.plan import Plan
from fewfit.study.config import parse_study

START = [sys.executable, "-IS", str(PACKAGE / "jobs" / "start.py")]
TASK = {"current": True, "files": {}, "watch": False, "own_code": None, "steps": [{}]}
TASK |= {"receipt": None, "advice": "flags"}
LOADED = """
from fewfit.classifiers.algorithms.bayes import vfi
from fewfit.jit import decorators
decorators.load_kept()
print(sum(len(each._dispatcher.overloads) for each in decorators._called_from_python))
"""
INTERRUPTED = """
import os, signal, time
from fewfit.pipeline.nursery import Nursery
signal.signal(signal.SIGINT, lambda *_: None)
nursery = Nursery({})
for _ in range(200):
    os.killpg(0, signal.SIGINT)
    time.sleep(0.002)
print("running" if os.waitpid(-1, os.WNOHANG) == (0, 0) else "ended")
"""


@pytest.fixture(scope="module")
def environment():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(start.NURSERY, "")
        (running := nursery.Nursery({})).open()
        found = dict(os.environ)
    yield found
    running.close()


def test_ctrl_c_as_it_starts_neither_ends_it_nor_prints():
    done = subprocess.run(
        [sys.executable, "-c", INTERRUPTED], capture_output=True, text=True, start_new_session=True
    )
    assert (done.stdout, done.stderr) == ("running\n", "")


def test_ctrl_c_comes_after_a_block_that_would_swallow_it():
    with pytest.raises(KeyboardInterrupt), ctrl_c_held(), suppress(BaseException):
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(0.05)


def test_it_imports_what_exists_and_none_of_the_users_code(tmp_path):
    (tmp_path / "mine.py").write_text("class Mine: ...")
    own = {"name": "mine", "estimator": "mine.Mine"}
    bayes = {"name": "bayes", "estimator": "sklearn.naive_bayes.GaussianNB"}
    config = {"classifiers": ["W-VFI", own, bayes], "results": str(tmp_path / "results")}
    imports = nursery.imports_of(Plan(parse_study(config, tmp_path), tmp_path))
    assert {"sklearn.naive_bayes", "fewfit.classifiers.algorithms.bayes.vfi"} < {*imports["train"]}
    assert {*imports} <= {*runner.MODULES}
    for name in chain(*imports.values()):
        assert not name.startswith("mine") and find_spec(name)


def test_kept_code_is_loaded_and_none_is_compiled(tmp_path):
    def loaded(**variables):
        return int(
            subprocess.check_output([sys.executable, "-c", LOADED], env=os.environ | variables)
        )

    classifier("W-VFI").fit([[0.0], [1.0]], [0, 1]).predict([[0.5]])
    assert loaded() >= 2
    assert loaded(FEWFIT_CACHE=str(tmp_path)) == 0


def job(folder, environment, **task):
    started = subprocess.Popen(
        [*START, "list_batches", "job.log"], cwd=folder, env=environment, stdin=subprocess.PIPE
    )
    arguments = {"splits": "splits.npz", "output": "batches.json"}
    with started.stdin:
        started.stdin.write(json.dumps(TASK | {"arguments": arguments} | task).encode())
    return started


@pytest.mark.parametrize("has_gone", [False, True])
def test_a_failure_is_in_the_log_and_the_status(tmp_path, environment, has_gone):
    environment = environment | ({start.NURSERY: str(tmp_path)} if has_gone else {})
    assert job(tmp_path, environment).wait() == 1
    assert "Error: " in (log := (tmp_path / "job.log").read_text()) and "splits.npz" in log


@pytest.mark.parametrize("watch", [False, True])
def test_the_fork_ends_when_snakemake_kills_its_job(tmp_path, environment, watch):
    os.mkfifo(pipe := tmp_path / "splits.npz")
    started = job(tmp_path, environment, watch=watch)
    with pipe.open("wb") as writer:  # which opens once the job reads, and keeps it waiting
        assert "numpy" not in Path(f"/proc/{started.pid}/maps").read_text()  # the fork has it
        started.kill()
        started.wait()
        poll = select.poll()
        poll.register(writer, select.POLLERR)
        assert poll.poll(20_000), "the fork still reads"
