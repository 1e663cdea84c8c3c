"""The views with one point for each classifier, for the figures and the page alike."""

from dataclasses import dataclass

import pandas as pd

from fewfit.report.study.results import Results
from fewfit.report.wording import ALC, ALC_64


@dataclass(frozen=True)
class Scatter:
    """`x` and `y` are by classifier, the best first, in the units that their titles name."""

    x: pd.Series
    x_title: str
    y: pd.Series
    y_title: str
    log_x: bool = False


def early_against_late(results: Results, dataset: str | None) -> Scatter:
    """ALC_64 against the final score; or what comes nearest, where the sizes do not span 64."""
    ranking, scale = results.ranking(dataset), results.scale
    mean = "mean" if dataset is None and len(results.datasets) > 1 else ""
    final = scale.factor * ranking["final"], scale.axis(f"{mean} final".strip())
    for column, area in (("alc_64", ALC_64), ("alc", ALC)):
        if ranking[column].notna().all():
            return Scatter(area.factor * ranking[column], area.axis(mean), *final)
    return Scatter(*final, *final)


def time_against_score(results: Results, dataset: str | None) -> Scatter:
    ranking, scale = results.ranking(dataset), results.scale
    last = qualities_at(results, dataset).loc[ranking.index]
    milliseconds = 1000 * (last["fit_seconds"] + last["predict_seconds"])
    return Scatter(
        milliseconds.where(milliseconds > 0),
        "Milliseconds to fit and predict",
        scale.factor * ranking["final"],
        scale.axis("final" if dataset else "mean final"),
        log_x=True,
    )


def qualities_at(results: Results, dataset: str | None, size: int | None = None) -> pd.DataFrame:
    """qualities.csv by classifier at one size, or else at each data set's largest."""
    rows = results.rows("qualities", dataset)
    wanted = size or rows.groupby("dataset")["size"].transform("max")
    return rows[rows["size"] == wanted].groupby("classifier").mean(numeric_only=True)
