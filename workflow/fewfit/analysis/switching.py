"""The best pair of an early and a late classifier, and what switching between them gains.

Among thousands of pairs and switch points, one beats every single classifier by luck alone. So
each fold is scored with the pair, and with the single classifier, that the other folds chose.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fewfit.analysis.alc import DECIMALS, alc, area_weights, skill
from fewfit.analysis.comparisons import differences
from fewfit.analysis.grid import AXES, Grid, grids
from fewfit.analysis.paired_tests import student
from fewfit.analysis.store import read_record, read_scores, write_table
from fewfit.analysis.uncertainty import freedom
from fewfit.arrays import Floats
from fewfit.metrics.definitions import METRICS

COLUMNS = [
    *("dataset", "metric", "early", "late", "switch_after", "single"),
    *("switch_score", "single_score", "gain", "low", "high", "agreement", "status"),
]
# Each fold both scores a choice and votes on the others', so two folds' luck counts twice where the
# folds' spread shows it once. On pure noise that doubles the variance of the gain.
CHOICE_INFLATION = np.sqrt(2)


class Choice(NamedTuple):
    """Positions among a grid's classifiers and sizes."""

    early: int
    late: int
    last_early: int
    single: int


def write_switches(results: str | Path) -> None:
    record = read_record(results)
    study = record["study"]
    metrics = [name for name in study["metrics"] if METRICS[name].can_lead]
    scores = read_scores(results, ["dataset", *AXES, *metrics])
    # A switch that the study declares is neither a single classifier nor half of a pair.
    # Nor can one switch to a strategy, which would have asked for other rows until then.
    declared = scores["classifier"].isin(
        [spec["name"] for spec in study["classifiers"] if spec["early"] or spec.get("query")]
    )
    candidates = scores[~declared]
    if declared.all():
        has_query = any(spec.get("query") for spec in study["classifiers"])
        candidates = candidates if has_query else scores
    rows = [best_switch(grid) for grid in grids(candidates, record, metrics)]
    table = pd.DataFrame(rows, columns=COLUMNS).astype({"switch_after": "Int64"})
    write_table(results, "switches", table)


def best_switch(grid: Grid) -> dict[str, Any]:
    """The row of switches.csv for one data set and metric."""
    names = grid.classifiers
    row: dict[str, Any] = {"dataset": grid.dataset, "metric": grid.metric}
    if len(names) == 1 or len(grid.sizes) == 1:
        single = names[np.argmax(grid.definition.sign * grid.means[:, -1])]
        return row | {"single": single, "status": "one size" if names[1:] else "one classifier"}

    chosen = _choose(grid, grid.means)
    row |= {
        "early": names[chosen.early],
        "late": names[chosen.late],
        "switch_after": int(grid.sizes[chosen.last_early]),
        "single": names[chosen.single],
    }
    if grid.design.folds == 1:
        return row | {"status": "one fold"}

    by_fold = grid.values.mean(axis=3)
    others = (by_fold.sum(axis=2, keepdims=True) - by_fold) / (grid.design.folds - 1)
    choices = [_choose(grid, others[..., fold]) for fold in range(grid.design.folds)]
    agreement = np.mean([(each.early, each.late) == chosen[:2] for each in choices])
    return row | {"agreement": agreement} | _gain(_held_out(grid, choices))


def _choose(grid: Grid, means: Floats) -> Choice:
    """The pair of two different classifiers with the highest ALC, and the single one with it."""
    running = np.cumsum(skill(means, grid.chance, grid.definition) * area_weights(grid.sizes), 1)
    whole, before = running[:, -1], running[:, :-1]
    areas = before[:, None] + (whole[:, None] - before)  # [early, late, last early size]
    areas[np.diag_indices(len(means))] = -np.inf
    early, late, last_early = np.unravel_index(areas.round(DECIMALS).argmax(), areas.shape)
    return Choice(int(early), int(late), int(last_early), int(whole.round(DECIMALS).argmax()))


def _held_out(grid: Grid, choices: list[Choice]) -> Grid:
    """The scores of the switch and of the single classifier, each fold under its own choice."""
    values = np.empty((2, *grid.values.shape[1:]))
    sizes = np.arange(len(grid.sizes))
    for fold, choice in enumerate(choices):
        in_use = np.where(sizes <= choice.last_early, choice.early, choice.late)
        values[0, :, fold] = grid.values[in_use, sizes, fold]
        values[1, :, fold] = grid.values[choice.single, :, fold]
    return replace(grid, classifiers=["switch", "single"], values=values)


def _gain(both: Grid) -> dict[str, Any]:
    """The two ALCs and their difference, put back on the metric's own scale."""
    span = both.definition.perfect - both.chance
    areas = alc(both.sizes, both.means, both.chance, both.definition)
    *_, (_, _, error) = differences(both, np.array([0]), np.array([1]))
    error = CHOICE_INFLATION * error
    test = student((areas[:1] - areas[1:]).round(DECIMALS), error, freedom(both))
    gain, low, high = (abs(span) * float(value[0]) for value in test[:3])
    return {
        "switch_score": both.chance + span * areas[0],
        "single_score": both.chance + span * areas[1],
        "gain": gain,
        "low": low,
        "high": high,
        "status": "gain" if low > 0 else "no clear gain",
    }
