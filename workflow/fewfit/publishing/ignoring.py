"""Keeping from git the folders that may hold a table's rows. The results are left to commit."""

import re
from contextlib import suppress
from pathlib import Path

from fewfit.files import write_text
from fewfit.ownership import EARLIER

IGNORE = ".gitignore"
_EVERYTHING = "# Written by fewfit: this folder may hold the rows of your tables.\n*\n"
_STAGES = ("downloads", "data", "embedded", "splits", "scores", "staged")
_FOLDERS = {"cache": (*_STAGES, "drafts", "origin", "text-models"), "logs": _STAGES}
_FILES = ("lock", "publishing.lock", "presented.json")
_KEPT = re.compile(r"\d{4}-\d\d-\d\d-\d{6}-.+")


def ignore(folder: Path) -> None:
    if not (folder / IGNORE).exists():
        write_text(folder / IGNORE, _EVERYTHING)


def ignore_working_files(results: Path) -> None:
    """A user may keep a `cache` or `logs` of their own here, whose files git must still see."""
    for name, parts in _FOLDERS.items():
        folder = results / name
        with suppress(FileNotFoundError):
            if (folder / IGNORE).read_bytes() == _EVERYTHING.encode():
                continue
        is_ours = all(path.name in (*parts, *_FILES) for path in folder.glob("*"))
        for each in [folder] if is_ours else [folder / part for part in parts]:
            ignore(each)
    for kept in (results / EARLIER).glob("*"):
        if _KEPT.fullmatch(kept.name) and kept.is_dir():
            ignore(kept)
