"""A run's tables, as the figures, the readable tables and the page ask for them."""

import json
import re
from collections.abc import Callable
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import pandas as pd

from fewfit.analysis.chosen_forecast import Progress
from fewfit.analysis.curves import curve_table
from fewfit.analysis.grid import AXES, grids
from fewfit.analysis.store import read_record, read_scores, read_table, table_path
from fewfit.datasets.catalogue import groups
from fewfit.explaining.importance import Effect, Importance
from fewfit.metrics.definitions import METRICS
from fewfit.metrics.intervals import Score
from fewfit.remedies import worded
from fewfit.report.importance import Columns
from fewfit.report.study.looks import BUILT_IN, STREAM_LEARNERS, VARIANTS
from fewfit.report.wording import plain_name, scale_of
from fewfit.specs import Study

LEADERS = 4
FLATTERED = (
    "FewFit's weights were learnt on the data sets of the group paper and on most of wide's, "
    "which may flatter it here"
)
LEAK = re.compile("^Likely leak|leak the target")  # the notes that void the scores
# Backticks around a word, except within the quotes that hold a user's own text.
_MARKED = re.compile(r'("[^"]*")|`([^`]+)`')
_NAME_LISTS = ("twins", "overlaps")

Question = TypeVar("Question", bound=Callable[..., Any])


def remembered(question: Question) -> Question:
    """For a function of `Results` that a page asks many times. Do not change what it returns."""

    @wraps(question)
    def ask(results: "Results", *arguments: Any, **keywords: Any) -> Any:
        key = question, arguments, *keywords.items()
        if key not in results.answers:
            results.answers[key] = question(results, *arguments, **keywords)
        return results.answers[key]

    return cast(Question, ask)


