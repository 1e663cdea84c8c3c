"""A study's charts. Each is made from the same rows as the sentences and tables beside it."""

import math
from collections.abc import Sequence

import pandas as pd

from fewfit.report.drawing import (
    ACCENT,
    DOTTED,
    MUTED,
    Axis,
    Chart,
    Line,
    fitted_axis,
    percent_axis,
    score_axis,
    size_axis,
    ticks,
)
from fewfit.report.study import streams
from fewfit.report.study.looks import look_of
from fewfit.report.study.results import Results, remembered
from fewfit.report.study.rivals import choices
from fewfit.report.study.scatters import Scatter
from fewfit.report.wording import ALC, Scale, brief, count, scale_of, share, signed

FEW, MOST_OWN = 3, 2
POINT = ["size", "mean", "low", "high"]
CEILING = 1.3  # of the few curves' highest point, for a metric that has no bound


def line_of(results: Results, name: str, xs: Sequence[float], ys: Sequence[float]) -> Line:
    look = look_of(name)
    # Black is the page's ink, and the other colours are lightened in the dark.
    colour = f"light-dark({look.colour},color-mix(in srgb,{look.colour} 65%,white))"
    dashes = " ".join(f"{2.2 * length:g}" for length in look.dashes)
    colour = "var(--ink)" if look.colour == "#000000" else colour
    return Line(xs, ys, (), name, colour, dashes, about=results.plain_names[name])


@remembered
def featured(results: Results, dataset: str | None) -> list[str]:
    """The few that matter: the choice, the user's own, the two that end best, and the first."""
    ranking = results.ranking(dataset)
    last = choices(results, dataset)[-1] if dataset else None
    first = [last.name, last.best] if last else [ranking.index[0]]
    wanted = dict.fromkeys([*first, *results.own(dataset)[:MOST_OWN]])
    at_end = (results.scale.sign * ranking["final"]).nlargest(2).index if dataset else []
    return [*dict.fromkeys([*wanted, *at_end, *ranking.index])][: max(FEW, len(wanted))]


def curves_chart(results: Results, dataset: str | None, metric: str = "", least: int = 0) -> Chart:
    """From `least` labels on. The curves beyond the few are there on request."""
    scale, few = scale_of(metric or results.metric), featured(results, dataset)
    curves = results.curves(dataset, metric)
    curves = curves[curves["size"] >= least]
    curves = curves if dataset else curves.assign(low=math.nan, high=math.nan)
    places, values = curves.groupby("classifier").indices, curves[POINT].to_numpy()
    lines = []
    for name in dict.fromkeys([*few, *results.ranking(dataset).index]):
        if name in places:
            own = dict(zip(POINT, values[places[name]].T.tolist(), strict=True))
            spans = [*zip(own["low"], own["high"], strict=True)]
            notes = [
                f"{count(size)} labels: {scale.score(mean)}{_bracketed(scale.between(*ends))}"
                for size, mean, ends in zip(own["size"], own["mean"], spans, strict=True)
            ]
            line = line_of(results, name, own["size"], own["mean"])
            lines.append(line._replace(spans=spans, notes=notes, is_minor=name not in few))
    scores = [y for line in lines for y in line.ys if not (least and line.is_minor)]
    main = [line for line in lines if not line.is_minor]
    scores += [end for line in main for ends in line.spans for end in ends]
    if scale.unbounded:
        ceiling = CEILING * max(y for line in main for y in line.ys)
        scores = [min(each, ceiling) for each in scores]
    guess = {"guessing": results.chance(dataset, metric)} if dataset and not least else {}
    up = score_axis(scale, [*scores, *guess.values()])
    return Chart(size_axis(sorted({*curves["size"]})), up, lines, guess, height=260)


def _bracketed(text: str) -> str:
    return f" ({text})" if text else ""


def forecast_chart(results: Results, name: str, rows: pd.DataFrame) -> Chart:
    scale, more = results.scale, [0, *(rows["size"] - rows["rows"])]
    spans = [(0, 0), *zip(rows["gain_low"], rows["gain_high"], strict=True)]
    gains = [0, *rows["gain"]]
    notes = [
        f"{count(n)} more: {scale.gain(gain, scale.points)}"
        for n, gain in zip(more, gains, strict=True)
    ]
    line = line_of(results, name, more, gains)._replace(spans=spans, notes=notes, dashes="6 4")
    title = f"Gain in {scale.label}{' (points)' * scale.percent}"
    up = score_axis(scale, [end for ends in spans for end in ends], title)
    steps = [each for each in ticks(0, more[-1]) if each <= more[-1]]
    across = Axis("More labels than you have", steps, count, (0, more[-1]))
    return Chart(across, up, [line], height=170)


