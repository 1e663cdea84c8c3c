"""Cutting texts into terms: words, pairs of words, and runs of 2 to 5 characters.

A term is known by its hash. So texts that are cut at different times agree on their terms, and a
fitted classifier holds no word that can be read.
"""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

import numpy as np

from fewfit.arrays import Ints

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Thai, Lao, Burmese, Khmer, Japanese and Chinese are written without spaces.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# The vowel signs of Hebrew, Arabic and the Indian scripts are no letters to Python.
MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
# Where there are no spaces, each character counts as a word. So does an emoji or a comma.
WORD = rf"[{UNSPACED}]|(?:[^\W{UNSPACED}]|[{MARKS}])+|[^\w\s]"
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b-\u200f\ufe0f\ufeff\ud800-\udfff]")
HASHES = 2**30  # for words, and as many again for runs of characters
WORD_WEIGHT = 2  # a text has far fewer words than runs of characters


class Terms(NamedTuple):
    hashes: Ints  # ascending
    strengths: "csr_array"  # [text, term]. The last row and the last term stand for a gap


def terms_of(strings: Sequence[str]) -> Terms:
    from scipy.sparse import block_diag, csr_array, hstack

    folded = _folded(strings) or [""]
    word_hashes, words = _hashed(folded, token_pattern=WORD, ngram_range=(1, 2))
    run_hashes, runs = _runs(folded)
    for counts, weight in (words, WORD_WEIGHT), (runs, 1):
        counts.data = weight * (1 + np.log(counts.data))
    texts = hstack([words, runs], format="csr")[: len(strings)]
    strengths = csr_array(block_diag([texts, csr_array([[1]])], format="csr", dtype=np.float32))
    return Terms(np.concatenate([word_hashes, HASHES + run_hashes, [2 * HASHES]]), strengths)


def word_counts(strings: Sequence[str]) -> "csr_array":
    """Of words and pairs alone, which take a fraction of the time and the memory."""
    return _hashed(_folded(strings), token_pattern=WORD, ngram_range=(1, 2))[1]


def _folded(strings: Sequence[str]) -> list[str]:
    return [normalize("NFKC", INVISIBLE.sub("", text)).casefold() for text in strings]


def _runs(texts: list[str]) -> tuple[Ints, "csr_array"]:
    """No run crosses a space, so each stretch between two is cut once, however often it comes."""
    from sklearn.feature_extraction.text import CountVectorizer

    stretches = CountVectorizer(analyzer=str.split, dtype=np.float32)
    counts = stretches.fit_transform([*texts, "."])[:-1]  # it refuses texts that are all blank
    hashes, runs = _hashed(list(stretches.get_feature_names_out()), "char_wb", ngram_range=(2, 5))
    return hashes, counts @ runs


def _hashed(texts: list[str], analyzer: str = "word", **how: object) -> tuple[Ints, "csr_array"]:
    """The hashes that occur, and how often each does in each text."""
    from scipy.sparse import csr_array
    from sklearn.feature_extraction.text import HashingVectorizer

    counts = HashingVectorizer(
        analyzer=analyzer,
        lowercase=False,
        n_features=HASHES,
        alternate_sign=False,
        norm=None,
        dtype=np.float32,
        **how,
    ).transform(texts)
    hashes, places = np.unique(counts.indices, return_inverse=True)
    parts = counts.data, places.astype(counts.indices.dtype), counts.indptr
    return hashes.astype(np.int64), csr_array(parts, shape=(len(texts), len(hashes)))
