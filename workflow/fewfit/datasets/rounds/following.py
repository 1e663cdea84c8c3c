"""Finding rows again in a table that may have been sorted, extended, cut, edited or saved anew.

A row is found by its cells, or else by its id. Where that leaves a doubt, it is not found.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fewfit.arrays import Bools, Floats, Ints
from fewfit.datasets.columns.identifiers import count_rows, is_named_as_id, names_rows
from fewfit.datasets.columns.nominals import places_in
from fewfit.datasets.rounds.rewriting import agree, loosely
from fewfit.datasets.sheets.cells import Cells, floats, mask, matches
from fewfit.datasets.sheets.quoting import HIDDEN, is_hidden
from fewfit.datasets.sheets.sheet import Sheet

GONE, UNSURE = -1, -2  # in place of a row's place: no row fits, or several unlike ones do
TELLING = 5  # different rows, to show that the table's order is as it was
MOST_ALIKE = 50  # rows that are compared with one whose cells were rewritten
Row = tuple[int, dict[str, str]]  # its number, and its cells
Texts = dict[str, pa.Array]


def texts_of(column: pa.ChunkedArray, hides: bool = False) -> pa.Array:
    """As a round shows them, or as digests."""
    texts = column.cast(pa.string()).fill_null("").combine_chunks()
    if pa.types.is_temporal(column.type):  # with .000, Excel would hide the date and the hour
        texts = pc.replace_substring_regex(texts, r"\.0+$", "")
    if not hides:
        return texts
    digests = (hashlib.sha256(text.encode()).hexdigest()[:16] for text in texts.to_pylist())
    return pa.array([HIDDEN + digest for digest in digests], pa.string())


def follow(rows: Sequence[Row], table: Sheet, allows_edits: bool = True) -> tuple[Ints, Bools]:
    """Each row's place in the table, and whether that is merely one of several copies."""
    places, among_copies = np.full(len(rows), GONE), np.zeros(len(rows), bool)
    alike = defaultdict(list)
    for at, (_, cells) in enumerate(rows):
        alike[tuple(cells), tuple(map(is_hidden, cells.values()))].append(at)
    for members in alike.values():
        search = _Search([rows[at] for at in members], table)
        search.run(allows_edits)
        places[members], among_copies[members] = search.places, search.among_copies
    return places, among_copies


