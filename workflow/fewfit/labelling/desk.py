"""Labelling one row at a time. No call waits for a model, and each label goes to disk at once."""

import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from fewfit.datasets.pool import Pool
from fewfit.datasets.rounds import names
from fewfit.datasets.rounds.changes import Changes
from fewfit.datasets.rounds.items import Items
from fewfit.datasets.rounds.memory import Ask, Label, Memory, now, turn_at
from fewfit.datasets.rounds.spellings import NO_LABEL
from fewfit.datasets.sheets.quoting import quoted
from fewfit.errors import InputError
from fewfit.labelling.dealing import deal
from fewfit.labelling.finding import Sought
from fewfit.labelling.learning import Learning
from fewfit.labelling.picks import Pick
from fewfit.labelling.settings import Settings
from fewfit.specs import DatasetSpec

RECENT = 10
# A person holds the row in view and the next, and a third once one label changes the model little.
FEW_LABELS = 50
FEWEST_IN_ROUND, ROUND_GROWTH = 10, 0.1  # each round is a point of the curve
FIRST_WAIT = 0.5  # seconds from the start, after which a random row does as the first
FIRST_WAIT_OF_SEARCH = 20  # which must read every row first, and has no use for a random one


class Answer(NamedTuple):
    request: str  # of its own, so that it counts once however often it is sent
    item: int
    label: str  # a class, ? for none, or nothing to take the last one back
    remark: str | None = None


class Card(NamedTuple):
    item: int
    row: int
    cells: dict[str, str]
    picked: str
    likeliest: list[str]
    label: str = ""
    remark: str = ""


