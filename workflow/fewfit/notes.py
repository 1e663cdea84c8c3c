"""Telling the user something while work goes on, through whichever front end is in use."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from fewfit.errors import Note
from fewfit.locations import PACKAGE
from fewfit.progress import out_of_the_way
from fewfit.remedies import Remark

_NOT_THE_CALLER = str(PACKAGE), contextmanager.__code__.co_filename
_listener: ContextVar[Callable[[Remark], object] | None] = ContextVar("listener", default=None)


def say(*sentences: str) -> None:
    """Each is a `Note` warning, unless a front end listens. An empty one is passed over."""
    for sentence in filter(None, sentences):
        with out_of_the_way():
            (_listener.get() or _warn)(Remark(sentence))


@contextmanager
def heard_by(listener: Callable[[Remark], object]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def _warn(remark: Remark) -> None:
    from fewfit.threads import process_settings

    caller = sys._getframe()
    while caller.f_back and caller.f_code.co_filename.startswith(_NOT_THE_CALLER):
        caller = caller.f_back
    place = caller.f_code.co_filename, caller.f_lineno
    # `warnings.warn` would keep every different sentence for as long as the process lives.
    with process_settings:
        warnings.warn_explicit(Note(remark), Note, *place, caller.f_globals.get("__name__"))
