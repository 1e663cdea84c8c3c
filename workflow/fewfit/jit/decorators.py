"""Decorators that compile a function with numba at its first use, and keep the result on disk.

numba is imported only then, so a configuration can be checked against an algorithm's options, and
an estimator can be built, without paying for it. Compiled functions may not be recursive, since
numba cannot reload those safely. Arithmetic follows numpy: dividing by zero does not raise.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import update_wrapper
from typing import Any, TypeVar, cast

from fewfit import stopwatch
from fewfit.sources import module_digests

Function = TypeVar("Function", bound=Callable[..., Any])


_checks_indices = ContextVar("checks_indices", default=False)


@contextmanager
def index_checks(wanted: bool) -> Iterator[None]:
    """Within the block, this thread runs code that was compiled with a check on every index."""
    token = _checks_indices.set(wanted)
    try:
        yield
    finally:
        _checks_indices.reset(token)


class _Lazy:
    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        update_wrapper(self, function)
        self._function = function
        self._options = options
        # Taken at import: an edit made later must not be paired with the code in memory.
        self._sources = module_digests([function.__module__])
        self._dispatchers: dict[bool, Any] = {}

    @property
    def _dispatcher(self) -> Any:
        checks = _checks_indices.get()
        if checks not in self._dispatchers:
            with stopwatch.paused():
                from fewfit.jit.numba_internals import dispatcher

                options = self._options | ({"boundscheck": True} if checks else {})
                made = dispatcher(self._function, self._sources, options)
                self._dispatchers.setdefault(checks, made)
        return self._dispatchers[checks]

    @property
    def _numba_type_(self) -> Any:
        """How numba sees this object when another compiled function calls it."""
        return self._dispatcher._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        if self._options.get("no_cpython_wrapper"):
            raise TypeError(f"{self._function.__name__} can be called from compiled code only")
        return self._dispatcher(*arguments)


_called_from_python: list[_Lazy] = []


def load_kept() -> None:
    """Read all the kept code of the modules that are imported, for the processes forked later."""
    from fewfit.jit.numba_internals import load_files

    load_files(each._dispatcher for each in list(_called_from_python))


def compiled(function: Function) -> Function:
    """A function that Python calls, with positional arguments. Compiled code may call it too."""
    _called_from_python.append(lazy := _Lazy(function))
    return cast(Function, lazy)


def step(function: Function) -> Function:
    """A function that only compiled code calls, which makes it quicker to compile."""
    return cast(Function, _Lazy(function, no_cpython_wrapper=True))


def hot(function: Function) -> Function:
    """A step that allocates nothing and returns no array, and so counts no references.

    Counting them costs more than a short loop does, once for every array of every argument.
    For the same reason it is inlined.
    """
    return cast(Function, _Lazy(function, no_cpython_wrapper=True, _nrt=False, forceinline=True))
