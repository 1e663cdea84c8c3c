"""Learning curves, drawn with matplotlib."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from fewfit.datasets.sheets.quoting import joined
from fewfit.errors import InputError, did_you_mean
from fewfit.report.figures.canvas import add_legend, dress, line_style
from fewfit.report.study.looks import look_of
from fewfit.report.study.results import leaders_of
from fewfit.report.wording import Scale, count, scale_of

COLUMNS = ("dataset", "classifier", "metric", "size", "mean", "low", "high")
FEW = 6  # up to this many curves, all are drawn in full
LEGEND_ROWS = 26
HEADROOM = 1.3  # above the leaders, on an axis that has no natural top


def plot_curves(
    curves: pd.DataFrame,
    *,
    metric: str | None = None,
    dataset: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the result of `fewfit.learning_curves`, or the rows of curves.csv.

    `metric` defaults to the first in the table, and `dataset` is needed where there are several.
    Without `ax`, the plot is a new pyplot figure, which a notebook shows.
    """
    missing = [column for column in COLUMNS if column not in getattr(curves, "columns", ())]
    if missing or curves.empty:
        fault = f"lacks {joined(missing)}" if missing else "has no rows"
        raise InputError(f"plot_curves takes the result of learning_curves; this table {fault}.")
    datasets = curves["dataset"].unique()
    if dataset is None and len(datasets) > 1:
        raise InputError(f"These curves are of {joined(list(datasets), 5)}. Choose with dataset=.")
    curves = _only(curves, "dataset", dataset)
    curves = _only(curves, "metric", metric)
    scale = scale_of(curves["metric"].iloc[0])
    final = _final_by_area(curves, scale)
    columns = math.ceil(len(final) / LEGEND_ROWS)
    if ax is None:
        import matplotlib.pyplot as plt  # only here: it picks a backend

        _, ax = plt.subplots(figsize=(6.4 + 1.4 * columns, 4.8), layout="constrained")
    names = {name: str(name) for name in final.index}
    leaders = leaders_of(final)
    draw_curves(ax, curves, list(names), leaders, scale)
    dress(ax, "Labelled rows", scale.axis(), dataset or "")
    curve_legend(ax, names, leaders, loc="upper left", bbox_to_anchor=(1.02, 1), ncols=columns)
    return ax


def _only(curves: pd.DataFrame, column: str, value: str | None) -> pd.DataFrame:
    if value is None:
        value = curves[column].iloc[0]
    known = [str(each) for each in curves[column].unique()]
    if value not in set(curves[column]):
        hint = did_you_mean(str(value), known) or f" They have {joined(known, 8)}."
        raise InputError(f'These curves have no {column} named "{value}".{hint}')
    return curves[curves[column] == value]


def _final_by_area(curves: pd.DataFrame, scale: Scale) -> pd.Series:
    """Each classifier's last score, higher being better, from the highest curve down."""
    means = scale.sign * curves.pivot_table("mean", "classifier", "size", sort=False)
    means = means.sort_index(axis=1)
    area = np.trapezoid(means, np.log2(means.columns.astype(float)))
    return means.iloc[np.lexsort((-means.iloc[:, -1], -area)), -1]


def draw_curves(
    ax: Axes, curves: pd.DataFrame, order: list[str], leaders: list[str], scale: Scale
) -> None:
    """The leaders in full and with their bands, in front of the others."""
    curves = curves.sort_values("size")
    names, all_sizes = curves["classifier"].to_numpy(), curves["size"].to_numpy()
    scores = scale.factor * curves[["mean", "low", "high"]].to_numpy(float)
    for name in reversed(order):
        strong = len(order) <= FEW or name in leaders
        sizes, (mean, low, high) = all_sizes[names == name], scores[names == name].T
        ax.plot(sizes, mean, label=name, zorder=3 if strong else 2, **line_style(name, strong))
        colour = look_of(name).colour
        if strong and len(sizes) > 1:
            ax.fill_between(sizes, low, high, color=colour, alpha=0.09, linewidth=0, zorder=1)
        elif strong:
            ax.vlines(sizes, low, high, color=colour, alpha=0.4, zorder=1)
    size_axis(ax, curves["size"])
    ceiling = HEADROOM * np.nanmax(scores[np.isin(names, leaders)])
    if scale.unbounded and len(order) > FEW and ceiling < ax.get_ylim()[1]:
        ax.set_ylim(0, ceiling)


def size_axis(ax: Axes, sizes: Iterable[int]) -> None:
    """A log2 axis that names as many of the sizes as fit side by side."""
    ascending = sorted(set(sizes))
    ax.set_xscale("log", base=2)
    doublings = math.log2(ascending[-1] / ascending[0])
    margin = 2 ** (0.03 * doublings or 1)
    ax.set_xlim(ascending[0] / margin, ascending[-1] * margin)
    points = ax.get_window_extent().width * 72 / ax.figure.dpi / 1.06
    ticks = [ascending.pop()]
    for size in reversed(ascending):
        needed = 2.6 * (len(count(size)) + len(count(ticks[-1]))) + 4
        if math.log2(ticks[-1] / size) / doublings * points >= needed:
            ticks.append(size)
    ax.set_xticks(ticks[::-1], [count(size) for size in ticks[::-1]])
    ax.set_xticks([], minor=True)


def curve_legend(ax: Axes, labels: Mapping[str, str], leaders: list[str], **place: Any) -> None:
    strong = [len(labels) <= FEW or name in leaders for name in labels]
    handles = []
    for name, leads in zip(labels, strong, strict=True):
        handles.append(Line2D([], [], **line_style(name, leads)))
        if not leads:  # it would be too faint to match with its curve
            handles[-1].set(alpha=0.8, markersize=4.5 * look_of(name).scale)
    bold = [len(labels) > FEW and name in leaders for name in labels]
    add_legend(ax, handles, list(labels.values()), bold, **place)
