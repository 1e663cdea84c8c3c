"""Which class a typed label means. One that may mean another, or nothing, is a question."""

import re
from collections import Counter, defaultdict
from difflib import SequenceMatcher, get_close_matches
from typing import NamedTuple

import pyarrow as pa

from fewfit.datasets.checks.slips import MANY_CLASSES, nearly
from fewfit.datasets.columns.matching import truths
from fewfit.datasets.rounds.changes import key_of
from fewfit.datasets.rounds.rewriting import rewritten

NO_LABEL = "?"
SLIP, REWRITTEN, RENAMED, UNSURE, UNLISTED = "slip", "rewritten", "renamed", "unsure", "unlisted"
SEVERAL = "several"
OFTEN = 5  # uses beside a like name, from which it is meant: spam and scam
SELDOM = 2  # uses of a name, up to which a wider slip is suspected
_UNSURE = re.compile(
    r"[?!.\s-]+|skip(ped)?|unsure|unclear|unknown|uncertain|undecided|ambiguous|dunno|idk"
    r"|(i.?a?m )?not sure|(i )?(do ?n.?t|do not) know|(i )?(can.?t|can ?not) (tell|say|decide)"
    r"|no idea|tbd|to ?do|unsicher|unklar|weiß nicht|keine ahnung|je ne sais pas|incertain|no sé"
    r"|no estoy segur[oa]|não sei|non so|weet niet|не знаю|不知道|不确定|跳过|わからない|不明"
)

Uses = dict[str, Counter[int]]  # of each text, by round. The table's own labels are round 0


class Doubt(NamedTuple):
    kind: str
    likely: str | None  # a class, or NO_LABEL


def meanings(
    uses: Uses, sure: list[str], is_listed: bool, is_nominal: bool
) -> dict[str, str | Doubt]:
    """`sure` are known to be classes, and with `is_listed` there is no other.

    `is_nominal`: the user has said that classes which are nearly alike are meant.
    """
    keys = key_of([*dict.fromkeys([*sure, *uses])])
    classes = {keys[name]: name for name in reversed(sure)}
    of_key: Uses = defaultdict(Counter)
    for text, rounds in uses.items():
        of_key[keys[text]] += rounds
    truth = dict(zip(keys.values(), truths(pa.array([*keys], pa.string())), strict=True))
    # The commoner of two like names is the class, and it is spelt as in its earliest round.
    typed = sorted(uses, key=lambda t: (-of_key[keys[t]].total(), min(uses[t]), -uses[t].total()))
    meant: dict[str, str | Doubt] = {}
    for text in typed:
        key = keys[text]
        if text in sure or key in classes:
            meant[text] = text if text in sure else classes[key]
            continue
        is_seldom, many = of_key[key].total() <= SELDOM, len(classes) > MANY_CLASSES
        like = []
        for known, name in classes.items():
            if min(truth[key], truth[known]) >= 0:
                like += [name] * int(truth[key] == truth[known])
            elif _is_same_name(key, known) or not _are_both_used(of_key[key], of_key[known]):
                shortest = 5 if many else 3 - (max(truth[key], truth[known]) >= 0)
                like += [name] * _is_slip(key, known, shortest, is_seldom)
        parts = {part.strip() for part in re.split(r"[,;|/+&]| and | or ", key)}
        others = [*sure, *(t for t in typed if not is_listed and not rewritten(text, t))]
        made_of = [name for name in [*classes.values(), *others] if rewritten(name, text)]
        if _UNSURE.fullmatch(key.replace("_", " ")) or key.rstrip("? ") in classes:
            meant[text] = Doubt(UNSURE, NO_LABEL)
        elif len(parts) > 1 and parts <= {*classes, *of_key} and not is_nominal:
            meant[text] = Doubt(SEVERAL, None)
        elif is_listed:
            near = [classes[each] for each in get_close_matches(key, classes, 1, 0.75)]
            meant[text] = Doubt(UNLISTED, [*made_of, *like, *near, None][0])
        elif (made_of or like) and not is_nominal:
            meant[text] = Doubt(REWRITTEN, made_of[0]) if made_of else Doubt(SLIP, like[0])
        else:
            meant[text] = classes[key] = text
    renamed = _renamed({name: of_key[key] for key, name in classes.items() if of_key[key]})
    doubts = {
        new: Doubt(RENAMED, old) for new, old in renamed if new not in sure and not is_nominal
    }
    return {text: doubts.get(str(each), each) for text, each in meant.items()}


def _words(text: str) -> list[str]:
    """Signs tell classes apart, as in A+ and A-. Gaps between words do not."""
    return re.split(r"(?<=[^\W\d])[\s_-]+(?=\w)", text.strip(".,;:!?'\"`"))


def _is_same_name(new: str, known: str) -> bool:
    return "".join(_words(new)).removesuffix("s") == "".join(_words(known)).removesuffix("s")


def _are_both_used(new: Counter[int], known: Counter[int]) -> bool:
    """In the same rounds, since a name that follows another may be that class renamed."""
    beside = sum(count for number, count in new.items() if known[number])
    return beside >= OFTEN and 3 * new.total() >= known.total()


def _is_slip(new: str, known: str, shortest: int, is_seldom: bool) -> bool:
    """Under `shortest` letters, codes are often alike on purpose: NY and NJ."""
    if not any(map(str.isalpha, new + known)) or _stem(new) == _stem(known) != "":
        return False
    own, theirs = _words(new), _words(known)
    if "".join(own) == "".join(theirs) or sorted(own) == sorted(theirs):
        return True
    if max(len(new), len(known)) >= shortest and (nearly(new, known) or nearly(known, new)):
        return True
    return len(own) == len(theirs) and all(
        _is_near(one, other, is_seldom) for one, other in zip(own, theirs, strict=True)
    )


def _stem(text: str) -> str:
    """Of a name that ends in a sign or a Roman numeral, as HER2+ and stage II do."""
    found = re.fullmatch(r"(.+?)([+#-]+|[\s_-][ivx]+)", text)
    return found[1] if found else ""


def _is_near(word: str, known: str, is_seldom: bool) -> bool:
    if word == known or not (word + known).isalpha() or min(len(word), len(known)) < 3:
        return word == known
    if len(known) >= 5 and nearly(word, known):
        return True
    is_close = word[:2] == known[:2] and SequenceMatcher(None, word, known).ratio() >= 0.85
    return is_seldom and (is_close or known.startswith(word))


def _renamed(uses: Uses) -> list[tuple[str, str]]:
    """The classes that began when another ended, where neither would by chance, with that other."""
    every, found = sum(uses.values(), Counter[int]()), []
    rarely = 0.05 / max(len(uses), 1)
    first, last = ({name: end(rounds) for name, rounds in uses.items()} for end in (min, max))
    for new, start in first.items():
        before = sum(count for number, count in every.items() if number < start) / every.total()
        # While only one class is known, the rows that are least like it are asked for.
        if sum(f < start for f in first.values()) < 2 or sum(e >= start for e in last.values()) < 2:
            continue
        ended = [old for old in uses if last[old] < start and before ** uses[old].total() < rarely]
        if ended and (1 - before) ** uses[new].total() < rarely:
            share = uses[new].total() / (1 - before)
            nearest = min(ended, key=lambda old: abs(uses[old].total() / before - share))
            found.append((new, [*get_close_matches(new, ended, 1, 0.5), nearest][0]))
    return found
