"""`fewfit run`: write a study's configuration, and start the Snakefile on it."""

import argparse
import os
import re
import signal
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from fewfit.cli import drafts
from fewfit.cli.flags import COLUMN_FLAGS, add_column_flags, as_flag, comma_list, dataset_from_flags
from fewfit.datasets.rounds.names import files_of
from fewfit.errors import InputError
from fewfit.files import cache_folder
from fewfit.locations import PACKAGE, ROOT
from fewfit.pipeline import housekeeping, remarks
from fewfit.pipeline.plan import Plan
from fewfit.publishing import lock
from fewfit.publishing.contents import CONFIG, Contents
from fewfit.report.outputs import result_paths
from fewfit.specs import Study
from fewfit.study.config import hand_on_login, naming_its_source, parse_study
from fewfit.study.config_file import read_config

PROTOCOL_FLAGS = {
    "folds": ("K", "folds of cross-validation (default: 10, or as many as the table allows)"),
    "repeats": ("R", "draws of each size in each fold (default: 10)"),
    "resampling": ("HOW", "kfold (default), holdout, monte-carlo or leave-one-out"),
    "test_fraction": ("F", "the share of test rows, for holdout and monte-carlo"),
    "sizes": ("A,B", "training sizes, powers or powers+full"),
    "max_size": ("N", "no draw is larger"),
    "max_test": ("N", "test on at most this many rows of a fold"),
    "draws": ("HOW", "random (default) or stratified"),
    "seed": ("N", "default: 0"),
}
_PATHS = ("path", "labels", "text_model", "estimator", "query")  # the keys that can name a file
_DRY_RUN = re.compile(r"--dry[\w-]*|-[a-zA-Z]*n[a-zA-Z]*")


def add_commands(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "run",
        help="run a study and write its report",
        usage="fewfit run (DATA --target COLUMN | --configfile FILE) [options] [-- for snakemake]",
    )
    parser.add_argument("data", nargs="?", metavar="DATA", help="CSV, TSV, Excel, Parquet or ARFF")
    parser.add_argument("--configfile", metavar="FILE", help="a study; flags override its keys")
    parser.add_argument("--out", dest="results", metavar="DIR", help="default: results")
    parser.add_argument("--cores", metavar="N", help="default: all")
    parser.add_argument("--classifiers", metavar="A,B", type=comma_list, help="see `fewfit list`")
    parser.add_argument("--metrics", metavar="A,B", type=comma_list, help="default: auc")
    parser.add_argument("--target-score", metavar="S", help="estimate the labels needed for it")
    add_column_flags(parser)
    protocol = parser.add_argument_group("protocol")
    for key, (metavar, purpose) in PROTOCOL_FLAGS.items():
        protocol.add_argument(as_flag(key), metavar=metavar, help=purpose)
    parser.set_defaults(func=run)


def run(options: argparse.Namespace) -> None:
    if options.data is None and options.configfile is None:
        raise InputError("name a table, as in `fewfit run churn.csv --target Churn`.")
    if options.data is not None and options.data.endswith((".yaml", ".yml")):
        raise InputError(f"{options.data} is no table. For a study, use --configfile.")
    if options.cores not in (None, "all") and not (
        options.cores.isdecimal() and int(options.cores)
    ):
        raise InputError(f"--cores: should be a number from 1 up, not {options.cores!r}.")
    written = read_config(options.configfile) if options.configfile else {}
    if options.configfile and drafts.follows_its_folder(options.configfile, written):
        # A folder of results may have been copied or moved since.
        written["results"] = str(Path(options.configfile).absolute().parent)
    flagged = _from_flags(options)
    config = _merged(written, flagged)
    try:
        study = parse_study(config, Path.cwd())
    except InputError as error:
        raise naming_its_source(error, [(options.configfile, written), ("", flagged)]) from None
    results, dry_run = Path(study.results), any(map(_DRY_RUN.fullmatch, options.for_snakemake))
    # A file of the user's own that is named study.yaml may lie in the results folder, and stays.
    own = results / CONFIG
    as_written = not drafts.is_saved(own) and drafts.says_the_same(own, config)
    inputs = [file for spec in study.datasets for file in files_of(spec)]
    Contents(results).claim([*result_paths(study), *([] if as_written else [CONFIG])], inputs)

    table = None
    if options.data is not None:
        from fewfit.cli import first_look

        study, table = first_look.with_what_was_found(study, first_look.read(study))
        found = {"copies": study.datasets[0].copies, "text": study.datasets[0].text}
        config["datasets"][0] |= {key: value for key, value in found.items() if value}
        study = first_look.suit_protocol(study, table, set(config["protocol"]))
    variables = {} if dry_run else lock.handed_on(results)
    if table and not dry_run:
        first_look.keep(study, table)
    file = own if as_written else drafts.draft(_whole(config, study), dry_run)
    hand_on_login(config)
    if not options.for_snakemake:  # which takes seconds to find the same
        plan = Plan(study, Path.cwd(), absolute=True, config_files=[file])
        if housekeeping.is_up_to_date(plan):
            print(remarks.with_nothing_to_do(plan))
            return
    _start_snakemake(file, study.results, options, variables)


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
        defaults = {"sizes": "powers+full"} if "datasets" in flagged else {}
        protocol = defaults | protocol | flagged.get("protocol", {})
    return written | flagged | ({"protocol": protocol} if protocol != {} else {})


def _whole(config: dict[str, Any], study: Study) -> dict[str, Any]:
    """Every setting, with paths that hold from any directory."""
    return asdict(study) | {
        "datasets": _anchored(config.get("datasets", "bundled"), study.datasets),
        "classifiers": _anchored(config.get("classifiers", "default"), study.classifiers),
    }


def _anchored(entries: Any, specs: list[Any]) -> list[Any]:
    named = {spec.name: spec for spec in specs}
    return [
        entry | {key: getattr(named[str(entry["name"])], key) for key in _PATHS if entry.get(key)}
        if isinstance(entry, dict)
        else entry
        for entry in (entries if isinstance(entries, list) else [entries])
    ]


def _start_snakemake(
    config: Path, results: str, options: argparse.Namespace, variables: dict[str, str]
) -> None:
    import platformdirs

    cores, extra = options.cores, options.for_snakemake
    command = [
        sys.executable,
        "-P",
        str(PACKAGE / "cli" / "launch.py"),
        "--configfile",
        str(config),
    ]
    command += ["--workflow-profile", str(ROOT / "profiles" / "default")]
    elsewhere = any(word.startswith(("--profile", "--executor")) for word in extra)
    if cores or not elsewhere:
        command += ["--cores", cores or "all"]
    if not os.access(".", os.W_OK):
        command += ["--directory", results]  # for Snakemake's own folder
    command += ["--snakefile", str(ROOT / "Snakefile"), *_with_carried_profile(extra)]

    # Snakemake stops where it cannot write to the user's cache folder.
    if not cache_folder("other").is_relative_to(platformdirs.user_cache_dir()):
        os.environ["XDG_CACHE_HOME"] = str(cache_folder("other"))
    sys.stdout.flush()
    # In place of this process, so that signals reach it and the table's memory is freed.
    _become(command, variables)


def _become(command: list[str], variables: dict[str, str]) -> None:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])  # until it can be caught
    os.environ.update(variables)
    try:
        os.execv(sys.executable, command)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
        for name in variables:
            del os.environ[name]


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
