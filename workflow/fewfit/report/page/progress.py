"""progress.html: a labelling job's score after each round, drawn without any script."""

import math
from pathlib import Path
from typing import Any

from fewfit.analysis.chosen_forecast import Progress
from fewfit.files import write_text
from fewfit.report.page.templates import asset, templates
from fewfit.report.text_table import Cell, Field, Grid, numbers, words
from fewfit.report.wording import count, scale_of

SIGN = "<title>fewfit: labelling "
LEFT, RIGHT, TOP, BOTTOM = 56, 650, 16, 290  # of the plot, in a picture of 720 by 340


def write_progress_page(
    path: Path,
    title: str,
    said: dict[str, list[str]],
    rounds: dict[int, Progress],
    target: float | None,
) -> None:
    """`said` has the sentences, by their heading."""
    drawn = {"chart": _chart([*rounds.values()], target), "grid": _grid(rounds)} if rounds else {}
    page = templates().get_template("progress.html.jinja")
    write_text(path, page.render(title=title, said=said, style=asset("page.css"), drawn=drawn))


def _grid(rounds: dict[int, Progress]) -> Grid:
    points = [*rounds.values()]
    scale = scale_of(points[0].metric)
    spans = [Cell(f"{scale.number(each.low)} to {scale.number(each.high)}") for each in points]
    fields = [
        words("After", (f"round {number}" if number else "the table's own" for number in rounds)),
        numbers("Labels", (each.labels for each in points), count),
        numbers(scale.title, (each.mean for each in points), scale.score),
        Field("95% interval", spans, numeric=True),
    ]
    return Grid("The score after each round", fields)


def _chart(points: list[Progress], target: float | None) -> dict[str, Any]:
    scale = scale_of(points[0].metric)
    lines = {"guessing": points[-1].chance} | ({} if target is None else {"target": target})
    scores = [*lines.values(), *(end for each in points for end in (each.low, each.high))]
    y_ticks, x_ticks = _ticks(min(scores), max(scores)), _ticks(0, max(points[-1].labels * 1.02, 6))

    def x(labels: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * labels / x_ticks[-1], 1)

    def y(score: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (score - y_ticks[0]) / (y_ticks[-1] - y_ticks[0]), 1)

    return {
        "frame": {"left": LEFT, "right": RIGHT, "top": TOP, "bottom": BOTTOM},
        "axis": scale.axis(),
        "x_ticks": [(x(tick), count(tick)) for tick in x_ticks],
        "y_ticks": [(y(tick), f"{tick * scale.factor:.4g}") for tick in y_ticks],
        "lines": [(name, y(score)) for name, score in lines.items()],
        "points": [(x(each.labels), y(each.mean), y(each.low), y(each.high)) for each in points],
    }


def _ticks(low: float, high: float) -> list[float]:
    """Round numbers that enclose the two."""
    rough = max(high - low, 0.01) / 6
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(each * power for each in (1, 2, 5, 10) if each * power >= rough)
    first = math.floor(low / step + 1e-9)
    return [each * step for each in range(first, max(math.ceil(high / step - 1e-9), first + 1) + 1)]
