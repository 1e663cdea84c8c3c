"""What the report says of a prequential study, and its table of whole runs."""

import pandas as pd

from fewfit.analysis.changes import FEWEST_ROWS, MOST_CHANGES
from fewfit.analysis.curves import lasting_crossing
from fewfit.analysis.outputs import streams
from fewfit.datasets.sheets.quoting import counted, joined
from fewfit.remedies import option
from fewfit.report.study.results import LEADERS, Results
from fewfit.report.study.rivals import Choice, choices
from fewfit.report.text_table import Field, Grid, numbers, words
from fewfit.report.wording import count, scale_of, share

ONE_HISTORY = (
    "A stream is one history, in which each row depends on those before it. No second run shows "
    "how much is luck, so the scores have no intervals, and their gaps no tests."
)
LAST_LABEL = "Repeating the last label"
ACCURACY = scale_of("accuracy")
SHOWN = 3
MANY_TIES = 0.1  # of the rows
READ_NO_TEXT = ("hoeffding", "incremental_bayes")


def is_stream(results: Results, dataset: str | None) -> bool:
    return dataset in streams(results.study)


def metrics_along_time(results: Results) -> list[str]:
    return list(dict.fromkeys(["accuracy", *results.study.metrics]))


def whole_runs(results: Results, dataset: str) -> pd.DataFrame:
    return results.rows("overall", dataset).set_index("classifier")


def _repeating(results: Results) -> list[str]:
    return [spec.name for spec in results.study.classifiers if spec.algorithm == "last_label"]


def _flattery(results: Results, datasets: list[str]) -> list[str]:
    used = (
        spec.entry and spec.name in datasets and spec.is_timed for spec in results.study.datasets
    )
    said = "FewFit-Stream was designed on the built-in streams, which may flatter it here."
    return [said] * ("FewFit-Stream" in results.classifiers and any(used))


def shown_along_time(results: Results, dataset: str) -> list[str]:
    """The choice, and the most accurate. The last label is drawn in any case."""
    accuracy, repeating = whole_runs(results, dataset)["accuracy"], _repeating(results)
    lately = accuracy_since_change(results, dataset)
    order = [
        choices(results, dataset)[-1].name,
        *lately.index[:1],
        *accuracy.nlargest(LEADERS).index,
    ]
    return [name for name in dict.fromkeys(order) if name not in repeating][:SHOWN] or order[:1]


def changes(results: Results, dataset: str) -> list[int]:
    """How many rows come before each."""
    return [each["row"] for each in results.about(dataset)["orders"].get("changes") or ()]


def clock(results: Results, dataset: str) -> tuple[str, dict[str, str]]:
    """What the stream is ordered by, and its value at some rows, where the results hold that."""
    about = results.about(dataset)
    times = about["orders"].get("times", {})
    names = (each["name"] for each in about["readings"] if each["kind"] == "time" and times)
    return next(names, "Row of the stream"), times


def moment(results: Results, dataset: str, row: int) -> str:
    name, times = clock(results, dataset)
    if (time := times.get(str(row))) is None:
        return f"row {count(row)}"
    return time if results.about(dataset)["orders"]["in_dates"] else f"{name} {time}"


def accuracy_since_change(results: Results, dataset: str) -> pd.Series:
    """By classifier, the best first: over the periods after the last change, or over them all."""
    periods = results.rows("timeline", dataset)
    periods = periods[periods["first_row"] > max(changes(results, dataset), default=0)]
    rows = periods["last_row"] - periods["first_row"] + 1
    sums = pd.DataFrame({"right": periods["accuracy"] * rows, "rows": rows})
    sums = sums.groupby(periods["classifier"], sort=False).sum()
    return (sums["right"] / sums["rows"]).sort_values(ascending=False, kind="stable")


def timeline_finding(results: Results, dataset: str) -> str:
    accuracy, found = accuracy_since_change(results, dataset), changes(results, dataset)
    if accuracy.empty:
        return "The last change is too recent to show who recovers"
    span = f"Since the {'last ' * (len(found) > 1)}change" if found else "Over the whole run"
    top = ACCURACY.score(accuracy.iloc[0])
    best = [str(name) for name, each in accuracy.items() if ACCURACY.score(each) == top]
    often = "most often" if len(best) < len(accuracy) else "this often"
    return f"{span}, {joined(best, 2)} {'is' if len(best) == 1 else 'are'} right {often}: {top}"


def change_finding(results: Results, dataset: str) -> str:
    if results.about(dataset)["orders"].get("changes") is None:
        return "The stream was not tested for a change"
    if not (found := changes(results, dataset)):
        return "No change was found in the stream"
    when = [moment(results, dataset, row + 1) for row in found]
    if len(found) == MOST_CHANGES:
        return f"The stream changed again and again, most clearly around {joined(when)}"
    return f"The stream changed around {joined(when)}"


def change_sentences(results: Results, dataset: str) -> list[str]:
    if not is_stream(results, dataset) or results.voids(dataset):
        return []
    orders = results.about(dataset)["orders"]
    if "changes" not in orders:
        return ["These results hold no test of a change. Run the study again to get one."]
    if orders["changes"] is None:
        return [f"A test of a change takes {FEWEST_ROWS} rows."]
    test = "A test asks whether one rule from the columns to the label fits the whole stream."
    if not orders["changes"]:
        return [
            f"{test} It finds no clear sign against that. A small or brief change may be missed."
        ]
    breaks = [
        f"after about {counted(each['row'], 'row')} (p ≤ {each['p_value']:g})"
        for each in orders["changes"]
    ]
    return [
        f"{test} It does not: the rule breaks {joined(breaks)}.",
        "A slow drift, or a season, shows as one or more such breaks.",
    ]


