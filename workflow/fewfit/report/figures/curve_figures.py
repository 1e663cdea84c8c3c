"""The figures of learning curves: one data set, four side by side, and the paper's switch."""

import math

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from fewfit.analysis.outputs import (
    SWITCH_AFTER,
    SWITCH_DATASET,
    SWITCH_EARLY,
    SWITCH_LATE,
    panel_datasets,
)
from fewfit.report.figures.canvas import (
    MUTED,
    add_axes,
    add_legend,
    dress,
    fitting_title,
    line_style,
    new_figure,
    text_width,
)
from fewfit.report.figures.plot_curves import FEW, curve_legend, draw_curves
from fewfit.report.study.results import Results
from fewfit.report.study.streams import is_stream
from fewfit.report.wording import ALC, count

X_LABEL = "Labelled rows"
# In inches.
LEFT, BOTTOM, TOP = 0.7, 0.55, 0.55
LEGEND_LINE, LEGEND_HANDLE = 0.162, 0.56
LEGEND_ROWS = 36


def dataset_figure(results: Results, dataset: str) -> Figure:
    ranking, leaders = results.ranking(dataset), results.leaders(dataset)
    has_alc = ranking["alc"].notna().all()
    labels = {
        name: f"{ALC.number(alc)}  {name}" if has_alc else name
        for name, alc in ranking["alc"].items()
    }
    columns = math.ceil(len(labels) / LEGEND_ROWS)
    legend_width = columns * (max(text_width(list(labels.values()), 8), 0.8) + LEGEND_HANDLE)
    width, height = 5.8, max(4.0, LEGEND_LINE * (math.ceil(len(labels) / columns) + 1))
    figure = new_figure(LEFT + width + legend_width + 0.15, BOTTOM + height + TOP)
    ax = add_axes(figure, LEFT, BOTTOM, width, height)
    draw_curves(ax, results.curves(dataset), list(labels), leaders, results.scale)
    whose = "" if len(labels) <= FEW else "the leaders' "
    bands = f"Bands: {whose}95% intervals for the mean."
    if is_stream(results, dataset):
        bands = "One run in the order of time, so there are no intervals."
    note = f"{count(results.about(dataset)['rows'])} rows. {bands}"
    title = fitting_title(results.title(dataset), dataset, width)
    dress(ax, X_LABEL, results.scale.axis(), title, note)
    place = {"loc": "upper left", "bbox_to_anchor": (1.025, 1), "ncols": columns}
    curve_legend(ax, labels, leaders, title="By ALC (%)" if has_alc else None, **place)
    return figure


def panels_figure(results: Results) -> Figure:
    """Each panel names its own leaders, and a legend below names all the classifiers."""
    datasets, order = panel_datasets(results.study), list(results.ranking(None).index)
    width, height, rows = 4.3, 3.0, math.ceil(len(datasets) / 2)
    across = 2 * (LEFT + width) + 0.2
    columns = max(1, int((across - LEFT) / (text_width(order, 8) + LEGEND_HANDLE)))
    legend_height = LEGEND_LINE * math.ceil(len(order) / columns) + 0.2
    figure = new_figure(across, legend_height + rows * (BOTTOM + height + 0.35))
    for index, dataset in enumerate(datasets):
        row, column = divmod(index, 2)
        bottom = legend_height + BOTTOM + (rows - 1 - row) * (BOTTOM + height + 0.35)
        ax = add_axes(figure, LEFT + column * (LEFT + width), bottom, width, height)
        leaders = results.leaders(dataset)
        own_order = list(results.ranking(dataset).index)
        draw_curves(ax, results.curves(dataset), own_order, leaders, results.scale)
        dress(ax, X_LABEL, results.scale.axis(), results.title(dataset))
        if len(order) > FEW:
            inset = (0.02, 0.03, 0.96, 0.94)
            labels = {name: name for name in leaders}
            curve_legend(ax, labels, leaders, title="Leaders", loc="best", bbox_to_anchor=inset)
    strip = add_axes(figure, LEFT, 0.08, across - LEFT - 0.2, legend_height - 0.2)
    strip.set_axis_off()
    curve_legend(strip, {name: name for name in order}, [], loc="center", ncols=columns)
    return figure


def switch_figure(results: Results) -> Figure:
    """The paper's Figure 6. A switch has its parts' own scores, so it needs no training."""
    pair, scale = [SWITCH_EARLY, SWITCH_LATE], results.scale
    curves = results.curves(SWITCH_DATASET)
    curves = curves[curves["classifier"].isin(pair)]
    in_use = (curves["classifier"] == SWITCH_EARLY) == (curves["size"] <= SWITCH_AFTER)
    relay = curves[in_use].sort_values("size")

    figure = new_figure(LEFT + 5.8 + 0.25, BOTTOM + 3.6 + TOP)
    ax = add_axes(figure, LEFT, BOTTOM, 5.8, 3.6)
    draw_curves(ax, curves, pair, pair, scale)
    highlight = {"color": "#f0e442", "linewidth": 9, "alpha": 0.75, "solid_capstyle": "round"}
    label = f"{SWITCH_EARLY} up to {SWITCH_AFTER} rows, then {SWITCH_LATE}"
    (line,) = ax.plot(relay["size"], scale.factor * relay["mean"], label=label, zorder=2)
    line.set(**highlight)
    if curves["size"].min() <= SWITCH_AFTER <= curves["size"].max():
        clear_of_legend = (0.22, 1) if scale.sign > 0 else (0, 0.78)
        ax.axvline(SWITCH_AFTER, *clear_of_legend, color=MUTED, linewidth=0.8, linestyle=":")
    title = f"{results.title(SWITCH_DATASET)}: one classifier early, another later"
    dress(ax, X_LABEL, scale.axis(), title, "Bands: 95% intervals for the mean.")
    handles = [line, *(Line2D([], [], **line_style(name, True)) for name in pair)]
    corner = "lower right" if scale.sign > 0 else "upper right"
    inset = (0.02, 0.04, 0.96, 0.92)
    add_legend(ax, handles, [label, *pair], [True, False, False], loc=corner, bbox_to_anchor=inset)
    return figure
