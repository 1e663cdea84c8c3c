"""How the leading classifiers would score with more labels, and how many a target takes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from fewfit.analysis import forecast_curve
from fewfit.analysis.advice import best_table
from fewfit.analysis.curves import lasting_crossing
from fewfit.analysis.forecast_curve import Evidence, Prior, Range, kind_of, prior_of, recent_slope
from fewfit.analysis.grid import AXES, Grid, grids
from fewfit.analysis.store import read_record, read_scores, write_table
from fewfit.analysis.uncertainty import band
from fewfit.arrays import Floats, Ints
from fewfit.metrics.definitions import METRICS

LEADERS = 3
MULTIPLES = np.array([1, 1.5, 2, 3, 4, 6, 8])  # of the rows in hand
FURTHEST = 32  # times the largest measured size; the default sizes need up to 18
FEWEST_SIZES, FEWEST_ROWS = 3, 16
FEWEST_GROUPS = 20  # fewer cannot vouch for new groups, however many rows they have
Z_95, Z_90 = ndtri(0.975), ndtri(0.95)
NO_FORECAST = pd.DataFrame(
    columns=[
        *("dataset", "classifier", "metric", "size", "mean", "low", "high", "kind", "rows"),
        *("gain", "gain_low", "gain_high", "status", "recommended"),
    ]
)
NEEDED_COLUMNS = [
    *("dataset", "classifier", "metric", "target", "rows", "recommended"),
    *("size", "size_low", "size_high", "limit", "status", "verdict"),
]


@dataclass(frozen=True)
class Curve:
    """One classifier's measured curve, as gaps (see forecast_curve.py)."""

    sizes: Ints
    measured: Range
    noise: Floats
    rows: int  # in hand
    rarest: int  # the rows of the rarest class, or its groups
    perfect: float
    span: float  # from the perfect score to chance
    worst: float
    surely: float = np.inf  # the worse end of the 95% band at the largest size

    @property
    def evidence(self) -> Evidence:
        gaps = self.measured.expected
        slope = recent_slope(self.sizes, gaps)
        noise_up = (self.measured.cautious[-1] - gaps[-1]) / Z_90
        return Evidence(*map(np.asarray, (gaps[-1], self.noise[-1], noise_up, slope, self.rarest)))

    def doublings(self, sizes: Any) -> Floats:
        return np.log2(sizes / self.sizes[-1])

    def gaps(self, scores: Any) -> Floats:
        return np.sqrt(np.maximum((scores - self.perfect) / self.span, 0))

    def scores(self, gaps: Floats) -> Floats:
        lowest, highest = sorted((self.perfect, self.worst))
        return np.clip(self.perfect + self.span * gaps**2, lowest, highest)

    @property
    def status(self) -> str:
        if len(self.sizes) < FEWEST_SIZES or self.sizes[-1] < FEWEST_ROWS:
            return "too short"
        # Tiny draws are erratic for many classifiers, so only the last three doublings count.
        recent = (self.sizes >= FEWEST_ROWS) & (self.doublings(self.sizes) >= -3)
        gaps, noise = self.measured.expected[recent], self.noise[recent]
        setbacks = np.triu(gaps - gaps[:, None] - Z_95 * np.hypot(noise, noise[:, None]))
        return "too irregular" if setbacks.max() > 0 else "ok"


def write_forecast(results: str | Path) -> None:
    record = read_record(results)
    study = record["study"]
    metrics = [name for name in study["metrics"] if METRICS[name].can_lead]
    target = study["target_score"]
    kinds = {spec["name"]: kind_of(spec) for spec in study["classifiers"]}
    forecasts, needs = [], []
    for grid in grids(read_scores(results, ["dataset", *AXES, *metrics]), record, metrics):
        if record["datasets"][grid.dataset].get("all_rows"):
            continue  # its curves are those of the hard rows; see chosen_forecast.py
        if grid.design.windows:
            continue  # the forecast was fitted to curves of draws, and knows nothing of drift
        curves, names = measured_curves(grid), leaders(grid)
        for name in names:
            prior = prior_of(grid.metric, kinds[name])
            about = {"dataset": grid.dataset, "classifier": name, "metric": grid.metric}
            recommended = {"recommended": name == names[0]}
            forecasts.append(pd.DataFrame(about | forecast(curves[name], prior) | recommended))
            if target is not None and grid.metric == metrics[0]:
                needs.append(about | recommended | labels_needed(curves[name], target, prior))
    write_table(results, "forecast", pd.concat(forecasts or [NO_FORECAST], ignore_index=True))
    whole = dict.fromkeys(["size", "size_low", "size_high"], "Int64")
    write_table(results, "labels_needed", pd.DataFrame(needs, columns=NEEDED_COLUMNS).astype(whole))


