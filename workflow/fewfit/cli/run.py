"""`fewfit run`: write a study's configuration, and start the Snakefile on it."""

import argparse
import os
import re
import sys
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any

import platformdirs

from fewfit.analysis.outputs import result_paths
from fewfit.cli import drafts
from fewfit.cli.aside import aside
from fewfit.cli.flags import COLUMN_FLAGS, PROTOCOL_FLAGS, as_flag, comma_list, dataset_from_flags
from fewfit.datasets.rounds.names import files_of
from fewfit.errors import InputError
from fewfit.files import cache_folder
from fewfit.locations import ROOT
from fewfit.pipeline import housekeeping, remarks
from fewfit.pipeline.plan import Plan
from fewfit.pipeline.saved import is_saved, read_study
from fewfit.publishing import lock
from fewfit.publishing.contents import CONFIG, Contents
from fewfit.specs import Study
from fewfit.study.config import hand_on_login, naming_its_source, parse_study, usual_group

_PATHS = ("path", "labels", "text_model", "estimator", "query")  # the keys that can name a file
_DRY_RUN = re.compile(r"--dry[\w-]*|-[a-zA-Z]*n[a-zA-Z]*")


def run(options: argparse.Namespace) -> None:
    if options.data is None and options.configfile is None:
        raise InputError("name a table, as in `fewfit run churn.csv --target Churn`.")
    if options.data is not None and options.data.endswith((".yaml", ".yml")):
        raise InputError(f"{options.data} is no table. For a study, use --configfile.")
    if options.cores not in (None, "all") and not (
        options.cores.isdecimal() and int(options.cores)
    ):
        raise InputError(f"--cores: should be a number from 1 up, not {options.cores!r}.")
    written = read_study(options.configfile) if options.configfile else {}
    flagged = _from_flags(options)
    config = _merged(written, flagged)
    try:
        study = parse_study(config, Path.cwd())
    except InputError as error:
        raise naming_its_source(error, [(options.configfile, written), ("", flagged)]) from None
    results, dry_run = Path(study.results), any(map(_DRY_RUN.fullmatch, options.for_snakemake))
    # A file of the user's own that is named study.yaml may lie in the results folder, and stays.
    own = results / CONFIG
    as_written = not is_saved(own) and drafts.says_the_same(own, config)
    inputs = [file for spec in study.datasets for file in files_of(spec)]
    Contents(results).claim([*result_paths(study), *([] if as_written else [CONFIG])], inputs)

    _give_snakemake_a_cache()
    if options.data is not None:
        with aside(lambda: _first_look(study, dry_run)) as wait:
            # With a table that was read before, there may turn out to be nothing to do.
            if not Path(Plan(study, Path.cwd()).prepared(study.datasets[0].name)).exists():
                import_module("snakemake.cli")
            wait()
    if not dry_run:
        lock.hold(results)
    file = own if as_written else drafts.draft(_whole(config, study), study, dry_run)
    hand_on_login(config)
    plan = Plan(study, Path.cwd(), absolute=True, config_files=[file])
    if not options.for_snakemake and housekeeping.is_up_to_date(plan):
        print(remarks.with_nothing_to_do(plan))  # as Snakemake would, after some seconds
    else:
        start_snakemake(_for_snakemake(file, study.results, options))


def _first_look(study: Study, dry_run: bool) -> None:
    from fewfit.cli.first_look import first_look

    first_look(study, dry_run)


def _from_flags(options: argparse.Namespace) -> dict[str, Any]:
    """The keys that the flags set."""
    flags = {key: value for key, value in vars(options).items() if value is not None}
    keys = ("results", "classifiers", "metrics", "target_score")
    config = {key: flags[key] for key in keys if key in flags}
    if protocol := {key: flags[key] for key in PROTOCOL_FLAGS if key in flags}:
        if protocol.get("sizes", "")[:1].isdecimal():
            protocol["sizes"] = comma_list(protocol["sizes"])
        config["protocol"] = protocol
    if options.data is not None:
        spec = asdict(dataset_from_flags(options))
        config["advice"] = "flags"
        config["datasets"] = [
            {key: value for key, value in spec.items() if value not in (None, [])}
        ]
    elif stray := [flag for flag in COLUMN_FLAGS if flag in flags]:
        raise InputError(
            f"{as_flag(stray[0])} goes with a DATA file. In a study, set it in `datasets`."
        )
    return config


def _merged(written: dict[str, Any], flagged: dict[str, Any]) -> dict[str, Any]:
    protocol = written.get("protocol", {})
    if isinstance(protocol, dict):
        protocol = protocol | flagged.get("protocol", {})
    return written | flagged | ({"protocol": protocol} if protocol != {} else {})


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


def _for_snakemake(config: Path, results: str, options: argparse.Namespace) -> list[str]:
    cores, extra = options.cores, options.for_snakemake
    words = ["--configfile", str(config), "--workflow-profile", str(ROOT / "profiles" / "default")]
    elsewhere = any(word.startswith(("--profile", "--executor")) for word in extra)
    if cores or not elsewhere:
        words += ["--cores", cores or "all"]
    if not os.access(".", os.W_OK):
        words += ["--directory", results]  # for Snakemake's own folder
    return [*words, "--snakefile", str(ROOT / "Snakefile"), *_with_carried_profile(extra)]


def start_snakemake(arguments: list[str]) -> None:
    """In this process, which has checked and fingerprinted the study already. It never returns."""
    from snakemake.cli import main

    sys.stdout.flush()
    main(arguments)


def _with_carried_profile(words: list[str]) -> list[str]:
    """`--profile profiles/slurm` means the package's copy where the user has none."""
    carried = "profiles/slurm"
    words = [part for word in words for part in _split_profile(word)]
    return [
        str(ROOT / carried) if word == carried and not Path(carried).exists() else word
        for word in words
    ]


def _split_profile(word: str) -> list[str]:
    return word.split("=", 1) if word.startswith("--profile=") else [word]
