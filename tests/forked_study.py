"""`python -m MODULE` in a fork of a process that has imported Snakemake.

That import takes a third of a small study's time, and the tests run hundreds. Nothing here may
import fewfit, since a study may have its own copy.
"""

import atexit
import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile

PATIENCE = 900  # seconds


def can_be_forked(command, variables):
    """A study, with no variable of its own that Python reads only as it starts."""
    own = {name for name, _ in variables.items() - os.environ.items()} - {"PYTHONPATH"}
    is_study = command[1:3] == ["-m", "snakemake"] or command[1:4] == ["-m", "fewfit", "run"]
    return is_study and not any(name.startswith("PYTHON") for name in own)


def run_forked(command, cwd, variables):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["snakemake.cli", "snakemake.report.html_reporter"])
    with tempfile.NamedTemporaryFile("r") as output:
        run = context.Process(target=_become, args=(command[2:], cwd, variables, output.name))
        run.start()
        run.join(PATIENCE)
        if run.exitcode is None:
            run.kill()
            raise subprocess.TimeoutExpired(command, PATIENCE, output.read())
        return subprocess.CompletedProcess(command, run.exitcode, output.read())


def _become(words, cwd, variables, output):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(variables)
    for stream in 1, 2:
        os.dup2(os.open(output, os.O_WRONLY | os.O_APPEND), stream)
    sys.argv = words
    first = [".", *filter(None, variables.get("PYTHONPATH", "").split(os.pathsep))]
    sys.path[:0] = map(os.path.abspath, first)
    try:
        runpy.run_module(words[0], run_name="__main__", alter_sys=True)
    finally:
        atexit._run_exitfuncs()  # which multiprocessing leaves out
