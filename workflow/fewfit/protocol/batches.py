"""The names of batches, which say which splits one training job takes."""

import re

WHOLE = "all"
PATTERN = r"all|fold\d+|fold\d+-size\d+-repeat\d+"


def batch_names(batch: str, folds: int, sizes: list[int], repeats: int) -> list[str]:
    if batch in ("shared", "dataset"):
        return [WHOLE]
    if batch == "fold":
        return [f"fold{fold}" for fold in range(folds)]
    return [
        f"fold{fold}-size{size}-repeat{repeat}"
        for fold in range(folds)
        for size in sizes
        for repeat in range(repeats)
    ]


def shared_identity(name: str) -> tuple[int, ...]:
    """The start of (fold, size, repeat) that the splits of this batch have in common."""
    return tuple(map(int, re.findall(r"\d+", name)))
