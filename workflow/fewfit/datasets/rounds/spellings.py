"""Which class a typed label means. A slip must not become a class of its own."""

import math
import re
from collections import Counter

import pyarrow as pa

from fewfit.datasets.checks.slips import MANY_CLASSES, nearly
from fewfit.datasets.columns.matching import truths
from fewfit.datasets.columns.nominals import value_keys
from fewfit.datasets.rounds.read import Answer
from fewfit.datasets.sheets.quoting import quoted, rows_named
from fewfit.errors import InputError
from fewfit.remedies import option


def spelt_alike(
    answers: list[Answer], classes: list[str], target: str, is_nominal: bool, notes: list[str]
) -> dict[str, str]:
    """The class of each label: one of the table's own, or else as the earliest round spelt it.

    `is_nominal`: the user has said that classes which are nearly alike are meant.
    """
    uses = Counter((each.round or math.inf, each.label) for each in answers)  # recorded ones last
    typed = list(dict.fromkeys(label for _, label in sorted(uses, key=lambda k: (k[0], -uses[k]))))
    texts = [*classes, *typed]
    keys = value_keys(pa.array(texts, pa.string()), as_written=False).to_pylist()
    key_of = dict(zip(texts, keys, strict=True))
    known = {key_of[name]: name for name in reversed(classes)}
    meant = {name: name for name in classes}
    for label in (label for label in typed if label not in meant):
        key, many = key_of[label], len(known) > MANY_CLASSES
        if key not in known and (like := [k for k in known if _is_slip(key, k, many)]):
            said = _slip(answers, label, known[like[0]])
            if not is_nominal:
                raise InputError(
                    f"{said} Correct the one that is wrong. If they are two classes, add "
                    f"{option('nominal', target)}."
                )
            notes.append(f"{said} They count as two classes.")
        meant[label] = known.setdefault(key, label)
    return meant


def _is_slip(new: str, known: str, many_classes: bool) -> bool:
    truth = truths(pa.array([new, known]))
    if truth.min() >= 0:
        return bool(truth[0] == truth[1])  # "y" and "true" beside "yes"
    if not any(map(str.isalpha, new + known)):
        return False
    # Signs tell classes apart, as in A+ and A-. Gaps between words do not.
    bare = [
        re.sub(r"(?<=[^\W\d])[\s_-]+(?=\w)|[.,;:!'\"`]+$|^['\"`]+", "", t) for t in (new, known)
    ]
    if bare[0] == bare[1]:
        return True
    # Short codes are often alike on purpose: NY and NJ.
    shortest = 5 if many_classes else 2 if truth.max() >= 0 else 3
    is_long = max(len(new), len(known)) >= shortest
    return is_long and (nearly(new, known) or nearly(known, new))


def _slip(answers: list[Answer], label: str, known: str) -> str:
    def where(text: str) -> str:
        lines = [each for each in answers if each.label == text]
        rows = [each.row for each in lines if each.file == lines[0].file]
        return f" ({rows_named(rows)} in {lines[0].file})" if lines else ""

    return f"The label {quoted(label)}{where(label)} is nearly {quoted(known)}{where(known)}."
