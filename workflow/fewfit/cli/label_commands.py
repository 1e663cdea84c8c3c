"""The arguments of `fewfit next`. Its work is imported only to run it."""

import argparse
import math
from typing import Any

from fewfit.cli.flags import add_column_flags, comma_list, whole
from fewfit.metrics.definitions import METRICS

COUNT, MOST = 20, 100_000


def add_commands(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "next",
        help="write the next rows to label, and say how good the model is",
        description="Write a round of rows to the folder that --labels names (default: labels). "
        "Fill in their target, and run the same command again.",
    )
    parser.add_argument(
        "data",
        nargs="?",
        metavar="DATA",
        help="CSV, TSV, Excel, Parquet or ARFF; default: the job's table",
    )
    parser.add_argument(
        "--count", metavar="N", type=whole(1, MOST), default=COUNT, help=f"default: {COUNT} rows"
    )
    parser.add_argument(
        "--target-score", metavar="S", type=_number, help="say whether it is reached, such as 0.9"
    )
    parser.add_argument(
        "--metric",
        metavar="NAME",
        choices=[name for name, metric in METRICS.items() if metric.can_lead],
        help="of the score (default: auc)",
    )
    parser.add_argument("--seed", metavar="N", type=whole(0, 2**31), help="default: 0")
    parser.add_argument(
        "--show",
        metavar="A,B",
        type=comma_list,
        action="extend",
        help="dropped columns that the round should hold all the same",
    )
    add_column_flags(parser)
    parser.set_defaults(func=_next)


def _number(text: str) -> float:
    try:
        if math.isfinite(float(text)):
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f'should be a number such as 0.9, not "{text}"')


def _next(options: argparse.Namespace) -> None:
    from fewfit.cli.next_round import next_round

    next_round(options)
