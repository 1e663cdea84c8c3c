"""Letting Python find the user's own modules, which happens only where they asked for some."""

import sys
from importlib import import_module
from pathlib import Path

# As they load, these try to import optional modules such as `numexpr` and `coverage`.
_CURIOUS_LIBRARIES = ("numba", "pandas", "sklearn")


def allow_imports_from(folder: str | Path) -> None:
    for library in _CURIOUS_LIBRARIES:  # first, so that they find none of those in the folder
        import_module(library)
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