class _Search:
    """For rows that were seen with the same columns."""

    def __init__(self, rows: list[Row], table: Sheet) -> None:
        self.table, first = table, rows[0][1]
        self.places, self.among_copies = np.full(len(rows), GONE), np.zeros(len(rows), bool)
        found = {name: _column(table, name) for name in first}
        names = {now: name for name, now in found.items() if now}
        columns = dict(zip(first, zip(*(c.values() for _, c in rows), strict=True), strict=True))
        self.old = {now: pa.array(columns[name], pa.string()) for now, name in names.items()}
        self.hides = {now: is_hidden(first[name]) for now, name in names.items()}
        self.lacks_columns, self.others = len(names) < len(first), [*table.columns]
        self.new: Callable[[str], pa.Array] = cache(
            lambda name: texts_of(table.columns[name], self.hides.get(name, False))
        )
        numbers = np.array([number for number, _ in rows])
        at = np.searchsorted(table.row_numbers, numbers).clip(max=len(table.row_numbers) - 1)
        self.before = np.where(table.row_numbers[at] == numbers, at, GONE)

    def run(self, allows_edits: bool) -> None:
        if not self.old or (self.lacks_columns and not self._is_telling([*self.old])):
            return
        if len(self.old) == len(self.table.columns):
            every = np.flatnonzero(self.before >= 0)
            still = every[self._equal(every, self.before[every]).all(axis=0)]
            self.places[still] = self.before[still]
        if not len(self._left()):
            return
        key = self._id_column()
        if key and self._was_renumbered(key):
            self.places[:], self.among_copies[:] = GONE, False
            del self.old[key]
            self.others.remove(key)
            key = self._id_column()
        self._assign(self._equal_rows(self._left(), [*self.old]))
        if allows_edits and len(self._left()) > len(self.places) / 2:
            self._unmoved(key)
        if len(self._left()):
            self._by_rewritten_cells(allows_edits and not key)
        if allows_edits and len(self._left()):
            self._by_id(key) if key else self._edited_in_place()

    def _left(self) -> Ints:
        return np.flatnonzero(self.places == GONE)

    def _is_telling(self, names: list[str]) -> bool:
        lines = set(zip(*(self.old[name].to_pylist() for name in names), strict=True))
        return len(lines) >= min(TELLING, len(self.places))

    def _equal(self, rows: Ints, places: Ints, same: Callable[..., Bools] | None = None) -> Bools:
        """[column, pair]"""
        found = []
        for name, old in self.old.items():
            new = texts_of(self.table.columns[name].take(places), self.hides[name])
            is_exact = same is None or self.hides[name]
            found.append(_same(new, old.take(rows)) if is_exact else same(new, old.take(rows)))  # type: ignore[misc]
        return np.array(found)

    def _equal_rows(
        self, rows: Ints, names: list[str], form: Callable[[pa.Array], pa.Array] = lambda t: t
    ) -> dict[int, Ints]:
        """For each of these rows that has any, the table's rows that equal it in those columns."""
        places = np.arange(len(self.table.row_numbers))
        own, theirs = np.zeros(len(rows), np.int64), np.zeros(len(places), np.int64)
        for name in sorted(names, key=self.hides.__getitem__):  # digests are slow to make
            old = form(self.old[name].take(rows)).dictionary_encode()
            new = form(texts_of(self.table.columns[name].take(places), self.hides[name]))
            codes, width = places_in(new, old.dictionary), len(old.dictionary)
            own, seen = pd.factorize(own * width + old.indices.to_numpy())
            theirs = np.where(codes < 0, -1, pd.Index(seen).get_indexer(theirs * width + codes))
            places, theirs = places[theirs >= 0], theirs[theirs >= 0]
        groups = {
            code: places[at] for code, at in pd.Series(theirs).groupby(theirs).indices.items()
        }
        return {row: groups[code] for row, code in zip(rows, own, strict=True) if code in groups}

    def _assign(self, fitting: dict[int, Ints]) -> None:
        """Copies are told apart by their place while no row has moved. Else any of them will do."""
        is_unmoved = (self.places == self.before)[self.places >= 0].all()
        is_unmoved &= all(self.before[row] in places for row, places in fitting.items())
        taken = set(self.places.tolist())
        for row, places in fitting.items():
            if len(places) == 1 or (is_unmoved and self._has_shown_its_order(fitting)):
                self.places[row] = places[0] if len(places) == 1 else self.before[row]
            elif self._are_copies(places):
                free = next((at for at in places if at not in taken), places[0])
                self.places[row], self.among_copies[row] = free, True
                taken.add(free)
            else:
                self.places[row] = UNSURE

    def _has_shown_its_order(self, fitting: dict[int, Ints]) -> bool:
        return len(fitting) + (self.places >= 0).sum() >= min(TELLING, len(self.places))

    def _are_copies(self, places: Ints) -> bool:
        columns = (texts_of(self.table.columns[name].take(places)) for name in self.others)
        return all(len(pc.unique(texts)) == 1 for texts in columns)

    def _by_rewritten_cells(self, allows_edits: bool) -> None:
        """A column whose values are mostly gone was rewritten whole, or worked out anew."""
        steady = [
            name
            for name, old in self.old.items()
            if (places_in(loosely(old), loosely(pc.unique(self.new(name)))) >= 0).mean() > 0.5
        ]
        if steady:
            near = self._equal_rows(self._left(), steady, loosely)
            near = {row: places for row, places in near.items() if len(places) <= MOST_ALIKE}
        else:
            near = {row: self.before[[row]] for row in self._left() if self.before[row] >= 0}
        if not near:
            return
        rows = np.repeat([*near], list(map(len, near.values())))
        places = np.concatenate([*near.values()])
        agreeing = self._equal(rows, places, agree)
        fits = agreeing.all(axis=0)
        if allows_edits and not fits.any() and self._tell_rows_apart(steady):
            fits = agreeing[np.isin([*self.old], steady)].all(axis=0)
        self._assign({row: places[fits & (rows == row)] for row in np.unique(rows[fits])})

    def _tell_rows_apart(self, names: list[str]) -> bool:
        """With a few rows, a column would look rewritten where they were merely cut."""
        if 2 * len(names) < len(self.old) or len(self.places) < TELLING:
            return False
        columns = pa.table([self.new(name) for name in names], names=names)
        return len(columns.group_by(names).aggregate([])) >= 0.99 * len(columns)

    def _id_column(self) -> str | None:
        ids = [name for name in self.old if _is_id(self.table, name)]
        return min(ids, key=lambda name: _counts(self.table.cells(name)), default=None)

    def _was_renumbered(self, key: str) -> bool:
        """Whether the rows' other cells now stand under other ids, while theirs are still used."""
        rows, at = self._under_their_ids(key)
        others = [name for name in self.old if name != key]
        fitting = self._equal_rows(rows, others) if others and len(rows) else {}
        moved = [
            row in fitting and own not in fitting[row] for row, own in zip(rows, at, strict=True)
        ]
        fewest = 1 if _counts(self.table.cells(key)) else min(2, len(self.places))
        unlike = sum(own not in fitting.get(row, ()) for row, own in zip(rows, at, strict=True))
        return sum(moved) >= max(fewest, unlike / 2)

    def _under_their_ids(self, key: str) -> tuple[Ints, Ints]:
        at = places_in(self.old[key].take(rows := self._left()), self.new(key))
        return rows[at >= 0], at[at >= 0]

    def _by_id(self, key: str) -> None:
        """Ids that merely count are given out anew when a row goes, and by the next table.

        So a row with a higher one must have kept it, or else the row must be nearly as it was.
        """
        rows, at = self._under_their_ids(key)
        if len(rows) and _counts(ids := self.table.cells(key)):
            numbers, found = _numbers(ids)[ids.codes], self.places[self.places >= 0]
            fits = numbers[at] < numbers[found].max(initial=-1) * (len(found) >= len(rows))
            if others := [name for name in self.old if name != key]:
                near = self._equal(rows, at, _near)[np.isin([*self.old], others)]
                variety = [len(pc.unique(self.new(name))) / len(numbers) for name in others]
                is_like = near[np.array(variety) > 0.5].any(axis=0)
                fits |= (
                    is_like
                    & (2 * near.sum(axis=0) >= len(others))
                    & (2 * is_like.sum() + 2 * len(found) > len(self.places))
                )
            rows, at = rows[fits], at[fits]
        self.places[rows] = at

    def _unmoved(self, key: str | None) -> None:
        """Some columns were worked out anew, and at least as many show that no row has moved."""
        if (self.before < 0).any() or len(self.places) < 2 * TELLING:
            return
        rows, names = np.arange(len(self.places)), [name for name in self.old if name != key]
        kept = [each.all() for each in self._equal(rows, self.before, agree)]
        steady = [
            name for name, is_kept in zip(self.old, kept, strict=True) if is_kept and name != key
        ]
        if 2 * len(steady) >= len(names) > 0 and self._is_telling(steady):
            self.places[:] = self.before

    def _edited_in_place(self) -> None:
        """One corrected cell, in a row that the others still single out, while no row has moved."""
        found, rows = self.places >= 0, np.flatnonzero((self.places == GONE) & (self.before >= 0))
        if (
            len(self.old) < 3
            or len(rows) > found.sum()
            or (self.places != self.before)[found].any()
        ):
            return
        agreeing = self._equal(rows, self.before[rows], agree)
        for edited, name in enumerate(self.old):
            own = rows[~agreeing[edited] & (agreeing.sum(axis=0) == len(self.old) - 1)]
            rest = [other for other in self.old if other != name]
            for row, places in self._equal_rows(own, rest).items() if len(own) else ():
                if places.tolist() == [self.before[row]]:
                    self.places[row] = places[0]


