"""The configuration that `fewfit run` hands to Snakemake, and that is saved with the results."""

import hashlib
from pathlib import Path
from typing import Any

import yaml

from fewfit.files import cache_folder, write_text
from fewfit.publishing.contents import CONFIG, CONFIG_HEADER, DRAFTS, Contents
from fewfit.report.outputs import RECORD
from fewfit.study.config_file import read_config


def is_saved(path: str | Path) -> bool:
    return Path(path).name == CONFIG and Contents(Path(path).parent).is_ours(CONFIG)


def follows_its_folder(path: str | Path, written: dict[str, Any]) -> bool:
    """Whether it is a saved study whose `results` the user has not pointed elsewhere."""
    if not is_saved(path):
        return False
    record, results = Contents(Path(path).parent).record, written.get("results")
    if record:
        return results in (None, record["study"]["results"])
    return results is None or Path(str(results)).is_absolute()  # as fewfit writes it


def says_the_same(saved: Path, config: dict[str, Any]) -> bool:
    try:
        return read_config(saved) == config
    except ValueError:
        return False


def draft(whole: dict[str, Any], dry_run: bool) -> Path:
    """The file for Snakemake to read. It replaces the saved one only together with the tables."""
    results = Path(whole["results"])
    saved = results / CONFIG
    if says_the_same(saved, whole):
        return saved  # with the user's comments
    text = CONFIG_HEADER + yaml.safe_dump(whole, sort_keys=False, allow_unicode=True)
    path = _named(cache_folder("drafts") if dry_run else results / DRAFTS, text.encode())
    write_text(path, text)
    if not dry_run and not (results / RECORD).exists() and _is_unedited(saved):
        write_text(saved, text)  # so that a first run that fails can be resumed from it
    return path


def _is_unedited(saved: Path) -> bool:
    return not saved.exists() or _named(saved.parent / DRAFTS, saved.read_bytes()).exists()


def _named(folder: Path, content: bytes) -> Path:
    return folder / f"{hashlib.sha256(content).hexdigest()[:16]}.yaml"
