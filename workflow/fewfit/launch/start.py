"""Write a study's configuration, and start the Snakefile on it."""

import os
import re
import sys
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import platformdirs

from fewfit.analysis.outputs import result_paths
from fewfit.datasets.rounds.memory import Memory
from fewfit.datasets.rounds.names import files_of
from fewfit.errors import InputError
from fewfit.files import cache_folder
from fewfit.forked import in_a_fork
from fewfit.interrupts import ctrl_c_held
from fewfit.launch import drafts
from fewfit.locations import ROOT
from fewfit.pipeline import housekeeping, remarks
from fewfit.pipeline.nursery import READING, Nursery
from fewfit.pipeline.plan import Plan
from fewfit.pipeline.saved import is_saved, read_study
from fewfit.publishing import lock
from fewfit.publishing.contents import CONFIG, Contents
from fewfit.remedies import option
from fewfit.specs import DatasetSpec, Study
from fewfit.study.config import hand_on_login, naming_its_source, parse_study, usual_group

# The keys that can name a file.
_PATHS = ("path", "labels", "classes", "text_model", "estimator", "query")
# Bytes. A larger table is read in a fork, which gives its memory back. That costs a second import
# of pandas, which Snakemake's plugins load too.
SMALL_TABLE = 1_000_000
_DRY_RUN = re.compile(r"--dry[\w-]*|-[a-zA-Z]*n[a-zA-Z]*")


def start(
    configfile: str | None,
    given: dict[str, Any],
    has_table: bool,
    cores: str | None,
    extra: Sequence[str] = (),
) -> str:
    """It takes the process over, and returns only to say that there is nothing to do.

    The `given` keys override the file's, and `extra` are flags for Snakemake. With `has_table`,
    the study's one table is read at once.
    """
    if cores not in (None, "all") and not (str(cores).isdecimal() and int(str(cores))):
        raise InputError(f"{option('cores')}: should be a number from 1 up, not {cores!r}.")
    config, study = configured(configfile, given)
    results, dry_run = Path(study.results), any(map(_DRY_RUN.fullmatch, extra))
    # A file of the user's own that is named study.yaml may lie in the results folder, and stays.
    own = results / CONFIG
    as_written = not is_saved(own) and drafts.says_the_same(own, config)
    for spec in study.datasets:  # before any fingerprint is taken of its labels
        if spec.labels and not dry_run and Memory(spec.labels).unread():
            with in_a_fork(partial(_take_in, spec)) as wait:
                wait()
    inputs = [file for spec in study.datasets for file in files_of(spec)]
    Contents(results).claim([*result_paths(study), *([] if as_written else [CONFIG])], inputs)

    _give_snakemake_a_cache()
    if has_table:
        plan = Plan(study, Path.cwd())
        # With a table that was read before, there may turn out to be nothing to do.
        if is_new := not Path(plan.prepared(study.datasets[0].name)).exists():
            _begin_nursery(plan, extra, unlikely=READING)
        is_small = sum(Path(file).stat().st_size for file in inputs) < SMALL_TABLE
        with in_a_fork(lambda: _first_look(study, dry_run), unless=is_small) as wait:
            if is_new and not is_small:
                _import_snakemake()
            wait()
    if not dry_run:
        lock.hold(results)
    file = own if as_written else drafts.draft(_whole(config, study), study, dry_run)
    hand_on_login(config)
    plan = Plan(study, Path.cwd(), absolute=True, config_files=[file])
    if not extra and housekeeping.is_up_to_date(plan):
        return remarks.with_nothing_to_do(plan)  # as Snakemake would, after some seconds
    _begin_nursery(plan, extra)
    start_snakemake(_for_snakemake(file, study.results, cores, extra))
    return ""


def configured(configfile: str | None, given: dict[str, Any]) -> tuple[dict[str, Any], Study]:
    written = read_study(configfile) if configfile else {}
    config = merged(written, given)
    try:
        return config, parse_study(config, Path.cwd())
    except InputError as error:
        raise naming_its_source(error, [(configfile or "", written), ("", given)]) from None


def _begin_nursery(plan: Plan, extra: Sequence[str], unlikely: tuple[str, ...] = ()) -> None:
    """Unless flags for Snakemake may mean that no job runs here."""
    if not extra:
        Nursery.of(plan, unlikely)


def _first_look(study: Study, dry_run: bool) -> None:
    from fewfit.launch.first_look import first_look

    first_look(study, dry_run)


def _take_in(spec: DatasetSpec) -> None:
    from fewfit.datasets.open import take_in

    take_in(spec)


def merged(written: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    protocol = written.get("protocol", {})
    if isinstance(protocol, dict):
        protocol = protocol | given.get("protocol", {})
    return written | given | ({"protocol": protocol} if protocol != {} else {})


def _whole(config: dict[str, Any], study: Study) -> dict[str, Any]:
    """Every setting but those that the tables decide, with paths that hold from any directory."""
    classifiers = config.get("classifiers", usual_group(study.protocol))
    protocol = {key: each for key, each in asdict(study.protocol).items() if key not in study.unset}
    return study.as_config | {
        "protocol": protocol,
        "datasets": _anchored(config.get("datasets", "bundled"), study.datasets),
        "classifiers": _anchored(classifiers, study.classifiers),
    }


def _anchored(entries: Any, specs: list[Any]) -> list[Any]:
    named = {spec.name: spec for spec in specs}
    return [
        entry | {key: getattr(named[str(entry["name"])], key) for key in _PATHS if entry.get(key)}
        if isinstance(entry, dict) and str(entry["name"]) in named
        else entry
        for entry in (entries if isinstance(entries, list) else [entries])
    ]


def _give_snakemake_a_cache() -> None:
    """It stops where it cannot write to the user's cache folder."""
    if not cache_folder("other").is_relative_to(platformdirs.user_cache_dir()):
        os.environ["XDG_CACHE_HOME"] = str(cache_folder("other"))


def _for_snakemake(
    config: Path, results: str, cores: str | None, extra: Sequence[str]
) -> list[str]:
    words = ["--configfile", str(config), "--workflow-profile", str(ROOT / "profiles" / "default")]
    elsewhere = any(word.startswith(("--profile", "--executor")) for word in extra)
    if cores or not elsewhere:
        words += ["--cores", cores or "all"]
    if not os.access(".", os.W_OK):
        words += ["--directory", results]  # for Snakemake's own folder
    return [*words, "--snakefile", str(ROOT / "Snakefile"), *_with_carried_profile(extra)]


def start_snakemake(arguments: list[str]) -> None:
    """In this process, which has checked and fingerprinted the study already. It never returns."""
    sys.stdout.flush()
    _import_snakemake().main(arguments)


def _import_snakemake() -> ModuleType:
    with ctrl_c_held():
        return import_module("snakemake.cli")


def _with_carried_profile(words: Sequence[str]) -> list[str]:
    """`--profile profiles/slurm` means the package's copy where the user has none."""
    carried = "profiles/slurm"
    words = [part for word in words for part in _split_profile(word)]
    return [
        str(ROOT / carried) if word == carried and not Path(carried).exists() else word
        for word in words
    ]


def _split_profile(word: str) -> list[str]:
    return word.split("=", 1) if word.startswith("--profile=") else [word]
