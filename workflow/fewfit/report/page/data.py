"""The paired tests, from which the page's script fills in one classifier against the others."""

from typing import Any

import numpy as np
import pandas as pd

from fewfit.analysis.paired_tests import LEVEL
from fewfit.datasets.sheets.quoting import counted
from fewfit.report.study.doubts import doubt
from fewfit.report.study.results import Results
from fewfit.report.study.rivals import choices, paired_tests
from fewfit.report.wording import ALC

Json = dict[str, Any]
ADJUSTED = ("p_for_first", "p_for_second")


def view_data(results: Results, dataset: str | None) -> Json:
    order, pairs = list(results.ranking(dataset).index), _pairs(results, dataset)
    answered = choices(results, dataset)[-1].name if dataset else order[0]
    sizes = [key for key in pairs if key != "alc"]
    return {
        "order": order,
        "pairs": pairs,
        # Who brings a classifier of their own wants to see that one against the others.
        "chosen": [*results.own(dataset), answered][0],
        # It opens on what the answer speaks of: one data set's largest size, or the whole curves.
        "opens": sizes[-1] if sizes and (dataset or "alc" not in pairs) else "alc",
        "doubt": doubt(results, dataset),
    }


def _pairs(results: Results, dataset: str | None) -> Json:
    """By size, or for "alc". Classifiers are given by position, and figures as they are shown."""
    position = {name: index for index, name in enumerate(results.classifiers)}
    found = {}
    for size, rows in paired_tests(results, dataset).groupby("size", dropna=False):
        scale, is_area = ALC if pd.isna(size) else results.scale, pd.isna(size)
        ends = ("difference", "low", "high")
        found["alc" if is_area else str(int(size))] = {
            "title": "the whole curve (ALC)" if is_area else counted(size, "label"),
            "digits": scale.digits,
            "sign": scale.sign,
            **{key: [*map(position.get, rows[key].tolist())] for key in ("first", "second")},
            **{key: _rounded(scale.factor * rows[key], scale.digits) for key in ends},
            **{k: _rounded(rows[k].mask(rows[k] < 0.001, 0), 3) for k in ("p_value", *ADJUSTED)},
            # Decided before the rounding, as it is for the sentences.
            "leads": np.sign(scale.sign * rows["difference"].fillna(0)).astype(int).tolist(),
            **{f"clear_{key}": (rows[key] < LEVEL).astype(int).tolist() for key in ADJUSTED},
        }
    return found


def _rounded(values: pd.Series, digits: int) -> list[float | None]:
    """JSON has no NaN."""
    return [round(each, digits) if abs(each) < np.inf else None for each in values.tolist()]
