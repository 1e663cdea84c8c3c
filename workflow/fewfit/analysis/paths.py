"""Where a study's files are. Its tables only name them, since tables are handed on.

The places are in a file beside the tables, relative to the results folder, so that a copy of a
project reads the copy's files.
"""

import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from fewfit.analysis.checksums import read_checksums
from fewfit.ownership import EARLIER

PATHS = "study-paths.json"
ORIGIN = "cache/origin/results"  # where the folder was when its study was published
_WITH_PATHS = ("datasets", "classifiers", "mirror", "baselines")
_HERE = "."  # the `results` of a record. An earlier release's has the folder's path instead
# A folder's name may hold spaces, but does not end where another path or an address starts.
_FOLDER = r"""[^/\s][^/\n]{0,254}(?<![\s:])(?<!\s['"(])(?<![\s'"(]~)(?<![\s'"(]\.\.)/"""
_FOLDERS = re.compile(rf"(?<![\w./)\]}}>*])(?:file://|~|\.\.)?/(?:{_FOLDER})+")

Config = dict[str, Any]  # a configuration, or a `Study` as a record holds it
Change = Callable[[str], str]


def with_paths(config: Config, change: Change) -> Config:
    """With a change to each value that may be a path, but for `results`. Nothing is checked."""

    def changed(key: Any, value: Any) -> Any:
        if isinstance(value, list):
            return [changed(key, each) for each in value]
        if isinstance(value, dict) and key in (
            "datasets",
            "classifiers",
            "early",
            "late",
            "leaves",
        ):
            return with_paths(value, change)
        if not isinstance(value, str):
            return value
        if key in ("estimator", "query"):
            file, _, name = value.rpartition(":")
            return f"{change(file)}:{name}" if file.endswith(".py") else value
        is_path = key in ("path", "labels", "text_model", "mirror", "baselines")
        return change(value) if is_path else value

    return {key: changed(key, value) for key, value in config.items()}


def paths_in(config: Config) -> list[str]:
    """The absolute ones."""
    found: dict[str, str] = {}
    with_paths(config, lambda path: found.setdefault(path, path))
    return [path for path in found if path.startswith("/")]


@dataclass(frozen=True)
class Paths:
    """A path is written as a user would in the project: relative inside it, and else absolute."""

    fewfit_paths: dict[str, str] = field(default_factory=dict)  # each one, from the results folder
    results: str | None = None
    study: Config = field(default_factory=dict)  # the parts of which the record tells less
    config: str | None = None  # study.yaml as it was saved, since users edit that to vary the study

    @classmethod
    def of(cls, study: Config, project: Path) -> "Paths":
        """For a study whose paths are absolute."""
        results = _plain(study["results"], project)
        relative = {
            written(path, results, project): os.path.relpath(_plain(path, project), _home(results))
            for path in paths_in(study)
        }
        own = with_paths(study, partial(written, results=results, project=project))
        public = _named(study)
        parts = {key: own[key] for key in _WITH_PATHS if own[key] != public[key]}
        return cls(relative, written(str(results), results, project), parts)

    @property
    def is_needed(self) -> bool:
        return bool(self.fewfit_paths or self.study or self.config)

    def to_bytes(self) -> bytes:
        return json.dumps(asdict(self), indent=1).encode()

    def usable(self, config: Config, results: Path) -> Config:
        """With absolute paths for the folder as it lies now. Any that is not listed stays."""
        return with_paths(config, partial(self._found, _home(Path(os.path.abspath(results)))))  # noqa: PTH100

    def _found(self, home: Path, path: str) -> str:
        if path not in self.fewfit_paths:
            return path
        places = [os.path.normpath(home / self.fewfit_paths[path])]
        if path.startswith("/"):  # outside the project, so it need not have moved with it
            places.append(path)
        elif not self._is_in_a_project(home):  # the results folder was moved or copied alone
            with suppress(OSError):
                origin = _home(Path(os.fsdecode((home / ORIGIN).read_bytes())))
                places.append(os.path.normpath(origin / self.fewfit_paths[path]))
        return next(filter(os.path.exists, places), places[0])

    def _is_in_a_project(self, home: Path) -> bool:
        """Then a file that is not there has been removed, and the original's is no stand-in."""
        projects = (each for each in (home, *home.parents) if each / str(self.results) == home)
        return any((project / ".snakemake").is_dir() for project in projects)


