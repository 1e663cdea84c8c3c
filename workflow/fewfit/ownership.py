"""The one rule for writing where a file may already be: fewfit replaces only what it wrote."""

import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path

from fewfit.errors import InputError
from fewfit.files import atomic, cache_folder, sha256
from fewfit.remedies import option, switch

EARLIER = "earlier"  # the folder, beside a study or a model, that keeps what it has replaced


def claim(
    path: Path, inputs: Iterable[str | Path], is_ours: Callable[[Path], bool], advice: str
) -> None:
    """Refuse unless `path` is free, empty, or a file that `is_ours` and is not an input."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir():
        raise InputError(f"{folder} is a file, where fewfit needs a folder. {advice}")
    if not path.exists():
        return
    if not path.is_file():
        raise InputError(f"{path} is not a plain file. {advice}")
    if is_among(path, inputs):
        raise InputError(f"{path} is an input, and would be replaced. {advice}")
    if path.stat().st_size and not is_ours(path):
        raise InputError(f"{path} is your own file, and would be replaced. {advice}")


def claim_output(
    out: Path, inputs: Iterable[str | Path], is_ours: Callable[[Path], bool], force: bool
) -> None:
    """The same for a file that the user has named, and may force to be replaced."""
    name, forced = option("out"), switch("force")
    if str(out) == "-":
        raise InputError(f"{name} takes the name of a file: this cannot go to standard output.")
    claim(out, inputs, lambda _: True, f"Give {name} another name.")
    if not force:
        advice = (
            f"That holds for an earlier output too, once it has been changed. Give {name} another "
            f"name, or name this file with {name} and add {forced}."
        )
        claim(out, [], is_ours, advice)


@contextmanager
def own_output(kind: str, out: Path, inputs: Iterable[str | Path], force: bool) -> Iterator[None]:
    """For a block that writes `out`. The next such block may replace it, while it is unchanged."""
    claim_output(out, inputs, partial(is_as_written, kind), force)
    yield
    mark_as_written(kind, out)


def mark_as_written(kind: str, path: Path) -> None:
    """The user's cache keeps its checksum. Any change then makes it the user's own file."""
    with suppress(OSError):
        _mark(kind, path).touch()


def is_as_written(kind: str, path: Path) -> bool:
    with suppress(OSError):
        return path.is_file() and _mark(kind, path).exists()
    return False


def _mark(kind: str, path: Path) -> Path:
    return cache_folder(kind) / sha256(path)


def is_among(path: Path, others: Iterable[str | Path]) -> bool:
    """Whether it is one of those files, under whatever name or link."""
    return path.exists() and any(Path(other).exists() and path.samefile(other) for other in others)


def place_to_keep(folder: Path, written: Path, name: str, suffix: str = "") -> Path:
    """A free path under `earlier`, which starts with the time at which `written` was made."""
    date = time.strftime("%Y-%m-%d-%H%M%S", time.localtime(written.stat().st_mtime))
    numbers = ("" if number == 1 else f"-{number}" for number in count(1))
    places = (folder / EARLIER / f"{date}-{name}{number}{suffix}" for number in numbers)
    return next(place for place in places if not place.exists())


def keep_earlier(path: Path) -> Path:
    """Copy a file that is about to be replaced, and give the copy."""
    place = place_to_keep(path.parent, path, path.stem[:100], path.suffix)
    with atomic(place) as temporary:
        shutil.copy2(path, temporary)
    return place
