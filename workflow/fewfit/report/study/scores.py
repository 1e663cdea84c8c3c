"""The part of the answer that says how good the choice is, and what its score means."""

from fewfit.analysis.chosen_forecast import Progress
from fewfit.datasets.sheets.quoting import counted
from fewfit.report.progress import gain_sentences, score_sentences, target_sentence
from fewfit.report.study import streams
from fewfit.report.study.results import Results
from fewfit.report.study.rivals import Choice
from fewfit.report.wording import MEANINGS, count, new_and_known, scale_of


def in_rows_right(results: Results, dataset: str, classifier: str) -> list[str]:
    """With many classes, an AUC of 93% is read as "93% right", where that may be 60%."""
    is_plain = results.metric in ("accuracy", "error") or streams.is_stream(results, dataset)
    if is_plain or len(results.about(dataset)["classes"]) == 2:
        return []
    if not (found := results.final(dataset, classifier, "accuracy")):
        return []
    mean, low, high = map(scale_of("accuracy").score, found[1:])
    return [f"It gets about {mean} of the rows right (95% interval: {low} to {high})."]


def of_choice(results: Results, dataset: str, last: Choice) -> list[str]:
    about, scale = results.about(dataset), results.scale
    meaning = _meaning(results, dataset, last.mean)
    measured = f"Its {scale.label} is {scale.score(last.mean)}."
    if not streams.is_stream(results, dataset):
        measured += (
            " Allowing for luck, the true score is probably between "
            f"{scale.score(last.low)} and {scale.score(last.high)} (a 95% interval)."
        )
    return [
        measured,
        f"{meaning} Guessing scores {scale.score(results.chance(dataset))}, and a perfect "
        f"classifier {scale.perfect}.",
        (streams.setting if about.get("orders") else _setting)(results, dataset, last),
    ]


def of_familiar_rows(results: Results, dataset: str, classifier: str) -> list[str]:
    """The second score, where a column may be a subject or a plain category."""
    doubts, scale = results.about(dataset).get("doubts", []), results.scale
    rows = results.rows("familiar", dataset) if doubts else None
    if rows is None or (own := rows[rows["classifier"] == classifier]).empty:
        return []
    mean, low, high = map(scale.score, own.iloc[0][["mean", "low", "high"]])
    new, known = new_and_known(*([each[key] for each in doubts] for key in ("column", "words")))
    return [
        f"Its score is for rows {new}. On rows {known}, its {scale.label} is {mean} (95% "
        f"interval: {low} to {high})."
    ]


def of_whole_table(results: Results, dataset: str, whole: Progress) -> tuple[list[str], list[str]]:
    """The score and the outlook, where the labelled rows were chosen for being hard."""
    scale, target = results.scale, results.study.target_score
    score = [
        *score_sentences(whole, "its"),
        f"{_meaning(results, dataset, whole.mean)} Guessing scores {scale.score(whole.chance)}, "
        f"and a perfect classifier {scale.perfect}.",
        "That allows for how the labelled rows were chosen.",
    ]
    return score, gain_sentences(whole) + (
        [] if target is None else [results.shown(target_sentence(whole, target))]
    )


def _setting(results: Results, dataset: str, last: Choice) -> str:
    about = results.about(dataset)
    groups = f" (in {counted(about['groups'], 'group')})" if about.get("groups") else ""
    whole = last.size == min(map(sum, about["train_counts"]))
    why = "the rest were kept back to test it"
    if not whole:
        why = "that is the most that the study tried, and other rows were kept back to test it"
    return f"It learnt from {count(last.size)} of the {count(about['rows'])} rows{groups}: {why}."


def _meaning(results: Results, dataset: str, score: float) -> str:
    about = results.about(dataset)
    classes, target = about["classes"], f'"{about["target"]}"'
    times = f"about {round(100 * score)} times in 100"
    if 0.995 <= score < 1:
        times = "nearly always"
    if results.metric == "auc" and len(classes) == 2:
        yes, no = classes[about["positive"]], classes[1 - about["positive"]]
        return (
            f'Shown two rows, where {target} is "{yes}" in one and "{no}" in the other, it picks '
            f'out the "{yes}" {times}.'
        )
    if results.metric == "auc":
        return (
            f"Shown two rows with different values of {target}, and asked which has a given one, "
            f"it picks the right row {times}."
        )
    task = f"It predicts {target}"
    if len(classes) == 2 and results.metric in ("f1", "average_precision"):
        task += f', and looks for "{classes[about["positive"]]}"'
    return f"{task}. {MEANINGS[results.metric]}"
