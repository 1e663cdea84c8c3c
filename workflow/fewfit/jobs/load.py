"""A job in a process of its own, as `python load.py STAGE LOG`; or the nursery of a run.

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
    # Ctrl-C has been held back until now. The nursery ignores it: it ends with the run.
    is_nursery = sys.argv[1] == "--nursery"
    signal.signal(signal.SIGINT, signal.SIG_IGN if is_nursery else signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    os.environ.update(limits := dict.fromkeys(THREAD_LIMITS, "1"))
    # Imports make objects by the hundred thousand, and searching them for cycles is wasted.
    gc.set_threshold(200_000)
    spec = spec_from_file_location("fewfit", Path(__file__).parents[1] / "__init__.py")
    assert spec and spec.loader
    sys.modules["fewfit"] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules["fewfit"])

    from fewfit.jobs import nursery, runner

    if is_nursery:
        nursery.serve(sys.argv[2], sys.argv[3], limits)
    runner.leave(0 if runner.run(*sys.argv[1:]) else 1)
