"""A job that finds the rows of one class: which to read next, and how far the search has come."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pandas.util import hash_array

from fewfit.arrays import Bools, Ints
from fewfit.datasets.columns.roles import class_named
from fewfit.datasets.pool import Pool
from fewfit.datasets.rounds import names
from fewfit.datasets.rounds.memory import Ask
from fewfit.datasets.sheets.quoting import listed, quoted
from fewfit.datasets.text_columns import within_limit
from fewfit.errors import InputError, did_you_mean
from fewfit.labelling.duplicates import are_papers, deciding, originals, titles_of
from fewfit.labelling.estimate import CHOOSER
from fewfit.labelling.unfound import Range, Unfound
from fewfit.remedies import option
from fewfit.strategies.likeliest import likeliest
from fewfit.strategies.question import UNLABELLED, Question
from fewfit.text.names import in_words

RECALLS = (0.8, 0.9, 0.95)
JUST_DEALT = 50  # rows, among which those of a team wait for their labellers


@dataclass(frozen=True)
class Search:
    """The records of one paper count as one row."""

    sought: str
    recall: float
    rows: int
    duplicates: int
    read: int
    found: int
    known: int  # of those, the ones that the ranking did not ask for
    skipped: list[int]  # the rows that were asked for, and then passed over
    disputed: list[int]  # those that were read, and on which the readers disagree
    was_ranked: bool  # whether any row was read because the ranking asked for it
    finds: list[int]  # how many rows had been read at each of its own finds
    is_restarted: bool  # since the rows changed, or another class was sought
    text_model: str | None
    has_text: bool
    unfound: Unfound = field(repr=False)

    @cached_property
    def left(self) -> Range:
        """Nothing is assumed of a skipped or a disputed row."""
        middle, low, high = self.unfound.count
        return Range(middle + self._open // 2, low, high + self._open)

    @property
    def _open(self) -> int:
        return len(self.skipped) + len(self.disputed)

    @property
    def is_vague(self) -> bool:
        """Whether the middle of `left` says too little to be shown."""
        return self.left.high > min(2 * self.found, (self.rows - self.read) / 2) + 5

    @property
    def can_stop(self) -> bool:
        return self.unfound.assures(self.recall, self.known, self._open)

    @cached_property
    def costs(self) -> dict[float, Range]:
        """The further rows to read for each recall, once the skipped ones have a label."""
        recalls = sorted({*RECALLS, self.recall})
        return dict(zip(recalls, self.unfound.costs(recalls, self.known), strict=True))

    @property
    def flow(self) -> dict[str, int]:
        """The counts for a flow diagram, such as PRISMA's."""
        disputed = len(self.disputed)
        return {
            "identified": self.rows + self.duplicates,
            "duplicates": self.duplicates,
            "unread": self.rows - self.read - disputed,
            "screened": self.read + disputed,
            **({"disputed": disputed} if disputed else {}),
            "excluded": self.read - self.found,
            "included": self.found,
        }


class Sought(NamedTuple):
    """A pool as a search sees it. Each paper's label stands at its fullest record."""

    name: str
    originals: Ints
    y: Ints  # 1 for the sought class, 0 for any other, and -1 with no label

    @classmethod
    def of(cls, pool: Pool, wanted: str) -> "Sought":
        if "originals" not in pool.kept:
            pool.kept["originals"] = originals(pool.sheet)
            pa.default_memory_pool().release_unused()  # before the ranking takes the most
        table, first = pool.table, pool.kept["originals"]
        classes = table.schema.classes
        name = class_named(pool.rounds.changes.name_now(wanted), (*{*classes, *table.listed},))
        label = classes.index(name) if name in classes else -2
        codes = np.where(table.y < 0, UNLABELLED, table.y == label)
        is_the_jobs = np.isin(pool.sheet.row_numbers, [*pool.rounds.verdicts.by])
        y = codes[deciding(first, codes, is_the_jobs)]
        y[first != np.arange(len(y))] = UNLABELLED
        return cls(name, first, y)

    @property
    def is_original(self) -> Bools:
        return self.originals == np.arange(len(self.y))

    def free(self, asked: Bools) -> Bools:
        """The papers of which no record was asked for."""
        is_free = self.is_original
        is_free[self.originals[asked]] = False
        return is_free

    def scope(self, pool: Pool) -> str:
        """What is ranked, which each of its asks remembers: how many rows, which, and for what."""
        if "content" not in pool.kept:
            pool.kept["content"] = _content(pool, np.flatnonzero(self.is_original))
        count = ((pool.table.y < 0) | (pool.rounds.asked_in > 0)).sum()
        return f"{count}:{pool.kept['content']} {self.name}"


def _content(pool: Pool, rows: Ints) -> str:
    """A digest of these rows in any order, however they are saved. A paper is its title."""
    if are_papers(pool.sheet):
        hashes = hash_array(np.array(titles_of(pool.sheet, rows), object))
    else:
        hashes, table = np.zeros(len(rows), np.uint64), pool.table
        for column, cells in zip(table.schema.columns, table.x.T, strict=True):
            if names := column.texts.strings if column.texts else column.values:
                codes = np.nan_to_num(cells, nan=-1).astype(np.int64)
                hashes += hash_array(np.array([*names, ""], object))[codes]
            else:
                hashes += hash_array(np.nan_to_num(cells).astype(np.float32) + 0)
        hashes = hash_array(hashes)
    return f"{hashes.sum():x}"


