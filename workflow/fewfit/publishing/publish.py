"""From a finished study in a folder of its own to the results folder."""

import json
import os
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fewfit.analysis import checksums
from fewfit.analysis.outputs import RECORD, result_paths
from fewfit.analysis.paths import ORIGIN, PATHS, Paths
from fewfit.files import atomic
from fewfit.ownership import is_among, place_to_keep
from fewfit.publishing.contents import CONFIG, Contents
from fewfit.publishing.ignoring import ignore
from fewfit.publishing.lock import turn_to_publish
from fewfit.publishing.switch import settle, switch
from fewfit.specs import Study


def publish(
    staged: Path,
    results: Path,
    inputs: Sequence[str],
    config: str | None,
    paths: Paths | None = None,
) -> str:
    """Replace the folder's study. Give a sentence on where the earlier one is kept, if it is.

    `config` is the new text of study.yaml, if there is one. `paths` says where the study's files
    are, and is None for a study that the folder holds already.
    """
    record = json.loads((staged / RECORD).read_bytes())
    fingerprints = record.get("fingerprints", {})
    names = result_paths(Study.from_dict(record["study"]))
    new = {name: staged / name for name in names if (staged / name).exists()}

    with turn_to_publish(results):
        settle(results)
        before = Contents(results)
        before.claim([*new, *([CONFIG] if config else [])], inputs)
        ours = {name for name in {*before.listed, *new, CONFIG, PATHS} if before.is_ours(name)}
        leaving = {name for name in ours if not is_among(results / name, inputs)}

        changes: dict[str, bytes | None] = dict.fromkeys(leaving)
        changes |= {name: path.read_bytes() for name, path in new.items()}
        is_same = bool(before.record and before.record["study"] == record["study"])
        now = paths or (before.paths if is_same else Paths())
        if config:
            changes[CONFIG] = config.encode()
            now = replace(now, config=config)
        elif CONFIG in ours - leaving:  # the study was started from it
            now = _keeping(before.paths, now, (results / CONFIG).read_text(encoding="utf-8"))
        elif is_same and {*now.fewfit_paths.values()} <= {*before.paths.fewfit_paths.values()}:
            changes.pop(CONFIG, None)
            now = _keeping(before.paths, now, before.paths.config)
        if now.is_needed:
            changes[PATHS] = now.to_bytes()
        sums = {name: checksums.checksum(path) for name, path in new.items()}
        listing = checksums.Checksums(fingerprints.get("study", ""), sums)
        changes[checksums.PATH] = listing.to_bytes()
        changes = {name: each for name, each in changes.items() if _differs(results / name, each)}

        replaced = ours & set(changes) - {PATHS}
        if before.is_carried_on_by(record["study"], fingerprints):
            replaced &= {*before.changed, *([CONFIG] if _config_was_edited(before) else [])}
        said = f"The earlier results are kept in {_keep(before, ours)}." if replaced else ""
        switch(results, changes)
        if paths:
            with atomic(results / ORIGIN) as temporary:
                temporary.write_bytes(os.fsencode(os.path.abspath(results)))  # noqa: PTH100
    return said


def _keeping(before: Paths, now: Paths, config: str | None) -> Paths:
    """For a study.yaml that stays, with its paths as they were written then."""
    listed = (before.fewfit_paths if config else {}) | now.fewfit_paths
    return replace(now, fewfit_paths=listed, config=config)


def _differs(path: Path, content: bytes | None) -> bool:
    return content != (path.read_bytes() if path.is_file() else None)


def _config_was_edited(before: Contents) -> bool:
    saved = before.paths.config
    return bool(saved and before.is_ours(CONFIG)) and _differs(
        before.results / CONFIG, str(saved).encode()
    )


def _keep(before: Contents, names: set[str]) -> Path:
    """Copy the folder's study to a results folder of its own."""
    results = before.results
    datasets = before.record["study"]["datasets"] if before.record else [{"name": "results"}]
    title = datasets[0]["name"] + (f"-and-{len(datasets) - 1}-more" if len(datasets) > 1 else "")
    place = place_to_keep(results, results / (RECORD if RECORD in names else min(names)), title)
    with atomic(place) as folder:
        ignore(folder)
        for name in names:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(results / name, folder / name)
        if _config_was_edited(before):
            (folder / CONFIG).rename(folder / f"edited-{CONFIG}")
            (folder / CONFIG).write_text(str(before.paths.config), encoding="utf-8")
    return place
