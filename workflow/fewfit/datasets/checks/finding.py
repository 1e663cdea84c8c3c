"""One way in which a table does not bear out what its score assumes."""

from collections.abc import Iterator
from typing import Any, TypedDict

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.metrics.contingency import contingency

SAMPLE = 20_000  # rows: more would cost time, and show nothing new
RARELY = 1e-3  # how often chance alone may raise a finding, over all of a table's columns


class Finding(TypedDict):
    kind: str
    voids: bool  # whether the score cannot be believed while it stands
    seen: str
    effect: str
    remedy: str  # it names options as `remedies.option` does


def lines_of(findings: list[dict[str, Any]]) -> Iterator[str]:
    for each in findings:
        start = "Warning" if each["voids"] else "Note"
        yield f"{start}: {each['seen']} {each['effect']} {each['remedy']}".rstrip()


def sample(rows: Ints, most: int = SAMPLE) -> Ints:
    """At most that many of them, in their order, and the same ones each time."""
    if len(rows) <= most:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def equal_bins(numbers: Floats, count: int) -> Ints:
    """Each number's bin, of that many that hold about equally many."""
    return np.searchsorted(np.quantile(numbers, np.linspace(0, 1, count + 1)[1:-1]), numbers)


def association(bins: Ints, y: Ints) -> tuple[float, float]:
    """Cramér's V of two codings, from 0 to 1, and the chance of one as high if there is none."""
    from scipy.special import chdtrc

    bins, y = (np.unique(codes, return_inverse=True)[1] for codes in (bins, y))
    counts = contingency(bins, y)
    if min(shape := counts.shape) < 2:
        return 0.0, 1.0
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(y)
    statistic = ((counts - expected) ** 2 / expected).sum()
    chance = chdtrc((shape[0] - 1) * (shape[1] - 1), statistic)
    return float(np.sqrt(statistic / len(y) / (min(shape) - 1))), float(chance)
