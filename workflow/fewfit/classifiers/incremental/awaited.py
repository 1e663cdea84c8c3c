"""What was said of rows whose labels have not come yet. A row is known by its cells alone."""

from collections import OrderedDict
from typing import Generic, TypeVar

T = TypeVar("T")
MOST_AWAITED = 8192
PROMPT_AFTER = 50  # labels in a row that came at once, after which the next is expected to


class Awaited(Generic[T]):
    """Of equal rows, a late label belongs to the oldest. A prompt one belongs to the newest, and
    then the older ones are rows that were never labelled.
    """

    def __init__(self) -> None:
        self._queues: OrderedDict[bytes, list[tuple[int, T]]] = OrderedDict()
        self._count = self._labels = self._prompt_from = 0
        self._just_asked: bytes | None = None

    @property
    def are_late(self) -> bool:
        return self._labels < self._prompt_from

    def add(self, row: bytes, said: T) -> None:
        if row == self._just_asked and self._labels:  # as by predict_one and predict_proba_one
            return
        self._queues.setdefault(row, []).append((self._labels, said))
        self._count, self._just_asked = self._count + 1, row
        if self._count > MOST_AWAITED:
            self._remove(next(iter(self._queues)), 0)

    def take(self, row: bytes) -> T | None:
        queue = self._queues.get(row)
        if queue and queue[-1][0] < self._labels:
            self._prompt_from = self._labels + PROMPT_AFTER
        said = self._remove(row, 0 if self.are_late else -1) if queue else None
        self._labels, self._just_asked = self._labels + 1, None
        return said

    def _remove(self, row: bytes, place: int) -> T:
        _, said = self._queues[row].pop(place)
        self._count -= 1
        if not self._queues[row]:
            del self._queues[row]
        return said
