"""The script that every rule runs: `python start.py STAGE LOG`, with its task on standard input.

It loads the package that it lies in, which need not be installed in the job's environment. Where
the run has a nursery, it hands its job to that instead. With no arguments, it is the nursery.
"""

import gc
import marshal
import os
import signal
import socket
import sys
from contextlib import chdir
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

NURSERY = "FEWFIT_NURSERY"  # names the folder of its socket
THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "LOKY_MAX_CPU_COUNT",
)


def hand_over(folder: str) -> None:
    """End as the job does. It returns only if the nursery has gone without starting it."""
    request = marshal.dumps((sys.argv[1:], str(Path.cwd()), dict(os.environ)))
    with socket.socket(socket.AF_UNIX) as line:
        try:
            with chdir(folder):  # a socket's path may be only about 100 bytes long
                line.connect("socket")
            socket.send_fds(line, [sys.argv[1].encode().ljust(32)], [0, 1, 2])
            line.sendall(request)
            is_started = line.recv(1)
        except OSError:
            return
        if is_started:
            os._exit(0 if line.recv(1) == b"0" else 1)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # or Ctrl-C shows an import's traceback
    os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))
    if (folder := os.environ.pop(NURSERY, None)) and sys.argv[1:]:
        hand_over(folder)
    # Imports make objects by the hundred thousand, and searching them for cycles is wasted.
    gc.set_threshold(200_000)
    spec = spec_from_file_location("fewfit", Path(__file__).parents[1] / "__init__.py")
    assert spec and spec.loader
    sys.modules["fewfit"] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules["fewfit"])

    from fewfit.jobs import nursery, runner

    if not sys.argv[1:]:
        nursery.serve(folder)
    runner.leave(0 if runner.run(*sys.argv[1:]) else 1)
