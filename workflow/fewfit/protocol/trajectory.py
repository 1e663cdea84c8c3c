"""The loop of a learner that gets its labels by and by: from a strategy's choice, or a stream."""

from collections import deque
from collections.abc import Callable, Iterable


def follow(
    batches: Iterable[Iterable[int]], reveal: Callable[[list[int]], None], delay: int = 0
) -> None:
    """Take each batch of rows, and reveal a row's label once `delay` more have been taken.

    `batches` is a generator, so each batch is made with the labels revealed until then.
    """
    waiting: deque[int] = deque()
    for batch in batches:
        waiting.extend(batch)
        if len(waiting) > delay:
            reveal([waiting.popleft() for _ in range(len(waiting) - delay)])
