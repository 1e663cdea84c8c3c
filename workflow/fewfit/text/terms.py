"""Cutting texts into terms: words, pairs of words, and runs of 2 to 5 characters.

A term is known by its hash. So texts that are cut at different times agree on their terms, and a
fitted classifier holds no word that can be read.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain, count, pairwise
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

import numpy as np

from fewfit.arrays import Ints
from fewfit.text.hashing import hashes_of

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Thai, Lao, Burmese, Khmer, Japanese and Chinese are written without spaces.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# The vowel signs of Hebrew, Arabic and the Indian scripts are no letters to Python.
MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
# Where there are no spaces, each character counts as a word. So does an emoji or a comma.
WORD = rf"[{UNSPACED}]|(?:[^\W{UNSPACED}]++|[{MARKS}])+|[^\w\s]"
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b-\u200f\ufe0f\ufeff\ud800-\udfff]")
HASHES = 2**30  # for words, and as many again for runs of characters
LETTERS_AT_ONCE = 200_000
WORD_WEIGHT = 2  # a text has far fewer words than runs of characters


class Terms(NamedTuple):
    hashes: Ints  # ascending
    strengths: "csr_array"  # [text, term]. The last row and the last term stand for a gap


def terms_of(strings: Sequence[str]) -> Terms:
    from scipy.sparse import block_diag, csr_array, hstack

    folded = _folded(strings) or [""]
    word_hashes, words = _hashed(folded, _words_in)
    run_hashes, runs = _runs(folded)
    for counts, weight in (words, WORD_WEIGHT), (runs, 1):
        counts.data = weight * (1 + np.log(counts.data))
    texts = hstack([words, runs], format="csr")[: len(strings)]
    strengths = csr_array(block_diag([texts, csr_array([[1]])], format="csr", dtype=np.float32))
    return Terms(np.concatenate([word_hashes, HASHES + run_hashes, [2 * HASHES]]), strengths)


def word_counts(strings: Sequence[str]) -> "csr_array":
    """Of words and pairs alone, which take a fraction of the time and the memory."""
    return _hashed(_folded(strings), _words_in)[1]


def _folded(strings: Sequence[str]) -> list[str]:
    return [normalize("NFKC", INVISIBLE.sub("", text)).casefold() for text in strings]


def _runs(texts: list[str]) -> tuple[Ints, "csr_array"]:
    """No run crosses a space, so each stretch between two is cut once, however often it comes."""
    from scipy.sparse import csr_array

    known: dict[str, int] = defaultdict(count().__next__)
    places, ends = array("i"), array("i", [0])
    for text in texts:
        places.extend(map(known.__getitem__, text.split()))
        ends.append(len(places))
    hashes, runs = _hashed([*known, "."], _runs_in)  # so that blank texts have terms to lack
    counts = csr_array(
        (np.ones(len(places), np.float32), places, ends), (len(texts), len(known) + 1)
    )
    return hashes, counts @ runs


def _runs_in(stretches: list[str]) -> tuple[Ints, Ints]:
    """Each has a space before and after it."""
    text = f" {'  '.join(stretches)} ".encode()
    starts = np.flatnonzero(np.frombuffer(text + b" ", np.uint8) >> 6 != 2)  # of its characters
    owners = np.repeat(np.arange(len(stretches)), [len(each) + 2 for each in stretches])
    return _windows(text, starts[:-1], starts[1:], owners, range(2, 6))


def _words_in(texts: list[str]) -> tuple[Ints, Ints]:
    words = list(map(re.compile(WORD).findall, texts))
    text = " ".join(["", *chain.from_iterable(words), ""]).encode()
    spaces = np.flatnonzero(np.frombuffer(text, np.uint8) == ord(" "))
    owners = np.repeat(np.arange(len(texts)), list(map(len, words)))
    return _windows(text, spaces[:-1] + 1, spaces[1:], owners, range(1, 3))


def _windows(
    text: bytes, starts: Ints, ends: Ints, owners: Ints, sizes: range
) -> tuple[Ints, Ints]:
    """The owner and the hash of every so many neighbouring parts of `text` that have one owner."""
    firsts = [np.flatnonzero(owners[: 1 - size or None] == owners[size - 1 :]) for size in sizes]
    lasts = np.concatenate([each + size - 1 for each, size in zip(firsts, sizes, strict=True)])
    return owners[lasts], hashes_of(text, starts[np.concatenate(firsts)], ends[lasts]) % HASHES


def _hashed(
    texts: list[str], cut: Callable[[list[str]], tuple[Ints, Ints]]
) -> tuple[Ints, "csr_array"]:
    """The hashes that occur, and how often each does in each text."""
    from scipy.sparse import csr_array

    found, counts, sizes = array("i"), array("i"), array("i", [0])  # which grow in place
    turns = np.cumsum(list(map(len, texts))) // LETTERS_AT_ONCE
    for start, end in pairwise([0, *np.flatnonzero(np.diff(turns)) + 1, len(texts)]):
        owners, hashes = cut(texts[start:end])
        pairs, times = np.unique(owners * HASHES + hashes, return_counts=True)
        parts = pairs % HASHES, times, np.bincount(pairs // HASHES, minlength=end - start)
        for whole, part in zip((found, counts, sizes), parts, strict=True):
            whole.frombytes(part.astype(np.int32).tobytes())
    hashes, places = np.unique(found, return_inverse=True)
    cells = np.array(counts, np.float32), places.astype(np.int32), np.cumsum(sizes, dtype=np.int32)
    return hashes.astype(np.int64), csr_array(cells, shape=(len(texts), len(hashes)))
