"""A study in a process of its own, for a program that must go on afterwards.

Snakemake ends its process, and keeps signal handlers, a lock and checksums until then. The child
reads its request from standard input, and reports through a pipe, a line of JSON at a time.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from fewfit.errors import InputError, describe
from fewfit.notes import heard_by
from fewfit.progress import working

LOG_LINES = 15  # shown, of a run that ends with no error of its own
PROGRESS_PIPE = "FEWFIT_PROGRESS_PIPE"  # where the logger plugin looks for it


def run_in_child(request: dict[str, Any], hear: Callable[[str], object]) -> str:
    """Give the results folder. `request` has the arguments of `start`."""
    told: dict[str, Any] = {}
    with tempfile.TemporaryFile() as log, working("Starting the study") as bar:
        with _child(request, log) as (child, events):
            for event in map(json.loads, events):
                told |= event
                if "note" in event:
                    hear(event["note"])
                elif "share" in event:
                    bar.desc = f"{event['share']:.0%} of the study, {event['text']}"
            child.wait()
        if child.returncode:
            raise InputError(told.get("error") or _failure(log))
    return told["results"]


@contextmanager
def _child(request: dict[str, Any], log: IO[bytes]) -> Iterator[tuple[Any, IO[str]]]:
    """However the block ends, the child and its jobs have ended too."""
    text = json.dumps(request, default=_plain) + "\n"
    reading, writing = os.pipe()
    with os.fdopen(reading) as events:
        with os.fdopen(writing):
            child = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(writing)],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                pass_fds=[writing],
                start_new_session=True,
                text=True,
            )
        with child:  # whose end closes its input, and waits for it
            print(text, end="", file=child.stdin, flush=True)
            yield child, events


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist") or isinstance(value, range):
        return value.tolist() if hasattr(value, "tolist") else list(value)
    raise InputError(f"A study's settings must be plain values, not {type(value).__name__}.")


def _failure(log: IO[bytes]) -> str:
    log.seek(0)
    lines = log.read().decode(errors="replace").strip().splitlines()
    first = next((at for at, line in enumerate(lines) if line.startswith("Error")), -LOG_LINES)
    return (
        "\n".join(lines[first:][: 2 * LOG_LINES]).removeprefix("Error: ") or "The run was killed."
    )


def _serve(pipe: int) -> None:
    from fewfit.launch.start import configured, start

    def report(**event: Any) -> None:
        with suppress(BrokenPipeError):
            os.write(pipe, json.dumps(event).encode() + b"\n")

    os.set_inheritable(pipe, False)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # the parent may be ignoring it
    request = json.loads(sys.stdin.readline())
    threading.Thread(target=_stop_with_parent, args=[os.dup(0)], daemon=True).start()
    os.environ[PROGRESS_PIPE] = str(pipe)
    try:
        report(results=configured(request["configfile"], request["given"])[1].results)
        with heard_by(lambda remark: report(note=remark.stored)):
            start(**request)
    except (InputError, OSError) as error:
        report(error=describe(error))
        sys.exit(1)


def _stop_with_parent(requests: int) -> None:
    """As Ctrl-C would, once the parent has been interrupted or killed."""
    os.read(requests, 1)
    os.killpg(0, signal.SIGINT)


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
