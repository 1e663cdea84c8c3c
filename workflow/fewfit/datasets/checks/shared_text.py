"""Texts that are nearly the same, and texts that share a long block, such as a signature."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fewfit.arrays import Bools, Ints
from fewfit.datasets.checks.kin import (
    Kin,
    can_be_held_out,
    example,
    first_alike,
    linked,
    newly_joined,
)
from fewfit.datasets.checks.subjects import ONE_CLASS_EACH
from fewfit.datasets.checks.trial import FALL, fall
from fewfit.datasets.checks.words import Words
from fewfit.datasets.sheets.cells import mask
from fewfit.datasets.sheets.quoting import quoted
from fewfit.datasets.table import Table

# The share of two texts' words, by their surprise, that makes them near copies. Stock phrases
# give every degree of likeness, so the lowest counts that has fewer pairs in the band below it.
MOST_WORDS, BAND = (0.5, 0.65, 0.8, 0.95), 0.2
BANDS, IN_A_BAND = 24, 2  # of MinHash (Broder 1997), which finds the pairs that are worth a look
LONG_TEXT = 30  # characters; two people seldom write so many alike
BLOCKS = (12, 7, 5)  # words. The shorter are often mere phrases, so they must move the score
ENDINGS = (-1, -2)  # a text's last lines, which is where a name alone is a signature
_NAME = r"(?:\p{Lu}[\pL.'’-]+ ){1,3}\p{Lu}[\pL'’-]+|\S+@\S+"
COMMON = 0.25  # a block in more of the texts is boilerplate, and tells no row from another
STOCK_PHRASE, OWN_WORDS, FALL_OF_STOCK_PHRASES = 3, 5, 0.2
FEWEST = 2  # rows that repeat another
MARGIN = 3.0  # in nats, beyond what chance gives among so many texts


class TextColumn:
    def __init__(self, table: Table, place: int) -> None:
        texts = table.schema.texts[place]
        self.name = table.schema.columns[place].name
        self._rows = np.flatnonzero(~np.isnan(table.x[:, place]))
        used, self._text = np.unique(table.x[self._rows, place], return_inverse=True)
        self._strings, self._count = texts.cells(used), len(table.y)
        self._words = Words.of(self._strings)

    def near_copies(self, table: Table) -> Kin | None:
        one, other = self._alike_pairs()
        is_long = np.fromiter(map(len, self._strings), np.int64) >= LONG_TEXT
        is_long[one] = is_long[other] = True
        groups = self._of_rows(linked(len(is_long), one, other), is_long)
        repeats = newly_joined(table.groups, groups)
        if not _are_enough(table, groups):
            return None
        seen = (
            f"In {quoted(self.name)}, {len(repeats):,} of the {len(groups):,} rows have the same "
            f"text as an earlier row{', or nearly' * bool(len(one))}. "
            f"{example(table, groups, repeats)}"
        )
        return Kin(
            "near copies" if len(one) else "copies",
            groups,
            seen,
            self.name,
            matters=len(repeats) > len(groups) / 10,
        )

    def blocks(self, table: Table) -> Kin | None:
        """Of the longest blocks that account for the fall of the score."""
        best, to_beat = None, 0.0
        for length, groups in self._by_blocks(table):
            fallen = fall(table, groups)
            needed = FALL_OF_STOCK_PHRASES if self._are_stock_phrases else FALL
            if length == BLOCKS[0] or fallen >= to_beat + needed:
                repeats = newly_joined(table.groups, groups)
                block = f"a block of {length} words or more" if length > 0 else "their ending"
                seen = (
                    f"In {quoted(self.name)}, {len(repeats):,} of the {len(groups):,} rows share "
                    f"{block} with an earlier row, as a signature or a quotation would. "
                    f"{example(table, groups, repeats)}"
                )
                matters = fallen >= needed
                # As with a column, a block that settles the class is hardly a plain category.
                is_sure = _have_one_class(table.y, groups) and not self._are_stock_phrases
                in_doubt = matters and not is_sure
                best = Kin("shared text", groups, seen, self.name, in_doubt, False, length, matters)
                to_beat = max(fallen, 0.0)
        return best

    def _by_blocks(self, table: Table) -> Iterator[tuple[int, Ints]]:
        for length in *BLOCKS, *ENDINGS:
            texts, blocks = shared_blocks(self._strings, self._words, length)
            together = linked(self._words.count, texts, texts[first_alike(blocks)])
            groups = self._of_rows(together, np.isin(np.arange(len(together)), texts))
            if _are_enough(table, groups) and can_be_held_out(table.groups, groups):
                yield length, groups

    def _of_rows(self, of_texts: Ints, counts: Bools) -> Ints:
        """A row whose text does not count is a group of its own."""
        groups = len(of_texts) + np.arange(self._count)
        chosen = counts[self._text]
        groups[self._rows[chosen]] = of_texts[self._text[chosen]]
        return groups

    def _alike_pairs(self) -> tuple[Ints, Ints]:
        words, held = self._words, self._words.held
        filled = np.flatnonzero(np.diff(held.indptr))
        random, pairs = np.random.default_rng(0), [np.zeros(0, np.int64)]
        weights = words.surprise + 1e-9
        for _ in range(BANDS * bool(len(filled))):
            keys = np.zeros(len(filled))
            for draws in random.exponential(size=(IN_A_BAND, len(weights))) / weights:
                keys += np.minimum.reduceat(draws[held.indices], held.indptr[filled])
            first = filled[first_alike(keys)]
            pairs.append((first * words.count + filled)[first != filled])
        one, other = np.divmod(np.unique(np.concatenate(pairs)), words.count)
        whole, shared = held @ words.surprise, held[one].multiply(held[other]) @ words.surprise
        shares = shared / np.maximum(np.maximum(whole[one], whole[other]), 1e-9)
        stands_out = (t for t in MOST_WORDS if (shares >= t - BAND).sum() < 2 * (shares >= t).sum())
        least = next(stands_out, MOST_WORDS[-1])
        # Then the few just below are of the same kind.
        alike = shares >= least - BAND * (least == MOST_WORDS[0])
        alike &= shared >= 2 * np.log(max(words.count, 1)) + MARGIN
        return one[alike], other[alike]

    @cached_property
    def _are_stock_phrases(self) -> bool:
        """Whether the texts have hardly a word of their own. Then new ones will not, either."""
        starts, hashes = self._words.runs(STOCK_PHRASE)
        again = starts[pd.Series(hashes).duplicated(keep=False)]
        is_own = np.ones(len(self._words.words), bool)
        is_own[again[:, None] + np.arange(STOCK_PHRASE)] = False
        return bool(np.median(np.bincount(self._words.texts, is_own)) < OWN_WORDS)


def _have_one_class(y: Ints, groups: Ints) -> bool:
    first, by_chance = first_alike(groups), ((np.bincount(y) / len(y)) ** 2).sum()
    agree = (y == y[first])[first != np.arange(len(y))].mean()
    return bool(agree - by_chance >= ONE_CLASS_EACH * (1 - by_chance))


def _are_enough(table: Table, groups: Ints) -> bool:
    return len(newly_joined(table.groups, groups)) >= max(FEWEST, len(groups) / 200)


def endings(strings: Sequence[str], lines: int) -> tuple[Ints, np.ndarray]:
    """The texts that end in so many short lines, or in a name, and the hash of that ending."""
    pattern = rf"\S(?P<end>(?:\s*\n[^\n]{{2,80}}){{{lines}}}| (?:{_NAME}))\s*$"
    found = pc.extract_regex(pa.array(strings, pa.large_string()), pattern)
    ends = pc.utf8_trim_whitespace(found.drop_null().field("end"))
    hashes = pd.util.hash_array(ends.to_numpy(zero_copy_only=False))
    return np.flatnonzero(mask(found.is_valid())), hashes


def shared_blocks(strings: Sequence[str], words: Words, length: int) -> tuple[Ints, np.ndarray]:
    """The texts that hold a block of that many words which another holds too, and its hash."""
    if length < 0:
        texts, hashes = endings(strings, -length)
        holders = np.bincount(first_alike(hashes), minlength=len(texts))[first_alike(hashes)]
        tells = (holders > 1) & (holders <= COMMON * len(strings))
        return texts[tells], hashes[tells]
    starts, hashes = words.runs(length)
    codes = pd.factorize(hashes)[0]
    again = np.bincount(codes)[codes] > 1
    starts, hashes, codes = starts[again], hashes[again], codes[again]
    once = ~pd.Series(codes * words.count + words.texts[starts]).duplicated().to_numpy()
    starts, hashes, codes = starts[once], hashes[once], codes[once]
    texts, holders = words.texts[starts], np.bincount(codes)[codes]
    # From a small stock of words, any run comes again by chance.
    rarity = np.log(len(words.words) / np.bincount(words.words))[words.words]
    surprise = np.append(0, rarity.cumsum())
    by_chance = np.log(max(len(words.words), 1)) * holders / np.maximum(holders - 1, 1) + MARGIN
    tells = (holders > 1) & (holders <= max(COMMON * words.count, 2))
    tells &= surprise[starts + length] - surprise[starts] >= by_chance
    # A phrase that two texts happen to share would chain their signatures' groups together.
    widest = np.zeros(words.count, np.int64)
    np.maximum.at(widest, texts[tells], holders[tells])
    tells &= 2 * holders > widest[texts]
    return texts[tells], hashes[tells]
