"""progress.csv and progress.html: a labelling job's score after each round."""

from functools import partial
from pathlib import Path
from typing import Any

from fewfit.analysis.chosen_forecast import Progress
from fewfit.analysis.paths import without_folders
from fewfit.datasets.rounds.job_file import ELSEWHERE
from fewfit.datasets.rounds.names import PAGE, PROGRESS
from fewfit.files import write_text
from fewfit.labelling.status import JobStatus
from fewfit.notes import say
from fewfit.ownership import claim, is_as_written, keep_earlier, mark_as_written
from fewfit.remedies import worded
from fewfit.report.drawing import Axis, Line, drawing, ticks
from fewfit.report.page.templates import asset, templates
from fewfit.report.text_table import Cell, Field, Grid, numbers, words
from fewfit.report.wording import count, scale_of

COLUMNS = ["labels", "metric", "mean", "low", "high", "round"]
_SIGNS = {PROGRESS: ",".join(COLUMNS), PAGE: "<title>fewfit: labelling "}
_MARK = "progress"


def claim_progress(folder: Path, inputs: list[str]) -> None:
    """Refuse if a file of the user's own has the name of either."""
    for name, sign in _SIGNS.items():
        if not (folder / name).is_dir():  # which cannot be replaced
            claim(folder / name, inputs, partial(_starts_with, sign), ELSEWHERE)


def write_progress(folder: Path, title: str, said: dict[str, list[str]], status: JobStatus) -> None:
    """`said` has the page's sentences, by their heading."""
    for path in (folder / name for name in _SIGNS):
        if path.is_file() and not is_as_written(_MARK, path):
            say(f"{path} may hold your own changes, and is kept as {keep_earlier(path)}.")
    lines = [COLUMNS] + [
        [each.labels, each.metric, *(round(v, 6) for v in (each.mean, each.low, each.high)), number]
        for number, each in status.rounds.items()
    ]
    write_text(folder / PROGRESS, "".join(",".join(map(str, line)) + "\n" for line in lines))
    said = {
        heading: [without_folders(worded(each, "flags")) for each in sentences]
        for heading, sentences in said.items()
    }
    drawn = {"chart": progress_chart(status), "grid": _grid(status.rounds)} if status.rounds else {}
    page = templates().get_template("progress.html.jinja")
    text = page.render(title=title, said=said, style=asset("page.css"), drawn=drawn)
    write_text(folder / PAGE, text)
    for name in _SIGNS:
        mark_as_written(_MARK, folder / name)


def _starts_with(sign: str, path: Path) -> bool:
    with path.open(encoding="utf-8", errors="replace") as file:
        return sign in file.read(1024).replace('"', "").replace(";", ",")  # if saved again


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


def progress_chart(status: JobStatus, size: tuple[int, int] = (720, 340)) -> dict[str, Any]:
    points, target = [*status.rounds.values()], status.target_score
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
    return drawing(across, up, [line], lines, size)
