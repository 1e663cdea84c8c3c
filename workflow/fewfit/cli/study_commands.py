"""The arguments of `fewfit run`. Its work is imported only to run it."""

import argparse
from typing import Any

from fewfit.cli.flags import PROTOCOL_FLAGS, add_column_flags, comma_list
from fewfit.remedies import as_flag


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
    parser.set_defaults(func=_run)


def _run(options: argparse.Namespace) -> None:
    from fewfit.cli.run import run

    run(options)
