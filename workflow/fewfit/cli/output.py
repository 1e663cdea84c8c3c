"""What the commands need of the file system and the terminal."""

import shutil
import sys
from argparse import Namespace
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from fewfit.datasets.sheets.quoting import listed, printable
from fewfit.files import atomic
from fewfit.ownership import claim, is_as_written, place_to_keep
from fewfit.remedies import Style, option, worded

if TYPE_CHECKING:
    from fewfit.datasets.table import Table

NAMES_SHOWN = 12


def claim_output(
    out: Path,
    inputs: Iterable[str | Path],
    flags: Namespace,
    may_go: Callable[[Path], bool] = is_as_written,
) -> None:
    """Refuse unless `out` is free, an earlier output that is unchanged, or forced."""
    claim(out, inputs, lambda _: True, "Give --out another name.")
    if not (flags.force and flags.out):
        advice = "Give --out another name, or name this file with --out and add --force."
        claim(out, [], may_go, advice)


def keep_earlier(path: Path) -> Path:
    """Copy a file that is about to be replaced, and give the copy."""
    place = place_to_keep(path.parent, path, path.stem[:100], path.suffix)
    with atomic(place) as temporary:
        shutil.copy2(path, temporary)
    return place


def reading_lines(table: "Table") -> list[str]:
    by_kind = defaultdict(list)
    for reading in table.readings:
        by_kind[reading["kind"]].append(reading["name"])
    return [f"  {kind}: {some(names)}" for kind, names in by_kind.items()]


def found_texts(table: "Table") -> list[str]:
    """The columns that were read as text because they look like it."""
    used = {table.schema.columns[place].name for place in table.schema.texts}
    return [each["name"] for each in table.readings if each.get("prose") and each["name"] in used]


def found_text_notes(table: "Table") -> list[str]:
    if not (names := found_texts(table)):
        return []
    return [
        f"Read {listed(names)} as text, by words and characters. To leave a column out, add "
        f"{option('drop', names[0])}; to use each text as a value, {option('nominal', names[0])}."
    ]


def some(names: Sequence[str]) -> str:
    more = f" and {len(names) - NAMES_SHOWN:,} more" if len(names) > NAMES_SHOWN else ""
    return ", ".join(names[:NAMES_SHOWN]) + more


def finding_lines(table: "Table") -> Iterator[str]:
    for each in table.findings:
        start = "Warning" if each["voids"] else "Note"
        yield f"{start}: {each['seen']} {each['effect']} {each['remedy']}".rstrip()


def for_the_terminal(text: str, style: Style = "flags") -> str:
    return printable(worded(text, style))


def tell(*sentences: str, style: Style = "flags") -> None:
    """Standard output is kept for the predictions."""
    for sentence in filter(None, sentences):
        print(for_the_terminal(sentence, style), file=sys.stderr)
