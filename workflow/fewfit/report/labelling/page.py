"""progress.html: a labelling job's score after each round, drawn without any script."""

from pathlib import Path
from typing import Any

from fewfit.analysis.chosen_forecast import Progress
from fewfit.files import write_text
from fewfit.report.page.drawing import Axis, Line, drawing, ticks
from fewfit.report.page.templates import asset, templates
from fewfit.report.text_table import Cell, Field, Grid, numbers, words
from fewfit.report.wording import count, scale_of

SIGN = "<title>fewfit: labelling "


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
    low = min(scores)
    up = Axis(
        scale.axis(), ticks(low, max(*scores, low + 0.01)), lambda y: f"{y * scale.factor:.4g}"
    )
    across = Axis("Labels", ticks(0, max(points[-1].labels * 1.02, 6)), count)
    spans = [(each.low, each.high) for each in points]
    line = Line([each.labels for each in points], [each.mean for each in points], spans)
    return drawing(across, up, [line], lines, (720, 340))
