"""The source files and libraries behind a scikit-learn estimator, found without importing it."""

import ast
import site
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from fewfit.specs import DISTRIBUTIONS


@dataclass
class Code:
    files: set[Path] = field(default_factory=set)
    libraries: dict[str, str] = field(default_factory=dict)
    own_modules: set[str] = field(default_factory=set)  # of fewfit


def code_behind(estimator: str, start: Path) -> Code:
    """Files are followed through their imports; an installed library counts by its version."""
    code = Code()
    file, _, _ = estimator.rpartition(":")
    if file:
        _follow_file(Path(file), [Path(file).parent, start], code)
    else:
        _follow_module(estimator, [start], code)
    return code


def distribution_of(package: str) -> str:
    return DISTRIBUTIONS.get(package, package)


@cache
def version_of(package: str) -> str:
    try:
        return metadata.version(distribution_of(package))
    except metadata.PackageNotFoundError:
        return ", ".join(map(metadata.version, sorted(set(_providers().get(package, [])))))


_providers = cache(metadata.packages_distributions)


def _follow_file(path: Path, folders: list[Path], code: Code) -> None:
    if path in code.files or not path.is_file():
        return
    code.files.add(path)
    for level, name in _imports(path):
        if level:
            _follow_parts(path.parents[level - 1], name.split("."), folders, code)
        else:
            _follow_module(name, folders, code)


def _follow_module(name: str, folders: list[Path], code: Code) -> None:
    package = name.partition(".")[0]
    if package == "fewfit":
        code.own_modules.add(name)
        return
    if package in sys.stdlib_module_names or package == "__main__":
        return
    # Either of the two may be the one that is imported, and one too many costs only a rerun.
    for spec in PathFinder.find_spec(package, list(map(str, folders))), find_spec(package):
        if spec is None:
            continue
        for place in spec.submodule_search_locations or [spec.origin or ""]:
            root = Path(place).resolve().parent
            installed = root in _installed_folders()
            if installed or (root not in folders and version_of(package)):
                code.libraries[package] = version_of(package)
            if not (installed and code.libraries[package]):
                _follow_parts(root, name.split("."), folders, code)


def _follow_parts(folder: Path, parts: list[str], folders: list[Path], code: Code) -> None:
    """Every module that importing these dotted parts would run."""
    _follow_file(folder / "__init__.py", folders, code)
    if parts and parts[0]:
        _follow_file(folder / f"{parts[0]}.py", folders, code)
        _follow_parts(folder / parts[0], parts[1:], folders, code)


def _imports(path: Path) -> Iterator[tuple[int, str]]:
    try:
        tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):
        return  # its job reports that
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            prefix = f"{node.module}." if node.module else ""
            yield from ((node.level, prefix + alias.name) for alias in node.names)


@cache
def _installed_folders() -> set[Path]:
    paths = sysconfig.get_paths()
    folders = [*site.getsitepackages(), site.getusersitepackages(), paths["platlib"]]
    return {Path(folder).resolve() for folder in folders}
