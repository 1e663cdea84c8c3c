"""From a configuration, as the user wrote it, to a `Study`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from fewfit.datasets import catalogue
from fewfit.datasets.mirror import LOGIN_VARIABLE, split_login
from fewfit.datasets.rounds.class_list import class_list
from fewfit.errors import InputError, did_you_mean
from fewfit.metrics.definitions import METRICS, check_target
from fewfit.remedies import LISTS
from fewfit.specs import SUITED_KEYS, DatasetSpec, Protocol, Study
from fewfit.study.baselines import located, open_baseline, with_stored
from fewfit.study.keys import DatasetKeys, StudyKeys, validate
from fewfit.study.names import distinct, place_of
from fewfit.study.registry import resolve_classifiers
from fewfit.study.streams import suited_to_its_protocol
from fewfit.text.place import anchored

# Each is a ratio of counts over the whole test fold, and biased on a fold of two rows.
NEED_WHOLE_FOLDS = ("precision", "f1", "average_precision")


def parse_study(config: dict[str, Any], start: Path) -> Study:
    """Check a configuration. Relative paths begin at `start`. An error carries its `key`."""
    keys = validate(StudyKeys, config)
    baselines = list(dict.fromkeys(located(name, start) for name in keys.baselines))
    protocol = Protocol(**keys.protocol.model_dump())
    given = keys.protocol.model_fields_set
    with _at("baselines"):
        earlier = [open_baseline(name).study for name in baselines]
    # A table decides a key only if it did so for the baselines too, and so decides the same.
    unset = [key for key in SUITED_KEYS if key not in given]
    unset = [key for key in unset if all(key in each.unset for each in earlier)]
    if earlier and not given:
        protocol = replace(earlier[0].protocol, **{key: getattr(protocol, key) for key in unset})
    metrics = list(dict.fromkeys(keys.metrics))
    with _at("metrics"):
        _check_metrics(metrics, protocol)
    with _at("protocol", "max_size"):
        _check_max_size(protocol)
    with _at("target_score"):
        check_target(keys.target_score, metrics[0], "target_score")
    with _at("datasets"):
        datasets = _resolve_datasets(keys.datasets, start, keys.leave_out)
    with _at("classifiers"):
        listed = keys.classifiers if "classifiers" in config else [usual_group(protocol)]
        classifiers = resolve_classifiers(listed, start)
    with _at("mirror"):
        mirror = _mirror(keys.mirror, start)
    with _at("results"):
        results = _results(keys.results, start)
    study = Study(
        datasets,
        classifiers,
        protocol,
        metrics,
        keys.target_score,
        keys.batch,
        mirror,
        results,
        keys.advice,
        baselines,
        leave_out=keys.leave_out,
        unset=unset,
    )
    study = suited_to_its_protocol(study)
    with _at("baselines"):
        return with_stored(study, start) if baselines else study


def usual_group(protocol: Protocol) -> str:
    """The classifiers of a study that names none."""
    return "stream" if protocol.is_prequential else "default"


def hand_on_login(config: dict[str, Any]) -> None:
    """Put the mirror's login where the download jobs look for it."""
    if login := split_login(str(config.get("mirror")))[1]:
        os.environ[LOGIN_VARIABLE] = login


def naming_its_source(error: InputError, sources: list[tuple[str, Any]]) -> InputError:
    """The error behind the name of the last source that sets its key, if that has a name.

    A source is a name and a configuration, and a later one overrides an earlier one.
    """
    names = [name for name, config in sources if error.key and _sets(config, error.key)]
    return InputError(f"{names[-1]}: {error}", key=error.key) if names and names[-1] else error


def _sets(config: Any, key: tuple[str, ...]) -> bool:
    if not key or not isinstance(config, dict):
        return True
    return any(str(name) == key[0] and _sets(value, key[1:]) for name, value in config.items())


