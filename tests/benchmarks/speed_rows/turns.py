"""Whole commands that take turns, each paused while another runs, since a machine's pace drifts."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from typing import NamedTuple

TURN_SECONDS = 4


class Run(NamedTuple):
    wall: float
    cpu: float  # of the command and all its jobs
    # The peak of the largest of those processes, or of the one that started them: see `isolated`.
    megabytes: float


class Command(NamedTuple):
    words: list
    folder: str
    variables: dict
    turn: float = TURN_SECONDS


def in_turns(*commands):
    """The `Run` of each."""
    with ExitStack() as stack:
        started = [stack.enter_context(_Started(command)) for command in commands]
        while waiting := [each for each in started if not each.run]:
            for each in waiting:
                each.advance()
    return [each.run for each in started]


class _Started:
    def __init__(self, command):
        self.turn, self.wall, self.run = command.turn, 0.0, None
        self.log = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.process = subprocess.Popen(
            list(map(str, command.words)),
            cwd=command.folder,
            env=os.environ | command.variables,
            stdout=self.log,
            stderr=self.log,
            process_group=0,
        )
        os.killpg(self.process.pid, signal.SIGSTOP)

    def advance(self):
        start = time.perf_counter()
        os.killpg(self.process.pid, signal.SIGCONT)
        ended = 0
        while not ended and time.perf_counter() - start < self.turn:
            time.sleep(0.01)
            ended, status, usage = os.wait4(self.process.pid, os.WNOHANG)
        self.wall += time.perf_counter() - start
        if not ended:
            os.killpg(self.process.pid, signal.SIGSTOP)
            return
        self.process.returncode = os.waitstatus_to_exitcode(status)
        if self.process.returncode:
            self.log.seek(0)
            sys.exit(f"{self.process.args} failed:\n{self.log.read()[-3000:]}")
        self.run = Run(self.wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.log.close()
        if self.process.returncode is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
