"""One writer at a time for a results folder."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fewfit.errors import InputError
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


@contextmanager
def turn_to_publish(results: Path) -> Iterator[None]:
    """A job may outlive its run and that run's lock, and must not publish beside the next one."""
    descriptor = _open(results / "cache" / "publishing.lock")
    try:
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _take(results: Path) -> int:
    descriptor = _open(results / _LOCK)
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


def _open(path: Path) -> int:
    path.parent.mkdir(parents=True, exist_ok=True)
    return os.open(path, os.O_CREAT | os.O_WRONLY, 0o666)
