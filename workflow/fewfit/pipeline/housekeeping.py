"""Keeping a results folder sound: one run at a time, nothing damaged, nothing superseded."""

import fcntl
import json
import os
import shutil
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from fewfit.errors import InputError
from fewfit.files import PARTIAL, sha256, write_text
from fewfit.fingerprints import late_imports
from fewfit.pipeline.plan import Plan

_END_OF_ZIP, _END_LENGTH = b"PK\x05\x06", 22


def lock(results: Path) -> None:
    """Hold the folder until this process ends, however it ends: nothing is left to unlock."""
    (results / "cache").mkdir(parents=True, exist_ok=True)
    descriptor = os.open(results / "cache" / "lock", os.O_CREAT | os.O_WRONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InputError(
            f"results: another run is writing to {results.resolve()}. Wait for it, or choose "
            "another folder."
        ) from None
    except OSError:
        pass  # a file system without locks; outputs are still written whole or not at all


def last_record(plan: Plan) -> dict[str, Any] | None:
    try:
        record = json.loads(Path(plan.path("tables/run.json")).read_bytes())
    except (OSError, ValueError):
        return None
    return record if isinstance(record, dict) and "fingerprints" in record else None


def is_current(plan: Plan) -> bool:
    """Whether the stored tables are those of this study and this code."""
    record = last_record(plan)
    if record is None or not _ending(Path(plan.path("tables/scores.parquet"))).endswith(b"PAR1"):
        return False
    return bool(record["fingerprints"].get("study") == plan.fingerprints["study"])


def mark_outdated(plan: Plan) -> None:
    """Make the marker, an input of `gather`, newer than tables that are no longer right.

    Snakemake alone would miss that once .snakemake/ is lost, since the tables' paths are fixed.
    """
    if Path(plan.path("tables")).is_dir():
        write_text(plan.path("cache/outdated"), uuid.uuid4().hex)


def marker(plan: Plan) -> list[str]:
    path = plan.path("cache/outdated")
    return [path] if Path(path).exists() else []


def remove_damaged(plan: Plan) -> list[Path]:
    """Remove cached files that were cut short, so that their jobs run again."""
    archives = []
    for dataset in plan.datasets:
        archives += [Path(plan.data(dataset)), Path(plan.splits(dataset))]
        for classifier in plan.classifiers:
            archives += Path(plan.score_folder(dataset, classifier)).glob("*.npz")
    damaged = [
        path for path in archives if path.exists() and not _ending(path).startswith(_END_OF_ZIP)
    ]
    for name, file in plan.files_to_download.items():
        path = Path(plan.download(name))
        if path.exists() and sha256(path) != file["sha256"]:
            damaged.append(path)
    for path in damaged:
        path.unlink(missing_ok=True)
    return damaged


def remove_if_imports_changed(plan: Plan) -> dict[str, str]:
    """Remove scores that rest on a changed file outside their fingerprint: that file, by name."""
    causes = {}
    for dataset in plan.datasets:
        for classifier in plan.classifiers:
            folder = Path(plan.score_folder(dataset, classifier))
            if file := late_imports.changed(folder):
                shutil.rmtree(folder)
                causes[classifier] = file
    return causes


def remove_superseded(plan: Plan) -> None:
    """Keep one version of each result. Those of names that have left the study stay."""
    for dataset in plan.datasets:
        for stage, kept in ("data", plan.data(dataset)), ("splits", plan.splits(dataset)):
            for tree in "cache", "logs":
                _keep_only(Path(plan.path(f"{tree}/{stage}/{dataset}")), Path(kept).stem)
        for classifier in plan.classifiers:
            for tree in "cache", "logs":
                folder = Path(plan.path(f"{tree}/scores/{dataset}/{classifier}"))
                _keep_only(folder, plan.key(dataset, classifier))
    for tree in "cache", "tables", "figures":
        _remove(Path(plan.path(tree)).rglob(f".*{PARTIAL}"))


def _ending(path: Path) -> bytes:
    """A file's last bytes, which tell whether it is whole."""
    try:
        with path.open("rb") as file:
            file.seek(-_END_LENGTH, os.SEEK_END)
            return file.read()
    except OSError:
        return b""


def _keep_only(folder: Path, key: str) -> None:
    _remove(path for path in folder.glob("*") if not path.name.startswith(key))


def _remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)
