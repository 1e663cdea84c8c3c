"""The tables of the page. Where one takes a `dataset`, None stands for all of them."""

import math
from dataclasses import replace
from urllib.parse import quote

from fewfit.datasets.sheets.quoting import joined
from fewfit.report.study.answer import NAMED
from fewfit.report.study.doubts import doubt
from fewfit.report.study.readable import ranking_fields
from fewfit.report.study.results import Results
from fewfit.report.study.rivals import Choice, choices
from fewfit.report.study.scatters import qualities_at
from fewfit.report.study.streams import is_stream
from fewfit.report.text_table import ABSENT, Best, Cell, Field, Grid, numbers, words
from fewfit.report.wording import brief, count, scale_of, share

LONGEST_MESSAGE = 160


def view_id(dataset: str | None) -> str:
    """What follows `#` in the address of a view."""
    return f"data/{quote(dataset)}" if dataset else "all"


def _cut_list(names: list[str]) -> Cell:
    text = joined(names, NAMED) or ABSENT
    return Cell(text, more=joined(names) if len(names) > NAMED + 1 else "")


def votes_grid(results: Results) -> Grid:
    """At each size that all the data sets have, on how many each classifier is the choice."""
    best, sizes = results.rows("best"), results.sizes(None)
    picked, order = best[best["recommended"]], results.ranking(None).index
    tallies = []
    for size in sizes:
        votes = picked["classifier"][picked["size"] == size].value_counts()
        votes = votes.reindex(order).dropna().sort_values(ascending=False, kind="stable")
        tallies.append(_cut_list([f"{name} ({wins:.0f})" for name, wins in votes.items()]))
    fields = [numbers("Labels", sizes, count), Field("Front runners (data sets)", tallies)]
    return Grid("The front runners at each size", fields)


def budget_grid(results: Results, dataset: str) -> Grid:
    by_size, scale = choices(results, dataset), results.scale
    intervals = [Cell(f"{scale.number(c.low)} to {scale.number(c.high)}", c.low) for c in by_size]
    fields = [
        numbers("Labels", (choice.size for choice in by_size), count),
        words("Front runner", (choice.name for choice in by_size)),
        _scores(results, by_size),
    ]
    if not is_stream(results, dataset):
        fields.append(Field("95% interval", intervals, numeric=True, best=_best(results)))
    if len(results.classifiers) > 1 and not doubt(results, dataset):
        fields.append(Field("Cannot be told from", [_ties(choice) for choice in by_size]))
    return Grid("The front runner at each size", fields)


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
        words("Choice", (choice.name for choice in last)),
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
    return Grid("Ranking", ranking_fields(results, ranking, columns, averaged=dataset is None))


def _best(results: Results) -> Best:
    return "high" if results.scale.sign > 0 else "low"


def sizes_grid(results: Results, dataset: str | None) -> Grid:
    means = results.curves(dataset).pivot(index="classifier", columns="size", values="mean")
    means = means.reindex(results.ranking(dataset).index)
    fields = [words("Classifier", means.index)]
    fields += [
        numbers(count(size), means[size], results.scale.number, _best(results)) for size in means
    ]
    return Grid(f"{results.scale.axis('mean')} at each size", fields)


def metrics_grid(results: Results, dataset: str | None) -> Grid:
    order = results.ranking(dataset).index
    fields = [words("Classifier", order)]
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
    fields = [words("Classifier", order)]
    for stage, rows in {} if is_stream(results, dataset) else stages.items():
        fields.append(numbers(f"Spread {stage}", rows["std"], scale.number, "low"))
        fields.append(
            numbers(f"Bad draw {stage}", rows["low_quantile"], scale.score, _best(results))
        )
    units = results.record["complexity_units"]
    model_sizes = [
        Cell(f"{cell.text} {units.get(name, '')}", cell.value) if cell.value is not None else cell
        for name, cell in zip(order, numbers("", last["complexity"], brief).cells, strict=True)
    ]
    fields += [
        Field("Model size", model_sizes, numeric=True),
        numbers("Fit (ms)", 1000 * last["fit_seconds"], brief),
        numbers("Predict (ms)", 1000 * last["predict_seconds"], brief),
    ]
    return Grid("Robustness, parsimony and time", fields)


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
    fields = [words("Classifier", shares.index)]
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
        words("Class", about["classes"]),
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
