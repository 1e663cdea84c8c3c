"""One writer at a time for a results folder."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from fewfit.errors import InputError
from fewfit.files import taking_turns
from fewfit.publishing.ignoring import ignore_working_files

_LOCK = "cache/lock"
_held: list[int] = []


def hold(results: Path) -> None:
    """Hold the folder until this process ends, however it ends: nothing is left to unlock."""
    path = results / _LOCK
    if not (path.exists() and any(os.path.samestat(path.stat(), os.fstat(each)) for each in _held)):
        _held.append(_take(results))


@contextmanager
def holding(results: Path) -> Iterator[None]:
    """The same for a block, in a process that goes on."""
    descriptor = _take(results)
    try:
        yield
    finally:
        os.close(descriptor)


def release() -> None:
    while _held:
        os.close(_held.pop())


def turn_to_publish(results: Path) -> AbstractContextManager[None]:
    """A job may outlive its run and that run's lock, and must not publish beside the next one."""
    return taking_turns(results / "cache" / "publishing.lock")


def _take(results: Path) -> int:
    (path := results / _LOCK).parent.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(path, os.O_CREAT | os.O_WRONLY, 0o666)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise InputError(
            f"results: another run is writing to {results.resolve()}. Wait for it, or choose "
            "another folder."
        ) from None
    except OSError:
        pass  # a file system without locks; outputs are still written whole or not at all
    ignore_working_files(results)
    return descriptor
