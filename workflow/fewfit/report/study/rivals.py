"""The choice at each size, and how it stands against its rivals in the paired tests."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fewfit.analysis.alc import DECIMALS
from fewfit.analysis.comparisons import with_rivals_p
from fewfit.analysis.paired_tests import LEVEL
from fewfit.report.study.results import Results, remembered


@dataclass(frozen=True)
class Standing:
    """A classifier's rivals, by what the test against it says of each."""

    worse: list[str]
    tied: list[str]
    better: list[str]


@dataclass(frozen=True)
class Choice:
    """The recommendation at one size."""

    size: int
    name: str
    mean: float
    low: float
    high: float
    best: str  # the one that measured best
    best_mean: float
    outscored: bool  # by a rival, as far as the figures show, and if only by luck
    rivals: Standing
    beats_chance: bool


@remembered
def choices(results: Results, dataset: str) -> list[Choice]:
    curves = {(row.classifier, row.size): row for row in results.curves(dataset).itertuples()}
    sign, chance = results.scale.sign, results.chance(dataset)
    tests, found = paired_tests(results, dataset), []
    for size, rows in results.rows("best", dataset).groupby("size"):
        name, best = (rows["classifier"][rows[key]].iloc[0] for key in ("recommended", "best"))
        point = curves[name, size]
        mean, low, high = point.mean, point.low, point.high
        rivals = _standing(tests[tests["size"] == size], name, sign)
        # A stream has no interval, and the answer says so.
        beats_chance = np.nanmin(sign * np.array([low, mean, high])) > sign * chance
        top = curves[best, size].mean
        best = name if round(top - mean, DECIMALS) == 0 else best
        outscored = results.scale.number(top) != results.scale.number(mean)
        found.append(
            Choice(size, name, mean, low, high, best, top, outscored, rivals, beats_chance)
        )
    return found


def overall_standing(results: Results, name: str) -> Standing:
    """Across the data sets: by ALC, or where there is none, at the largest size that is tested."""
    tests = paired_tests(results, None)
    if tests.empty:
        return Standing([], [other for other in results.classifiers if other != name], [])
    if tests["size"].isna().any():
        return _standing(tests[tests["size"].isna()], name, 1)
    return _standing(tests[tests["size"] == tests["size"].max()], name, results.scale.sign)


def _standing(tests: pd.DataFrame, name: str, sign: int) -> Standing:
    standing = Standing([], [], [])
    for own, other, turn in (("first", "second", sign), ("second", "first", -sign)):
        is_own = (tests[own] == name).to_numpy()
        pairs = (tests[key].to_numpy()[is_own] for key in (other, "difference", f"p_for_{own}"))
        for rival, difference, p_value in zip(*pairs, strict=True):
            clear = standing.worse if turn * difference > 0 else standing.better
            (clear if p_value < LEVEL else standing.tied).append(rival)
    return standing


@remembered
def paired_tests(results: Results, dataset: str | None) -> pd.DataFrame:
    """The default test of each pair, with its p-value adjusted from the side of each of the two.

    Every sentence, table and chart that calls a gap clear takes it from here. Older results lack
    the two columns.
    """
    rows = results.rows("comparisons", dataset)
    rows = rows[(rows["test"] == "student") & (rows["dataset"].isna() == (dataset is None))]
    return rows if "p_for_first" in rows else with_rivals_p(rows, results.classifiers)
