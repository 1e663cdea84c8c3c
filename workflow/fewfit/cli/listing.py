"""`fewfit list`: the classifiers and data sets that have a name."""

import argparse
from typing import Any


def add_commands(subparsers: Any) -> None:
    parser = subparsers.add_parser("list", help="show the classifiers and data sets")
    parser.set_defaults(func=show)


def show(options: argparse.Namespace) -> None:
    from fewfit.datasets import catalogue
    from fewfit.study import registry

    specs = map(registry.classifier_spec, registry.classifier_names())
    _table("CLASSIFIER", {spec.name: spec.description for spec in specs}, registry.groups())
    print()
    credits = {name: entry["credit"] for name, entry in catalogue.entries().items()}
    _table("DATA SET", credits, catalogue.groups())


def _table(heading: str, about: dict[str, str], groups: dict[str, list[str]]) -> None:
    from fewfit.report.terminal import aligned
    from fewfit.report.text_table import words

    member_of = (", ".join(group for group in groups if name in groups[group]) for name in about)
    print(aligned([words(heading, about), words("GROUPS", member_of), words("", about.values())]))