class Results:
    """Where a method takes a `dataset`, None stands for all of them together."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        self.record = read_record(folder)
        self.study = Study.from_dict(self.record["study"])
        self.metric = self.study.metrics[0]
        self.scale = scale_of(self.metric)
        self.datasets = [spec.name for spec in self.study.datasets]
        self.classifiers = [spec.name for spec in self.study.classifiers]
        self.answers: dict[Any, Any] = {}

    def flatter_fewfit(self, dataset: str | None = None) -> bool:
        learnt_from = {*groups()["paper"], *groups()["wide"]}
        specs = (spec for spec in self.study.datasets if dataset in (None, spec.name))
        used = (spec.entry and spec.name in learnt_from for spec in specs)
        return bool({"FewFit", "FewFit-Stream"} & {*self.classifiers}) and any(used)

    def own(self, dataset: str | None) -> list[str]:
        """The classifiers that the study is about, the best first: those beside its baselines, or
        else those that are not built in.
        """
        usual = self.study.stored or (*BUILT_IN, "FewFit", *VARIANTS, *STREAM_LEARNERS)
        return [name for name in self.ranking(dataset).index if name not in usual]

    @cached_property
    def plain_names(self) -> dict[str, str]:
        """What stands beside each code. With baselines, it also says whose the classifier is."""
        names = {spec.name: plain_name(spec) for spec in self.study.classifiers}
        if not (stored := self.study.stored):
            return names
        return {n: f"{'stored' if n in stored else 'yours'}: {text}" for n, text in names.items()}

    def has(self, name: str) -> bool:
        return table_path(self.folder, name).is_file()

    @remembered
    def table(self, name: str) -> pd.DataFrame:
        return read_table(self.folder, name)

    @remembered
    def rows(self, name: str, dataset: str | None = None, metric: str = "") -> pd.DataFrame:
        """A table's rows for one data set, and for one metric: the leading one unless told."""
        table = self.table(name)
        if dataset is not None:
            places = self._places(name).get(dataset, [])
            # A stretch is no copy. Taking rows would also join the pieces of each column of text.
            is_stretch = len(places) and places[-1] - places[0] < len(places)
            table = table.iloc[places[0] : places[-1] + 1] if is_stretch else table.take(places)
        return table[table["metric"] == (metric or self.metric)] if "metric" in table else table

    @remembered
    def _places(self, name: str) -> dict[Any, Any]:
        return self.table(name).groupby("dataset").indices

    def about(self, dataset: str) -> dict[str, Any]:
        return self.record["datasets"][dataset]

    def title(self, dataset: str) -> str:
        return self.about(dataset)["title"] or dataset

    def shown(self, text: str) -> str:
        """A stored sentence, with each option in it as this study's user would write it."""
        return _MARKED.sub(lambda found: found[1] or found[2], worded(text, self.study.advice))

    def voids(self, dataset: str) -> list[str]:
        """What makes the scores of a data set worthless."""
        leaks = [self.shown(note) for note in self.about(dataset)["notes"] if LEAK.search(note)]
        return self._findings(dataset, voids=True) + leaks

    def is_withheld(self, dataset: str | None) -> bool:
        """Whether it is a user's table with void scores. A built-in one is there to be compared."""
        is_own = any(spec.name == dataset and not spec.entry for spec in self.study.datasets)
        return is_own and bool(self.voids(str(dataset)))

    def cautions(self, dataset: str) -> list[str]:
        return self._findings(dataset, voids=False)

    def notes(self, dataset: str) -> list[str]:
        """The remarks on how the file was read."""
        return [self.shown(note) for note in self.about(dataset)["notes"] if not LEAK.search(note)]

    def _findings(self, dataset: str, voids: bool) -> list[str]:
        return [
            " ".join(self.shown(each[key]) for key in ("seen", "effect", "remedy") if each[key])
            for each in self.about(dataset).get("findings", [])
            if each["voids"] == voids
        ]

    def on_whole_table(self, dataset: str, classifier: str, metric: str = "") -> Progress | None:
        """Where `fewfit next` chose the labelled rows, the score that allows for it."""
        if not self.about(dataset).get("all_rows"):
            return None
        rows = self.rows("estimates", dataset, metric)
        own = rows[rows["classifier"] == classifier].drop(columns=["dataset", "classifier"])
        return next((Progress(**row) for row in own.to_dict("records")), None)

    def final(self, dataset: str, classifier: str, metric: str) -> Score | None:
        """At the largest size, even if the study did not ask for it. A baseline may lack it."""
        if self.about(dataset).get("all_rows"):
            whole = self.on_whole_table(dataset, classifier, metric)
            return Score(metric, whole.mean, whole.low, whole.high) if whole else None
        rows = self._scores(metric).get_group((dataset, classifier))
        if rows[metric].isna().any():
            return None
        (grid,) = grids(rows, self.record, [metric])
        return Score(metric, *curve_table(grid).iloc[-1][["mean", "low", "high"]])

    @remembered
    def _scores(self, metric: str) -> Any:
        scores = read_scores(self.folder, ["dataset", *AXES, metric])
        names = ["dataset", "classifier"]
        return scores.astype(dict.fromkeys(names, "category")).groupby(names, observed=True)

    @remembered
    def columns(self, dataset: str) -> dict[str, Columns]:
        """By leader, the recommended one first. Older results have none, or no effects."""
        if not self.has("importance"):
            return {}
        rows, about, found = self.rows("importance", dataset), self.about(dataset), {}
        rows = rows.assign(
            **{key: rows[key].astype(object).fillna("[]").map(json.loads) for key in _NAME_LISTS}
        )
        columns = about["numeric"] + about["nominal"] + about["text"]
        for name, own in rows.groupby("classifier", sort=False):
            ranked, effects = map(Importance._make, own[[*Importance._fields]].to_numpy()), []
            if self.has("effects"):
                values = self.rows("effects", dataset).fillna({"value": ""})
                values = values[values["classifier"] == name][[*Effect._fields]]
                effects = [*map(Effect._make, values.to_numpy())]
            found[str(name)] = Columns([*ranked], effects, about["classes"], columns)
        return found

    def one_class(self, dataset: str) -> dict[int, float]:
        """The share of the draws that hold one class, by size. Older records do not have it."""
        about = self.about(dataset)
        return dict(zip(about["sizes"], about.get("one_class", []), strict=False))

    def chance(self, dataset: str, metric: str = "") -> float:
        about = self.about(dataset)
        scored = [*map(sum, zip(*about["test_counts"], strict=True))]
        counts = scored if about.get("orders") else about["class_counts"]
        return METRICS[metric or self.metric].chance_for(counts, about["positive"])

    @remembered
    def sizes(self, dataset: str | None, metric: str = "") -> list[int]:
        """The sizes at which one data set has a score, or all of them have."""
        names = [dataset] if dataset else self.datasets
        each = [set(self.rows("curves", name, metric)["size"].tolist()) for name in names]
        return sorted(set.intersection(*each))

    def curves(self, dataset: str | None, metric: str = "") -> pd.DataFrame:
        """One data set's curves, or the mean curves over the sizes that all of them have."""
        curves = self.rows("curves", dataset, metric)
        if dataset is not None:
            return curves
        shared = curves[curves["size"].isin(self.sizes(None, metric))]
        return shared.groupby(["classifier", "size"], sort=False, as_index=False)["mean"].mean()

    @remembered
    def ranking(self, dataset: str | None, metric: str = "") -> pd.DataFrame:
        """The rows of alc.csv or summary.csv by classifier, the best first."""
        rows = self.rows("alc" if dataset else "summary", dataset, metric)
        rows = rows.rename(columns={"mean_rank": "rank", "mean_rank_64": "rank_64"})
        ordered = rows.sort_values(["rank", "alc"], ascending=[True, False], kind="stable")
        return ordered.set_index("classifier")

    @remembered
    def leaders(self, dataset: str | None) -> list[str]:
        leaders = leaders_of(self.ranking(dataset)["final"] * self.scale.sign)
        if self.study.stored:  # the study is about its own classifiers, wherever they rank
            own = [name for name in self.ranking(dataset).index if name not in self.study.stored]
            leaders = list(dict.fromkeys([*leaders, *own[:LEADERS]]))
        if dataset is None:
            return leaders
        best = self.rows("best", dataset)
        recommended = best[best["recommended"]].nlargest(1, "size")["classifier"]
        return list(dict.fromkeys([*leaders, *recommended]))

    @cached_property
    def refusals(self) -> pd.DataFrame:
        """How many `splits` were refused, by data set, classifier, status and message."""
        scores = read_scores(self.folder, ["dataset", "classifier", "status", "message"])
        refused = scores[scores["status"] != "ok"].astype("string").fillna("")
        return refused.value_counts().reset_index(name="splits")


def leaders_of(final: pd.Series) -> list[str]:
    """The first few of a ranking, and whichever ends highest."""
    return list(dict.fromkeys([*final.index[:LEADERS], final.idxmax()]))
