"""The key `classes`: a list of names, names with descriptions, or a file of them."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from fewfit.datasets.sheets import limits
from fewfit.datasets.sheets.quoting import quoted
from fewfit.errors import InputError

CLASS, DESCRIPTION = "class", "description"


def class_list(given: Any, start: Path) -> dict[str, str]:
    """Each class with its description, which may be empty. A file's path is from `start`."""
    if isinstance(given, str | os.PathLike):
        pairs = _read(start / Path(given).expanduser())
    elif isinstance(given, Mapping):
        pairs = [*given.items()]
    elif isinstance(given, Iterable):
        pairs = [(name, "") for name in given]
    else:
        raise InputError(f"classes: should be a list or a file, not {given!r}.")
    classes: dict[str, str] = {}
    for name, description in pairs:
        text = " ".join(
            str(int(name) if isinstance(name, float) and name % 1 == 0 else name).split()
        )
        if name is None or text in ("", "?") or text in classes:
            why = "stands twice" if text in classes else "cannot be a class"
            raise InputError(f"classes: {quoted(text)} {why}.")
        classes[text] = str(description or "")
    if len(classes) == 1 or len(classes) > limits.MAX_CLASSES:
        raise InputError(f"classes: list from 2 to {limits.MAX_CLASSES:,}, not {len(classes):,}.")
    return classes


def _read(path: Path) -> list[tuple[Any, Any]]:
    from fewfit.datasets.formats.detect import about, read_sheet

    with about(f"classes: {path.name}"):
        sheet = read_sheet(path, [CLASS])
        found = [sheet.alike(CLASS) or [sheet.find(CLASS)], sheet.alike(DESCRIPTION)]
    columns = (sheet.cells(names[0]) for names in found if names)
    names, *described = (cells.texts.take(cells.codes).to_pylist() for cells in columns)
    pairs = zip(names, described[0] if described else [""] * len(names), strict=True)
    return [pair for pair in pairs if pair[0]]
