"""The files that hold compiled code. Each starts with a checksum of its name and its content.

One changed bit of machine code can crash a job or change its predictions, so nothing is used
unchecked. A file that cannot be read, written or locked costs time, not results.
"""

import hashlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from fewfit.files import atomic

_CHECKSUM_BYTES = hashlib.sha256().digest_size


def read(path: Path) -> bytes | None:
    """What was written under this name, or None if it is absent or has changed."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return content if checksum == _checksum(path, content) else None


def write(path: Path, content: bytes) -> None:
    with suppress(OSError), atomic(path) as temporary:
        temporary.write_bytes(_checksum(path, content) + content)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Let one job at a time make the file. Where there are no locks, as on some NFS, each does."""
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError):
            # A true lock ends with its holder's process, but a soft one could outlive a killed job.
            stack.enter_context(FileLock(f"{path}.lock", fallback_to_soft=False))
        yield


def _checksum(path: Path, content: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + b"\0" + content).digest()
