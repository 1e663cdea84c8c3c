"""What the report says of a prequential study, and its table of whole runs."""

import pandas as pd

from fewfit.analysis.curves import lasting_crossing
from fewfit.analysis.outputs import streams
from fewfit.datasets.sheets.quoting import counted, joined
from fewfit.remedies import option
from fewfit.report.study.results import LEADERS, Results
from fewfit.report.study.rivals import Choice
from fewfit.report.text_table import Field, Grid, numbers, words
from fewfit.report.wording import count, scale_of, share

ONE_HISTORY = (
    "A stream is one history, in which each row depends on those before it. No second run shows "
    "how much is luck, so there are no intervals or tests."
)
LAST_LABEL = "Repeating the last label"
ACCURACY = scale_of("accuracy")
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
    """The most accurate few. The last label is drawn in any case."""
    accuracy, repeating = whole_runs(results, dataset)["accuracy"], _repeating(results)
    others = accuracy.drop(repeating) if len(repeating) < len(accuracy) else accuracy
    return list(others.nlargest(LEADERS).index)


def lead(results: Results, dataset: str, last: Choice) -> str:
    if not is_stream(results, dataset):
        return f"To learn from such rows one at a time, use {last.name}."
    before = last.size + results.study.protocol.delay
    end = before + _rows_of(results, dataset, last.size)
    is_latest = end == results.about(dataset)["orders"]["length"]
    rows = "the latest rows" if is_latest else f"rows {count(before + 1)} to {count(end)}"
    return f"On {rows} of this stream, {last.name} does best."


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
