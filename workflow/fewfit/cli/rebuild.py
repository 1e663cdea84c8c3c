"""`fewfit report`: the figures and the page, from a study's stored tables alone."""

import argparse
from pathlib import Path
from typing import Any


def add_commands(subparsers: Any) -> None:
    parser = subparsers.add_parser("report", help="draw the figures and the page from tables/")
    parser.add_argument("results", nargs="?", default="results", help="a study's results folder")
    parser.set_defaults(func=rebuild)


def rebuild(options: argparse.Namespace) -> None:
    from fewfit.launch.redraw import redraw
    from fewfit.progress import working

    with working("Drawing the report"):
        redraw(Path(options.results))
    print(f"Report: {Path(options.results, 'report.html').absolute()}")
