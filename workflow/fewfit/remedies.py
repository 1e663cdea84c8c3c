"""Advice that names an option, written once and shown as a flag, a key or a keyword.

A note or an error holds `option("drop", "refund")`. Someone who gave flags then reads
`--drop refund`, and someone who wrote a configuration reads `drop: [refund]`.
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
_OPTION = re.compile(rf"`([a-z_]+): ({_TEXT}|\[{_TEXT}(?:, {_TEXT})*\])`")


def option(key: str, *values: object) -> str:
    """As it is stored, which is also valid YAML."""
    texts = [str(value) for value in values]
    return f"`{key}: {json.dumps(texts if key in LISTS else texts[0], ensure_ascii=False)}`"


def worded(text: str, style: Style) -> str:
    """The text with each option in it as that user would write it."""

    def rewrite(found: re.Match[str]) -> str:
        try:
            value = json.loads(found[2])
        except ValueError:  # a user's own text that only looks like an option
            return found[0]
        if style == "keywords":
            return f"{found[1]}={value!r}"
        return _as_flag(found[1], value) if style == "flags" else _as_key(found[1], value)

    return _OPTION.sub(rewrite, text)


def _as_flag(key: str, value: str | list[str]) -> str:
    if isinstance(value, list):
        line = io.StringIO()
        csv.writer(line, lineterminator="").writerow(value)
        value = line.getvalue()
    # argparse would take -99 for another flag.
    return f"--{key.replace('_', '-')}{'=' if value.startswith('-') else ' '}{shlex.quote(value)}"


def _as_key(key: str, value: str | list[str]) -> str:
    if isinstance(value, list):
        return f"{key}: [{', '.join(map(_scalar, value))}]"
    return f"{key}: {_scalar(value)}"


def _scalar(text: str) -> str:
    special = text.lower() in ("yes", "no", "true", "false", "on", "off", "null")
    plain = re.fullmatch(r"-?\w[\w.-]*", text) and not special
    return text if plain else json.dumps(text, ensure_ascii=False)
