"""The best classifier at each size, those that cannot be told from it, and the one to use."""

import numpy as np
import pandas as pd

from fewfit.analysis.alc import DECIMALS
from fewfit.analysis.grid import Grid
from fewfit.analysis.paired_tests import LEVEL, holm, student
from fewfit.analysis.uncertainty import difference_errors, freedom

# The measured winner of a small study owes much to luck, so this one stands until it is beaten.
STANDING_CHOICE, STANDING_IN_STREAMS = "FewFit", "FewFit-Stream"


def best_table(grid: Grid) -> pd.DataFrame:
    """The rows of best.csv for one data set and metric, from the best mean down at each size."""
    count, sizes = grid.means.shape
    merit = (grid.definition.sign * grid.means).round(DECIMALS)
    errors = difference_errors(grid, *np.indices((count, count)).reshape(2, -1))
    errors = errors.reshape(count, count, sizes)
    standing = np.array(grid.classifiers) == (
        STANDING_IN_STREAMS if grid.design.windows else STANDING_CHOICE
    )

    best, each_size = merit.argmax(axis=0), np.arange(sizes)
    is_best = np.arange(count)[:, None] == best
    behind = merit.max(axis=0) - merit
    p_value = student(behind, errors[best, :, each_size].T, freedom(grid)).p_value
    p_adjusted = np.ones((count, sizes))
    rivals = p_value.T[~is_best.T].reshape(sizes, count - 1)
    p_adjusted.T[~is_best.T] = holm(rivals).ravel()
    tied = ~(p_adjusted < LEVEL)  # also where there is no test

    recommended = is_best
    if standing.any():
        own = standing.argmax()
        beaten = (merit - merit[own] > np.nan_to_num(errors[own])).any(axis=0)
        recommended = np.where(beaten, is_best, standing[:, None])

    table = grid.frame(
        mean=grid.means,
        recommended=recommended,
        best=is_best,
        tied=tied,
        p_value=p_value,
        p_adjusted=p_adjusted,
        behind=behind,
    )
    listed = table[(tied | standing[:, None]).ravel()].sort_values(["size", "behind"])
    columns = ["dataset", "metric", "size", "classifier", "mean", "recommended", "best", "tied"]
    return listed[[*columns, "p_value", "p_adjusted"]]
