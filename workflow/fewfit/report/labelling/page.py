"""progress.csv and progress.html: a labelling job's score after each round."""

import re
from functools import partial
from itertools import chain
from pathlib import Path

from fewfit.analysis.chosen_forecast import Progress
from fewfit.analysis.paths import without_folders
from fewfit.datasets.rounds.job_file import ELSEWHERE
from fewfit.datasets.rounds.names import PAGE, PROGRESS
from fewfit.datasets.sheets.quoting import counted, quoted
from fewfit.files import write_text
from fewfit.labelling.finding import Search
from fewfit.labelling.status import JobStatus
from fewfit.notes import say
from fewfit.ownership import claim, is_as_written, keep_earlier, mark_as_written
from fewfit.remedies import worded
from fewfit.report.blocks import Aside, Caution, Figure, Glance, Section
from fewfit.report.drawing import Axis, Chart, Line, score_axis, ticks
from fewfit.report.labelling.finding import METHODS, found_chart, methods_sentences
from fewfit.report.labelling.status import QUESTIONS, TO_DO
from fewfit.report.page.templates import plain_page
from fewfit.report.text_table import Cell, Field, Grid, numbers, words
from fewfit.report.wording import capital, count, scale_of, share

COLUMNS = ["labels", "metric", "mean", "low", "high", "round"]
_SIGNS = {PROGRESS: ",".join(COLUMNS), PAGE: "<title>fewfit: labelling "}
_MARK = "progress"
_ADVICE = re.compile("(You can stop|Go on|Think again): (.*)")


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
    write_text(folder / PAGE, _page(title, said, status))
    for name in _SIGNS:
        mark_as_written(_MARK, folder / name)


def _starts_with(sign: str, path: Path) -> bool:
    with path.open(encoding="utf-8", errors="replace") as file:
        return sign in file.read(1024).replace('"', "").replace(";", ",")  # if saved again


def _page(title: str, said: dict[str, list[str]], status: JobStatus) -> str:
    said = {
        heading: [without_folders(worded(each, "flags")) for each in said[heading]]
        for heading in sorted(said, key=lambda heading: heading != TO_DO)
    }
    warnings = [each for own in said.values() for each in own if each.startswith("Warning: ")]
    glance = _glance(status, said.get(TO_DO, []))._replace(warnings=warnings)
    if status.search and status.labels:
        glance = _with_search(glance, status.search)
        said[METHODS] = methods_sentences(status.search)
    told = {*warnings, *said.get(TO_DO, [])[: bool(glance.sentences)]}
    sections = [
        Section(heading, [Caution(e) if heading == QUESTIONS else e for e in own if e not in told])
        for heading, own in said.items()
    ]
    if status.rounds:
        grid = _grid(status.rounds)
        sections.append(Section(grid.caption, [grid]))
    return plain_page(f"labelling {title}", f"Labelling {title}", glance, sections)


def _glance(status: JobStatus, to_do: list[str]) -> Glance:
    figures = [Figure(count(status.labels), "labels so far", f"Of {counted(status.rows, 'row')}.")]
    if status.is_void:
        return Glance("Deal with the warning first", "bad", figures=figures)
    verdict = "Every row has a label" if status.labels == status.rows else "There is no score yet"
    found = Glance(verdict, "good" if status.can_stop else "plain", figures=figures)
    if now := status.score:
        scale = scale_of(now.metric)
        note = (
            f"Probably {scale.between(now.low, now.high)}. Guessing scores "
            f"{scale.score(now.chance)}."
        )
        figures.insert(0, Figure(scale.score(now.mean), f"is FewFit's {scale.label}", note))
        if status.target_score is not None:
            figures.append(Figure(scale.score(status.target_score), "is your target"))
        is_better = not now.is_better(now.chance, now.worst)
        verdict = f"So far it is {'not ' * (not is_better)}clearly better than guessing"
        found = found._replace(verdict=verdict)
    if advice := _ADVICE.fullmatch("".join(to_do[:1])):
        tone = "bad" if advice[1] == "Think again" else found.tone
        found = found._replace(verdict=advice[1], tone=tone, sentences=[capital(advice[2])])
    return found._replace(picture=_picture(status) if status.rounds else None)


def _with_search(glance: Glance, search: Search) -> Glance:
    middle, low, high = map(count, search.left)
    figures = [
        Figure(count(search.found), f"{quoted(search.sought)} found"),
        Figure("?" if search.is_vague else middle, "left", f"Probably {low} to {high}."),
        Figure(count(search.read), "rows read", f"Of {count(search.rows)}."),
    ]
    how = (
        "The curve flattens as the rows run out. A dot at the right, once there is one, is about "
        "how many there are in all, with the 95% interval."
    )
    heading = f"Reading {share(search.read / search.rows)} of the rows has found {search.found:,}"
    picture = Section(heading, [found_chart(search), Aside(how)])
    return glance._replace(figures=figures, picture=picture)


def _picture(status: JobStatus) -> Section:
    first, *_, last = [*status.rounds.values()] * 2
    scale = scale_of(last.metric)
    heading = f"The first score, after {counted(last.labels, 'label')}, is {scale.score(last.mean)}"
    if len(status.rounds) > 1:
        heading = (
            f"From {count(first.labels)} labels to {count(last.labels)}, the {scale.label} went "
            f"from {scale.score(first.mean)} to {scale.score(last.mean)}"
        )
    how = (
        "Each dot is the estimate for the rows that had no label, and its bar is the 95% interval. "
        "A dip within the bars is luck, and no sign that labels do harm."
    )
    return Section(heading, [progress_chart(status), Aside(how)])


def _grid(rounds: dict[int, Progress]) -> Grid:
    numbered, points = [*reversed(rounds)], [*reversed(rounds.values())]
    scale = scale_of(points[0].metric)
    spans = [Cell(f"{scale.number(each.low)} to {scale.number(each.high)}") for each in points]
    fields = [
        words("After", (f"round {number}" if number else "the table's own" for number in numbered)),
        numbers("Labels", (each.labels for each in points), count),
        numbers(scale.title, (each.mean for each in points), scale.score),
        Field("95% interval", spans, numeric=True),
    ]
    return Grid("The score after each round", fields)


def progress_chart(status: JobStatus, height: int = 240) -> Chart:
    points, target = [*status.rounds.values()], status.target_score
    levels = {"guessing": points[-1].chance} | ({} if target is None else {"target": target})
    spans = [(each.low, each.high) for each in points]
    up = score_axis(scale_of(points[0].metric), [*levels.values(), *chain(*spans)])
    across = Axis("The number of labels", ticks(0, max(points[-1].labels * 1.02, 6)), count)
    xs, ys = [each.labels for each in points], [each.mean for each in points]
    return Chart(across, up, [Line(xs, ys, spans, has_dots=True)], levels, height=height)