@contextmanager
def _at(*key: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.key = key
        raise


def _check_metrics(metrics: list[str], protocol: Protocol) -> None:
    for metric in metrics:
        if metric not in METRICS:
            hint = did_you_mean(metric, METRICS) or f" They are: {', '.join(METRICS)}."
            raise InputError(f'metrics: no metric is named "{metric}".{hint}')
        if protocol.resampling == "leave-one-out" and metric in NEED_WHOLE_FOLDS:
            raise InputError(
                f"metrics: {metric} is biased on the tiny folds of leave-one-out. Use kfold."
            )
    if not METRICS[metrics[0]].can_lead:
        raise InputError(
            f"metrics: {metrics[0]} cannot come first, since a constant answer wins it. "
            "List auc, f1 or balanced_accuracy before it."
        )


def _check_max_size(protocol: Protocol) -> None:
    sizes, limit = protocol.sizes, protocol.max_size
    if isinstance(sizes, list) and limit and sizes[0] > limit:
        raise InputError(f"protocol.max_size: {limit} is below every one of protocol.sizes.")


def _resolve_datasets(entries: list[Any], start: Path, leave_out: list[str]) -> list[DatasetSpec]:
    known, groups = catalogue.entries(), catalogue.groups()
    specs = []
    for position, entry in enumerate(entries):
        place = place_of("datasets", position, entry)
        if isinstance(entry, dict):
            keys = validate(DatasetKeys, entry, place).model_dump()
            # The order in which columns are listed changes nothing, so it must not cause a rerun.
            keys |= {key: sorted(set(keys[key])) for key in LISTS}
            keys["classes"] = class_list(keys["classes"], start)
            spec = DatasetSpec(**keys)
            is_left_out = spec.name in leave_out  # perhaps because its file is lost
            specs.append(DatasetSpec(spec.name) if is_left_out else _located(spec, start, place))
            continue
        for name in groups.get(str(entry), [str(entry)]):
            if name not in known:
                hint = did_you_mean(name, [*known, *groups]) or (
                    " A file of your own is written {name: NAME, path: FILE, target: COLUMN}."
                )
                raise InputError(f'datasets: no data set is named "{name}".{hint}')
            specs.append(DatasetSpec(name, entry=known[name]))
    names = [spec.name for spec in specs]
    for name in sorted(set(leave_out) - set(names))[:1]:
        hint = did_you_mean(name, names)
        raise InputError(f'leave_out: the study has no data set named "{name}".{hint}')
    if set(leave_out) >= set(names):
        raise InputError("leave_out: no data set is left.")
    return [spec for spec in distinct("datasets", specs) if spec.name not in leave_out]


def _located(spec: DatasetSpec, start: Path, place: str) -> DatasetSpec:
    path = start / Path(str(spec.path)).expanduser()
    if not path.is_file():
        raise InputError(f"{place}.path: there is no file {path}.")
    labels = spec.labels and start / Path(spec.labels).expanduser()
    if labels and not labels.is_dir():
        raise InputError(f"{place}.labels: there is no folder {labels}.")
    try:
        model = spec.text_model and anchored(spec.text_model, start)
    except InputError as error:
        raise InputError(f"{place}.text_model: {error}") from None
    return replace(spec, path=str(path), labels=str(labels) if labels else None, text_model=model)


def _mirror(mirror: str | None, start: Path) -> str | None:
    """Without a login, since a study is stored and shown. `hand_on_login` carries that."""
    if mirror is None or "://" in mirror:
        return mirror and split_login(mirror)[0]
    folder = start / Path(mirror).expanduser()
    if not folder.is_dir():
        raise InputError(f"mirror: there is no folder {folder}.")
    return str(folder)


def _results(results: str, start: Path) -> str:
    folder = Path(os.path.normpath(start / Path(results).expanduser()))  # links stay as they are
    if folder.exists() and not folder.is_dir():
        raise InputError(f"results: {folder} is a file, not a folder.")
    return str(folder)
