"""Fitting on one thread.

The matrices of a few rows are too small to share out. Threads only wait for each other, and on a
busy machine that makes a fit several times slower.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache

from threadpoolctl import ThreadpoolController

# Held by whoever changes what all threads share, such as a generator or the warnings' filter.
process_settings = threading.RLock()
_counting, _limits = threading.Lock(), ExitStack()
_blocks = 0  # of `one_thread`, in any thread


@contextmanager
def one_thread() -> Iterator[None]:
    """Limit BLAS and OpenMP. The last block to end gives the program its own settings back."""
    global _blocks
    with _counting:
        pools = _thread_pools(len(sys.modules))
        if any(pool.num_threads != 1 for pool in pools.lib_controllers):
            _limits.enter_context(pools.limit(limits=1))
        _blocks += 1
    try:
        yield
    finally:
        with _counting:
            _blocks -= 1
            if not _blocks:
                _limits.close()


@lru_cache(maxsize=1)
def _thread_pools(modules_loaded: int) -> ThreadpoolController:
    """Finding the pools takes milliseconds, and only an import can add one."""
    return ThreadpoolController()
