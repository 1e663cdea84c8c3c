"""What the commands need of the file system and the terminal."""

import shutil
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from pathlib import Path

from fewfit.datasets.sheets.quoting import printable
from fewfit.files import atomic
from fewfit.ownership import claim, place_to_keep
from fewfit.remedies import Style, worded


def claim_output(
    out: Path, inputs: Iterable[str | Path], may_go: Callable[[Path], bool], flags: Namespace
) -> None:
    """Refuse unless `out` is free, an earlier output that `may_go`, or forced."""
    claim(out, inputs, lambda _: True, "Give --out another name.")
    if not (flags.force and flags.out):
        advice = (
            "That holds for an earlier output too, once it has been changed. Give --out another "
            "name, or name this file with --out and add --force."
        )
        claim(out, [], may_go, advice)


def keep_earlier(path: Path) -> Path:
    """Copy a file that is about to be replaced, and give the copy."""
    place = place_to_keep(path.parent, path, path.stem[:100], path.suffix)
    with atomic(place) as temporary:
        shutil.copy2(path, temporary)
    return place


def for_the_terminal(text: str, style: Style = "flags") -> str:
    return printable(worded(text, style))


def tell(*sentences: str, style: Style = "flags") -> None:
    """Standard output is kept for the predictions."""
    for sentence in filter(None, sentences):
        print(for_the_terminal(sentence, style), file=sys.stderr)
