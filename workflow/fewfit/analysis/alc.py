"""The area under the learning curve, and the paper's other summaries of a curve."""

import numpy as np
import pandas as pd

from fewfit.analysis.grid import Grid
from fewfit.arrays import Floats, Ints
from fewfit.metrics.definitions import Metric

FEW = 64  # the size at which ALC_64 stops
# Scores that agree to this many decimals are equal: what is left is rounding.
DECIMALS = 12


def area_weights(sizes: Ints) -> Floats:
    """The share of each size in the trapezoid area on a log2 axis. NaN for a single size."""
    axis = np.log2(sizes)
    if len(axis) == 1:
        return np.array([np.nan])
    return np.trapezoid(np.eye(len(axis)), axis) / (axis[-1] - axis[0])


def skill(scores: Floats, chance: float, metric: Metric) -> Floats:
    """Scores on a scale from 0 for chance to 1 for perfect."""
    scaled = (scores - chance) / (metric.perfect - chance)
    return np.maximum(scaled, 0) if metric.clipped else scaled


def alc(sizes: Ints, means: Floats, chance: float, metric: Metric) -> Floats:
    """Area under each curve of `means` [..., size]: 0 for chance, 1 for perfect."""
    return (skill(means, chance, metric) * area_weights(sizes)).sum(axis=-1)


def up_to(limit: int, sizes: Ints, curves: Floats) -> tuple[Ints, Floats]:
    """The curves [curve, size] cut at `limit`, which is interpolated; NaN if it is out of range."""
    axis, before = np.log2(sizes), sizes < limit
    ends = [np.interp(np.log2(limit), axis, curve, np.nan, np.nan) for curve in curves]
    return np.append(sizes[before], limit), np.column_stack([curves[:, before], ends])


def ranks(scores: Floats) -> Floats:
    """1 for the highest. Ties share their mean rank. If one is missing, there are no ranks."""
    if np.isnan(scores).any():
        return np.full(len(scores), np.nan)
    return pd.Series(scores.round(DECIMALS)).rank(ascending=False).to_numpy()


def alc_table(grid: Grid, refused: Floats) -> pd.DataFrame:
    """The rows of alc.csv. `refused` is each classifier's share of refused splits."""
    metric, means = grid.definition, grid.means
    area = alc(grid.sizes, means, grid.chance, metric)
    early_sizes, early_means = up_to(FEW, grid.sizes, means)
    area_64 = alc(early_sizes, early_means, grid.chance, metric)
    final = means[:, -1]
    # On AUC's scale, so that the criterion is the paper's for AUC and means the same for the rest.
    final_as_auc = (1 + skill(final, grid.chance, metric)) / 2
    return pd.DataFrame(
        {
            "dataset": grid.dataset,
            "classifier": grid.classifiers,
            "metric": grid.metric,
            "alc": area,
            "alc_64": area_64,
            "final": final,
            "at_64": early_means[:, -1],
            "criterion": (area_64 + final_as_auc) / 2,
            "refused": refused,
            "rank": ranks(area if len(grid.sizes) > 1 else metric.sign * final),
            "rank_64": ranks(area_64),
        }
    )


def summary_table(areas: pd.DataFrame) -> pd.DataFrame:
    """The rows of summary.csv: means over the data sets that have the value."""
    columns = ["mean_rank", "alc", "final", "mean_rank_64", "alc_64", "at_64", "criterion"]
    named = areas.rename(columns={"rank": "mean_rank", "rank_64": "mean_rank_64"})
    by_classifier = named.groupby(["classifier", "metric"], sort=False, as_index=False)
    return by_classifier[[*columns, "refused"]].mean()
