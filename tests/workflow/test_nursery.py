"""Jobs that are forked from one process behave as jobs of their own do."""

import json
import os
import select
import subprocess
import sys
from pathlib import Path

import pytest

from fewfit.jobs import start
from fewfit.locations import PACKAGE
from fewfit.pipeline import nursery

START = [sys.executable, "-P", str(PACKAGE / "jobs" / "start.py")]
TASK = {"current": True, "files": {}, "watch": False, "own_code": None, "steps": [{}]}
TASK |= {"receipt": None, "advice": "flags"}


@pytest.fixture(scope="module")
def environment():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(start.NURSERY, "")
        (running := nursery.Nursery(START)).open()
        found = dict(os.environ)
    yield found
    running.close()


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
