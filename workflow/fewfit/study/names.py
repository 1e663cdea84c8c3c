"""The names of data sets and classifiers, which are also the names of files."""

import re
import unicodedata
from pathlib import Path
from typing import Any, TypeVar

from fewfit.errors import InputError
from fewfit.specs import ClassifierSpec, DatasetSpec

NAME = r"[A-Za-z0-9_][A-Za-z0-9._-]*"
LONGEST_NAME = 100

Spec = TypeVar("Spec", ClassifierSpec, DatasetSpec)


def name_from_file(path: str | Path) -> str:
    stem = Path(Path(path).name.removesuffix(".gz")).stem
    plain = unicodedata.normalize("NFKD", stem).encode("ascii", "ignore").decode()
    return re.sub(r"[^A-Za-z0-9._-]+", "-", plain).strip(".-")[:LONGEST_NAME] or "data"


def place_of(key: str, position: int, entry: Any) -> str:
    """How an error message points at one entry of a list."""
    if not isinstance(entry, dict):
        return key
    return f"{key}[{entry.get('name', position + 1)}]"


def distinct(key: str, specs: list[Spec]) -> list[Spec]:
    """Each spec once. Names that differ in case alone would be one file on some systems."""
    first: dict[str, Spec] = {}
    for spec in specs:
        other = first.setdefault(spec.name.lower(), spec)
        if other != spec:
            twin = "" if other.name == spec.name else f' (also as "{other.name}")'
            raise InputError(f'{key}: "{spec.name}" is defined twice{twin}. Rename one.')
    return list(first.values())
