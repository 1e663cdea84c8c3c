"""Digests of source code, which tell when a result or compiled code is out of date."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from fewfit.locations import PACKAGE

# Only imports at the top of a module count: one inside a function is an optional part, which
# its users name themselves. Parsing the modules instead would slow the start of every job.
_IMPORT = re.compile(r"^(?:from (fewfit[\w.]*) import (\([^)]*\)|.*)|import (fewfit[\w.]*))", re.M)
# It only says where modules lie, and those count themselves. If it counted too, adding one
# algorithm would train all the others again.
_UNCOUNTED = "fewfit.classifiers.names"


@cache
def file_of(module: str) -> Path:
    return PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")


@cache
def _read(module: str) -> tuple[str, frozenset[str]]:
    """A module's digest, and the modules of this package that it imports."""
    source = file_of(module).read_bytes()
    names = set()
    for origin, members, plain in _IMPORT.findall(source.decode()):
        names |= {origin, plain}
        if not _is_module(origin):  # but a package, whose members may be modules
            names |= {f"{origin}.{name}" for name in re.findall(r"\w+", members)}
    return hashlib.sha256(source).hexdigest(), frozenset(filter(_is_module, names))


@cache
def _is_module(name: str) -> bool:
    return "." in name and file_of(name).is_file()


def module_digests(modules: Iterable[str]) -> dict[str, str]:
    """The digest of each of these modules of the package, and of all that they import from it."""
    digests: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        if module not in digests and module != _UNCOUNTED:
            digests[module], imported = _read(module)
            waiting.extend(imported)
    return dict(sorted(digests.items()))
