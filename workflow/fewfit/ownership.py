"""The one rule for writing where a file may already be: fewfit replaces only what it wrote."""

import time
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path

from fewfit.errors import InputError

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


def is_among(path: Path, others: Iterable[str | Path]) -> bool:
    """Whether it is one of those files, under whatever name or link."""
    return path.exists() and any(Path(other).exists() and path.samefile(other) for other in others)


def place_to_keep(folder: Path, written: Path, name: str, suffix: str = "") -> Path:
    """A free path under `earlier`, which starts with the time at which `written` was made."""
    date = time.strftime("%Y-%m-%d-%H%M%S", time.localtime(written.stat().st_mtime))
    numbers = ("" if number == 1 else f"-{number}" for number in count(1))
    places = (folder / EARLIER / f"{date}-{name}{number}{suffix}" for number in numbers)
    return next(place for place in places if not place.exists())
