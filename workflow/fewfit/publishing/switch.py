"""Changing many files of a folder in one step.

One rename can change only one name. So each file first becomes a link to a copy of itself, and
all these links pass through one named `now`. One rename turns `now` to the new files, and then each
link becomes a plain file again. Wherever this is stopped, the folder reads as all old or all new.
"""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from fewfit.files import atomic

WORK = ".fewfit-switch"


def switch(folder: Path, changes: Mapping[str, bytes | None]) -> None:
    """Give each named file its new content, or remove it where that is None."""
    settle(folder)
    work = folder / WORK
    try:
        for side in "old", "new":
            (work / side).mkdir(parents=True)
        for name, content in changes.items():
            if (folder / name).is_file():
                _copy(folder / name, work / "old" / name)
            if content is not None:
                with atomic(work / "new" / name) as temporary:
                    temporary.write_bytes(content)
        try:
            _link(work / "now", Path("old"))
            for name in changes:
                _link(folder / name, _way_through_now(folder, name))
            _link(work / "now", Path("new"))
        except OSError:
            # Each file system has its own error for a link that it cannot make, and `figures` may
            # lie on another one. Without links, the files can only change one after another.
            for name in changes:
                _replace(folder / name, work / "new" / name)
    finally:
        settle(folder)


def settle(folder: Path) -> None:
    """Turn the links of a switch, finished or stopped, into the files that they lead to."""
    work = folder / WORK
    if not work.exists():
        return
    sides = [work / "old", work / "new"]
    names = {path.relative_to(side) for side in sides for path in side.rglob("*")}
    for name in names:
        path = folder / name
        if path.is_symlink() and path.readlink() == _way_through_now(folder, name):
            _replace(path, work / "now" / name)
    shutil.rmtree(work)


def _way_through_now(folder: Path, name: str | Path) -> Path:
    """Relative, so that the folder can be moved."""
    target = folder.resolve() / WORK / "now" / name
    return Path(os.path.relpath(target, (folder / name).parent.resolve()))


def _link(path: Path, target: Path) -> None:
    with atomic(path) as temporary:
        temporary.symlink_to(target)


def _replace(path: Path, source: Path) -> None:
    if source.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            source.replace(path)  # which needs no room on a disk that is full
        except OSError:  # `figures` may be a link to another disk
            _copy(source, path)
    else:
        path.unlink(missing_ok=True)


def _copy(source: Path, target: Path) -> None:
    with atomic(target) as temporary:
        shutil.copy2(source, temporary)
