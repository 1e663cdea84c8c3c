"""Finding a table's labelling job, and adding the keys that it remembers to those given."""

import os
from pathlib import Path
from typing import Any

from fewfit.api.calls import as_key, is_path
from fewfit.datasets.rounds.job_file import remembered
from fewfit.datasets.rounds.names import FOLDER, JOB
from fewfit.datasets.sheets.quoting import listed, quoted
from fewfit.errors import InputError
from fewfit.notes import say
from fewfit.ownership import is_among
from fewfit.remedies import LISTS, option
from fewfit.specs import COLUMN_KEYS

_ROLES = ("drop", "nominal", "numeric", "text")  # a column has one of them


def with_job(data: Any, keys: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The job is the one that `labels` names, or else that of this table beside it. "" is none."""
    keys = {key: value for key, value in keys.items() if value is not None}
    if "labels" not in keys and is_path(data) and (folder := _beside(data, keys.get("target"))):
        say(f"Using the labels and the settings of the job in {os.path.relpath(folder)}.")
        keys["labels"] = folder
    if not keys.get("labels"):
        return data, keys
    job = remembered(folder := Path(keys["labels"]).expanduser())
    # The class list may change later, so it is read with the labels.
    own = {key: job[key] for key in COLUMN_KEYS if key in job and key != "classes"}
    return data, merged(folder, own, keys)


def table_of_job(folder: Any) -> str | None:
    """For a call that names no table."""
    folder = Path(folder or FOLDER).expanduser()
    if (job := remembered(folder)) and "table" not in job:
        raise InputError(
            f"The job in {folder} is of a DataFrame, which it does not keep. Give it again: "
            f"LabellingJob({str(folder)!r}, frame)."
        )
    if job and not Path(job["table"]).is_file():
        raise InputError(
            f"{os.path.relpath(job['table'])}: the job's table is no longer there. If it has "
            "moved, name it once, as in: fewfit next DATA"
        )
    return os.path.relpath(job["table"]) if job else None


def merged(folder: Path, before: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """Lists of columns add up, so that one more `drop` does not bring another column back."""
    if "target" in before and not _is_same(target := given.get("target"), before["target"]):
        raise InputError(
            f"{folder} is the job for {quoted(before['target'])}. For {quoted(str(target))}, name "
            f"a folder of its own, as in {option('labels', f'{folder}-{target}')}."
        )
    lists = {key: as_key("drop", given[key]) for key in (*LISTS, "show") if key in given}
    placed = {name for key in _ROLES for name in lists.get(key, ())}
    before = before | {key: {*as_key(key, before.get(key, ()))} - placed for key in _ROLES}
    added = {key: [*as_key("drop", before.get(key, ())), *new] for key, new in lists.items() if new}
    return before | given | added


def _is_same(target: Any, remembered: str) -> bool:
    return target is None or as_key("target", target).split() == remembered.split()


def _beside(data: Any, target: Any) -> Path | None:
    table, found = Path(data).expanduser(), set()
    for file in (file for start in {Path(), table.parent} for file in start.glob(f"*/{JOB}")):
        try:
            job = remembered(file.parent)
        except (InputError, OSError):
            if file.parent.name == FOLDER:
                raise
            continue  # some other program's file
        if "table" in job and is_among(table, [job["table"]]) and _is_same(target, job["target"]):
            found.add(file.parent.resolve())
    if len(found) > 1:
        folders = listed(sorted(map(os.path.relpath, found)))
        raise InputError(f"{data} has the jobs {folders}. Name one with {option('labels')}.")
    return found.pop() if found else None
