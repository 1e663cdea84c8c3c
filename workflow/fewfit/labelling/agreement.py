"""How far labellers agree: Krippendorff's alpha for classes (Krippendorff 2011)."""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

from fewfit.metrics.intervals import wilson


class Agreement(NamedTuple):
    rows: int  # that two or more people labelled
    agreed: int
    alpha: float | None  # unless all of their labels are one class
    low: float | None
    high: float | None
    confused: dict[tuple[str, str], int]  # rows, the most first


def agreement_of(rows: list[dict[str, str]]) -> Agreement | None:
    """Each row has its labels, by labeller."""
    if not rows:
        return None
    units = [Counter(row.values()) for row in rows]
    confused = Counter(pair for unit in units for pair in combinations(sorted(unit), 2))
    every = sum(units, Counter[str]())
    observed = sum(unit.total() * _unlike(unit) for unit in units) / every.total()
    # A bootstrap would call ten rows without a disagreement certain. Wilson's interval does not.
    shares = observed, *wilson(observed, len(units))[::-1]
    expected = _unlike(every)
    alpha, low, high = (
        max(float(1 - each / expected), -1) if expected else None for each in shares
    )
    agreed = sum(len(unit) == 1 for unit in units)
    return Agreement(len(units), agreed, alpha, low, high, dict(confused.most_common()))


def _unlike(labels: Counter[str]) -> float:
    """The share of the pairs of these labels that differ."""
    total = labels.total()
    return (total**2 - sum(count**2 for count in labels.values())) / (total * (total - 1))
