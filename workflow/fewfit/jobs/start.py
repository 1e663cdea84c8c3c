"""The script that every rule runs: `python start.py STAGE LOG`, with its task on standard input.

It loads the package that it lies in, which need not be installed in the job's environment.
"""

import gc
import os
import signal
import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "LOKY_MAX_CPU_COUNT",
)

if __name__ == "__main__":
    usual = signal.signal(signal.SIGINT, signal.SIG_DFL)  # or Ctrl-C shows an import's traceback
    # Imports make objects by the hundred thousand, and searching them for cycles is wasted.
    gc.set_threshold(200_000)
    os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))
    spec = spec_from_file_location("fewfit", Path(__file__).parents[1] / "__init__.py")
    assert spec and spec.loader
    sys.modules["fewfit"] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules["fewfit"])

    from fewfit.jobs.runner import main

    signal.signal(signal.SIGINT, usual)
    main(*sys.argv[1:])
