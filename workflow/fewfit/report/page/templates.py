"""The templates and other assets that the pages are made of."""

import os
import re
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

import fewfit
from fewfit.report.blocks import Glance, Section

ASSETS = Path(__file__).parent / "assets"
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"  # of the scripts that run right to left
_RIGHT_TO_LEFT = re.compile(_LETTER)
# In an escaped sentence: a quotation, or else a run of such words.
_NAME = re.compile(rf"&#34;.*?&#34;|{_LETTER}+(?:[ _-]{_LETTER}+)*")
_HYPHENATED = re.compile(r"(?<![\w-])(\w{1,12}|-)(-\w{1,12}){1,3}\b")


def asset(*names: str) -> str:
    return "\n".join((ASSETS / name).read_text(encoding="utf-8") for name in names)


def shared_style() -> str:
    """What the app has too."""
    return asset("look.css", "chart.css")


@cache
def templates(has_script: bool = False) -> Environment:
    environment = Environment(
        loader=PackageLoader("fewfit.report.page", "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"prose": _prose, "isolated": _isolated}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals["has_script"] = has_script
    return environment


def plain_page(name: str, title: str, glance: Glance, sections: Sequence[Section | None]) -> str:
    """A page that has no script. Each section that has an `id` is in its menu."""
    page = templates().get_template("page.html.jinja")
    return page.render(name=name, title=title, glance=glance, sections=sections, **frame())


def frame() -> dict[str, Any]:
    """SOURCE_DATE_EPOCH fixes the date, for a page that must come out the same again."""
    now = time.localtime(int(os.environ.get("SOURCE_DATE_EPOCH") or time.time()))
    return {
        "made": f"{time.strftime('%Y-%m-%d', now)}, fewfit {fewfit.__version__}",
        "style": shared_style() + asset("page.css"),
    }


def _isolated(text: str) -> Markup:
    """A name that runs right to left would otherwise change places with the figures beside it."""

    def isolate(found: re.Match[str]) -> str:
        return f"<bdi>{found[0]}</bdi>" if _RIGHT_TO_LEFT.search(found[0]) else found[0]

    escaped = escape(text)
    return Markup(_NAME.sub(isolate, str(escaped))) if _RIGHT_TO_LEFT.search(text) else escaped


def _prose(sentence: str) -> Markup:
    """A browser would break a line inside a name such as W-NB-S, or a flag such as --drop."""
    return Markup(_HYPHENATED.sub(r'<span class="whole">\g<0></span>', str(_isolated(sentence))))
