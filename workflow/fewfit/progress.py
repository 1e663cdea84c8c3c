"""How far long work has come, on standard error. Quick work shows nothing.

A command or a call says that it is `working`. Its parts may be a `progress_bar`, which shows only
within that: so not in a study's jobs, nor while the app learns in the background.
"""

import os
import sys
import threading
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from time import monotonic
from typing import Any, Self, TextIO

from fewfit.errors import Note

QUIET = "FEWFIT_QUIET"
DELAY, TICK = 2, 0.25  # seconds before anything is shown, and between two looks
# In a log, each line waits as long again as the work has taken, but within these seconds.
LEAST_GAP, MOST_GAP = 5, 120
SETTLED = 1  # seconds, before which a part would only flicker by, and its pace is not known
WIDTH = 10

_current: ContextVar["_Display | None"] = ContextVar("display", default=None)
os.register_at_fork(after_in_child=lambda: _current.set(None))  # its lock may be held


class progress_bar:
    """A part of the work. Loop over it, or `update` it within a `with`."""

    def __init__(self, steps: Collection[Any] = (), *, desc: str, total: int = 0) -> None:
        self._steps, self._total, self.desc = steps, total or len(steps), desc
        self._display, self._done = _current.get(), 0
        self.started = self._stepped = monotonic()

    def __enter__(self) -> Self:
        if self._display:
            self._display.parts.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        if self._display:
            self._display.parts.remove(self)

    def __iter__(self) -> Iterator[Any]:
        with self:
            for step in self._steps:
                yield step
                self.update()

    def update(self, count: int = 1) -> None:
        self._done, self._stepped = self._done + count, monotonic()
        if self._display:
            self._display.show()

    def text(self, now: float, has_bar: bool) -> str:
        if self._total < 2:
            return self.desc
        share = self._done / self._total
        bar = f"|{'#' * int(WIDTH * share):{WIDTH}}| " * has_bar
        text = f"{self.desc}: {bar}{self._done:,} of {self._total:,}"
        left = self.started + (self._stepped - self.started) / share - now if share else 0
        return text + f", about {_clock(round(left))} left" * (left >= SETTLED)


class _Display:
    """A terminal or a notebook has one line that is drawn anew. A log gets a few lines."""

    def __init__(self, file: TextIO) -> None:
        self._file, self._redraws = file, file.isatty() or "ipykernel" in sys.modules
        self._started, self._due, self._drawn = monotonic(), float(DELAY), 0
        self._lock = threading.RLock()
        self.parts: list[progress_bar] = []

    def show(self) -> None:
        with self._lock:
            now, parts = monotonic(), self.parts.copy()
            if (gone := now - self._started) < self._due or not parts:
                return
            part = next((p for p in parts[::-1] if now - p.started >= SETTLED), parts[0])
            line = f"[{_clock(gone)}] {part.text(now, self._redraws)}"
            if self._redraws:
                with suppress(OSError, ValueError):  # a line that wraps cannot be drawn over
                    if (
                        0
                        < (width := os.get_terminal_size(self._file.fileno()).columns)
                        <= len(line)
                    ):
                        line = line[:width].rpartition(" ")[0]
                self._write(f"\r{line:{self._drawn}}")
                self._drawn, self._due = len(line), gone + 0.1
            else:
                self._write(f"{line}\n")
                self._due = gone + min(max(gone, LEAST_GAP), MOST_GAP)

    @contextmanager
    def cleared(self) -> Iterator[None]:
        with self._lock:
            if self._drawn:
                self._write(f"\r{'':{self._drawn}}\r")
                self._drawn = 0
            yield

    @contextmanager
    def ticking(self) -> Iterator[None]:
        """From a thread, since one step may take minutes."""

        def tick() -> None:
            while not ended.wait(TICK):
                self.show()

        ended, token = threading.Event(), _current.set(self)
        try:
            threading.Thread(target=tick, daemon=True).start()
            yield
        finally:
            _current.reset(token)
            ended.set()
            with self.cleared():
                self._due = float("inf")

    def _write(self, text: str) -> None:
        with suppress(OSError, ValueError):  # a terminal that has been closed stops no work
            print(text, end="", file=self._file, flush=True)


@contextmanager
def working(desc: str, file: TextIO | None = None, unless: bool = False) -> Iterator[progress_bar]:
    """For a command or a call as a whole, also as its decorator. Within another, it is a part.

    `unless` spares a thread for work that is known to be quick.
    """
    file = file or sys.stderr
    is_first = file and not (unless or _current.get() or _is_quiet())
    with _Display(file).ticking() if is_first else nullcontext(), progress_bar(desc=desc) as part:
        yield part


@contextmanager
def out_of_the_way() -> Iterator[None]:
    """For a block that prints."""
    with display.cleared() if (display := _current.get()) else nullcontext():
        yield


def _is_quiet() -> bool:
    of_notes = (does for does, text, kind, *_ in warnings.filters if kind is Note and not text)
    return bool(os.environ.get(QUIET)) or next(of_notes, None) == "ignore"


def _clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(int(seconds), 60))