def check_sought(pool: Pool, wanted: str) -> None:
    """Without a list, the class may be one that has no label yet, unless it looks like a slip."""
    name, known = Sought.of(pool, wanted).name, [*pool.rounds.classes]
    if name not in known and ((hint := did_you_mean(name, known)) or pool.rounds.listed):
        hint = hint or f" They are {listed(known)}."
        raise InputError(f"{option('find')}: no class is named {quoted(name)}.{hint}")


def likeliest_rows(pool: Pool, sought: Sought, asked: Bools, count: int, seed: int) -> Ints:
    """Up to `count` of all the rows that were not asked for, the likeliest first."""
    table, is_free = within_limit(pool.table), sought.free(asked)
    # The same order each time, so that what is made of the texts is kept.
    order = np.random.default_rng(seed).permutation(len(is_free))
    candidates = np.flatnonzero(is_free[order])
    if not len(candidates):
        return candidates
    description = table.listed.get(sought.name, "")
    if description or not (sought.y == 1).any():  # a bare name says less than one example
        description = "".join(in_words({sought.name: description, "other": ""})[:1])
    task = replace(table.task, classes=("other", "sought"), positive=1)
    question = Question(table.x[order], sought.y[order], candidates, task, CHOOSER, seed)
    return order[likeliest(question, min(count, len(candidates)), description)]


def search_of(pool: Pool, wanted: str, recall: float) -> Search:
    sought, items = Sought.of(pool, wanted), pool.rounds.items
    place_of = dict(zip(pool.sheet.row_numbers.tolist(), sought.originals.tolist(), strict=True))

    def papers(asks: Iterable[Ask]) -> Ints:
        numbers = (items.rows[ask.item] for ask in asks if items.places[ask.item] >= 0)
        return np.array([*dict.fromkeys(place_of[n] for n in numbers if n in place_of)], np.int64)

    ranked, asks = _ranked(pool, sought), pool.rounds.memory.asks
    order, every = papers(ranked), [ask for ask in asks if ask.picked == names.LIKELIEST]
    has_label = sought.y[order] >= 0
    answers, seen = sought.y[order][has_label], {each.item for each in pool.rounds.memory.labels}
    # Those after the last answer are merely unread, and so are those that the app has just dealt.
    coming = order[np.flatnonzero(has_label).max(initial=-1) + 1 :]
    dealt = papers(ask for ask in asks[-JUST_DEALT:] if ask.file == names.APP)
    waiting = np.setdiff1d([*coming, *dealt], papers(ask for ask in asks if ask.item in seen))
    settled = np.flatnonzero(sought.y >= 0)
    in_dispute = sought.originals[pool.places_of(pool.rounds.verdicts.disputes)]
    disputed = np.setdiff1d(in_dispute, settled)
    skipped = np.setdiff1d(papers(asks), [*waiting, *settled, *disputed])
    rows, read, found = (
        int(each.sum()) for each in (sought.is_original, sought.y >= 0, sought.y > 0)
    )
    finds, before = np.flatnonzero(answers), read - len(answers)
    model = next((texts.model for texts in pool.table.schema.texts.values()), None)
    return Search(
        *(sought.name, recall, rows, len(sought.y) - rows, read, found, found - len(finds)),
        skipped=pool.sheet.row_numbers[skipped].tolist(),
        disputed=pool.sheet.row_numbers[disputed].tolist(),
        was_ranked=bool((sought.y[papers(every)] >= 0).any()),
        finds=(before + finds + 1).tolist(),
        is_restarted=len(ranked) < len(every),
        text_model=model.name if model else None,
        has_text=bool(pool.table.schema.texts),
        unfound=Unfound(finds, len(answers), rows - before - len(skipped) - len(disputed)),
    )


def _ranked(pool: Pool, sought: Sought) -> list[Ask]:
    """A dry spell says nothing of rows that came later, or of another class. Those start anew.

    So does any other change to the rows, since rows that went could hide some that came.
    """
    asks = [ask for ask in pool.rounds.memory.asks if ask.picked == names.LIKELIEST]
    rows, _, content = sought.scope(pool).partition(" ")[0].partition(":")
    stale = set()
    for scope in {ask.shown for ask in asks} - {""}:
        what, _, name = scope.partition(" ")
        count, _, then = what.partition(":")
        now = class_named(pool.rounds.changes.name_now(name), (sought.name,))
        if int(count) < int(rows) or then not in ("", content) or now != sought.name:
            stale.add(scope)
    start = max((at + 1 for at, ask in enumerate(asks) if ask.shown in stale), default=0)
    earlier = {ask.item for ask in asks[:start]}  # which may come again, for a second opinion
    return [ask for ask in asks[start:] if ask.item not in earlier]
