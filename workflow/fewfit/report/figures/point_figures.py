"""The figures that compare classifiers: early against late, their ranks, and the reproduction."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from fewfit.arrays import Floats
from fewfit.datasets.sheets.quoting import counted
from fewfit.report.figures.canvas import (
    INK,
    LITERAL,
    MUTED,
    add_axes,
    add_legend,
    dress,
    fitting_title,
    headline,
    new_figure,
    point_style,
    text_width,
)
from fewfit.report.figures.curve_figures import BOTTOM, LEFT, LEGEND_HANDLE, LEGEND_LINE, TOP
from fewfit.report.figures.point_labels import label_points
from fewfit.report.study.looks import look_of
from fewfit.report.study.reproduction import MEASURES, agreement, protocol_changes, reproduction
from fewfit.report.study.results import Results
from fewfit.report.study.scatters import early_against_late
from fewfit.report.wording import fixed, p_value


def early_late_figure(results: Results) -> Figure:
    scatter, leaders = early_against_late(results, None), results.leaders(None)
    names = list(scatter.x.index)
    # More or longer names need more room.
    growth = max(1.0, math.sqrt(len(names) * text_width(names, 7.5) / 22))
    width, height = 6.6 * growth, 4.8 * growth
    figure = new_figure(LEFT + width + 0.25, BOTTOM + height + TOP)
    ax = add_axes(figure, LEFT, BOTTOM, width, height)
    for name in reversed(names):
        ax.plot(scatter.x[name], scatter.y[name], label=name, **point_style(name, name in leaders))
    ax.margins(0.11)
    ax.ticklabel_format(useOffset=False)
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    first, *others = results.datasets
    where = counted(len(results.datasets), "data set") if others else results.title(first)
    title = fitting_title(f"Good early and good late: {where}", first, width)
    note = f"Best at the {'top' if results.scale.sign > 0 else 'bottom'} right."
    if results.ranking(None)["alc_64"].isna().any():
        note = "The sizes of this study do not span 64 rows, so it has no ALC_64."
    dress(ax, scatter.x_title, scatter.y_title, title, note)
    points = np.column_stack([scatter.x, scatter.y])
    label_points(ax, points, names, [name in leaders for name in names])
    return figure


def cliques(ranks: Floats, critical: float) -> list[tuple[int, int]]:
    """The first and last of each longest run of sorted ranks within the critical difference."""
    ends = np.searchsorted(ranks, ranks + critical, side="right") - 1
    return [
        (start, int(end))
        for start, end in enumerate(ends)
        if end > start and (start == 0 or end > ends[start - 1])
    ]


def critical_difference_figure(results: Results) -> Figure:
    """The diagram of Demšar (2006). Its vertical unit is the inch, counted down from the axis."""
    ranks, test = results.ranking(None)["rank"], results.rows("friedman").iloc[0]
    critical, total = test["critical_difference"], len(ranks)
    bars = cliques(ranks.to_numpy(), critical)
    labels = [f"{name}  {fixed(rank)}" for name, rank in ranks.items()]
    side, half = text_width(labels, 8.5) + 0.3, math.ceil(total / 2)
    first_row = 0.3 + 0.085 * len(bars)
    width, height = 5.6, first_row + 0.19 * half
    figure = new_figure(width + 2 * side, height + 1.15)
    whole = add_axes(figure, 0.2, 0, width + 2 * side - 0.4, height + 0.6)
    whole.set_axis_off()
    by = "ALC" if results.ranking(None)["alc"].notna().all() else results.scale.label
    note = (
        f"A bar joins ranks closer than Nemenyi's critical difference of {fixed(critical)} "
        f"(level 0.05). Friedman's test: {p_value(test['p_value'])}."
    )
    headline(whole, f"Mean rank by {by} on {counted(test['datasets'], 'data set')}", note)

    ax = add_axes(figure, side, 0.05, width, height)
    ax.set(xlim=(1, total), ylim=(height, 0), yticks=[])
    ax.spines[["left", "right", "bottom"]].set_visible(False)
    ax.xaxis.tick_top()
    ticks = MaxNLocator(12, integer=True, steps=[1, 2, 5, 10]).tick_values(1, total)
    ax.set_xticks([1, *(tick for tick in ticks if 1 + total / 30 < tick <= total)])
    ax.tick_params(labelsize=8.5, labelcolor=INK, length=3)
    length = min(critical, total - 1)
    ax.plot([1, 1 + length], [-0.33, -0.33], color=INK, marker="|", linewidth=1, clip_on=False)
    cut = "" if length == critical else " (longer than the axis)"
    ax.text(1, -0.4, f"critical difference{cut}", fontsize=8, color=INK, **LITERAL)
    for index, (name, rank) in enumerate(ranks.items()):
        left = index < half
        depth = first_row + 0.19 * (index if left else total - 1 - index)
        edge = 1 if left else total
        colour = look_of(name).colour
        ax.plot([rank, rank, edge], [0, depth, depth], color=colour, linewidth=0.9, clip_on=False)
        ax.plot(edge, depth, clip_on=False, **point_style(name, False))
        ax.annotate(
            labels[index] if left else f"{fixed(rank)}  {name}", (edge, depth),
            (-8 if left else 8, 0), textcoords="offset points", ha="right" if left else "left",
            va="center", fontsize=8.5, color=INK, annotation_clip=False, **LITERAL,
        )  # fmt: skip
    for index, ends in enumerate(bars):
        depths = [0.14 + 0.085 * index] * 2
        across = ranks.iloc[list(ends)]
        ax.plot(across, depths, color=INK, linewidth=2.4, solid_capstyle="round", clip_on=False)
    return figure


def reproduction_figure(results: Results) -> Figure:
    cells = reproduction(results)
    names = [name for name in results.ranking(None).index if name in set(cells["classifier"])]
    side = max(3.6, LEGEND_LINE * len(names))
    legend_width = text_width(names, 8) + LEGEND_HANDLE
    figure = new_figure(2 * (LEFT + side) + legend_width + 0.2, BOTTOM + side + TOP)
    for index, (measure, scale) in enumerate(MEASURES.items()):
        ax = add_axes(figure, LEFT + index * (LEFT + side), BOTTOM, side, side)
        for name, rows in cells.groupby("classifier"):
            pairs = scale.factor * rows[[f"published_{measure}", measure]].to_numpy()
            (points,) = ax.plot(*pairs.T, label=name, **point_style(name, False))
            points.set(markersize=4.6 * look_of(name).scale, markeredgewidth=0.3)
        _square_with_diagonal(ax)
        found = agreement(cells, measure)
        note = "This study does not measure it."
        if found:
            note = (
                f"{counted(found.cells, 'cell')}, on average "
                f"{scale.cell(found.mean_distance)} points from the paper's"
            )
        title = scale.label + (", by another protocol" if protocol_changes(results) else "")
        dress(ax, scale.axis("published"), scale.axis(after="here"), title, note)
    handles = [Line2D([], [], **point_style(name, False)) for name in names]
    add_legend(ax, handles, names, [False] * len(names), loc="upper left", bbox_to_anchor=(1.03, 1))
    return figure


def _square_with_diagonal(ax: Axes) -> None:
    limits = (*ax.get_xlim(), *ax.get_ylim())
    ends = min(limits), max(limits)
    ax.plot(ends, ends, color=MUTED, linewidth=0.8, zorder=1)
    ax.set(xlim=ends, ylim=ends)
