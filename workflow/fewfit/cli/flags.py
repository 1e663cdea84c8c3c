"""The flags that say how to read a user's table."""

import argparse
import csv
import os
from collections.abc import Callable, Iterable
from typing import Any

from fewfit.errors import InputError

FORCE = "replace the file that --out names, even if it is your own"
PROTOCOL_FLAGS = {
    "folds": ("K", "folds of cross-validation (default: 10, or as many as the table allows)"),
    "repeats": ("R", "draws of each size in each fold (default: 10)"),
    "resampling": ("HOW", "kfold (default), holdout, monte-carlo, leave-one-out or prequential"),
    "test_fraction": ("F", "the share of test rows, for holdout and monte-carlo"),
    "sizes": ("A,B", "training sizes, powers or powers+full"),
    "max_size": ("N", "no draw is larger"),
    "max_test": ("N", "test on at most this many rows of a fold"),
    "draws": ("HOW", "random (default) or stratified"),
    "seed": ("N", "default: 0"),
    "delay": ("N", "for prequential: a label comes this many rows late (default: 0)"),
}


def comma_list(text: str) -> list[str]:
    """`a,b` as two names. A name that holds a comma goes in double quotes, as in a CSV file."""
    return [name for name in next(csv.reader([text], skipinitialspace=True), []) if name]


def whole(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if text.isdecimal() and least <= int(text) <= most:
            return int(text)
        raise argparse.ArgumentTypeError(
            f'should be a whole number from {least} to {most:,}, not "{text}"'
        )

    return read


class _OneTarget(argparse.Action):
    def __call__(self, parser: Any, options: Any, value: Any, flag: Any = None) -> None:
        if options.target not in (None, value):
            raise InputError(
                "--target is given twice, but a model predicts one column. Run the command once "
                "for each, with --drop for the other."
            )
        options.target = value


def add_column_flags(parser: argparse.ArgumentParser) -> None:
    flags = parser.add_argument_group("columns")
    flags.add_argument(
        "--target", metavar="COLUMN", action=_OneTarget, help="the column to predict"
    )
    add_job_flags(flags)
    flags.add_argument("--positive", metavar="CLASS", help="the class to find (default: the rarer)")
    for flag, purpose in (
        ("--drop", "columns to leave out"),
        ("--nominal", "columns to read as categories"),
        ("--numeric", "columns to read as numbers"),
        ("--text", "columns to read as text, beside those that look like it"),
        ("--plain", "columns that name no subject and leak nothing, whatever they look like"),
    ):
        flags.add_argument(flag, metavar="A,B", type=comma_list, action="extend", help=purpose)
    flags.add_argument(
        "--text-model", metavar="NAME", help="a sentence model on Hugging Face, or its folder"
    )
    flags.add_argument("--group", metavar="COLUMN", help="keep rows with the same value together")
    flags.add_argument("--time", metavar="COLUMN", help="test on later rows, train on earlier ones")
    flags.add_argument(
        "--missing",
        metavar="A,B",
        type=comma_list,
        action="extend",
        help="codes for a missing cell, such as 999",
    )
    add_file_flags(flags)
    flags.add_argument(
        "--copies",
        choices=("together", "apart"),
        help="whether copies stay on one side of a split (default: together)",
    )


def add_job_flags(flags: Any) -> None:
    flags.add_argument("--labels", metavar="FOLDER", help="the folder of a labelling job")
    flags.add_argument(
        "--classes",
        metavar="A,B|FILE",
        type=_names_or_file,
        help="all the classes there are; a file has the columns class and description",
    )


def _names_or_file(text: str) -> list[str] | str:
    names = comma_list(text)
    return text if len(names) == 1 or os.path.isfile(text) else names  # noqa: PTH113


def add_file_flags(flags: Any) -> None:
    flags.add_argument("--sheet", metavar="NAME", help="the worksheet to read")
    flags.add_argument("--encoding", metavar="NAME", help="of a text file, such as gbk")


def given(options: argparse.Namespace, keys: Iterable[str]) -> dict[str, Any]:
    """Those of these flags that were typed."""
    return {key: vars(options)[key] for key in keys if vars(options)[key] is not None}


def is_forced(options: argparse.Namespace) -> bool:
    """Only a file that --out names can be."""
    return bool(options.force and options.out)
