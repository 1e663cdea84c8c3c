"""Writing files whole or not at all, and the user's cache folder."""

import errno
import fcntl
import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PARTIAL = ".partial"
LEFT_OVER = f".{'[0-9a-f]' * 32}{PARTIAL}"  # a glob for what `atomic` leaves when it is killed


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """Give a temporary path that takes the place of `path` once the block has succeeded.

    The block may make it a file or a folder. Its name is unique, so a job that outlived its run
    cannot write into a newer job's output.
    """
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{uuid.uuid4().hex}{PARTIAL}")
    try:
        yield temporary
        temporary.replace(path)
    except OSError as error:
        if error.errno and error.filename in (None, str(temporary)):
            error.filename = str(path)  # a full disk names no file of itself
        raise
    finally:
        remove(temporary)


def remove(path: Path) -> None:
    """A file or a whole folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def write_text(path: str | Path, text: str) -> None:
    with atomic(path) as temporary:
        temporary.write_text(text, encoding="utf-8")


def create(path: Path, content: bytes) -> None:
    """Write a new file whole, or raise `FileExistsError`. Writers must take turns."""
    with atomic(path) as temporary:
        temporary.write_bytes(content)
        if path.exists() and path.stat().st_size:
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(path))


@contextmanager
def taking_turns(lock: Path) -> Iterator[None]:
    """One process or thread at a time. The lock ends with its holder, however that ends."""
    lock.parent.mkdir(parents=True, exist_ok=True)
    with lock.open("a") as file:
        with suppress(OSError):  # a file system without locks
            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def sha256(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def path_digest(path: Path) -> str:
    return hashlib.sha256(bytes(path)).hexdigest()[:16]


def cache_folder(name: str) -> Path:
    """A writable folder that outlives a study: under `FEWFIT_CACHE`, or the user's cache."""
    import platformdirs

    try:
        root = os.environ.get("FEWFIT_CACHE") or platformdirs.user_cache_dir("fewfit")
        folder = Path(root, name)
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    except (OSError, RuntimeError):
        pass
    folder = _private_temporary_folder() / name
    folder.mkdir(exist_ok=True)
    return folder


def _private_temporary_folder() -> Path:
    import tempfile

    folder = Path(tempfile.gettempdir(), f"fewfit-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    # The cache holds machine code, so a folder that another user made must not be trusted.
    if folder.lstat().st_uid != os.getuid():
        return Path(tempfile.mkdtemp(prefix="fewfit-"))
    return folder
