"""The scores of one data set as an array, beside what is known of its folds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from fewfit.analysis.store import Record
from fewfit.arrays import Floats, Ints
from fewfit.errors import InputError
from fewfit.metrics.definitions import METRICS, Metric

AXES = ["classifier", "size", "fold", "repeat"]


@dataclass(frozen=True)
class Design:
    """How a data set was cut."""

    resampling: str
    class_counts: Ints
    positive: int
    train_counts: Ints  # [fold, class]
    test_counts: Ints  # [fold, class]
    groups: int | None = None  # how many, where rows come in groups
    timed: bool = False
    rows_per_case: float = 1.0  # how many rows of such groups are worth one independent row
    # By classifier, how alike the draws are that its strategy chose: see protocol/draws.py.
    chosen_draws: dict[str, dict[str, list[float | None]]] = field(default_factory=dict)
    # In a prequential study, by size: a window's share of an order, and the orders that it pools.
    windows: dict[int, tuple[float, int]] = field(default_factory=dict)

    @classmethod
    def of(cls, about: dict[str, Any], resampling: str) -> "Design":
        """From a data set's entry in the run's record."""
        windows = {}
        if orders := about.get("orders"):
            shares = (rows / orders["length"] for rows in orders["rows"])
            pairs = zip(shares, orders["pooled"], strict=True)
            windows = dict(zip(about["sizes"], pairs, strict=True))
        return cls(
            resampling,
            np.array(about["class_counts"]),
            about["positive"],
            np.array(about["train_counts"]),
            np.array(about["test_counts"]),
            about.get("groups"),
            about.get("timed", False),
            about.get("rows_per_case", 1.0),
            about.get("chosen_draws", {}),
            windows,
        )

    @property
    def is_one_history(self) -> bool:
        """A stream in its own order. Its rows depend on each other, in no known way."""
        return self.resampling == "prequential" and self.timed

    @property
    def folds(self) -> int:
        return len(self.test_counts)

    @property
    def rows_per_group(self) -> float:
        return self.class_counts.sum() / self.groups if self.groups else 1.0

    @cached_property
    def tested(self) -> Ints:
        """The rows of each class that were tested, each counted once."""
        return np.minimum(self.test_counts.sum(axis=0), self.class_counts)


@dataclass(frozen=True)
class Grid:
    dataset: str
    metric: str  # a column of the scores
    classifiers: list[str]
    sizes: Ints
    values: Floats  # [classifier, size, fold, repeat]
    design: Design

    @property
    def definition(self) -> Metric:
        return METRICS[self.metric]

    @cached_property
    def chance(self) -> float:
        design = self.design  # a prequential run may score only a part of the table
        counts = design.test_counts.sum(axis=0) if design.windows else design.class_counts
        return self.definition.chance_for(counts.tolist(), design.positive)

    @cached_property
    def means(self) -> Floats:
        """[classifier, size]."""
        return self.values.mean(axis=(2, 3))

    @property
    def spread(self) -> Floats:
        """The standard deviation between single fits; NaN where there is only one."""
        if self.values[0, 0].size == 1:
            return np.full(self.values.shape[:2], np.nan)
        return self.values.std(axis=(2, 3), ddof=1)

    def frame(self, **columns: Any) -> pd.DataFrame:
        """A row for each classifier and size, from arrays of shape [classifier, size]."""
        return pd.DataFrame(
            {
                "dataset": self.dataset,
                "classifier": np.repeat(self.classifiers, len(self.sizes)),
                "metric": self.metric,
                "size": np.tile(self.sizes, len(self.classifiers)),
                **{name: values.ravel() for name, values in columns.items()},
            }
        )


def grids(
    scores: pd.DataFrame, record: Record, metrics: Sequence[str] | None = None
) -> Iterator[Grid]:
    """A grid for each data set and each of `metrics`, which are the study's unless given."""
    resampling = record["study"]["protocol"]["resampling"]
    for dataset, rows in scores.groupby("dataset", sort=False, observed=True):
        coded = [pd.factorize(rows[axis], sort=axis != "classifier") for axis in AXES]
        codes, levels = zip(*coded, strict=True)
        shape = tuple(len(level) for level in levels)
        cells = np.ravel_multi_index(codes, shape)
        design = Design.of(record["datasets"][dataset], resampling)
        complete = (np.bincount(cells, minlength=np.prod(shape)) == 1).all()
        if not complete or shape[2] != design.folds:
            raise InputError(
                f'the scores of "{dataset}" do not hold each split once for each classifier. '
                "Run the study again."
            )
        for metric in metrics or record["study"]["metrics"]:
            values = np.empty(shape)
            values.ravel()[cells] = rows[metric]
            # A stream's window of one class has no AUC, whatever the classifier.
            kept = ~np.isnan(values).all(axis=(0, 2, 3))
            sizes = np.array(levels[1])[kept]
            yield Grid(dataset, metric, list(levels[0]), sizes, values[:, kept], design)
