"""A study once its configuration has been checked and its groups and names resolved."""

import json
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, Literal

Resampling = Literal["kfold", "holdout", "monte-carlo", "leave-one-out", "prequential"]
# The keys of the protocol whose defaults, for a user's table, follow from that table.
SUITED_KEYS = ("folds", "sizes", "max_size", "max_test")
# The library behind an estimator's package. Searching them all takes a second, so these are named.
DISTRIBUTIONS = {
    "sklearn": "scikit-learn",
    "imblearn": "imbalanced-learn",
    "skactiveml": "scikit-activeml",
}


@dataclass(frozen=True)
class Protocol:
    resampling: Resampling = "kfold"
    folds: int = 10
    test_fraction: float = 0.2
    repeats: int = 10
    sizes: Literal["powers", "powers+full"] | list[int] = "powers"
    max_size: int | None = None
    max_test: int | None = None
    draws: Literal["random", "stratified"] = "random"
    seed: int = 0
    delay: int = 0  # in a prequential study, the rows that are predicted before a label comes

    @property
    def is_prequential(self) -> bool:
        return self.resampling == "prequential"


@dataclass(frozen=True)
class DatasetSpec:
    """A user's file (`path`), or an entry of resources/datasets.yaml (`entry`)."""

    name: str
    path: str | None = None
    entry: dict[str, Any] | None = None
    target: str | None = None
    positive: str | None = None
    drop: list[str] = field(default_factory=list)
    nominal: list[str] = field(default_factory=list)
    numeric: list[str] = field(default_factory=list)
    group: str | None = None
    time: str | None = None
    missing: list[str] = field(default_factory=list)
    sheet: str | None = None
    encoding: str | None = None
    copies: Literal["together", "apart"] | None = None
    plain: list[str] = field(default_factory=list)  # columns that are no subject and no leak
    labels: str | None = None  # the folder of the rounds that `fewfit next` wrote
    classes: dict[str, str] = field(default_factory=dict)  # all there are, with descriptions
    text: list[str] = field(default_factory=list)
    text_model: str | None = None  # a name on Hugging Face, or the absolute path of a folder

    @property
    def is_timed(self) -> bool:
        return bool(self.time or (self.entry or {}).get("stream"))


# Those that say how to read a user's table. Each is also a flag and a keyword.
COLUMN_KEYS = tuple(
    each.name for each in fields(DatasetSpec) if each.name not in ("name", "path", "entry")
)


@dataclass(frozen=True)
class ClassifierSpec:
    """A built-in `algorithm`, a scikit-learn `estimator`, or a switch from `early` to `late`."""

    name: str
    algorithm: str | None = None  # a name in fewfit.classifiers.names
    estimator: str | None = None  # "package.Class", or "/absolute/file.py:Name"
    params: dict[str, Any] = field(default_factory=dict)
    tune: dict[str, list[Any]] = field(default_factory=dict)
    preprocess: bool = True
    multiclass: Literal["one-vs-one", "one-vs-rest"] | None = None
    timeout: float | None = None  # seconds for one split
    early: "ClassifierSpec | None" = None
    late: "ClassifierSpec | None" = None
    switch_after: int | None = None
    # Who chooses its training rows: a name in fewfit.strategies.names, or a class as above.
    query: str | None = None
    query_params: dict[str, Any] = field(default_factory=dict)
    unlabelled: bool = False  # in a study it is told the fold's other rows, and the class list
    window: int | None = None  # in a stream, the latest rows that it is refitted to
    leaves: "ClassifierSpec | None" = None  # the classifier in a Hoeffding tree's leaves
    # These describe the classifier, and change no score.
    description: str = ""
    family: Literal["generative", "discriminative"] | None = None
    linear: bool | None = None
    citation: str = ""

    @property
    def parts(self) -> list["ClassifierSpec"]:
        """The algorithms and estimators that it runs: itself, unless it is a switch."""
        if self.early and self.late:
            return [*self.early.parts, *self.late.parts]
        return [self, *(self.leaves.parts if self.leaves else [])]

    @property
    def runs_estimator(self) -> bool:
        return any(part.estimator for part in self.parts)

    @property
    def method(self) -> Any:
        """All that decides what it learns from a draw. An estimator's file counts by its name."""
        return {
            "algorithm": self.algorithm,
            "estimator": self.estimator and Path(self.estimator).name,
            "params": self.params,
            "tune": self.tune,
            "preprocess": self.preprocess,
            "multiclass": self.multiclass,
            "switch": [
                *(part and part.method for part in (self.early, self.late)),
                self.switch_after,
            ],
            "window": self.window,
            "leaves": self.leaves and self.leaves.method,
        }

    @property
    def own_query(self) -> str | None:
        """The class of its strategy, unless that is built in."""
        return self.query if self.query and "." in self.query else None

    @property
    def references(self) -> list[str]:
        """The classes that it imports by name: its estimators, and its strategy."""
        named = [*(part.estimator for part in self.parts), self.own_query]
        return [reference for reference in named if reference]

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> "ClassifierSpec":
        nested = [key for key in ("early", "late", "leaves") if values.get(key)]
        parts: dict[str, Any] = {key: cls.from_dict(values[key]) for key in nested}
        return cls(**values | parts)


@dataclass(frozen=True)
class Study:
    datasets: list[DatasetSpec]
    classifiers: list[ClassifierSpec]
    protocol: Protocol = Protocol()
    metrics: list[str] = field(default_factory=lambda: ["auc"])
    target_score: float | None = None
    batch: Literal["shared", "dataset", "fold", "split"] = "shared"
    mirror: str | None = None
    results: str = "results"
    advice: Literal["flags", "keys", "keywords"] = "keys"  # how a remedy names an option
    baselines: list[str] = field(default_factory=list)  # "paper", "wide" or absolute paths
    stored: list[str] = field(default_factory=list)  # the classifiers whose scores they supply
    leave_out: list[str] = field(default_factory=list)  # names that `datasets` no longer holds
    unset: list[str] = field(default_factory=list)  # the SUITED_KEYS that are left to each table

    def unset_for(self, dataset: DatasetSpec) -> list[str]:
        """A built-in data set keeps the paper's protocol."""
        return [] if dataset.entry else self.unset

    def chosen_for(self, dataset: DatasetSpec) -> list[str]:
        return [key for key in SUITED_KEYS if key not in self.unset_for(dataset)]

    @property
    def trained(self) -> list[ClassifierSpec]:
        return [spec for spec in self.classifiers if spec.name not in self.stored]

    @property
    def as_config(self) -> dict[str, Any]:
        """Its values under the keys of a configuration."""
        return {key: value for key, value in asdict(self).items() if key not in ("stored", "unset")}

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> "Study":
        parts: dict[str, Any] = {
            "datasets": [DatasetSpec(**entry) for entry in values["datasets"]],
            "classifiers": [ClassifierSpec.from_dict(entry) for entry in values["classifiers"]],
            "protocol": Protocol(**values["protocol"]),
        }
        return cls(**values | parts)


def to_json(value: Any) -> str:
    """One spelling for equal values, whatever the order of their keys."""
    return json.dumps(value, default=asdict, sort_keys=True)
