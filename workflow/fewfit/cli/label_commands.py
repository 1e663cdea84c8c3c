"""The arguments of the commands on a labelling job. Their work is imported only to run it."""

import argparse
import math
from functools import partial
from importlib import import_module
from typing import Any

from fewfit.cli.flags import FORCE, add_column_flags, add_job_flags, comma_list, whole
from fewfit.datasets.rounds.names import FORMATS
from fewfit.metrics.definitions import METRICS

COUNT, MOST = 20, 100_000


def add_commands(subparsers: Any) -> None:
    for add in _add_label, _add_next, _add_classes, _add_review, _add_export:
        add(subparsers)


def _add_label(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "label",
        help="label rows in the browser, one key for each",
        description="Open the job in a browser. It prints its address, and runs until Ctrl-C.",
    )
    _add_data(parser)
    parser.add_argument("--port", metavar="N", type=whole(0, 65_535), help="default: any free one")
    parser.add_argument(
        "--host", metavar="H", default="127.0.0.1", help="the address to listen on, for a team"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    _add_settings(parser)
    add_column_flags(parser)
    parser.set_defaults(func=partial(_run, "label"), format=None, labellers=None)


def _add_next(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "next",
        help="write the next rows to label, and say how good the model is",
        description="Write a round of rows to the folder that --labels names (default: labels). "
        "Fill in their target, and run `fewfit next` again.",
    )
    _add_data_and_count(parser)
    _add_settings(parser)
    parser.add_argument("--format", choices=FORMATS, help="of the rounds (default: xlsx)")
    parser.add_argument(
        "--labellers", metavar="A,B", type=comma_list, help="write a file for each of these people"
    )
    add_column_flags(parser)
    parser.set_defaults(func=partial(_run, "next_round"))


def _add_classes(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "classes",
        help="list a job's classes, or change them",
        description="List the classes and the open questions. No change loses a label.",
    )
    for flag, metavar, purpose in (
        ("--rename", "OLD=NEW", "rename a class, or merge it into one that exists"),
        ("--remove", "CLASS", "take away a class that has no labels"),
    ):
        parser.add_argument(flag, metavar=metavar, action="append", default=[], help=purpose)
    parser.add_argument(
        "--add",
        metavar="A,B",
        type=comma_list,
        action="extend",
        default=[],
        help="make them classes",
    )
    parser.add_argument("--split", metavar="CLASS", help="ask for that class's rows again")
    parser.add_argument("--accept", action="store_true", help="take each question's likely answer")
    parser.add_argument("--undo", action="store_true", help="undo the latest change")
    add_job_flags(parser)
    parser.set_defaults(func=partial(_run, "classes"))


def _add_review(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "review",
        help="list the labels to look at again",
        description="List the disagreements, and then the labels that held-out models doubt most. "
        "In a job, they are written as a round.",
    )
    _add_data_and_count(parser)
    _add_out(parser, "default outside a job: DATA's name with -review.csv")
    add_column_flags(parser)
    parser.set_defaults(func=partial(_run, "review"))


def _add_export(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "export",
        help="write a job's table with its labels",
        description="Write the table with each row's label, who gave it, and a prediction where "
        "it has none.",
    )
    _add_out(parser, "or .ris; default: the table's name with -labelled.csv")
    parser.add_argument("--labels", metavar="FOLDER", help="the job (default: labels)")
    parser.set_defaults(func=partial(_run, "export"))


def _add_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--target-score", metavar="S", type=_number, help="say whether it is reached, such as 0.9"
    )
    parser.add_argument("--find", metavar="CLASS", help="ask for its likeliest rows first")
    for flag, metavar, purpose in (
        ("--recall", "R", "with --find, the share of those rows to find (default: 0.95)"),
        ("--accuracy", "A", "say what share of the rows can be automatic at this accuracy"),
        ("--automate", "SHARE", "with --accuracy, the share at which to stop (default: 0.5)"),
    ):
        parser.add_argument(flag, metavar=metavar, type=_number, help=purpose)
    parser.add_argument(
        "--metric",
        metavar="NAME",
        choices=[name for name, metric in METRICS.items() if metric.can_lead],
        help="of the score (default: auc, and accuracy for over two classes)",
    )
    parser.add_argument("--seed", metavar="N", type=whole(0, 2**31), help="default: 0")
    parser.add_argument(
        "--show",
        metavar="A,B",
        type=comma_list,
        action="extend",
        help="dropped columns that labellers should see all the same",
    )
    parser.add_argument(
        "--overlap", metavar="SHARE", type=_number, help="of the rows, that go to two labellers"
    )


def _add_data(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data",
        nargs="?",
        metavar="DATA",
        help="CSV, TSV, Excel, Parquet, ARFF or RIS; default: the job's table",
    )


def _add_data_and_count(parser: argparse.ArgumentParser) -> None:
    _add_data(parser)
    parser.add_argument(
        "--count", metavar="N", type=whole(1, MOST), default=COUNT, help=f"default: {COUNT} rows"
    )


def _add_out(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument("--out", metavar="FILE", help=f"a .csv or .xlsx file; {default}")
    parser.add_argument("--force", action="store_true", help=FORCE)


def _number(text: str) -> float:
    try:
        if math.isfinite(float(text)):
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f'should be a number such as 0.9, not "{text}"')


def _run(command: str, options: argparse.Namespace) -> None:
    getattr(import_module(f"fewfit.cli.{command}"), command)(options)
