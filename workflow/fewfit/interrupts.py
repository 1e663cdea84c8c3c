"""Holding Ctrl-C back where Python would show a traceback for it, or a library would swallow it."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress


@contextmanager
def ctrl_c_held() -> Iterator[None]:
    """It arrives as the block ends. A process that starts within must unblock it for itself."""
    heard: list[int] = []
    with ExitStack() as ending:
        # Any thread of a library may take the signal. Only the main one can set its handler.
        with suppress(ValueError):
            usual = signal.signal(signal.SIGINT, lambda number, _: heard.append(number))
            ending.callback(signal.signal, signal.SIGINT, usual)
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        ending.callback(signal.pthread_sigmask, signal.SIG_SETMASK, blocked)
        yield
    if heard:
        signal.raise_signal(signal.SIGINT)