def leaders(grid: Grid) -> list[str]:
    """The classifier recommended at the largest size, then the best others there."""
    recommended = best_table(grid).query("recommended")["classifier"].iloc[-1]
    order = np.argsort(-grid.definition.sign * grid.means[:, -1], kind="stable")
    return list(dict.fromkeys([recommended, *(grid.classifiers[i] for i in order)]))[:LEADERS]


def measured_curves(grid: Grid) -> dict[str, Curve]:
    metric, counts = grid.definition, grid.design.class_counts
    span = grid.chance - metric.perfect
    low, high, _ = band(grid)
    scores = np.array([grid.means, *((high, low) if metric.higher_is_better else (low, high))])
    gaps, best, worst = np.sqrt(np.maximum((scores - metric.perfect) / span, 0))
    noise = np.maximum((worst - best) / (2 * Z_95), 1e-6)
    hopeful, cautious = (gaps + (end - gaps) * Z_90 / Z_95 for end in (best, worst))
    return {
        name: Curve(
            sizes=grid.sizes,
            measured=Range(gaps[i], hopeful[i], cautious[i]),
            noise=noise[i],
            rows=int(counts.sum()),
            rarest=max(1, round(counts.min() / grid.design.rows_per_case)),
            perfect=metric.perfect,
            span=span,
            worst=metric.worst_for(len(counts)),
            surely=worst[i, -1] if (grid.design.groups or np.inf) >= FEWEST_GROUPS else np.inf,
        )
        for i, name in enumerate(grid.classifiers)
    }


def forecast(curve: Curve, prior: Prior) -> dict[str, Any]:
    """The columns of forecast.csv for one curve."""
    largest = curve.sizes[-1]
    doubled = largest * 2 ** np.arange(1, np.ceil(np.log2(curve.rows / largest)))
    further = np.concatenate([doubled, np.round(MULTIPLES * curve.rows)]).astype(np.int64)
    sizes, gaps = _whole_curve(curve, further, prior)
    mean, *ends = map(curve.scores, gaps)

    in_hand = curve.doublings(curve.rows)
    falls = forecast_curve.gain(curve.evidence, in_hand, curve.doublings(sizes), prior)
    start = mean[sizes == curve.rows]
    most = abs(curve.span) * gaps.cautious[sizes == curve.rows] ** 2
    gains = np.clip(abs(curve.span) * np.array(falls), -abs(start - curve.worst), most)
    gain, gain_high, gain_low = np.where(sizes >= curve.rows, gains + 0.0, np.nan)

    status = np.where(sizes > FURTHEST * largest, "too far", curve.status)
    return {
        "size": sizes,
        "mean": mean,
        "low": np.minimum(*ends),
        "high": np.maximum(*ends),
        "kind": np.where(sizes <= largest, "measured", "extrapolated"),
        "rows": curve.rows,
        "gain": gain,
        "gain_low": gain_low,
        "gain_high": gain_high,
        "status": np.where(sizes <= largest, "ok", status),
    }


def labels_needed(curve: Curve, target: float, prior: Prior) -> dict[str, Any]:
    """The columns of labels_needed.csv for one curve."""
    largest = int(curve.sizes[-1])
    limit = min(int(MULTIPLES[-1] * curve.rows), FURTHEST * largest)
    further = np.unique(np.geomspace(largest + 1, limit, 200).round().astype(np.int64))
    sizes, gaps = _whole_curve(curve, further if curve.status == "ok" else further[:0], prior)
    shortfalls = np.array(gaps) ** 2 - (target - curve.perfect) / curve.span
    size, size_low, size_high = (lasting_crossing(sizes, each) for each in shortfalls)
    if size is not None:
        status = "measured" if size <= largest else "extrapolated"
    elif curve.status != "ok":
        status, size_low = curve.status, None
    else:
        status = "out of reach" if size_low is None else "unlikely"
    sizes_needed = {"size": size, "size_low": size_low, "size_high": size_high}
    outcome = {"limit": limit, "status": status, "verdict": _verdict(curve, target, size)}
    return {"target": target, "rows": curve.rows, **sizes_needed, **outcome}


def _verdict(curve: Curve, target: float, size: int | None) -> str:
    """Whether the rows in hand reach the target. Only the measured band can say so."""
    wanted = (target - curve.perfect) / curve.span
    if round(curve.surely**2 - wanted, 12) <= 0:
        return "reached"
    expected = round(curve.measured.expected[-1] ** 2 - wanted, 12) <= 0
    return "cannot tell yet" if expected or (size and size <= curve.rows) else "not reached"


def _whole_curve(curve: Curve, further: Ints, prior: Prior) -> tuple[Ints, Range]:
    extended = forecast_curve.extend(curve.evidence, curve.doublings(further), prior)
    return np.append(curve.sizes, further), Range(*np.hstack([curve.measured, extended]))
