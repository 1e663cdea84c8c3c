"""Stored scores that a study compares with, and the refusal of any that would not be fair to.

A baseline is the `tables` of a results folder. Those that ship are such folders, with less in them.
"""

import json
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from fewfit.analysis.checksums import read_checksums
from fewfit.analysis.outputs import RECORD, SCORES
from fewfit.analysis.paths import usable_config
from fewfit.errors import InputError, did_you_mean
from fewfit.fingerprints import identity
from fewfit.locations import RESOURCES
from fewfit.metrics.definitions import METRICS
from fewfit.specs import ClassifierSpec, DatasetSpec, Study

SHIPPED = ("paper", "wide")
# These change nothing in a table, or are compared once it has been read.
_NOT_COMPARED = ("name", "path", "entry", "labels", "copies", "text", "text_model")


@dataclass(frozen=True)
class Baseline:
    name: str  # one of SHIPPED, or the absolute path of a folder
    folder: Path
    record: dict[str, Any]
    study: Study

    def metrics_of(self, classifier: str) -> list[str]:
        return self.record.get("stored_metrics", {}).get(classifier, list(METRICS))

    def holds(self, dataset: str, classifier: str) -> bool:
        return dataset in self.record["datasets"] and classifier in self.record["complexity_units"]


def located(name: str, start: Path) -> str:
    return name if name in SHIPPED else str((start / Path(name).expanduser()).resolve())


@cache
def open_baseline(name: str) -> Baseline:
    folder = RESOURCES / "baselines" / name if name in SHIPPED else Path(name)
    if not ((folder / RECORD).is_file() and (folder / SCORES).is_file()):
        hint = did_you_mean(folder.name, SHIPPED) or " Name paper, wide or a results folder."
        raise InputError(f"baselines: {folder} holds no results.{hint}")
    sums = read_checksums(folder)
    for file in RECORD, SCORES:
        if sums and sums.differs(folder, file):
            raise InputError(f"baselines: {folder / file} is from another study, or was changed.")
    try:
        record = json.loads((folder / RECORD).read_bytes())
        return Baseline(name, folder, record, Study.from_dict(usable_config(folder, record)))
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"baselines: {folder / RECORD} is not the record of a run.") from None


def source_of(study: Study, dataset: str, classifier: str) -> Baseline:
    """The first of the study's baselines that holds these scores."""
    for baseline in map(open_baseline, study.baselines):
        if baseline.holds(dataset, classifier):
            return baseline
    raise InputError(f'baselines: none has scores of "{classifier}" on "{dataset}".')


def with_stored(study: Study, start: Path) -> Study:
    """The study with its baselines' classifiers before its own."""
    baselines = [*map(open_baseline, study.baselines)]
    for baseline in baselines:
        if baseline.folder.resolve() == Path(study.results).resolve():
            raise InputError(
                f"baselines: {baseline.name} is where this study's results go, and would be "
                "replaced. Choose another results folder."
            )
        _check_protocol(study, baseline)
    for dataset in study.datasets:
        _check_data(dataset, baselines)

    stored: dict[str, ClassifierSpec] = {}
    for baseline in baselines:
        for spec in baseline.study.classifiers:
            if not _is_same(stored.setdefault(spec.name, spec), spec):
                raise InputError(f'baselines: two of them define "{spec.name}" differently.')
        if lacking := _metric_lacking(study.metrics, baseline):
            raise InputError(lacking, key=("metrics",))
        for own in study.classifiers:
            _check_namesake(own, baseline, start)
    own_only = [spec for spec in study.classifiers if spec.name not in stored]
    study = replace(study, classifiers=[*stored.values(), *own_only], stored=list(stored))
    for dataset in study.datasets:
        for name in stored:
            source_of(study, dataset.name, name)
    return study


def _check_protocol(study: Study, baseline: Baseline) -> None:
    ours, stated = asdict(study.protocol), asdict(baseline.study.protocol)
    for dataset in study.datasets:
        theirs = baseline.record["datasets"].get(dataset.name, {}).get("protocol", stated)
        if differing := [k for k in ours if ours[k] != theirs[k] and k not in study.unset]:
            here, there = (
                ", ".join(f"{key}: {json.dumps(side[key])}" for key in differing)
                for side in (ours, theirs)
            )
            raise InputError(
                f"baselines: {baseline.name} was scored on other splits: its protocol has {there}, "
                f"and this study's has {here}. A study with no `protocol` takes its first "
                "baseline's."
            )


def _check_data(spec: DatasetSpec, baselines: list[Baseline]) -> None:
    holding = [baseline for baseline in baselines if spec.name in baseline.record["datasets"]]
    if not holding:
        names = " or ".join(baseline.name for baseline in baselines)
        known = list(baselines[0].record["datasets"])
        some = ", ".join(known[:3]) + ", …" * (len(known) > 3)
        raise InputError(
            f'baselines: there are no scores on the data set "{spec.name}" in {names}. '
            f"Set `datasets` to some of those that it has: {some}"
        )
    if spec.labels:
        raise InputError(f'baselines: "{spec.name}" has `labels`, so all must be trained on it.')
    for baseline in holding:
        theirs = next(each for each in baseline.study.datasets if each.name == spec.name)
        keys = [key for key in vars(spec) if key not in _NOT_COMPARED]
        differing = [f"`{key}`" for key in keys if getattr(spec, key) != getattr(theirs, key)]
        stored = baseline.record["datasets"][spec.name]["checksums"]
        if sorted(stored.values()) != sorted(identity.checksums_of(spec).values()):
            differing.insert(0, "its file")
        if differing:
            raise InputError(
                f'baselines: "{spec.name}" is other data in {baseline.name}, by '
                f"{' and '.join(differing)}."
            )


def _metric_lacking(metrics: list[str], baseline: Baseline) -> str:
    for spec in baseline.study.classifiers:
        kept = baseline.metrics_of(spec.name)
        if lacking := [metric for metric in metrics if metric not in kept]:
            return (
                f"metrics: the baseline {baseline.name} does not store {', '.join(lacking)}. "
                f"It has {', '.join(kept)}."
            )
    return ""


def _is_same(one: ClassifierSpec, other: ClassifierSpec) -> bool:
    return identity.options_of(one) == identity.options_of(other)


def _check_namesake(own: ClassifierSpec, baseline: Baseline, start: Path) -> None:
    """Stored scores stand for a classifier of the study only if it is the very same."""
    theirs = next((spec for spec in baseline.study.classifiers if spec.name == own.name), None)
    if theirs is None:
        return
    same = _is_same(own, theirs)
    if same and own.references:
        now = identity.of_classifier(own, start, baseline.study.protocol.is_prequential)
        then = baseline.record.get("fingerprints", {}).get("classifiers", {}).get(own.name)
        same = not now.own_code or now.aspects == then
    if not same:
        raise InputError(
            f'baselines: {baseline.name} has another classifier named "{own.name}". Give yours a '
            "new name to compare the two."
        )
