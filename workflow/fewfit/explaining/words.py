"""The words of a text that push its row most towards a class."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.text.terms import MARKS, UNSPACED

SHOWN, FINALISTS, MOST_TRIED = 3, 8, 300
MINOR = 0.2  # of the first word's push
# Chinese and Japanese words have about two characters, and those of Thai and its kin about four.
_IDEOGRAPHS, _EMOJI = "\u3040-\u30ff\u3400-\u9fff", "\u2600-\u27bf\U0001f300-\U0001faff"
_SPACED = rf"(?:[^\W{UNSPACED}]|[{MARKS}])"
_WORDS = re.compile(
    rf"(?=([{_IDEOGRAPHS}]{{2}}|[{UNSPACED}]{{4}}))|({_SPACED}+(?:['’]{_SPACED}+)*|[{_EMOJI}])"
)
# English words that mean nothing when they are quoted alone. "Not" and "why" do mean something.
_FILLERS = re.compile(
    r"[a-z]|an|the|and|or|of|to|in|on|at|by|for|from|with|as|that|this|these|those|there|it|its"
    r"|am|is|are|was|were|be|been|do|does|did|has|have|had|will|would|can|could|should|so|if"
    r"|me|my|we|us|our|you|your|he|him|his|she|her|they|them|their|(i|it|we|you)['’]\w+",
    re.IGNORECASE,
)

# The log-odds of these rows' classes, each with this text in place of its own.
Judge = Callable[[Ints, list[str]], Floats]


def telling_words(texts: Sequence[str], judge: Judge) -> list[list[str]]:
    """A word's push is the mean of what it adds alone, and what it adds last.

    That is its Shapley value if words act alone or in pairs, at two predictions for each.
    """
    words = [_words(text) for text in texts]
    alone = _judged(judge, [["", *each] for each in words])
    best = [np.argsort(-each[1:], kind="stable")[:FINALISTS] for each in alone]
    finalists = [[own[place] for place in places] for own, places in zip(words, best, strict=True)]
    pairs = zip(texts, finalists, strict=True)
    # With a space, the whole text is as new to the model as its variants are.
    variants = [[f"{text} ", *(_without(text, word) for word in own)] for text, own in pairs]
    without = _judged(judge, variants)
    return [
        _chosen(own, (first[1:][places] - first[0] + last[0] - last[1:]) / 2)
        for own, places, first, last in zip(finalists, best, alone, without, strict=True)
    ]


def plain_words(text: str) -> list[str]:
    """Those that may be shown as signs of a class. One with a digit may be someone's number."""
    words = (word.casefold() for word in _words(text))
    return [word for word in words if not (_FILLERS.fullmatch(word) or re.search(r"\d", word))]


def _words(text: str) -> list[str]:
    found = (match[1] or match[2] for match in _WORDS.finditer(text))
    spellings: dict[str, str] = {}
    for word in found:
        spellings.setdefault(word.casefold(), word)
    # Of a long text, the start and the end say the most.
    every = list(spellings.values())
    return (
        every if len(every) <= MOST_TRIED else every[: MOST_TRIED // 2] + every[-MOST_TRIED // 2 :]
    )


def _without(text: str, word: str) -> str:
    if re.match(f"[{UNSPACED}{_EMOJI}]", word):
        return text.replace(word, " ")
    return re.sub(rf"(?<!{_SPACED}){re.escape(word)}(?!{_SPACED})", "", text, flags=re.IGNORECASE)


def _judged(judge: Judge, variants: list[list[str]]) -> list[Floats]:
    counts = list(map(len, variants))
    said = judge(
        np.repeat(np.arange(len(counts)), counts), [text for own in variants for text in own]
    )
    return np.split(said, np.cumsum(counts)[:-1])


def _chosen(words: list[str], pushes: Floats) -> list[str]:
    least = max(MINOR * pushes.max(initial=0), 1e-6)
    chosen: list[str] = []
    for place in np.argsort(-pushes, kind="stable"):
        # Runs of a script without spaces overlap, and the best one takes its neighbours' credit.
        shared = re.findall(f"[{UNSPACED}]", words[place])
        is_taken = any(word[0] in shared or word[-1] in shared for word in chosen)
        if pushes[place] >= least and not is_taken and not _FILLERS.fullmatch(words[place]):
            chosen.append(words[place])
    return chosen[:SHOWN]
