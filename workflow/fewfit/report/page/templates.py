"""The templates and other assets that the pages are made of."""

import re
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from fewfit.report.importance import NOT_A_CAUSE

ASSETS = Path(__file__).parent / "assets"


def asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("fewfit.report.page", "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["unbroken"] = _unbroken
    environment.globals["not_a_cause"] = NOT_A_CAUSE
    return environment


def _unbroken(sentence: str) -> Markup:
    """A browser would break a line inside a name such as W-NB-S, or a flag such as --drop."""
    hyphenated = r"(?<![\w-])(\w{1,12}|-)(-\w{1,12}){1,3}\b"
    return Markup(re.sub(hyphenated, r'<span class="whole">\g<0></span>', str(escape(sentence))))
