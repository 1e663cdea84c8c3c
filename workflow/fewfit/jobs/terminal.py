"""The standard error that a job was started with. The runner then sends its own to the log."""

import os
from collections.abc import Iterable
from contextlib import suppress

from fewfit.datasets.sheets.quoting import printable
from fewfit.remedies import Style, worded

TERMINAL = os.dup(2)
_OVER_THE_BAR = "\r\x1b[K"  # the progress bar draws itself again below


def tell(lines: Iterable[str], style: Style) -> None:
    """In one piece, since other jobs write there too."""
    if text := "".join(f"{printable(worded(line, style))}\n" for line in lines):
        with suppress(OSError):  # a terminal that has been closed stops no study
            os.write(TERMINAL, (_OVER_THE_BAR * os.isatty(TERMINAL) + text).encode())
