"""Fitting on one thread.

The matrices of a few rows are too small to share out. Threads only wait for each other, and on a
busy machine that makes a fit several times slower.
"""

import sys
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache
from typing import Any

from threadpoolctl import ThreadpoolController


def one_thread() -> AbstractContextManager[Any]:
    """Limit BLAS and OpenMP within a block, and then give the program its own settings back."""
    pools = _thread_pools(len(sys.modules))
    already = all(pool.num_threads == 1 for pool in pools.lib_controllers)
    return nullcontext() if already else pools.limit(limits=1)


@lru_cache(maxsize=1)
def _thread_pools(modules_loaded: int) -> ThreadpoolController:
    """Finding the pools takes milliseconds, and only an import can add one."""
    return ThreadpoolController()
