"""The numbers behind the page's charts, already in the units in which they are shown."""

import math
from collections.abc import Iterable
from typing import Any

import pandas as pd

from fewfit.analysis.outputs import reproduces_paper
from fewfit.analysis.paired_tests import LEVEL
from fewfit.report.page.tables import view_id
from fewfit.report.study import streams
from fewfit.report.study.doubts import doubt
from fewfit.report.study.looks import BUILT_IN, STREAM_LEARNERS, look_of
from fewfit.report.study.outlook import GAINS, gains
from fewfit.report.study.reproduction import MEASURES, reproduction
from fewfit.report.study.results import Results
from fewfit.report.study.rivals import choices, paired_tests
from fewfit.report.study.scatters import Scatter, early_against_late, time_against_score
from fewfit.report.wording import ALC, Scale, brief, scale_of

Json = dict[str, Any]
ADJUSTED = ("p_for_first", "p_for_second")


def page_data(results: Results, views: list[str | None]) -> Json:
    scales = {metric: scale_of(metric) for metric in streams.metrics_along_time(results)}
    scales["alc"] = ALC
    return {
        "metric": results.metric,
        "level": LEVEL,
        "classifiers": results.classifiers,
        "descriptions": {spec.name: spec.description for spec in results.study.classifiers},
        "looks": {name: _look(name) for name in results.classifiers},
        "scales": {name: _scale(scale) for name, scale in scales.items()},
        "views": {view_id(dataset): _view(results, dataset) for dataset in views},
    }


def _look(name: str) -> Json:
    look = look_of(name)
    dash = ",".join(f"{2.4 * length:g}px" for length in look.dashes) or "solid"
    return {"colour": look.colour, "symbol": look.symbol, "dash": dash}


def _scale(scale: Scale) -> Json:
    names = ("label", "title", "sign", "digits", "unit", "points", "unbounded")
    return {name: getattr(scale, name) for name in names} | {"axis": scale.axis()}


def _rounded(values: Iterable[float], factor: float = 1, digits: int = 5) -> list[float | None]:
    """JSON has no NaN, and further digits would only make the page larger."""
    return [float(f"{v * factor:.{digits}g}") if math.isfinite(v) else None for v in values]


def _series(rows: pd.DataFrame, columns: Iterable[str], factor: float) -> Json:
    known = [key for key in columns if key in rows and rows[key].notna().any()]
    scores = {key: _rounded(rows[key].astype(float), factor) for key in known}
    return {"size": rows["size"].tolist(), **scores}


def _by_classifier(rows: pd.DataFrame) -> Iterable[tuple[str, pd.DataFrame]]:
    return rows.groupby("classifier", sort=False)


def _view(results: Results, dataset: str | None) -> Json:
    order = list(results.ranking(dataset).index)
    answered = choices(results, dataset)[-1].name if dataset else order[0]
    usual = (*BUILT_IN, "FewFit", *STREAM_LEARNERS, *results.study.stored)
    view = {
        "order": order,
        "leaders": results.leaders(dataset),
        "curves": {
            metric: {
                name: _series(curve, ("mean", "low", "high"), scale_of(metric).factor)
                for name, curve in _by_classifier(results.curves(dataset, metric))
            }
            for metric in results.study.metrics
        },
        "scatters": {
            "balance": _scatter(early_against_late(results, dataset), results.scale),
            "time": _scatter(time_against_score(results, dataset), results.scale),
        },
        "versus": _versus(results, dataset),
        # Who brings a classifier of their own wants to see that one against the others.
        "chosen": next((name for name in order if name not in usual), answered),
        "doubt": doubt(results, dataset),
    }
    return view | (_one_dataset(results, dataset) if dataset else _all_datasets(results))


def _scatter(scatter: Scatter, scale: Scale) -> Json:
    points = [
        {
            "name": name,
            "x": x,
            "y": y,
            "lines": [
                f"{scatter.x_title}: {brief(x) if scatter.log_x else f'{x:.4g}'}",
                f"{scatter.y_title}: {y:.{scale.digits + 1}f}",
            ],
        }
        for name, x, y in zip(scatter.x.index, scatter.x, scatter.y, strict=True)
        if math.isfinite(x) and math.isfinite(y)
    ]
    x = {"title": scatter.x_title, "log": scatter.log_x}
    return {"x": x, "y": {"title": scatter.y_title}, "points": points}


