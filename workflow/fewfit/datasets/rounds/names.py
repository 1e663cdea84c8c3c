"""What the files and columns of a folder of rounds are called. The Snakefile asks this."""

import re
from collections.abc import Iterable
from pathlib import Path

from fewfit.specs import DatasetSpec

FOLDER = "labels"
PROGRESS, PAGE = "progress.csv", "progress.html"
JOB, MEMORY, LOCK = "job.yaml", "labels.sqlite", ".lock"
ROW, PICKED = "row", "picked"
RANDOM, CHOSEN, REVIEW, SPLIT = "random", "chosen", "review", "split"  # under PICKED
LABEL, SUGGESTED, WHY = OF_A_REVIEW = "label", "suggested", "why"
SEARCHED, LIKELIEST = "searched", "likeliest"
APP = "app"  # in place of a round's file
FORMATS = "xlsx", "csv"

_ROUND = re.compile(r"(?<![a-z])round-(\d{3,6})(?!\d)", re.IGNORECASE)
# Editors keep locks and old versions under such names.
_NOT_SAVED = re.compile(r"^[.~#]|(~|\.(bak|tmp|swp|orig))$|:Zone\.Identifier$", re.IGNORECASE)
_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
# What else people and programs add to a file's name.
_LATER = r"final|corrected|checked|fixed|edited|revised|updated|v\d+"
_NO_NAME = re.compile(
    rf"\b({_LATER}|copy( of)?|kopie( von)?|copie|copia|副本|done|completed?|filled( in)?"
    r"|label+ed|new|old|backup|saved|\d+|csv|xlsx?|ods)\b",
    re.IGNORECASE,
)


def round_name(number: int, suffix: str, labeller: str | None = None) -> str:
    own = f"-{in_file_name(labeller)}" if labeller else ""
    return f"round-{number:03}{own}.{suffix}"


def in_file_name(labeller: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", labeller))[:40] or "labeller"


def labeller_in(name: str) -> str | None:
    """Whose copy of a round a file is, by what was added to its name."""
    added = _ROUND.sub(" ", Path(name).stem).replace("_", " ")
    return " ".join(re.findall(r"[^\W_]+", _NO_NAME.sub("", added))) or None


def is_later_version(name: str) -> bool:
    return bool(re.search(rf"\b({_LATER})\b", name.replace("_", " "), re.IGNORECASE))


def round_number(file: str | Path) -> int:
    """0 for a file that is no round. One round may have several: round-001 (1).xlsx is one too."""
    found = _ROUND.search(Path(file).name)
    return int(found[1]) if found else 0


def round_files(folder: str | Path | None) -> list[Path]:
    rounds = (file for file in _files(folder) if round_number(file) and file.stat().st_size)
    return sorted(rounds, key=lambda file: (round_number(file), file))


def put_away(folder: str | Path) -> list[Path]:
    """The rounds in its subfolders, but for those of other jobs. They are not read."""
    inner = (each for each in Path(folder).glob("*/") if not (each / JOB).exists())
    return [file for each in inner for file in round_files(each)]


def label_files(folder: str | Path | None) -> list[Path]:
    """All that decides a job's labels."""
    return round_files(folder) + sorted(f for f in _files(folder) if f.name in (JOB, MEMORY))


def files_of(spec: DatasetSpec) -> list[str]:
    """The user's files that a data set is read from: its table, and then its labels."""
    return [spec.path, *map(str, label_files(spec.labels))] if spec.path else []


def other_tables(folder: str | Path, data: str | None) -> list[Path]:
    """The files that may be rounds under another name."""
    others = (file for file in _files(folder) if not round_number(file) and file.name != PROGRESS)
    tables = (file for file in others if file.suffix.lower() in _TABLES)
    return sorted(file for file in tables if not (data and file.samefile(data)))


def names_beside(
    columns: Iterable[str], taken: Iterable[str], mark: str = "_given"
) -> dict[str, str]:
    """A heading for each of these columns, where others have the `taken` ones."""
    names, taken = {name: name for name in columns}, set(taken)
    for name in names.keys() & taken:
        while names[name] in names or names[name] in taken:
            names[name] += mark
    return names


def _files(folder: str | Path | None) -> list[Path]:
    if folder is None or not Path(folder).is_dir():
        return []
    return [f for f in Path(folder).iterdir() if f.is_file() and not _NOT_SAVED.search(f.name)]