class Desk:
    """It keeps a memory of its own, and reads only what has been added to the job's."""

    _memory: Memory
    _items: Items

    def __init__(
        self, read: Callable[[], Pool], spec: DatasetSpec, settings: Callable[[], Settings]
    ) -> None:
        self.learning, self._folder, self._settings = (
            Learning(read, spec, settings),
            str(spec.labels),
            settings,
        )
        self._lock, self._table = threading.Lock(), None
        self._patience = time.monotonic() + (
            FIRST_WAIT_OF_SEARCH if settings().find else FIRST_WAIT
        )
        self._likeliest: dict[int, list[str]] = {}
        self._versions: dict[str, object] = {}

    def close(self) -> None:
        self.learning.close()

    def exchange(
        self, by: str, answers: Sequence[Answer] = (), team: Collection[str] | None = None
    ) -> tuple[list[Card], list[Card], dict[str, str]]:
        """Keep those answers. Give the rows that await `by`, the latest labels, and any refusals.

        The job's owner names the `team`. The rows of a class that was split are the owner's, and
        at the end so are those that were held by someone who has left it.
        """
        self.learning.has_picks.wait(max(self._patience - time.monotonic(), 0))
        with self._turn() as pool:
            changes, refused = Changes(self._memory.changes, pool.rounds.classes), {}
            asks = self._asks_of(by, changes, team is not None)
            known = {label.request for label in self._memory.labels}
            for each in answers:
                try:
                    if each.request not in known:
                        self._keep(pool, each, by, asks.get(each.item), changes)
                        known.add(each.request)
                except InputError as error:
                    refused[each.request] = str(error)
            latest, waiting = self._answered(by, asks, changes)
            held = 2 + (len(self._memory.labels) >= FEW_LABELS)
            # A search cannot stop while a row waits for someone who has left.
            urgent = team if self._settings().find else None
            while len(waiting) < held and (
                ask := self._inherit(by, urgent)
                or self._ask_next(pool, by)
                or self._inherit(by, team)
            ):
                waiting.append(ask)
            recent = [*(each for each in latest if each.label)][:RECENT]
            cards = self._cards([*(asks[each.item] for each in recent), *waiting[: held + RECENT]])
            labelled = [
                card._replace(label=changes.name_now(each.label), remark=each.remark or "")
                for each, card in zip(recent, cards, strict=False)
            ]
            return cards[len(recent) :], labelled, refused

    def take(self, by: str, version: str, row: int) -> Card:
        """A row that a search has found."""
        with self._turn() as pool:
            place = self._place(pool, version, row)
            if not self._is_free(pool, place):
                raise InputError("Someone has been given that row in the meantime.")
            return self._cards([self._ask(place, names.SEARCHED, by)])[0]

    def settle(self, by: str, version: str, row: int, label: str) -> None:
        """A row's label, in place of all that it has. A review passes over it from then on."""
        with self._turn() as pool:
            ask = self._ask(self._place(pool, version, row), names.REVIEW, by)
            self._keep(pool, Answer(uuid.uuid4().hex, ask.item, label), by, ask, Changes([]))

    def version_of(self, pool: Pool) -> str:
        """A row's number means that row only in one version of the table."""
        numbers = pool.rounds.items.table.row_numbers
        with self._lock:
            if not any(each is numbers for each in self._versions.values()):
                self._versions = {uuid.uuid4().hex: numbers}
            return next(iter(self._versions))

    @contextmanager
    def _turn(self) -> Iterator[Pool]:
        pool = self.learning.pool
        theirs = pool.rounds.items
        with self._lock, turn_at(self._folder):
            is_current, self._table = self._table is theirs.table.row_numbers, None
            if is_current:
                self._memory.catch_up()
                self._items.catch_up()
            else:  # the table has changed, or the last turn has failed
                self._memory = Memory(self._folder)
                self._items = Items(self._memory, theirs.table, pool.rounds.target, theirs.hidden)
            yield pool
            is_changed = not self._memory.is_saved
            self._memory.save()
            self._table = theirs.table.row_numbers  # type: ignore[assignment]
        if is_changed:
            self.learning.wake()

    def _asks_of(self, by: str, changes: Changes, splits_too: bool) -> dict[int, Ask]:
        return {
            ask.item: ask
            for ask in self._memory.asks
            if (ask.file == names.APP and ask.labeller == by and ask.picked != names.REVIEW)
            or (splits_too and ask.round in changes.split_rounds)
            if self._items.places[ask.item] >= 0
        }

    def _answered(
        self, by: str, asks: dict[int, Ask], changes: Changes
    ) -> tuple[list[Label], list[Ask]]:
        """This person's newest label for each row, the latest first. And the rows that lack one."""
        latest: dict[int, Label] = {}
        splits = changes.split_rounds
        for at, label in enumerate(self._memory.labels):
            if (ask := asks.get(label.item)) and (label.labeller == by or label.settles):
                latest.pop(label.item, None)
                if ask.round not in splits or at >= splits[ask.round].labels:
                    latest[label.item] = label
        taken_back = [asks[item] for item, label in latest.items() if not label.label]
        new = [ask for item, ask in asks.items() if item not in latest]
        own = [label for label in latest.values() if label.labeller == by]
        return own[::-1], taken_back[::-1] + new

    def _keep(self, pool: Pool, answer: Answer, by: str, ask: Ask | None, changes: Changes) -> None:
        if not ask:
            raise InputError("That row is not one of yours, or has left the table.")
        label = changes.name_now(answer.label)
        if label not in ("", NO_LABEL, *pool.rounds.classes, *changes.confirmed):
            raise InputError(f"{quoted(label)} is not a class.")
        self._memory.labels.append(
            Label(
                *(ask.item, self._items.rows[ask.item], pool.rounds.target, label, by, now()),
                source=names.APP,
                round=ask.round * (ask.picked == names.SPLIT),
                settles=ask.picked in (names.REVIEW, names.SPLIT),
                replaces=pool.rounds.own(self._items.places[ask.item]),
                remark=answer.remark,
                request=answer.request,
            )
        )

    def _ask_next(self, pool: Pool, by: str) -> Ask | None:
        picks: dict[int, Pick] = {}

        def choose(count: int) -> list[int]:
            if count and (pick := self._pick(pool)):
                picks[pick.place] = pick
            return [*picks]

        first, asked_of = {}, defaultdict(set)
        for ask in self._memory.asks if (share := self._settings().shared) else ():
            place = self._items.places[ask.item]
            if (
                ask.labeller
                and place >= 0
                and ask.picked in (names.RANDOM, names.CHOSEN, names.LIKELIEST)
            ):
                asked_of[place].add(ask.labeller)
                first[place] = ask.picked
        rng = np.random.default_rng(len(self._memory.asks))
        for place in deal(choose, asked_of, [by], 1, share, rng).get(by, ()):
            pick = picks.get(place) or Pick(place, first[place], [])
            ask = self._ask(place, pick.picked, by, pick.scope)
            self._likeliest[ask.item] = pick.likeliest
            return ask
        return None

    def _inherit(self, by: str, team: Collection[str] | None) -> Ask | None:
        asks, done = self._memory.asks, {label.item for label in self._memory.labels if label.label}
        done |= {ask.item for ask in asks if ask.file != names.APP or ask.labeller in (team or ())}
        for ask in asks if team else ():
            if ask.item not in done and (place := self._items.places[ask.item]) >= 0:
                return self._ask(place, ask.picked, by)
        return None

    def _pick(self, pool: Pool) -> Pick | None:
        """The model's first choice that is still free. While it has none, a random row."""
        theirs, picks = self.learning.picks
        if theirs.rounds.items.table.row_numbers is pool.rounds.items.table.row_numbers:
            for pick in picks:
                if self._is_free(pool, pick.place):
                    return pick
        places = pool.in_file(np.arange(len(pool.table.y)))
        asked, wanted = (
            (pool.table.y >= 0) | np.isin(places, self._items.places),
            self._settings().find,
        )
        if not len(free := places[Sought.of(pool, wanted).free(asked) if wanted else ~asked]):
            return None
        rng = np.random.default_rng([int(self._settings().seed), len(self._memory.asks)])
        return Pick(int(rng.choice(free)), names.RANDOM, [])

    def _is_free(self, pool: Pool, place: int) -> bool:
        return place not in self._items.places and pool.rounds.verdicts.codes[place] < 0

    def _place(self, pool: Pool, version: str, row: int) -> int:
        numbers = pool.rounds.items.table.row_numbers
        place = min(int(np.searchsorted(numbers, row)), len(numbers) - 1)
        if self._versions.get(version) is not numbers or numbers[place] != row:
            raise InputError("The table has changed since this list was made. Open it again.")
        return place

    def _ask(self, place: int, picked: str, by: str, scope: str = "") -> Ask:
        asks, items = self._memory.asks, self._items
        last = max([self.learning.pool.rounds.last, *(ask.round for ask in asks)])
        own = [ask for ask in asks if ask.round == last and ask.file == names.APP]
        is_open = 0 < len(own) < max(FEWEST_IN_ROUND, ROUND_GROWTH * len(asks))
        (item,) = items.at([place])
        row, sighting = items.rows[item], items.sightings[item]
        asks.append(Ask(last + (not is_open), item, row, sighting, picked, by, names.APP, scope))
        return asks[-1]

    def _cards(self, asks: Sequence[Ask]) -> list[Card]:
        items = self._items
        shown = items.shown(np.array([items.places[ask.item] for ask in asks], np.int64))
        return [
            Card(
                *(ask.item, items.rows[ask.item], {name: own[at] for name, own in shown.items()}),
                *(ask.picked, self._likeliest.get(ask.item, [])),
            )
            for at, ask in enumerate(asks)
        ]
