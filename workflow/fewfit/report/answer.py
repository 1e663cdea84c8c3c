"""The answer in plain sentences: which classifier to use, and how sure that is."""

import re
from dataclasses import dataclass, field
from itertools import groupby

import pandas as pd

from fewfit.report.outlook import label_sentences, switch_sentences
from fewfit.report.readable import caveats
from fewfit.report.results import Results
from fewfit.report.rivals import told_apart
from fewfit.report.wording import ALC, count, counted, fixed, listed, share

# Below either, a score's own 95% interval is wider than the usual gaps between classifiers.
FEWEST_ROWS, FEWEST_OF_A_CLASS = 50, 10
LEAK = re.compile("^Likely leak|leak the target")  # the notes that can void the answer
NAMED = 4  # a longer list of classifiers is cut


@dataclass(frozen=True)
class Answer:
    lead: str
    warnings: list[str] = field(default_factory=list)
    context: list[str] = field(default_factory=list)
    budgets: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    switch: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Choice:
    """The recommendation at one size."""

    size: int
    name: str
    mean: float
    low: float
    high: float
    measured_best: str
    tied: list[str]
    beats_chance: bool


def choices(results: Results, dataset: str) -> list[Choice]:
    curves = {(row.classifier, row.size): row for row in results.curves(dataset).itertuples()}
    sign, chance = results.scale.sign, results.chance(dataset)
    found = []
    by_size = results.rows("best", dataset).sort_values("size", kind="stable").itertuples()
    for size, group in groupby(by_size, lambda row: row.size):
        rows = list(group)
        name = next(row.classifier for row in rows if row.recommended)
        best = next(row.classifier for row in rows if row.best)
        tied = [row.classifier for row in rows if row.tied and row.classifier != name]
        point = curves[name, size]
        mean, low, high = point.mean, point.low, point.high
        beats_chance = min(sign * low, sign * high) > sign * chance
        found.append(Choice(size, name, mean, low, high, best, tied, beats_chance))
    return found


def answer(results: Results, dataset: str | None) -> Answer:
    return _dataset_answer(results, dataset) if dataset else _overall_answer(results)


def _dataset_answer(results: Results, dataset: str) -> Answer:
    about, scale = results.about(dataset), results.scale
    by_size = choices(results, dataset)
    last, too_few = by_size[-1], _too_few(results, dataset)
    score = (
        f"Trained on {counted(last.size, 'row')}, its {scale.label} on unseen rows is "
        f"{scale.score(last.mean)} (95% interval: {scale.number(last.low)} to "
        f"{scale.score(last.high)})."
    )
    if too_few:
        lead = f"{too_few} Label more rows if you can; until then, take {last.name}."
    elif not last.beats_chance:
        lead = f"Even the choice here, {last.name}, cannot be told from guessing on these data."
    elif len(results.classifiers) == 1:
        lead = f"{last.name} is the only classifier in this study."
    elif last.size >= 0.75 * about["rows"]:
        lead = f"With the {count(about['rows'])} labelled rows in hand, use {last.name}."
    else:
        lead = f"With {count(last.size)} labels, the most tried here, use {last.name}."
    ranks = not too_few and len(results.classifiers) > 1
    return Answer(
        lead,
        warnings=[note for note in about["notes"] if LEAK.search(note)],
        context=[f"{score} {_doubt(results, last)}" if ranks else score, _task(results, dataset)],
        budgets=_budget_sentences(by_size) if ranks and len(by_size) > 1 else [],
        labels=label_sentences(results, dataset),
        switch=switch_sentences(results, dataset) if ranks else [],
    )


def _too_few(results: Results, dataset: str) -> str:
    about = results.about(dataset)
    if about["rows"] < FEWEST_ROWS:
        return f"{count(about['rows'])} rows are too few to rank classifiers."
    # Of many classes some may be rare, as long as two are not.
    second, name = sorted(zip(about["class_counts"], about["classes"], strict=True))[-2]
    if second < FEWEST_OF_A_CLASS:
        return f'With {counted(second, "row")} of "{name}", there are too few to rank classifiers.'
    return ""


def _doubt(results: Results, choice: Choice) -> str:
    if not choice.tied:
        return "At that size it is clearly ahead of every other classifier."
    if len(choice.tied) == len(results.classifiers) - 1 > 1:
        sentence = "At that size these data cannot tell it from any of the other classifiers."
    else:
        sentence = f"At that size these data cannot tell it from {listed(choice.tied, NAMED)}."
    if choice.measured_best != choice.name:
        sentence += f" {choice.measured_best} measured a little better, by too little to trust."
    return sentence


