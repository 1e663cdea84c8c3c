"""The figure of a stream along time, which shows drift."""

from matplotlib.figure import Figure

from fewfit.datasets.sheets.quoting import counted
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
from fewfit.report.figures.curve_figures import BOTTOM, LEFT, LEGEND_HANDLE, TOP
from fewfit.report.study.results import Results
from fewfit.report.study.streams import ACCURACY, LAST_LABEL, changes, clock, shown_along_time
from fewfit.report.wording import count

WIDTH, HEIGHT = 6.4, 3.6  # inches


def timeline_figure(results: Results, dataset: str) -> Figure:
    periods, names = results.rows("timeline", dataset), shown_along_time(results, dataset)
    labels = [*names, LAST_LABEL]
    legend_width = text_width(labels, 8) + LEGEND_HANDLE
    figure = new_figure(LEFT + WIDTH + legend_width + 0.2, BOTTOM + HEIGHT + TOP)
    ax, handles = add_axes(figure, LEFT, BOTTOM, WIDTH, HEIGHT), []
    for place, name in enumerate(names):
        own = periods[periods["classifier"] == name]
        style = line_style(name, True)
        style.update(linewidth=1.4, markersize=0.7 * style["markersize"], zorder=9 - place)
        handles += ax.plot(own["last_row"], ACCURACY.factor * own["accuracy"], **style)
    baseline = own["last_row"], ACCURACY.factor * own["last_label"]
    handles += ax.plot(*baseline, color=MUTED, linestyle=":", linewidth=1.6, zorder=10)
    for row in changes(results, dataset):
        ax.axvline(row, color=MUTED, linestyle="--", linewidth=1)
    across, times = clock(results, dataset)
    rows = own["last_row"].tolist()[::-1][:: -(-len(own) // 5)]
    ax.set_xticks(rows, [times.get(str(row), count(row)) for row in rows])
    ax.set_xlim(left=0)
    length = counted((own["last_row"] - own["first_row"] + 1).mean(), "row")
    title = fitting_title(results.title(dataset), dataset, WIDTH)
    remark = f"Each point: the {length} before it."
    remark += " A dashed line marks a change." * bool(changes(results, dataset))
    dress(ax, across, ACCURACY.axis(), title, remark)
    place_of_legend = {"loc": "upper left", "bbox_to_anchor": (1.02, 1)}
    add_legend(ax, handles, labels, [False] * len(labels), **place_of_legend)
    return figure