def _same(one: pa.Array, other: pa.Array) -> Bools:
    return mask(pc.equal(one, other))


def _column(table: Sheet, name: str) -> str | None:
    alike = [name] if name in table.columns else table.alike(name)
    return alike[0] if len(alike) == 1 else None


def _is_id(table: Sheet, name: str) -> bool:
    """A number that merely happens never to repeat, such as a salary, is none."""
    if len(pc.unique(texts_of(table.columns[name][:1_000]))) < min(len(table.row_numbers), 1_000):
        return False
    cells = table.cells(name)
    if len(cells.texts) < len(cells.codes) or not cells.filled.all():
        return False
    is_number = matches(cells.texts, r"^[-+\d.,:/ eT]+$").all()
    return is_named_as_id(name) or _counts(cells) or (names_rows(cells) and not is_number)


def _counts(ids: Cells) -> bool:
    """As 1, 2, 3 do, and P0001, P0002, P0003."""
    if not matches(ids.texts, r"^\D{0,20}\d{1,12}$").all():
        return False
    return count_rows(_numbers(ids))


def _numbers(ids: Cells) -> Floats:
    return floats(pc.replace_substring_regex(ids.texts, r"^\D+", ""))


def _near(new: pa.Array, old: pa.Array) -> Bools:
    """The same, or a text with a slip mended or a few words added."""
    pairs = zip(new.to_pylist(), old.to_pylist(), strict=True)
    return agree(new, old) | [
        len(was) > 20 and (was in now or SequenceMatcher(None, now[:500], was[:500]).ratio() > 0.9)
        for now, was in pairs
    ]
