"""The names of batches, which say which splits one training job takes."""

import re
from pathlib import Path

WHOLE = "all"
IN_ONE = ("shared", "dataset")  # the values of `batch` that give one, unless it is cut into parts
PATTERN = r"all|part\d+of\d+|fold\d+|fold\d+-size\d+-repeat\d+"


def batch_names(batch: str, folds: int, sizes: list[int], repeats: int) -> list[str]:
    if batch in IN_ONE:
        return [WHOLE]
    if batch == "fold":
        return [f"fold{fold}" for fold in range(folds)]
    return [
        f"fold{fold}-size{size}-repeat{repeat}"
        for fold in range(folds)
        for size in sizes
        for repeat in range(repeats)
    ]


def part_names(parts: int) -> list[str]:
    """The batches of a job that is cut by its folds, to keep more cores busy."""
    return [f"part{part + 1}of{parts}" for part in range(parts)] if parts > 1 else [WHOLE]


def begun_in(folder: str | Path) -> list[str]:
    """The batches that make up these scores, as the run that began them has cut them."""
    if Path(folder, f"{WHOLE}.npz").exists():
        return [WHOLE]
    cuts = (part_of(path.stem)[1] for path in Path(folder).glob("part*of*.npz"))
    return part_names(parts) if (parts := min(cuts, default=0)) else []


def part_of(name: str) -> tuple[int, int]:
    """Its place from 0, and among how many. Any other batch is the only part."""
    found = re.fullmatch(r"part(\d+)of(\d+)", name)
    return (int(found[1]) - 1, int(found[2])) if found else (0, 1)


def shared_identity(name: str) -> tuple[int, ...]:
    """The start of (fold, size, repeat) that the splits of this batch have in common."""
    return tuple(map(int, re.findall(r"(?:fold|size|repeat)(\d+)", name)))
