"""How many chosen labels do the work of a number of random ones."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from fewfit.analysis.curves import lasting_crossing
from fewfit.analysis.grid import Grid
from fewfit.analysis.uncertainty import difference_errors, freedom
from fewfit.specs import ClassifierSpec

COLUMNS = ["dataset", "classifier", "metric", "baseline", "size", "score"]
NEEDED = ["labels", "labels_low", "labels_high"]


def baselines(specs: list[ClassifierSpec]) -> dict[str, str]:
    """For each strategy, the study's first classifier that is the same but for its random draws."""
    at_random = [spec for spec in specs if spec.query in (None, "random")]
    pairs = (
        (spec.name, other.name)
        for spec in specs
        if spec not in at_random
        for other in reversed(at_random)
        if spec.method == other.method
    )
    return dict(pairs)


def savings_table(grids: Iterable[Grid], specs: list[ClassifierSpec]) -> pd.DataFrame:
    rows = [
        row
        for grid in grids
        if grid.definition.can_lead
        for name, baseline in baselines(specs).items()
        for row in _savings(grid, name, baseline)
    ]
    return pd.DataFrame(rows, columns=COLUMNS + NEEDED).astype(dict.fromkeys(NEEDED, "Int64"))


def _savings(grid: Grid, name: str, baseline: str) -> Iterable[tuple[Any, ...]]:
    chosen, drawn = (np.array([grid.classifiers.index(each)]) for each in (name, baseline))
    merit = grid.definition.sign * grid.means
    reach = stdtrit(freedom(grid), 0.975) * difference_errors(grid, chosen, drawn)[0]
    curves = merit[chosen] + np.outer([0, 1, -1], reach)
    for place, size in enumerate(grid.sizes):
        needed = (lasting_crossing(grid.sizes, merit[drawn[0], place] - each) for each in curves)
        yield grid.dataset, name, grid.metric, baseline, size, grid.means[drawn[0], place], *needed
