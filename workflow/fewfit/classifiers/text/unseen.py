"""The odds that a row is of a class that the draw lacks. They rise as its text is less familiar."""

from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.text.views import Matrix, similarities

# As without text, each class counts as seen this often beforehand, and the odds are then lowered.
IMAGINED_ROWS, LOWERED = 1.5, 0.3
STEEPNESS = 6.0  # in log-odds, for a cosine of 1
MOST_COMPARED = 256


class Unseen(NamedTuple):
    prior: float
    drawn: list[Matrix]  # by each view
    usual: float  # a row's similarity to the nearest other row of the draw, over the views
    others_share: float  # of the say that the other columns have

    def log_odds(self, rows: list[Matrix], by_others: Floats | None, seen: Ints) -> Floats:
        pairs = zip(rows, self.drawn, strict=True)
        nearest = np.mean([similarities(new, old).max(axis=1) for new, old in pairs], axis=0)
        excess = -STEEPNESS * (nearest.astype(np.float64) - self.usual)
        if by_others is None:
            return self.prior + excess
        theirs = np.log(np.delete(by_others, seen, axis=1).sum(axis=1) / by_others[:, seen].sum(1))
        return (1 - self.others_share) * (self.prior + excess) + self.others_share * theirs


def learn_unseen(
    drawn: list[Matrix], n_rows: int, n_seen: int, n_classes: int, n_others: int
) -> Unseen | None:
    if n_seen == n_classes:
        return None
    odds = IMAGINED_ROWS * (n_classes - n_seen) / (n_rows + IMAGINED_ROWS * n_seen)
    drawn = [rows[:MOST_COMPARED] for rows in drawn]
    alike = np.array([similarities(rows) for rows in drawn])
    usual = (alike * (1 - np.eye(alike.shape[1]))).max(axis=2).mean()
    return Unseen(float(np.log(odds)) - LOWERED, drawn, float(usual), n_others / (n_others + 6))