def written(path: str, results: Path, project: Path) -> str:
    if not path.startswith("/"):
        return path
    plain = _plain(path, project)
    if not (plain.is_relative_to(project) and _plain(results, project).is_relative_to(project)):
        return str(plain)
    relative = str(plain.relative_to(project))
    return f"./{relative}" if relative in ("paper", "wide") else relative  # not those baselines


def read_paths(results: Path, record: dict[str, Any] | None) -> Paths:
    """Those of the folder's study. Without their file, all that its record tells."""
    study = record["study"] if record else {}
    with suppress(OSError, ValueError, TypeError, AttributeError):
        paths = Paths(**json.loads((results / PATHS).read_bytes()))
        ours, theirs = _named(paths.usable(paths.study, results)), _named(study)
        if not record or all(ours[key] == theirs.get(key) for key in paths.study):
            return paths
    sums, then = read_checksums(results), study.get("results", _HERE)
    relative = {path: os.path.relpath(path, _home(Path(then))) for path in paths_in(study)}
    return Paths(
        relative if then.startswith("/") else {},
        None if then == _HERE else then,
        config=sums.config if sums else None,
    )


def usable_config(results: Path, record: dict[str, Any]) -> Config:
    """The record's study, with the paths that lead to its files today."""
    paths = read_paths(results, record)
    study = paths.usable(record["study"] | paths.study, results)
    return study | {"results": os.path.abspath(results)}  # noqa: PTH100


def without_paths(record: dict[str, Any]) -> dict[str, Any]:
    """A run's record, with only the name of each file and folder."""
    known = sorted(paths_in(record["study"]), key=len, reverse=True)

    def named(text: str) -> str:
        for path in known:
            text = text.replace(path, _name(path))
        return text

    datasets = {}
    for name, about in record["datasets"].items():
        said = {key: about[key] for key in ("notes", "findings") if key in about}
        datasets[name] = about | _with_texts(said, named)
        if model := about.get("text_model"):
            datasets[name]["text_model"] = model | {"name": _name(model["name"])}
    shown = record | {"study": _named(record["study"]), "datasets": datasets}
    if "stored_versions" in record:
        versions = shown["stored_versions"] = {}
        for number, (baseline, each) in enumerate(record["stored_versions"].items(), 1):
            name = _name(baseline)
            versions[f"{name} ({number})" if name in versions else name] = each
    return shown


def without_folders(text: str) -> str:
    """For a text that fewfit did not write, such as an estimator's error."""
    if len(Path.home().parts) > 2:  # its own name is the user's
        text = re.sub(rf"{re.escape(str(Path.home()))}(?![\w.-])", "~", text)
    return _FOLDERS.sub("", text)


def _named(study: Config) -> Config:
    named = with_paths(study, _name) | {"results": _HERE}
    if named.get("mirror") != study.get("mirror"):  # a folder, whose name tells a reader nothing
        named["mirror"] = None
    if "classifiers" in named:  # whose params may hold any path
        named["classifiers"] = _with_texts(named["classifiers"], without_folders)
    return named


def _name(path: str) -> str:
    return Path(os.path.normpath(path)).name if path.startswith(("/", "file://")) else path


def _with_texts(value: Any, change: Change) -> Any:
    if isinstance(value, dict):
        return {key: _with_texts(each, change) for key, each in value.items()}
    if isinstance(value, list):
        return [_with_texts(each, change) for each in value]
    return change(value) if isinstance(value, str) else value


def _plain(path: str | Path, project: Path) -> Path:
    """Links stay as they are, unless one is only another way into the project."""
    given = Path(path)
    real = Path(os.path.normpath(given.parent.resolve() / given.name))
    leads_in = real.is_relative_to(project) and not given.is_relative_to(project)
    return real if leads_in or ".." in given.parts else given


def _home(results: Path) -> Path:
    """The folder that relative paths start at: a study that was replaced keeps its own."""
    while results.parent.name == EARLIER:
        results = results.parents[1]
    return results
