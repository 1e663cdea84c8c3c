"""What a classifier is like besides its mean score: robustness, parsimony, time and refusals."""

import pandas as pd

from fewfit.metrics.definitions import METRICS

LOW_SHARE = 0.1  # of the fits are worse than the low quantile
COLUMNS = ["status", "complexity", "fit_seconds", "predict_seconds"]


def qualities_table(scores: pd.DataFrame, metric: str) -> pd.DataFrame:
    """The rows of qualities.csv. `std` and `low_quantile` are those of `metric`."""
    marked = scores.assign(refused=scores["status"] != "ok")
    cells = marked.groupby(["dataset", "classifier", "size"], sort=False, observed=True)
    share = LOW_SHARE if METRICS[metric].higher_is_better else 1 - LOW_SHARE
    robustness = pd.DataFrame(
        {"std": cells[metric].std(), "low_quantile": cells[metric].quantile(share)}
    )
    costs = cells[["complexity", "fit_seconds", "predict_seconds", "refused"]].mean()
    return pd.concat([robustness, costs], axis=1).reset_index()
