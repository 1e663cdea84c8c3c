"""Read a table on another core, while the command imports what it needs next.

For a small table, most of a command's time goes on imports: pandas to read, and then Snakemake or
numba. The reader's memory is given back as well.
"""

import multiprocessing
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from fewfit.interrupts import ctrl_c_held

Result = TypeVar("Result")


@contextmanager
def in_a_fork(read: Callable[[], Result], unless: bool = False) -> Iterator[Callable[[], Result]]:
    """Start `read`, and give a function that waits for its result or raises its error."""
    if unless or "pandas" in sys.modules:  # nothing is gained, and its threads would not survive
        yield read
        return
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe(duplex=False)
    reader = context.Process(target=_report, args=(read, ours, theirs))

    def wait() -> Result:
        try:
            result, error = ours.recv()
        except EOFError:  # it was killed
            raise MemoryError from None
        reader.join()
        if error:
            raise error
        return result

    with ExitStack() as ending:
        with ctrl_c_held(), theirs:  # the reader leaves Ctrl-C to this process
            reader.start()
            ending.callback(reader.join)
            ending.callback(reader.kill)
        yield wait


def _report(read: Callable[[], Any], ours: Connection, theirs: Connection) -> None:
    ours.close()
    outcome: tuple[Any, BaseException | None]
    try:
        outcome = read(), None
    except BaseException as error:
        error.add_note(traceback.format_exc())
        outcome = None, error
    with suppress(BrokenPipeError):
        theirs.send(outcome)
