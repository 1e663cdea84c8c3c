"""The tables of the page. Where one takes a `dataset`, None stands for all of them."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import quote

import numpy as np
import pandas as pd

from fewfit.datasets.sheets.quoting import joined
from fewfit.report.drawing import ACCENT, MUTED, class_colour
from fewfit.report.study.answer import NAMED
from fewfit.report.study.doubts import doubt
from fewfit.report.study.outlook import gains
from fewfit.report.study.readable import ranking_fields
from fewfit.report.study.results import Results
from fewfit.report.study.rivals import Choice, choices
from fewfit.report.study.scatters import qualities_at
from fewfit.report.study.streams import clock, is_stream
from fewfit.report.text_table import ABSENT, Best, Cell, Field, Grid, Track, numbers, words
from fewfit.report.wording import brief, count, fixed, scale_of, share

LONGEST_MESSAGE = 160
FALSE_ALARMS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75)


def view_id(dataset: str | None) -> str:
    """What follows `#` in the address of a view."""
    return f"data/{quote(dataset)}" if dataset else "all"


def _cut_list(names: list[str]) -> Cell:
    text = joined(names, NAMED) or ABSENT
    return Cell(text, more=joined(names) if len(names) > NAMED + 1 else "")


def names_field(results: Results, names: Iterable[str], heading: str = "Classifier") -> Field:
    own = results.own(None) if results.study.stored else []
    cells = [Cell(name, bold=name in own, note=results.plain_names[name]) for name in names]
    return Field(heading, cells)


def places_grid(results: Results, ranks: pd.Series) -> Grid:
    few, ends = [ranks.index[0], *results.own(None)], (0, len(results.classifiers))
    cells = [
        Cell(
            fixed(rank, 1),
            rank,
            track=Track(rank, ends=ends, colour=ACCENT if name in few else MUTED),
        )
        for name, rank in ranks.items()
    ]
    fields = [names_field(results, ranks.index), Field("Average place", cells, numeric=True)]
    return Grid("The first places", fields)


def critical_grid(results: Results, gap: float) -> Grid:
    ranks = results.ranking(None)["rank"]
    first, ends = ranks.iloc[0], (ranks.iloc[0] - gap / 2, ranks.iloc[-1] + gap / 2)
    cells, verdicts = [], []
    for rank in ranks:
        differs, bar = rank - first > gap, (rank - gap / 2, rank + gap / 2)
        track = Track(rank, *bar, ends, ACCENT if differs else MUTED, False, first + gap / 2)
        cells.append(Cell(fixed(rank), rank, track=track))
        verdicts.append("differs" if differs else "no clear gap")
    fields = [
        names_field(results, ranks.index),
        Field("Mean rank", cells, numeric=True),
        words(f"Against {ranks.index[0]}", [ABSENT, *verdicts[1:]]),
    ]
    return Grid("Critical differences", fields)


def versus_grid() -> Grid:
    """With one blank row."""
    blank = Cell("+00.0 (+00.0 to +00.0)", track=Track(0, 0, 0, is_bar=False))
    tests = [Field(heading, [Cell("")], numeric=True) for heading in ("p", "Holm's\xa0p")]
    gap = Field("Difference (95% interval)", [blank], numeric=True)
    return Grid("The differences", [words("Against", [""]), gap, words("It is", [""]), *tests])


def votes_grid(results: Results) -> Grid:
    """At each size that all the data sets have, on how many each classifier is best, or chosen."""
    sizes, order = results.sizes(None), results.ranking(None).index
    every = [choice for name in results.datasets for choice in choices(results, name)]
    fields = [numbers("Labels", sizes, count)]
    for heading, key in ("Measured best", "best"), ("Recommended", "name"):
        tallies = []
        for size in sizes:
            votes = Counter(getattr(each, key) for each in every if each.size == size)
            names = sorted((name for name in order if votes[name]), key=lambda n: -votes[n])
            tallies.append(_cut_list([f"{name} ({votes[name]})" for name in names]))
        fields.append(Field(f"{heading} (data sets)", tallies))
    return Grid("The best and the recommended at each size", fields)


def budget_grid(results: Results, dataset: str) -> Grid:
    by_size, scale = choices(results, dataset), results.scale
    intervals = [Cell(f"{scale.number(c.low)} to {scale.number(c.high)}", c.low) for c in by_size]
    fields = [
        numbers("Labels", (choice.size for choice in by_size), count),
        names_field(results, (choice.best for choice in by_size), "Measured best"),
        numbers(scale.title, (choice.best_mean for choice in by_size), scale.score),
        words("Recommended", (choice.name for choice in by_size)),
        _scores(results, by_size),
    ]
    if not is_stream(results, dataset):
        fields.append(Field("95% interval", intervals, numeric=True, best=_best(results)))
    if len(results.classifiers) > 1 and not doubt(results, dataset):
        fields.append(Field("Cannot be told from", [_ties(choice) for choice in by_size]))
    return Grid("The best and the recommended at each size", fields)


def forecast_grid(results: Results, dataset: str) -> Grid:
    rows, scale = gains(results, dataset), results.scale
    rows = rows[rows["status"] == "ok"]
    found = {(row.classifier, row.size - row.rows): row for row in rows.itertuples()}
    names = [name for name in results.ranking(dataset).index if name in {*rows["classifier"]}]
    fields = [names_field(results, names)]
    for more in sorted({more for _, more in found}):
        cells = [
            Cell(
                scale.number(row.gain),
                row.gain,
                note=f"({scale.number(row.gain_low)} to {scale.number(row.gain_high)})",
            )
            if (row := found.get((name, more)))
            else Cell(ABSENT)
            for name in names
        ]
        fields.append(Field(f"{count(more)} more", cells, numeric=True, best="high"))
    return Grid("The forecast gains", fields)


def periods_grid(results: Results, dataset: str, metric: str) -> Grid:
    periods, scale = (
        dict(iter(results.rows("timeline", dataset).groupby("classifier"))),
        scale_of(metric),
    )
    shared, (title, times) = periods[results.classifiers[0]], clock(results, dataset)
    spans = zip(shared["first_row"], shared["last_row"], strict=True)
    fields = [words("Rows", (f"{count(first)} to {count(last)}" for first, last in spans))]
    fields += (
        [words(f"{title}, up to", (times[str(row)] for row in shared["last_row"]))] if times else []
    )
    fields += [
        numbers(name, periods[name][metric], scale.score) for name in results.ranking(dataset).index
    ]
    if metric == "accuracy":
        fields.append(numbers("The last label", shared["last_label"], scale.score))
    return Grid(f"{scale.title} in each period", fields)


def matrix_of(rows: pd.DataFrame, n_classes: int) -> np.ndarray:
    matrix = np.zeros((n_classes, n_classes))
    matrix[rows["actual"], rows["predicted"]] = rows["share"]
    return matrix


def overfitting_grid(results: Results, rows: pd.DataFrame) -> Grid:
    fields = [
        numbers("Labels", rows["size"], count),
        numbers("On its training rows", rows["train"], results.scale.score),
        numbers("On unseen rows", rows["test"], results.scale.score),
    ]
    return Grid("These scores as a table", fields)


def roc_grid(rows: pd.DataFrame) -> Grid:
    fields = [words("False alarms", (f"up to {share(most)}" for most in FALSE_ALARMS))]
    for name, own in rows.groupby("classifier", sort=False):
        alarms, found = own["false_positive_rate"].to_numpy(), own["true_positive_rate"].to_numpy()
        highest = (found[alarms <= most + 1e-9].max(initial=0) for most in FALSE_ALARMS)
        fields.append(numbers(str(name), highest, share))
    return Grid("The positives found, as a table", fields)


def _scores(results: Results, picked: list[Choice]) -> Field:
    field = numbers(results.scale.title, (choice.mean for choice in picked), results.scale.score)
    return replace(field, best=_best(results))


def _ties(choice: Choice) -> Cell:
    tied = choice.rivals.tied
    if not choice.beats_chance:
        return Cell("not clearly better than guessing")
    if len(tied) <= 2:
        return Cell(joined(tied) or ABSENT)
    return Cell(f"{len(tied)} others", more=joined(tied))


def overview_grid(results: Results) -> Grid:
    names = results.datasets
    last = [choices(results, name)[-1] for name in names]
    fields = [
        Field("Data set", [Cell(name, link=f"#{view_id(name)}") for name in names]),
        numbers("Rows", (results.about(name)["rows"] for name in names), count),
        words("Measured best", (choice.best for choice in last)),
        words("Recommended", (choice.name for choice in last)),
        numbers("With labels", (choice.size for choice in last), count),
        _scores(results, last),
    ]
    for place, name in enumerate(names):
        if results.is_withheld(name):
            fields[-1].cells[place] = Cell(ABSENT)
    if any(voided := [bool(results.voids(name)) for name in names]):
        fields.append(words("Warning", ("unreliable" if each else ABSENT for each in voided)))
    return Grid("The choice on each data set", fields)


def ranking_grid(results: Results, dataset: str | None) -> Grid:
    ranking = results.ranking(dataset)
    wanted = ["rank", "alc", "alc_64", "at_64", "final", "criterion", "refused"]
    columns = [column for column in wanted if ranking[column].notna().any()]
    _, *fields = ranking_fields(results, ranking, columns, averaged=dataset is None)
    return Grid("Ranking", [names_field(results, ranking.index), *fields])


def _best(results: Results) -> Best:
    return "high" if results.scale.sign > 0 else "low"


def sizes_grid(results: Results, dataset: str | None, metric: str) -> Grid:
    """With the intervals, where there are any."""
    scale, order = scale_of(metric), results.ranking(dataset).index
    fields = [words("Classifier", order)]
    for size, rows in results.curves(dataset, metric).set_index("classifier").groupby("size"):
        rows = rows.reindex(index=order, columns=["mean", "low", "high"])
        field = numbers(
            count(size), rows["mean"], scale.number, "high" if scale.sign > 0 else "low"
        )
        notes = (
            scale.between(*ends).rstrip("%") for ends in zip(rows["low"], rows["high"], strict=True)
        )
        cells = [replace(cell, note=note) for cell, note in zip(field.cells, notes, strict=True)]
        fields.append(replace(field, cells=cells))
    return Grid(f"{scale.axis('mean')} at each size", fields)


def metrics_grid(results: Results, dataset: str | None) -> Grid:
    order = results.ranking(dataset).index
    fields = [names_field(results, order)]
    for metric in results.study.metrics:
        scale, final = scale_of(metric), results.ranking(dataset, metric)["final"][order]
        fields.append(numbers(scale.title, final, scale.score, "high" if scale.sign > 0 else "low"))
    return Grid("Every metric at the largest size", fields)


def qualities_grid(results: Results, dataset: str | None) -> Grid:
    order, scale, sizes = results.ranking(dataset).index, results.scale, results.sizes(dataset)
    last = qualities_at(results, dataset).loc[order]
    stages = {"at the end": last}
    if len(sizes) > 2:
        middle = sizes[(len(sizes) - 1) // 2]
        stages = {f"at {count(middle)}": qualities_at(results, dataset, middle).loc[order]} | stages
    fields = [names_field(results, order)]
    for stage, rows in {} if is_stream(results, dataset) else stages.items():
        fields.append(numbers(f"Spread {stage}", rows["std"], scale.number, "low"))
        fields.append(
            numbers(f"Bad draw {stage}", rows["low_quantile"], scale.score, _best(results))
        )
    units = results.record["complexity_units"]
    model_sizes = [_model_size(last["complexity"][name], units.get(name, "")) for name in order]
    fields += [
        Field("Model size", model_sizes, numeric=True),
        numbers("Fit (ms)", 1000 * last["fit_seconds"], brief),
        numbers("Predict (ms)", 1000 * last["predict_seconds"], brief),
    ]
    return Grid("Robustness, parsimony and time", fields)


def _model_size(size: float, unit: str) -> Cell:
    if not math.isfinite(size):
        return Cell(ABSENT)
    text = brief(size).removesuffix(".0")
    return Cell(f"{text} {unit.removesuffix('s') if text == '1' else unit}", size)


def refusals_grid(results: Results, dataset: str | None) -> Grid:
    """Only the classifiers that refused a split, and only the sizes at which one did."""
    shares = results.rows("qualities", dataset).pivot_table("refused", "classifier", "size")
    shares = shares.reindex(results.ranking(dataset).index)
    shares = shares.loc[(shares > 0).any(axis=1), (shares > 0).any(axis=0)]
    refusals = results.refusals
    if dataset is not None:
        refusals = refusals[refusals["dataset"] == dataset]
    reasons = []
    for name in shares.index:
        own = refusals[refusals["classifier"] == name]
        tally = own.groupby("status")["splits"].sum().sort_values(ascending=False)
        text = "; ".join(f"{status} ({count(splits)})" for status, splits in tally.items())
        messages = own.groupby("message")["splits"].sum().drop("", errors="ignore").nlargest(3)
        more = " | ".join(message[:LONGEST_MESSAGE] for message in messages.index)
        reasons.append(Cell(text, more=more))
    fields = [names_field(results, shares.index)]
    fields += [numbers(f"At {count(size)}", shares[size], share) for size in shares]
    return Grid("Refused splits", [*fields, Field("Reason (splits)", reasons)])


def one_class_grid(results: Results) -> Grid:
    """Only the data sets that have such draws, and only the sizes at which one does."""
    shares = {name: results.one_class(name) for name in results.datasets}
    shares = {name: by_size for name, by_size in shares.items() if any(by_size.values())}
    sizes = sorted({size for by_size in shares.values() for size in by_size if by_size[size]})
    fields = [words("Data set", shares)]
    fields += [
        numbers(f"At {count(size)}", (each.get(size, math.nan) for each in shares.values()), share)
        for size in sizes
    ]
    return Grid("Draws of one class", fields)


def classes_grid(results: Results, dataset: str) -> Grid:
    about = results.about(dataset)
    fields = [
        Field("Class", [Cell(n, colour=class_colour(at)) for at, n in enumerate(about["classes"])]),
        numbers("Rows", about["class_counts"], count),
        numbers("Share", (rows / about["rows"] for rows in about["class_counts"]), share),
    ]
    return Grid("Classes", fields)


def columns_grid(results: Results, dataset: str) -> Grid:
    readings = results.about(dataset)["readings"]
    headings = {"name": "Column", "kind": "Read as", "detail": "Detail"}
    fields = [
        words(text, (each.get(key, "") for each in readings)) for key, text in headings.items()
    ]
    return Grid("How each column was read", fields)
