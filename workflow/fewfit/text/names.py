"""A class's name and description as a text that its rows may be like."""

import re
from collections.abc import Mapping

from fewfit.text.terms import UNSPACED

_JOINTS = re.compile(r"[_/.]+|(?<=[a-z])(?=[A-Z][a-z])")
_WORD = re.compile(rf"[^\W\d_]{{3}}|[{UNSPACED}]")
# These say that a row has something, and not what.
_ANSWERS = {"yes", "true", "false", "other", "others", "none"}


def in_words(classes: Mapping[str, str]) -> tuple[str, ...]:
    """For each class; "" for a code with no description; and nothing if none has words.

    A code, such as B2 or "class 3", has no word but those that all the names share.
    """
    parts = [name.casefold().split() for name in classes]
    shared = set.intersection(*map(set, parts)) if parts else set()
    texts = []
    for (name, description), own in zip(classes.items(), parts, strict=True):
        words = {part for part in own if _WORD.search(part) and not re.search(r"\d", part)}
        spelt = _JOINTS.sub(" ", name) if words - shared - _ANSWERS else ""
        texts.append(": ".join(filter(None, [spelt, description.strip()])))
    return tuple(texts) if any(texts) else ()
