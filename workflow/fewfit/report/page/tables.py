"""The tables of the page. Where one takes a `dataset`, None stands for all of them."""

from urllib.parse import quote

from fewfit.report.answer import NAMED, choices, recommendations
from fewfit.report.readable import ranking_fields
from fewfit.report.results import Results
from fewfit.report.scatters import qualities_at
from fewfit.report.text_table import ABSENT, Best, Cell, Field, Grid, numbers, words
from fewfit.report.wording import ALC, brief, count, listed, scale_of, share

LONGEST_MESSAGE = 160


def view_id(dataset: str | None) -> str:
    """What follows `#` in the address of a view."""
    return f"data/{quote(dataset)}" if dataset else "all"


def _cut_list(names: list[str]) -> Cell:
    text = listed(names, NAMED) or ABSENT
    return Cell(text, more=listed(names) if len(names) > NAMED + 1 else "")


def budget_grid(results: Results, dataset: str | None) -> Grid:
    if dataset is None:
        votes = recommendations(results)
        tallies = [[f"{name} ({n:.0f})" for name, n in each.items()] for each in votes.values()]
        fields = [
            numbers("Labels", votes, count),
            words("Recommended most (data sets)", (tally[0] for tally in tallies)),
            Field("Recommended elsewhere", [_cut_list(tally[1:]) for tally in tallies]),
        ]
        return Grid("Recommendations at each size", fields)
    by_size, scale = choices(results, dataset), results.scale
    intervals = [Cell(f"{scale.number(c.low)} to {scale.number(c.high)}", c.low) for c in by_size]
    fields = [
        numbers("Labels", (choice.size for choice in by_size), count),
        Field("Use", [Cell(choice.name, bold=True) for choice in by_size]),
        numbers(scale.title, (choice.mean for choice in by_size), scale.score),
        Field("95% interval", intervals, numeric=True),
        Field("Cannot be told from it", [_cut_list(choice.tied) for choice in by_size]),
    ]
    return Grid("The recommendation at each size", fields)


def overview_grid(results: Results) -> Grid:
    names, scale = results.datasets, results.scale
    last = [choices(results, name)[-1] for name in names]
    firsts = [results.ranking(name).iloc[0] for name in names]
    fields = [
        Field("Data set", [Cell(name, link=f"#{view_id(name)}") for name in names]),
        numbers("Rows", (results.about(name)["rows"] for name in names), count),
        numbers("Classes", (len(results.about(name)["classes"]) for name in names), count),
        words("Ranks first", (first.name for first in firsts)),
        numbers("ALC", (first["alc"] for first in firsts), ALC.score),
        numbers("Largest size", (choice.size for choice in last), count),
        words("Use there", (choice.name for choice in last)),
        numbers(scale.title, (choice.mean for choice in last), scale.score),
    ]
    return Grid("The best classifier on each data set", fields)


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
    for stage, rows in stages.items():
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
