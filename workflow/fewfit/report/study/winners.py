"""Who wins where: the ranking by ALC within each kind of data set."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from fewfit.report.study.results import Results, remembered
from fewfit.report.text_table import ABSENT, Grid, numbers, words
from fewfit.report.wording import ALC, count, fixed, signed, some_of

FEWEST_FOR_AN_INTERVAL = 3
# Each aspect's kinds, by the least value that they take.
KINDS: dict[str, dict[float, str]] = {
    "Rows": {0: "under 300", 300: "300 to 999", 1000: "1,000 to 4,999", 5000: "5,000 or more"},
    "Classes": {2: "2", 3: "3 to 5", 6: "6 or more"},
    "Largest class over smallest": {1: "under 2 times", 2: "2 to 10 times", 10: "10 times or more"},
    "Kind of column": {0: "all numeric", 1e-9: "mixed", 0.75: "mostly nominal"},
    "Columns": {0: "under 10", 10: "10 to 49", 50: "50 or more"},
}


def kinds_of(results: Results) -> Iterator[tuple[str, str, list[str]]]:
    """Each aspect and kind that has data sets, and their names."""
    facts = {name: _facts(results, name) for name in results.datasets}
    for place, (aspect, kinds) in enumerate(KINDS.items()):
        found = np.digitize([each[place] for each in facts.values()], list(kinds)) - 1
        for number, kind in enumerate(kinds.values()):
            if names := [name for name, own in zip(facts, found, strict=True) if own == number]:
                yield aspect, kind, names


def _facts(results: Results, dataset: str) -> tuple[float, ...]:
    about = results.about(dataset)
    counts, columns = about["class_counts"], about["numeric"] + about["nominal"]
    columns += about.get("text", 0)
    imbalance = max(counts) / min(counts)
    return about["rows"], len(counts), imbalance, 1 - about["numeric"] / columns, columns


@remembered
def winners(results: Results) -> pd.DataFrame:
    """The rows of winners.csv: within each kind, the classifiers from the best mean rank down."""
    areas, parts = results.rows("alc"), []
    for aspect, kind, names in kinds_of(results):
        rows = areas[areas["dataset"].isin(names)]
        rows = rows.assign(wins=rows["rank"] == rows.groupby("dataset")["rank"].transform("min"))
        means = rows.groupby("classifier", sort=False, as_index=False).agg(
            mean_rank=("rank", "mean"), alc=("alc", "mean"), wins=("wins", "sum")
        )
        about = {"aspect": aspect, "kind": kind, "datasets": len(names)}
        ordered = means.sort_values(["mean_rank", "alc"], ascending=[True, False])
        parts.append(ordered.assign(**about)[[*about, *means]])
    return pd.concat(parts, ignore_index=True)


def winners_finding(results: Results) -> str:
    firsts = winners(results).groupby(["aspect", "kind"], sort=False)["classifier"].first()
    wins = firsts.value_counts()
    kinds = some_of(wins.iloc[0], len(firsts), "kind")
    return f"{wins.index[0]} ranks first on {kinds} of data set"


def winners_grid(results: Results) -> Grid:
    areas = results.rows("alc").pivot(index="dataset", columns="classifier", values="alc")
    kinds = list(kinds_of(results))
    tables = [rows for _, rows in winners(results).groupby(["aspect", "kind"], sort=False)]
    firsts, seconds = ([rows.iloc[place] for rows in tables] for place in (0, 1))
    leads = [
        _lead((areas[first.classifier] - areas[second.classifier])[names].dropna())
        for first, second, (_, _, names) in zip(firsts, seconds, kinds, strict=True)
    ]
    fields = [
        words("Data sets", (f"{aspect}: {kind}" for aspect, kind, _ in kinds)),
        numbers("Count", (len(names) for _, _, names in kinds), count),
        words("First", (first.classifier for first in firsts)),
        numbers("Mean rank", (first.mean_rank for first in firsts), fixed),
        numbers("Wins", (first.wins for first in firsts), count),
        words("Second", (second.classifier for second in seconds)),
        words("Lead in ALC (95% interval)", leads),
    ]
    for spec in results.study.trained[:3] if results.study.stored else []:
        places = (list(rows["classifier"]).index(spec.name) + 1 for rows in tables)
        fields.append(numbers(f"Place of {spec.name}", places, count))
    return Grid("Who wins where, by mean rank in ALC.", fields)


def _lead(gaps: pd.Series) -> str:
    if gaps.empty:
        return ABSENT
    text = signed(ALC.factor * gaps.mean(), 1)
    if len(gaps) < FEWEST_FOR_AN_INTERVAL:
        return text
    ends = gaps.mean() + stdtrit(len(gaps) - 1, [0.025, 0.975]) * gaps.sem()
    return f"{text} ({' to '.join(signed(ALC.factor * end, 1) for end in ends)})"
