"""Learning from a job's labels in the background, so that no labeller waits for it."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from fewfit.datasets.pool import Pool
from fewfit.errors import InputError, describe
from fewfit.labelling.picks import Chooser, Pick, likeliest_picks
from fewfit.labelling.settings import Settings
from fewfit.labelling.status import JobStatus, status_of
from fewfit.specs import DatasetSpec
from fewfit.threads import one_thread

POLL = 1.0  # seconds between looks at the folder, where a round may have been filled in


class Picks(NamedTuple):
    pool: Pool
    rows: list[Pick]


class _Loop(threading.Thread):
    """It works whenever it has been woken, and then rests for `rest` times as long."""

    def __init__(self, work: Callable[[], None], rest: float, poll: float | None = None) -> None:
        super().__init__(daemon=True)
        self._work, self._rest, self._poll = work, rest, poll
        self._woken, self._closed = threading.Event(), threading.Event()
        self.problem: str | None = None

    def wake(self) -> None:
        self._woken.set()

    def close(self) -> None:
        self._closed.set()
        self.wake()

    def run(self) -> None:
        while (self._woken.wait(self._poll) or True) and not self._closed.is_set():
            self._woken.clear()
            start = time.monotonic()
            try:
                with one_thread():
                    self._work()
                self.problem = None
            except (InputError, OSError) as error:
                self.problem = describe(error)
            except Exception as error:  # labelling goes on, at random, and the page says why
                self.problem = f"The model could not learn: {error!r}."
            self._closed.wait(min(self._rest * (time.monotonic() - start), 5))


class Learning:
    """`pool`, `picks` and `status` are the latest that there are."""

    def __init__(
        self, read: Callable[[], Pool], spec: DatasetSpec, settings: Callable[[], Settings]
    ) -> None:
        self._read, self._spec, self._settings = read, spec, settings
        self.pool, self.has_picks = read(), threading.Event()
        self.picks = Picks(self.pool, [])
        self.status: JobStatus | None = None
        self._scored: tuple[object, ...] = ()
        self._is_filled_in, self._chooser_of_rows = False, Chooser()
        self._reader = _Loop(self.refresh, rest=1, poll=POLL)
        self._chooser, self._scorer = _Loop(self._choose, rest=0), _Loop(self._score, rest=3)
        self._loops = self._reader, self._chooser, self._scorer
        self._refreshing = threading.Lock()
        for loop in self._loops:
            loop.start()
        self._chooser.wake()

    @property
    def problems(self) -> list[str]:
        found = [*self.pool.rounds.problems, *(loop.problem for loop in self._loops)]
        return [*dict.fromkeys(filter(None, found))]

    def wake(self) -> None:
        self._reader.wake()

    def close(self) -> None:
        for loop in self._loops:
            loop.close()

    def refresh(self) -> None:
        with self._refreshing:
            before, self.pool = self.pool, self._read()
        if self.pool is not before:
            self._chooser.wake()
        if self.has_picks.is_set():  # the first row comes before the first score
            self._scorer.wake()

    def _choose(self) -> None:
        try:
            pool, wanted, seed = self.pool, self._settings().find, int(self._settings().seed)
            if wanted:
                self.picks = Picks(pool, likeliest_picks(pool, wanted, seed))
            else:
                self.picks = Picks(pool, self._chooser_of_rows.picks(pool, seed))
        finally:
            self.has_picks.set()

    def _score(self) -> None:
        """The latest score comes first. Those of rounds from before it began wait for a pause."""
        pool, settings, before = self.pool, self._settings(), self.status
        table = len(pool.rounds.memory.changes), id(pool.table.x), pool.rounds.listed
        state = table, len(pool.rounds.memory.labels), settings
        is_pause, is_same_job = state == self._scored, (table,) == self._scored[:1]
        if is_pause and self._is_filled_in:
            return
        status = status_of(pool, self._spec, settings, fills_in=is_pause)
        if status.search:
            status.search.costs  # noqa: B018, so that no request waits for them
        if before and is_same_job and status.rounds and before.metric == status.metric:
            earlier = {n: each for n, each in before.rounds.items() if n < max(status.rounds)}
            status = replace(status, rounds=dict(sorted((earlier | status.rounds).items())))
        self._is_filled_in = is_same_job and (is_pause or self._is_filled_in)
        self.status, self._scored = status, state
