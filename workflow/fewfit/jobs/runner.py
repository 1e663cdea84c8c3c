"""Run one stage as a job: into its log, with short errors, and with a witness if it should die."""

import json
import os
import signal
import sys
import traceback
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from fewfit.errors import InputError, describe
from fewfit.files import sha256
from fewfit.jit.short_loops import expect_short_loops
from fewfit.jobs.blame import blame, blamed
from fewfit.jobs.memory import keep_freed_memory
from fewfit.jobs.terminal import TERMINAL
from fewfit.remedies import worded
from fewfit.study.own_code import allow_imports_from

Task = dict[str, Any]

MODULES = {
    "download": "data",
    "prepare": "data",
    "embed": "data",
    "split": "data",
    "list_batches": "data",
    "train": "train",
    "gather": "gather",
    "refit_ahead": "refit",
    "refit": "refit",
    "tables": "present",
    "figures": "present",
    "report": "present",
    "publish": "present",
}
FITTING = ("train", "refit_ahead", "refit")
STOPPING = (signal.SIGTERM, signal.SIGINT)
# A watched child's own ways to end. Any other status is the doing of the estimator.
SUCCEEDED, FAILED = 70, 71
DEATHS = {
    signal.SIGALRM: "took longer than its `timeout` on one split",
    signal.SIGKILL: "was killed, as happens when memory runs out",
    signal.SIGTERM: "was stopped",
}


def run(stage: str, log: str) -> bool:
    """Whether it succeeded."""
    task = json.load(sys.stdin)
    try:
        Path(log).unlink(missing_ok=True)  # an orphan of an earlier run may still write to it
        descriptor = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o666)
    except OSError as error:
        _complain(describe(error))
        return False
    os.dup2(descriptor, 1)
    os.dup2(descriptor, 2)
    signal.signal(signal.SIGINT, signal.default_int_handler)

    if stage in FITTING:
        keep_freed_memory()
        expect_short_loops()
    steps = [{"who": f"the rule {stage}"} | step for step in task["steps"]]
    if len(steps) > 1:  # a job that is tried again keeps what it has finished
        steps = [step for step in steps if not Path(step["output"]).exists()]
    return (_watched if task["watch"] else _in_turn)(stage, task, steps)


def _in_turn(stage: str, task: Task, steps: list[Task]) -> bool:
    outcomes: list[bool] = []
    for step in steps:
        blame(step["who"])
        arguments = task["arguments"] | {key: step[key] for key in step if key != "who"}
        outcomes.append(_attempt(stage, task, arguments, confirmed=outcomes[-1:] == [True]))
    if all(outcomes) and task["receipt"]:
        Path(task["receipt"]).touch()
    return all(outcomes)


def _watched(stage: str, task: Task, steps: list[Task]) -> bool:
    """In a child process. If that dies, another takes the steps after the one at fault."""
    signal.pthread_sigmask(signal.SIG_BLOCK, STOPPING)  # until it can be passed on to the child
    child = os.fork()
    for number in STOPPING if child else ():
        signal.signal(number, lambda *_: os.kill(child, signal.SIGTERM))
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOPPING)
    if not child:
        leave(SUCCEEDED if _in_turn(stage, task, steps) else FAILED)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    for number in STOPPING:
        signal.signal(number, signal.SIG_DFL)
    if status in (SUCCEEDED, FAILED):
        return status == SUCCEEDED
    _complain(f"{blamed()} {_cause_of_death(status)}.")
    names = [step["who"] for step in steps]
    if blamed() in names[:-1] and status != -signal.SIGTERM:
        _watched(stage, task | {"receipt": None}, steps[names.index(blamed()) + 1 :])
    return False


def _attempt(stage: str, task: Task, arguments: Task, confirmed: bool) -> bool:
    try:
        if not confirmed:  # as the step before ended
            _confirm_inputs(task)
        if task["own_code"]:
            allow_imports_from(task["own_code"])
        getattr(import_module(f"fewfit.jobs.{MODULES[stage]}"), stage)(**arguments)
        try:
            _confirm_inputs(task)
        except InputError:
            if "output" in arguments:
                Path(arguments["output"]).unlink()
            raise
    except InputError as error:
        _complain(worded(str(error), task["advice"]))
    except MemoryError:
        _complain(f"{blamed()} ran out of memory.")
    except SystemExit as error:
        _complain(f"{blamed()} called exit({error.code!r}).")
    except KeyboardInterrupt:
        _complain(f"{blamed()} was interrupted.")
        leave(FAILED)
    except Exception as error:
        if isinstance(error, OSError) and error.filename:
            _complain(describe(error))
        else:
            traceback.print_exc()
            if len(task["steps"]) > 1:  # the end of a shared log may be another classifier's
                _complain(f"{blamed()} raised {error!r}.")
    else:
        return True
    return False


def _confirm_inputs(task: Task) -> None:
    """A result must not be stored under the fingerprint of files that have since been edited."""
    if not task["current"]:
        raise InputError("the study changed while this job waited. Run it again.")
    for path, checksum in task["files"].items():
        now = Path(path).stat()
        if _checksum(path, now.st_ino, now.st_size, now.st_ctime_ns) != checksum:
            raise InputError(f"{path} changed while the study ran. Run it again.")


@cache
def _checksum(path: str, *state: int) -> str:
    """A job of many steps reads a file again only once it has been written to."""
    return sha256(path)


def _cause_of_death(status: int) -> str:
    if status >= 0:
        return f"ended the interpreter with status {status}"
    number = signal.Signals(-status)
    return DEATHS.get(number, f"crashed the interpreter ({number.name})")


def _complain(message: str) -> None:
    line = f"\nError: {' '.join(message.splitlines())}\n".encode(errors="replace")
    try:
        sys.stdout.flush()
        os.write(2, line)
    except OSError:  # the log is on the disk that is full
        os.write(TERMINAL, line)


def flush() -> None:
    with suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()


def leave(status: int) -> NoReturn:
    """At once: taking the libraries apart costs a tenth of a short job."""
    try:
        flush()
    finally:
        os._exit(status)