def _versus(results: Results, dataset: str | None) -> Json:
    """The default test of each pair, by size or for "alc". Classifiers are given by position."""
    rows = paired_tests(results, dataset)
    position = {name: index for index, name in enumerate(results.classifiers)}
    found = {}
    for size, pairs in rows.groupby("size", dropna=False):
        factor = ALC.factor if pd.isna(size) else results.scale.factor
        found["alc" if pd.isna(size) else str(int(size))] = {
            **{key: pairs[key].map(position).tolist() for key in ("first", "second")},
            **{key: _rounded(pairs[key], factor, 4) for key in ("difference", "low", "high")},
            **{key: _rounded(pairs[key], digits=3) for key in ("p_value", *ADJUSTED)},
            # Decided before the rounding, as it is for the sentences.
            **{f"clear_{key}": (pairs[key] < LEVEL).astype(int).tolist() for key in ADJUSTED},
        }
    return found


def _all_datasets(results: Results) -> Json:
    view: Json = {}
    if not (friedman := results.rows("friedman")).empty:
        ranks = results.ranking(None)["rank"]
        critical = friedman["critical_difference"].iloc[0]
        view["ranks"] = {"names": list(ranks.index), "ranks": ranks.tolist(), "critical": critical}
    return view | _reproduction(results)


def _reproduction(results: Results) -> Json:
    if not reproduces_paper(results.study):
        return {}
    cells, found = reproduction(results), {}
    for measure, scale in MEASURES.items():
        if not (known := cells.dropna(subset=f"difference_{measure}")).empty:
            values = (
                _rounded(known[key], scale.factor) for key in (f"published_{measure}", measure)
            )
            found[scale.label] = list(
                zip(known["dataset"], known["classifier"], *values, strict=True)
            )
    return {"reproduction": found}


def _one_dataset(results: Results, dataset: str) -> Json:
    about, factor = results.about(dataset), results.scale.factor
    view = {"classes": about["classes"]}
    ahead, scale = gains(results, dataset), results.scale
    view["forecast"] = [
        # Rounded here, so that the chart has the very figures of the sentences.
        {"name": name, "more": (rows["size"] - rows["rows"]).tolist()}
        | {key: [float(scale.number(value)) for value in rows[key]] for key in GAINS}
        for name, rows in _by_classifier(ahead[ahead["status"] == "ok"])
    ]
    if results.has("overfitting"):
        view["overfitting"] = [
            {"name": name, **_series(rows, ("train", "test"), factor)}
            for name, rows in _by_classifier(results.rows("overfitting", dataset))
        ]
    view["confusion"] = [
        {"name": name, "size": int(size), "cells": _confusion_cells(rows)}
        for (name, size), rows in _refits(results, "confusion", dataset)
    ]
    view["roc"] = [
        {
            "name": name,
            "size": int(size),
            "x": _rounded(rows["false_positive_rate"], 100, 4),
            "y": _rounded(rows["true_positive_rate"], 100, 4),
        }
        for (name, size), rows in _refits(results, "roc", dataset)
    ]
    if streams.is_stream(results, dataset):
        view["timeline"] = _timeline(results, dataset)
    return view | (_reproduction(results) if len(results.datasets) == 1 else {})


def _timeline(results: Results, dataset: str) -> Json:
    periods = dict(iter(_by_classifier(results.rows("timeline", dataset))))
    shared = periods[results.classifiers[0]]
    return {
        "first": shared["first_row"].tolist(),
        "last": shared["last_row"].tolist(),
        "leading": streams.shown_along_time(results, dataset),
        "baseline": {"name": streams.LAST_LABEL, "accuracy": _rounded(shared["last_label"], 100)},
        "scores": {
            metric: {
                name: _rounded(rows[metric], scale_of(metric).factor)
                for name, rows in periods.items()
            }
            for metric in streams.metrics_along_time(results)
        },
    }


def _refits(results: Results, table: str, dataset: str) -> Iterable[Any]:
    if not results.has(table):
        return []
    return results.rows(table, dataset).groupby(["classifier", "size"], sort=False)


def _confusion_cells(rows: pd.DataFrame) -> list[Any]:
    rows = rows[rows["share"] > 0]
    positions = rows["actual"].tolist(), rows["predicted"].tolist()
    return list(zip(*positions, _rounded(rows["share"]), strict=True))
