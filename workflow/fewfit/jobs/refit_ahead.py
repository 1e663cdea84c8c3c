"""Refit the leaders of some data sets while others still train. `refit` then finds that done."""

from typing import Any

import numpy as np
import pandas as pd

from fewfit.analysis.advice import best_table
from fewfit.analysis.alc import alc_table
from fewfit.analysis.grid import grids
from fewfit.jobs.refit import kept_looks, leaders
from fewfit.jobs.trained import Trained
from fewfit.protocol.splits import Split
from fewfit.specs import ClassifierSpec, Protocol


def refit_ahead(
    classifiers: list[dict[str, Any]],
    protocol: dict[str, Any],
    metric: str,
    places: dict[str, dict[str, Any]],
) -> None:
    specs = {spec.name: spec for spec in map(ClassifierSpec.from_dict, classifiers)}
    for dataset, place in places.items():
        trained = Trained(dataset, **place)
        about, scores = trained.read(list(specs.values()))
        rows = pd.concat(
            pd.DataFrame(
                {"dataset": dataset, "classifier": name}
                | {key: each.columns[key] for key in (*Split._fields, metric)}
            )
            for name, each in scores.items()
        )
        record = {"study": {"protocol": protocol}, "datasets": {dataset: about}}
        (grid,) = grids(rows, record, [metric])
        names = leaders(alc_table(grid, np.zeros(len(specs))), best_table(grid))
        # A user's estimator may need the resources that a cluster's profile gives to `refit`.
        built_in = [specs[name] for name in names if not specs[name].references]
        kept_looks(built_in, trained, Protocol(**protocol))
