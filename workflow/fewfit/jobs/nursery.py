"""One process that loads the libraries and compiled code once, and forks each job of a local run.

Importing takes longer than most jobs do. Snakemake still starts every job, as start.py, which
passes its files and its task here and waits for the outcome. If either is killed, so is the other.
"""

import fcntl
import gc
import json
import marshal
import os
import select
import shutil
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from fewfit.jit.decorators import load_kept
from fewfit.jit.short_loops import expect_short_loops
from fewfit.jobs import blame, runner
from fewfit.jobs.start import STAGE_BYTES
from fewfit.jobs.terminal import TERMINAL

LISTENER, PARENT = 0, 1  # its standard input, and its output: a line that ends when the run does
COMPILING = ("prepare", *runner.FITTING)  # the stages that run compiled code


def serve(folder: str, imports: str, variables: dict[str, str]) -> NoReturn:
    """`imports` has each stage's modules. Between requests, it imports those of later stages."""
    listener, ahead = socket.socket(fileno=os.dup(LISTENER)), json.loads(imports)
    expect_short_loops()
    while True:
        ready = select.select([LISTENER, PARENT], [], [], 0 if ahead else None)[0]
        if PARENT in ready:
            break
        if not ready:
            _get_ready(next(iter(ahead)), ahead, most=1)  # so that no job waits long
            continue
        with listener.accept()[0] as line:
            stage, files, *_ = socket.recv_fds(line, STAGE_BYTES, 3)
            _get_ready(stage.decode().strip(), ahead)
            if files and not os.fork():
                listener.close()
                _be_the_job(line, files, variables)
            for each in files:
                os.close(each)
        _collect_ended()
    _collect_ended()
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def _get_ready(stage: str, ahead: dict[str, list[str]], most: int | None = None) -> None:
    names = ahead.get(stage, [])
    for name in names[:most]:
        with suppress(Exception):  # the job will meet the same error, and has a log for it
            import_module(name)
    del names[:most]
    if names:
        return
    ahead.pop(stage, None)
    if stage in COMPILING and "numba" in sys.modules:
        with suppress(Exception):
            load_kept()  # each time, since an earlier job may have compiled more
    gc.freeze()  # a search for cycles would copy every page in each job


def _collect_ended() -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _be_the_job(line: socket.socket, files: list[int], variables: dict[str, str]) -> NoReturn:
    try:
        with line.makefile("rb") as request:
            arguments, folder, environment = marshal.load(request)
        for place, each in [*enumerate(files), (TERMINAL, files[2])]:
            os.dup2(each, place)
        for each in files:
            os.close(each)
        os.chdir(folder)
        os.environ.update(environment | variables)
        blame.unshare()
        # Nothing more is sent, so a signal from the line means that its other end has gone.
        signal.signal(signal.SIGIO, lambda *_: signal.raise_signal(signal.SIGTERM))
        fcntl.fcntl(line, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(line, fcntl.F_SETFL, os.O_ASYNC)
        line.sendall(b"+")
        succeeded = runner.run(*arguments)
        runner.flush()
        line.sendall(b"0" if succeeded else b"1")
    finally:
        os._exit(0)
