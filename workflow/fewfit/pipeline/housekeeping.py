"""Keeping the cache of a results folder sound: nothing damaged, outdated or superseded."""

import os
import re
import uuid
from contextlib import suppress
from pathlib import Path

from fewfit.analysis.outputs import result_paths
from fewfit.analysis.paths import PATHS
from fewfit.files import LEFT_OVER, remove, sha256, write_text
from fewfit.fingerprints import late_imports
from fewfit.fingerprints.identity import digest
from fewfit.ownership import EARLIER, is_among
from fewfit.pipeline.plan import Plan
from fewfit.pipeline.sharing import JOINT, MORE_MEMBERS
from fewfit.publishing.contents import CONFIG, DRAFTS, Contents
from fewfit.study.names import NAME

_END_OF_ZIP, _END_LENGTH = b"PK\x05\x06", 22
# A user may keep a `cache` or `logs` of their own here, so only such names are ever removed.
_FINGERPRINTED = re.compile(r"[0-9a-f]{16}(-\d+|\.npz|\.json|\.yaml|(\.batches)?\.log)?")


def mark_outdated(plan: Plan) -> None:
    """Make an input of `deliver` newer than results that are no longer right.

    Snakemake would otherwise take a file that is asked for, and is there, as up to date.
    """
    if Path(plan.path("tables")).is_dir():
        write_text(_mark(plan), uuid.uuid4().hex)


def outdated_mark(plan: Plan) -> list[str]:
    return [str(_mark(plan))] if _mark(plan).exists() else []


def _mark(plan: Plan) -> Path:
    """In Snakemake's own folder, since a dry run must leave the results as they are."""
    return Path(".snakemake", "fewfit", f"outdated-{digest(plan.study.results)}")


def is_up_to_date(plan: Plan) -> bool:
    """Whether a run of the whole study would find nothing to do, and nothing to remark on."""
    if not (Path(plan.published).exists() and is_whole(plan, Contents(plan.results))):
        return False
    return not damaged(plan) and not imports_changed(plan)


def is_whole(plan: Plan, contents: Contents) -> bool:
    """Whether the results folder holds all of this very study."""
    beside = {CONFIG: plan.paths.config, PATHS: plan.paths.is_needed}
    if any(needed and not Path(plan.path(name)).exists() for name, needed in beside.items()):
        return False
    return contents.is_whole(plan.fingerprints["study"], result_paths(plan.study))


def damaged(plan: Plan) -> list[Path]:
    """Cached files that were cut short."""
    archives: list[Path] = []
    for dataset in plan.datasets:
        archives += map(Path, dict.fromkeys(_stages(plan, dataset).values()))
        for classifier in plan.classifiers:
            archives += Path(plan.score_folder(dataset, classifier)).glob("*.npz")
    found = [path for path in archives if path.exists() and not _is_whole(path)]
    for name, file in plan.files_to_download.items():
        path = Path(plan.download(name))
        if path.exists() and sha256(path) != file["sha256"]:
            found.append(path)
    return found


def imports_changed(plan: Plan) -> dict[Path, str]:
    """Each folder of scores that rests on a changed file outside its fingerprint, and that file."""
    folders = (
        Path(plan.score_folder(dataset, spec.name))
        for dataset in plan.datasets
        for spec in plan.study.trained
        if spec.references
    )
    return {folder: file for folder in folders if (file := late_imports.changed(folder))}


def remove_outdated(plan: Plan, files: list[Path], score_folders: list[Path]) -> None:
    """So that their jobs run again."""
    if score_folders:
        remove(Path(plan.staged()).parent)  # first, or a kill could leave it to pass as current
    for path in *files, *score_folders:
        remove(path)


def remove_superseded(plan: Plan) -> None:
    """Keep one version of each result. Those of names that have left the study stay."""
    for tree in "cache", "logs":
        _keep_only(plan.path(f"{tree}/staged"), Path(plan.staged()).name)
        for dataset in plan.datasets:
            for stage, kept in _stages(plan, dataset).items():
                _keep_only(plan.path(f"{tree}/{stage}/{dataset}"), Path(kept).stem)
            for classifier in plan.classifiers:
                folder = plan.path(f"{tree}/scores/{dataset}/{classifier}")
                _keep_only(folder, plan.key(dataset, classifier))
            for receipts in Path(plan.path(f"{tree}/scores/{dataset}")).glob(f"*{JOINT}*"):
                if re.fullmatch(NAME + MORE_MEMBERS, receipts.name):
                    _keep_only(str(receipts), "")
                    with suppress(OSError):
                        receipts.rmdir()
    for path in Path(plan.path(DRAFTS)).glob("*"):
        if _FINGERPRINTED.fullmatch(path.name) and not is_among(path, plan.inputs):
            remove(path)
    patterns = [f"{tree}/**/{LEFT_OVER}" for tree in ("cache", "tables", "figures")]
    for pattern in *patterns, LEFT_OVER, f"{EARLIER}/{LEFT_OVER}":
        for path in list(plan.results.glob(pattern)):
            remove(path)


def _stages(plan: Plan, dataset: str) -> dict[str, str]:
    """A data set's cached files, by their folders."""
    tables = {"data": plan.prepared(dataset), "embedded": plan.data(dataset)}
    return tables | {"splits": plan.splits(dataset)}


def _is_whole(archive: Path) -> bool:
    try:
        with archive.open("rb") as file:
            file.seek(-_END_LENGTH, os.SEEK_END)
            return file.read().startswith(_END_OF_ZIP)
    except OSError:
        return False


def _keep_only(folder: str, key: str) -> None:
    for path in Path(folder).glob("*"):
        if _FINGERPRINTED.fullmatch(path.name) and path.name.partition(".")[0] != key:
            remove(path)
