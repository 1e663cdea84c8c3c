"""What the files and columns of a folder of rounds are called. The Snakefile asks this."""

import re
from collections.abc import Iterable
from pathlib import Path

from fewfit.specs import DatasetSpec

FOLDER = "labels"
PROGRESS, PAGE = "progress.csv", "progress.html"
JOB, RECORDED = "job.yaml", "labels.sqlite"
ROW, PICKED = "row", "picked"
RANDOM, CHOSEN = "random", "chosen"

_ROUND = re.compile(r"(?<![a-z])round-(\d{3,6})(?!\d)", re.IGNORECASE)
# Editors keep locks and old versions under such names.
_NOT_SAVED = re.compile(r"^[.~#]|(~|\.(bak|tmp|swp|orig))$|:Zone\.Identifier$", re.IGNORECASE)
_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")


def round_name(number: int) -> str:
    return f"round-{number:03}.csv"


def round_number(file: Path) -> int:
    """0 for a file that is no round. One round may have several: round-001 (1).xlsx is one too."""
    found = _ROUND.search(file.name)
    return int(found[1]) if found else 0


def round_files(folder: str | Path | None) -> list[Path]:
    return sorted(filter(round_number, _files(folder)), key=lambda file: (round_number(file), file))


def label_files(folder: str | Path | None) -> list[Path]:
    """The rounds, and then the file of the labels that were recorded from Python."""
    return round_files(folder) + [file for file in _files(folder) if file.name == RECORDED]


def files_of(spec: DatasetSpec) -> list[str]:
    """The user's files that a data set is read from: its table, and then its labels."""
    return [spec.path, *map(str, label_files(spec.labels))] if spec.path else []


def other_tables(folder: str | Path, data: str | Path) -> list[Path]:
    """The files that may be rounds under another name."""
    others = (file for file in _files(folder) if not round_number(file) and file.name != PROGRESS)
    return sorted(f for f in others if f.suffix.lower() in _TABLES and not f.samefile(data))


def names_in_round(columns: Iterable[str], target: str) -> dict[str, str]:
    """The heading of each of the table's other columns. `row` and `picked` are taken."""
    names = {name: name for name in columns if name != target}
    for name in names.keys() & {ROW, PICKED}:
        names[name] += "_given"
        while names[name] in names or names[name] == target:
            names[name] += "_given"
    return names


def _files(folder: str | Path | None) -> list[Path]:
    if folder is None or not Path(folder).is_dir():
        return []
    return [f for f in Path(folder).iterdir() if f.is_file() and not _NOT_SAVED.search(f.name)]