def scatter_chart(results: Results, dataset: str | None, scatter: Scatter) -> Chart | None:
    known = scatter.x.notna() & scatter.y.notna()
    if known.sum() < 2:
        return None
    xs, ys, few = scatter.x[known], scatter.y[known], featured(results, dataset)
    scale = results.scale
    show_x = brief if scatter.log_x else lambda x: ALC.cell(x / ALC.factor)
    lines = [
        line_of(results, name, [xs[name]], [ys[name]])._replace(
            is_joined=False,
            is_minor=name not in few,
            notes=[
                f"{scatter.x_title}: {show_x(xs[name])}; "
                f"{scatter.y_title}: {scale.cell(ys[name] / scale.factor)}"
            ],
        )
        for name in sorted(xs.index, key=lambda name: name not in few)
    ]
    across = fitted_axis(scatter.x_title, xs, "{:zg}".format, 0.002 * scale.factor)
    if scatter.log_x:
        low, high = xs.min() / 1.3, xs.max() * 1.3
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
        steps = (1, 2, 5) if high / low < 300 else (1,)
        marks = [s * 10.0**p for p in powers for s in steps if low <= s * 10.0**p <= high]
        across = Axis(scatter.x_title, marks, "{:,.8g}".format, (low, high), log=True)
    up = fitted_axis(scatter.y_title, ys, "{:zg}".format, 0.002 * scale.factor)
    return Chart(across, up, lines, height=340 if len(lines) > 8 else 200)


def overfitting_chart(results: Results, rows: pd.DataFrame) -> Chart:
    scale, sizes = results.scale, rows["size"].tolist()
    lines = [
        Line(sizes, rows[key].tolist(), (), title, colour, dashes)._replace(
            notes=[
                f"{count(n)} labels: {scale.score(y)}"
                for n, y in zip(sizes, rows[key], strict=True)
            ]
        )
        for key, title, colour, dashes in (
            ("test", "Unseen rows", ACCENT, ""),
            ("train", "Its training rows", MUTED, "6 4"),
        )
    ]
    return Chart(
        size_axis(sizes), score_axis(scale, [*rows["train"], *rows["test"]]), lines, height=200
    )


def found_chart(results: Results, rows: pd.DataFrame) -> Chart:
    def noted(line: Line) -> Line:
        notes = [f"{count(n)} labels: {share(y)}" for n, y in zip(line.xs, line.ys, strict=True)]
        return line._replace(notes=notes)

    lines = [
        line_of(results, str(name), own["size"].tolist(), own["found"].tolist())
        for name, own in rows.groupby("classifier", sort=False)
    ]
    luck = rows.groupby("size")["at_random"].first()
    lines.append(Line([*luck.index], [*luck], (), "At random", MUTED, DOTTED))
    return Chart(size_axis([*luck.index]), percent_axis("Found"), [*map(noted, lines)])


def roc_chart(results: Results, rows: pd.DataFrame) -> Chart:
    lines = []
    for name, own in rows.groupby("classifier", sort=False):
        xs, ys = ([0, *own[f"{kind}_positive_rate"]] for kind in ("false", "true"))
        notes = [
            f"finds {share(y)} at {share(x)} false alarms" for x, y in zip(xs, ys, strict=True)
        ]
        lines.append(line_of(results, str(name), xs, ys)._replace(notes=notes))
    lines.append(Line([0, 1], [0, 1], colour=MUTED, dashes=DOTTED))
    return Chart(percent_axis("False alarms"), percent_axis("Positives found"), lines)


def timeline_chart(results: Results, dataset: str, metric: str) -> Chart:
    """Each period stands at its middle, so that a fall lies where it happened."""
    scale, few = scale_of(metric), streams.shown_along_time(results, dataset)
    periods = dict(iter(results.rows("timeline", dataset).groupby("classifier")))
    shared = periods[few[0]]
    middles = ((shared["first_row"] + shared["last_row"]) / 2).tolist()
    ends = [streams.moment(results, dataset, row) for row in shared["last_row"]]

    def noted(line: Line) -> Line:
        notes = [f"up to {end}: {scale.score(y)}" for end, y in zip(ends, line.ys, strict=True)]
        return line._replace(notes=notes)

    lines = [
        noted(line_of(results, name, middles, periods[name][metric].tolist()))._replace(
            is_minor=name not in few
        )
        for name in dict.fromkeys([*few, *results.ranking(dataset).index])
    ]
    if metric == "accuracy":
        ys = shared["last_label"].tolist()
        lines.append(
            noted(Line(middles, ys, (), "The last label", MUTED, DOTTED, about="repeated"))
        )
    rows = shared["last_row"].tolist()[::-1][:: -(-len(shared) // 8)][::-1]
    title, clock = streams.clock(results, dataset)
    across = Axis(title, rows, lambda row: clock.get(str(row), count(row)), (0, rows[-1]))
    marks = {
        f"changed: {streams.moment(results, dataset, row + 1)}": row
        for row in streams.changes(results, dataset)
    }
    up = score_axis(scale, (y for line in lines for y in line.ys))
    return Chart(across, up, lines, marks=marks, height=260)


def reproduction_chart(results: Results, cells: pd.DataFrame, measure: str, scale: Scale) -> Chart:
    lines = []
    for name, own in cells.groupby("classifier", sort=False):
        xs, ys = own[f"published_{measure}"].tolist(), own[measure].tolist()
        notes = [
            f"{dataset}: {scale.cell(y)} here, {scale.cell(x)} published ({signed(100 * (y - x))})"
            for dataset, x, y in zip(own["dataset"], xs, ys, strict=True)
        ]
        line = line_of(results, str(name), xs, ys)
        lines.append(line._replace(is_joined=False, is_minor=True, notes=notes))
    values = [each for line in lines for each in (*line.xs, *line.ys)]
    ends = [min(values), max(values)]
    across = score_axis(scale, values, scale.axis("published"))
    up = score_axis(scale, values, scale.axis(after="here"))
    return Chart(across, up, [*lines, Line(ends, ends, colour=MUTED, dashes=DOTTED)], height=320)
