"""Who is at fault if the job dies now. The memory is shared, so a parent can read it afterwards."""

import mmap

_LENGTH = 512
_shared = mmap.mmap(-1, _LENGTH)


def unshare() -> None:
    """For a job that was forked, and must not share this with the others."""
    global _shared
    _shared = mmap.mmap(-1, _LENGTH)


def blame(who: str) -> None:
    _shared[:] = who.encode()[:_LENGTH].ljust(_LENGTH)


def blamed() -> str:
    return _shared[:].decode(errors="ignore").rstrip()