def _task(results: Results, dataset: str) -> str:
    about, scale = results.about(dataset), results.scale
    classes, positive = about["classes"], about["positive"]
    if len(classes) == 2:
        rows = about["class_counts"][positive]
        task = (
            f'The target is "{about["target"]}", and the positive class is "{classes[positive]}" '
            f"({count(rows)} of {count(about['rows'])} rows)."
        )
    else:
        task = f'The target is "{about["target"]}", with {len(classes)} classes.'
    better = "higher" if scale.sign > 0 else "lower"
    if results.metric == "auc" and len(classes) == 2:
        task += " AUC is the chance that a positive row is ranked above a negative one."
    return f"{task} Guessing scores {scale.score(results.chance(dataset))}, and {better} is better."


def _span(sizes: list[int]) -> str:
    upto = f" to {count(sizes[-1])}" if len(sizes) > 1 else ""
    return f"With {count(sizes[0])}{upto} labels"


def _budget_sentences(by_size: list[Choice]) -> list[str]:
    sentences = []
    for sure, run in groupby(by_size, lambda choice: choice.beats_chance and choice.name):
        stretch = list(run)
        span = _span([choice.size for choice in stretch])
        name, *others = {choice.name for choice in stretch}
        if not sure:
            subject = "the choice varies, and" if others else f"use {name}, though it"
            sentences.append(f"{span}, {subject} cannot be told from guessing.")
            continue
        tied = [other for other in stretch[-1].tied if all(other in c.tied for c in stretch)]
        doubt = f" It cannot be told from {listed(tied, NAMED - 1)}." if tied else ""
        if not tied and (unsure := [choice for choice in stretch if choice.tied]):
            size, rivals = count(unsure[-1].size), listed(unsure[-1].tied, NAMED - 1)
            doubt = f" At {size} it cannot be told from {rivals}."
        sentences.append(f"{span}, use {name}.{doubt}")
    return sentences


def _overall_answer(results: Results) -> Answer:
    ranking, scale = results.ranking(None), results.scale
    first, datasets = ranking.index[0], counted(len(results.datasets), "data set")
    top = ranking.iloc[0]
    area = f", mean ALC {ALC.score(top['alc'])}" if pd.notna(top["alc"]) else ""
    warnings = caveats(results)
    if small := [name for name in results.datasets if _too_few(results, name)]:
        warnings.append(f"The rows of {listed(small, NAMED)} are too few to rank classifiers.")
    if len(ranking) == 1:
        lead = f"{first} is the only classifier in this study ({datasets}{area})."
        return Answer(lead, warnings)

    lead = (
        f"Across the {datasets}, {first} ranks first over the whole learning curve "
        f"(mean rank {fixed(top['rank'], 1)} of {len(ranking)}{area})."
    )
    clear = told_apart(results, first)
    tied = [name for name in ranking.index[1:] if name not in clear]
    context = [
        f"These {datasets} cannot tell it from {listed(tied, NAMED) if clear else 'any other'}."
        if tied
        else "A paired test across the data sets tells it from every other classifier."
    ]
    last = (scale.sign * ranking["final"]).idxmax()
    ends = f"{last} ends best (mean final {scale.label} {scale.score(ranking['final'][last])})"
    if ranking["alc_64"].notna().all():
        early = ranking["alc_64"].idxmax()
        mean = ALC.score(ranking["alc_64"][early])
        late = ends.removeprefix(f"{early} ")
        ends = f"{early} is best up to 64 labels (mean ALC_64 {mean}), and {late}"
    context.append(f"{ends}.")
    if top["refused"] > 0:
        context.append(f"{first} refused {share(top['refused'])} of its splits.")
    return Answer(lead, warnings, [" ".join(context)], _overall_budgets(results))


def recommendations(results: Results) -> dict[int, pd.Series]:
    """At each size that all the data sets have, on how many each classifier is recommended."""
    best = results.rows("best")
    picked = best[best["recommended"]]
    order = results.ranking(None).index
    votes = {}
    for size in results.sizes(None):
        counts = picked["classifier"][picked["size"] == size].value_counts()
        votes[size] = counts.reindex(order).dropna().sort_values(ascending=False, kind="stable")
    return votes


def _overall_budgets(results: Results) -> list[str]:
    votes = recommendations(results)
    sentences = []
    for name, run in groupby(votes, lambda size: votes[size].index[0]):
        sizes = list(run)
        wins = sorted(int(votes[size].iloc[0]) for size in sizes)
        often = f"{wins[0]} to {wins[-1]}" if wins[0] < wins[-1] else wins[0]
        sentences.append(
            f"{_span(sizes)}, {name} is recommended most often: "
            f"on {often} of the {len(results.datasets)} data sets."
        )
    return sentences
