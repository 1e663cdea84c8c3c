"""Whether what a model says of its rows is what happens to them."""

from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats
from fewfit.metrics.intervals import Scored, wilson

BINS, ROWS_IN_A_BIN = 5, 20


class Bin(NamedTuple):
    """Rows of about the same probability, and how often they turned out so."""

    least: float
    most: float
    rows: int
    said: float
    happened: float
    low: float
    high: float
    is_off: bool  # by more than chance explains, allowing for the number of bins


def calibration(scored: Scored, positive: int) -> list[Bin]:
    """For the positive class of two, and otherwise for each row's predicted class."""
    about = scored.predicted if scored.probabilities.shape[1] > 2 else 0 * scored.y + positive
    said, happened = scored.probabilities[np.arange(len(about)), about], scored.y == about
    count = int(np.clip(len(said) // ROWS_IN_A_BIN, 1, BINS))
    # In whole percent, or a sure model would have several bins that all read "over 99%".
    edges = np.quantile(said, np.arange(1, count) / count).round(2).clip(0.01, 0.99)
    bins = np.searchsorted(edges, said)
    chosen = [bins == each for each in np.unique(bins)]
    return [_bin(said[rows], happened[rows], scored.groups[rows], len(chosen)) for rows in chosen]


def _bin(said: Floats, happened: np.ndarray, groups: np.ndarray, bins: int) -> Bin:
    mean, share, cases = float(said.mean()), float(happened.mean()), len(np.unique(groups))
    # A wider interval, as of fewer cases, allows for looking at several bins.
    least, most = wilson(share, cases / (1 + np.log(bins) / 2))
    ends = float(said.min()), float(said.max())
    return Bin(*ends, len(said), mean, share, *wilson(share, cases), not least <= mean <= most)
