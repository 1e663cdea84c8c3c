"""Advice that names an option, written once and shown as a flag, a key or a keyword.

A note or an error holds `option("drop", "refund")`. Someone who gave flags then reads
`--drop refund`, in a configuration it is `drop: [refund]`, and in Python `drop=['refund']`.
"""

import csv
import io
import json
import re
import shlex
from typing import Literal

Style = Literal["flags", "keys", "keywords"]

LISTS = ("drop", "nominal", "numeric", "text", "missing", "plain")  # these take several
_TEXT = r'"(?:[^"\\]|\\.)*"'
_OPTION = re.compile(rf"`([a-z_]+):(?: (true|{_TEXT}|\[{_TEXT}(?:, {_TEXT})*\]))?`")


class Remark(str):
    """A sentence as a Python user reads it, which another front end can still word its own way."""

    stored: str

    def __new__(cls, text: str) -> "Remark":
        remark = super().__new__(cls, worded(text, "keywords"))
        remark.stored = getattr(text, "stored", text)
        return remark


def option(key: str, *values: object) -> str:
    """As it is stored, which is also valid YAML. Without a value, it is the option's name."""
    if not values:
        return f"`{key}:`"
    texts = [str(value) for value in values]
    return f"`{key}: {json.dumps(texts if key in LISTS else texts[0], ensure_ascii=False)}`"


def switch(key: str) -> str:
    """An option that is only turned on."""
    return f"`{key}: true`"


def as_flag(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def worded(text: str, style: Style) -> str:
    """The text with each option in it as that user would write it."""

    def rewrite(found: re.Match[str]) -> str:
        key = found[1]
        if style == "flags" and found[2] in (None, "true"):
            return as_flag(key)
        if found[2] is None:
            return f"{key}=" if style == "keywords" else key
        try:
            value = json.loads(found[2])
        except ValueError:  # a user's own text that only looks like an option
            return found[0]
        if style == "keywords":
            return f"{key}={value!r}"
        if value is True:
            return f"{key}: true"
        return _as_flag(key, value) if style == "flags" else _as_key(key, value)

    return _OPTION.sub(rewrite, text.stored if isinstance(text, Remark) else text)


def _as_flag(key: str, value: str | list[str]) -> str:
    if isinstance(value, list):
        line = io.StringIO()
        csv.writer(line, lineterminator="").writerow(value)
        value = line.getvalue()
    # argparse would take -99 for another flag.
    return f"{as_flag(key)}{'=' if value.startswith('-') else ' '}{shlex.quote(value)}"


def _as_key(key: str, value: str | list[str]) -> str:
    if isinstance(value, list):
        return f"{key}: [{', '.join(map(_scalar, value))}]"
    return f"{key}: {_scalar(value)}"


def _scalar(text: str) -> str:
    special = text.lower() in ("yes", "no", "true", "false", "on", "off", "null")
    plain = re.fullmatch(r"-?\w[\w.-]*", text) and not special
    return text if plain else json.dumps(text, ensure_ascii=False)
