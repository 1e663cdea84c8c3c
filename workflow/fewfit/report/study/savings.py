"""How many labels each query strategy saves, in a sentence and in a table."""

import pandas as pd

from fewfit.analysis.savings import baselines
from fewfit.datasets.sheets.quoting import counted, joined, quoted
from fewfit.report.study.results import Results
from fewfit.report.text_table import Cell, Field, Grid, words
from fewfit.report.wording import count, share
from fewfit.strategies.names import STRATEGIES

USUAL_BUDGET = 256
FEWEST = 8  # below this many labels, a curve is too rough to be read sideways


def saving_sentences(results: Results, dataset: str | None) -> list[str]:
    """About the strategy with the highest ALC."""
    strategies = [s.name for s in results.study.classifiers if s.query not in (None, "random")]
    compared = baselines(results.study.classifiers)
    if strategies and not compared:
        return [
            f"To see what {joined(strategies, 3)} would save, add the same classifier without "
            "a query to the study."
        ]
    sizes = _sizes(results, dataset)
    if not compared or not sizes or (dataset and results.voids(dataset)):
        return []
    name = next(name for name in results.ranking(dataset).index if name in compared)
    # Once draws hold most of a fold, they are the same rows however they were picked.
    names = [dataset] if dataset else results.datasets
    smallest_fold = min(min(map(sum, results.about(each)["train_counts"])) for each in names)
    size = max([s for s in sizes if s <= min(USUAL_BUDGET, smallest_fold / 2)] or sizes[:1])
    rows = _rows(results, dataset, name, size)
    goal = f"what {compared[name]} scores with {count(size)} random labels"
    labels = _median(rows["labels"])
    if labels is None:
        return [f"{name} saves nothing: it does not reach {goal}, at any size tried."]
    saved = f"which saves {share(1 - labels / size)}" if labels < size else "so it saves none"
    needed = "as many labels" if labels == size else counted(labels, "label")
    said = f"{name} needs about {needed} for {goal}, {saved}."
    if dataset is None:
        fewer = int((rows["labels"] < size).sum())
        return [f"{said} That is the median: it needs fewer on {fewer} of {len(rows)} data sets."]
    low, high = (_median(rows[end]) for end in ("labels_low", "labels_high"))
    if low and high and (high < size or low > size):
        return [f"{said} Allowing for luck, it needs {count(low)} to {count(high)}."]
    return [f"{said} But the two curves are so close there that this could be luck."]


def savings_grid(results: Results, dataset: str | None) -> Grid | None:
    compared, sizes = baselines(results.study.classifiers), _sizes(results, dataset)
    if not compared or not sizes:
        return None
    names = [name for name in results.ranking(dataset).index if name in compared]
    fields = [words("Strategy", names), words("Against", map(compared.get, names))]
    for size in sizes:
        needed = (_median(_rows(results, dataset, name, size)["labels"]) for name in names)
        cells = [Cell(count(each), each) if each else Cell("never") for each in needed]
        fields.append(Field(f"{count(size)} random", cells, numeric=True, best="low"))
    return Grid("Chosen labels that do the work of random ones", fields)


def found_rows(results: Results, dataset: str) -> pd.DataFrame | None:
    """Only where some strategy may be meant to find rows: `likeliest`, or one of the user's."""
    teaching = {None, *STRATEGIES} - {"likeliest"}
    if all(spec.query in teaching for spec in results.study.classifiers):
        return None
    if results.is_withheld(dataset) or not results.has("found"):
        return None
    rows = results.rows("found", dataset)
    return rows if len(rows) and len(results.about(dataset)["classes"]) == 2 else None


def found_finding(results: Results, dataset: str, rows: pd.DataFrame) -> str:
    """At the most labels that leave half of a fold unread."""
    early = rows[rows["at_random"] <= max(0.5, rows["at_random"].min())]
    best = early.sort_values(["size", "found"], ascending=False, kind="stable").iloc[0]
    about = results.about(dataset)
    return (
        f"With {count(best['size'])} labels, {best['classifier']} finds {share(best['found'])} of "
        f"the {quoted(about['classes'][about['positive']])} rows, and random draws "
        f"{share(best['at_random'])}"
    )


def _sizes(results: Results, dataset: str | None) -> list[int]:
    return [size for size in results.sizes(dataset) if size >= FEWEST] * results.has("savings")


def _rows(results: Results, dataset: str | None, name: str, size: int) -> pd.DataFrame:
    rows = results.rows("savings", dataset)
    return rows[(rows["classifier"] == name) & (rows["size"] == size)]


def _median(labels: pd.Series) -> int | None:
    """An empty cell stands for more labels than were tried."""
    median = labels.fillna(float("inf")).quantile(0.5, interpolation="higher")
    return None if median == float("inf") else int(median)
