"""The configuration that `fewfit run` hands to Snakemake, and that is saved with the results."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import yaml

from fewfit.analysis.outputs import RECORD
from fewfit.analysis.paths import PATHS, Paths
from fewfit.files import cache_folder, write_text
from fewfit.fingerprints.identity import digest
from fewfit.pipeline.saved import read_study, with_config
from fewfit.publishing.contents import CONFIG, DRAFTS, Contents
from fewfit.specs import Study
from fewfit.study.config_file import read_config


def says_the_same(saved: Path, config: dict[str, Any]) -> bool:
    try:
        return read_config(saved) == config
    except ValueError:
        return False


def draft(whole: dict[str, Any], study: Study, dry_run: bool) -> Path:
    """The file for Snakemake to read. It replaces the saved one only together with the tables."""
    results = Path(study.results)
    saved = results / CONFIG
    paths = with_config(Paths.of(asdict(study), Path.cwd()), whole, Path.cwd())
    text = str(paths.config)
    if says_the_same(saved, yaml.safe_load(text)) and read_study(saved) == whole:
        return saved  # with the user's comments
    path = (cache_folder("drafts") if dry_run else results / DRAFTS) / f"{digest(whole)}.yaml"
    write_text(path, yaml.safe_dump(whole, sort_keys=False, allow_unicode=True))
    if not dry_run and not (results / RECORD).exists() and _is_unedited(saved):
        # So that a first run that fails can be resumed from it.
        write_text(results / PATHS, paths.to_bytes().decode())
        write_text(saved, text)
    return path


def _is_unedited(saved: Path) -> bool:
    as_saved = Contents(saved.parent).paths.config or ""
    return not saved.exists() or saved.read_bytes() == as_saved.encode()
