"""The words of many texts, as numbers, for comparing the texts with each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fewfit.arrays import Floats, Ints
from fewfit.datasets.sheets.cells import fold, matches
from fewfit.text.terms import UNSPACED

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_ODD = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Words:
    count: int  # of texts
    texts: Ints  # for each word as it comes, its text
    words: Ints  # and its place in `hashes`
    hashes: np.ndarray  # the same in any table
    letters: Ints

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Words":
        texts = fold(pa.array(strings, pa.large_string()))
        if matches(texts, f"[{UNSPACED}]").any():
            texts = pc.replace_substring_regex(texts, f"[{UNSPACED}]", r" \0 ")
        lists = pc.split_pattern_regex(texts, r"[^\pL\pN\pM]+")
        words = pc.list_flatten(lists)
        filled = pc.not_equal(words, "")
        words = words.filter(filled).dictionary_encode()
        return cls(
            len(strings),
            pc.list_parent_indices(lists).filter(filled).to_numpy(),
            words.indices.to_numpy(),
            pd.util.hash_array(words.dictionary.to_numpy(zero_copy_only=False), categorize=False),
            pc.count_substring_regex(words.dictionary, r"\pL").to_numpy(),
        )

    @cached_property
    def held(self) -> "csr_array":
        """[text, word]: 1 where it has the word."""
        from scipy.sparse import csr_array

        cells = np.ones(len(self.words), bool), (self.texts, self.words)
        return csr_array(cells, shape=(self.count, len(self.hashes))).astype(np.float32)

    @cached_property
    def surprise(self) -> Floats:
        """Of finding each word in a text, in nats."""
        return np.log(self.count / np.bincount(self.held.indices, minlength=len(self.hashes)))

    @cached_property
    def vectors(self) -> "csr_array":
        """TF-IDF, of length 1."""
        weighed = self.held.multiply(self.surprise).tocsr()
        lengths = np.sqrt(weighed.multiply(weighed).sum(axis=1))
        return weighed.multiply(1 / np.maximum(lengths, 1e-12)[:, None]).tocsr()

    def runs(self, length: int) -> tuple[Ints, np.ndarray]:
        """Where each run of that many words starts, and its hash."""
        starts = max(len(self.words) - length + 1, 0)
        each, hashes = self.hashes[self.words], np.zeros(starts, np.uint64)
        for step in range(length):
            hashes = hashes * _ODD + each[step : step + starts]
        within = np.flatnonzero(self.texts[:starts] == self.texts[length - 1 :][:starts])
        return within, hashes[within]