def lead(results: Results, dataset: str, last: Choice) -> str:
    if not is_stream(results, dataset):
        return f"To learn from such rows one at a time, use {last.name}."
    if results.about(dataset)["orders"].get("changes") is None:
        return f"To learn from this stream, use {last.name}."
    return f"{change_finding(results, dataset)}. To learn from it, use {last.name}."


def why_chosen(results: Results, dataset: str, last: Choice) -> str:
    before = last.size + results.study.protocol.delay
    rows = f"rows {count(before + 1)} to {count(before + _rows_of(results, dataset, last.size))}"
    if last.best != last.name:
        return f"On {rows}, {last.best} has a better {results.scale.label}, which could be luck."
    return f"On {rows}, no other learner has a better {results.scale.label}."


def _rows_of(results: Results, dataset: str, size: int) -> int:
    about = results.about(dataset)
    return about["orders"]["rows"][about["sizes"].index(size)]


def setting(results: Results, dataset: str, last: Choice) -> str:
    """What the score of the last window rests on."""
    rows, delay = _rows_of(results, dataset, last.size), results.study.protocol.delay
    late = f", {counted(delay, 'row')} later" if delay else ""
    return (
        f"That is for the {counted(rows, 'row')} that it met once it had {count(last.size)} "
        f"labels. It predicted each row first, and learnt its label afterwards{late}."
    )


def against_last_label(results: Results, dataset: str, name: str) -> str:
    run, commonest = whole_runs(results, dataset).loc[name], results.chance(dataset, "accuracy")
    said = (
        f"Over the whole run {name} gets {ACCURACY.score(run['accuracy'])} of the rows right. "
        f"{LAST_LABEL} gets {ACCURACY.score(run['last_label'])}, and always saying the commonest "
        f"class {ACCURACY.score(commonest)}."
    )
    is_needless = is_stream(results, dataset) and run["accuracy"] <= run["last_label"]
    return said + " So in accuracy it adds nothing to the last label." * bool(is_needless)


def across_last_labels(results: Results, name: str) -> str:
    runs = results.rows("overall").query("classifier == @name")
    means = [ACCURACY.score(runs[key].mean()) for key in ("accuracy", "last_label")]
    return (
        f"Over whole runs its accuracy averages {means[0]}, against {means[1]} for repeating the "
        f"last label. It beats that on {(runs['accuracy'] > runs['last_label']).sum()} of the "
        f"{len(runs)} data sets."
    )


def target_sentences(results: Results, dataset: str, name: str) -> list[str]:
    target, scale = results.study.target_score, results.scale
    if target is None or results.voids(dataset):
        return []
    curve = results.curves(dataset).query("classifier == @name")
    shortfalls = scale.sign * (target - curve["mean"].to_numpy())
    said = f"Your target of {scale.score(target)} is"
    if (size := lasting_crossing(curve["size"].to_numpy(), shortfalls)) is None:
        return [f"{said} not met in the last window. A stream has no forecast."]
    return [f"{said} met by the measured curve from about {count(size)} labels on."]


def cautions(results: Results, dataset: str) -> list[str]:
    about, said = results.about(dataset), []
    if is_stream(results, dataset):
        said.append(f"{ONE_HISTORY} The first windows hold only a few rows each.")
    else:
        spec = next(spec for spec in results.study.datasets if spec.name == dataset)
        how = f" To keep their order, add {option('time', 'COLUMN')}." * bool(spec.path)
        said.append(results.shown(f"The rows were shuffled, so this says nothing of drift.{how}"))
    if (size := about["sizes"][-1]) not in results.sizes(dataset):
        said.append(
            f"From {count(size)} labels on, all the rows have one class, and so have no "
            f"{results.scale.label}. The final score is that of an earlier window."
        )
    if (tied := about["orders"]["tied"] / about["rows"]) > MANY_TIES:
        said.append(
            f"{share(tied)} of the rows have the time of the row before, and keep the file's "
            "order. If their labels would not be known so soon, set a delay."
        )
    if about["grouped"]:
        said.append("Of each group, a run meets only the first row.")
    blind = [
        spec.name
        for spec in results.study.classifiers
        if spec.algorithm in READ_NO_TEXT and not spec.leaves
    ]
    if about["text"] and blind:
        said.append(f"The text columns are not used by {joined(blind)}.")
    return said + _flattery(results, [dataset])


def overall_cautions(results: Results) -> list[str]:
    timed = streams(results.study)
    shuffled = [name for name in results.datasets if name not in timed]
    said = {
        "One run of {} cannot show how much is luck, so only gaps across data sets are tested. "
        "The first windows hold a few rows each, and count in the ranking like the others.": timed,
        "The rows of {} were shuffled, and so say nothing of drift.": shuffled,
    }
    of_runs = [text.format(joined(names, LEADERS)) for text, names in said.items() if names]
    return of_runs + _flattery(results, timed)


def whole_runs_grid(results: Results, dataset: str | None) -> Grid:
    order = list(results.ranking(dataset).index)
    needs_row = not _repeating(results)
    names = words("Classifier", order + [LAST_LABEL] * needs_row)

    def scores(heading: str, runs: pd.DataFrame, metric: str) -> Field:
        scale = scale_of(metric)
        baseline = runs["last_label"].iloc[0] if metric == "accuracy" else float("nan")
        values = [*runs[metric][order], *[baseline] * needs_row]
        return numbers(heading, values, scale.score, "high" if scale.sign > 0 else "low")

    if dataset is None:
        fields = [scores(name, whole_runs(results, name), "accuracy") for name in results.datasets]
        return Grid("Accuracy over the whole run", [names, *fields])
    runs = whole_runs(results, dataset)
    fields = [scores(scale_of(each).title, runs, each) for each in metrics_along_time(results)]
    return Grid("Scores over the whole run", [names, *fields])
