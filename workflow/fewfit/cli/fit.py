"""`fewfit fit`: choose the data set and the classifier, train, and save."""

import os
import shlex
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fewfit.analysis.one_study import require_one_study
from fewfit.analysis.store import read_record, read_table
from fewfit.cli.flags import COLUMN_FLAGS, as_flag, dataset_from_flags
from fewfit.cli.output import claim_output, keep_earlier, tell
from fewfit.datasets.checks.finding import lines_of
from fewfit.datasets.download import fetch
from fewfit.datasets.prepare import prepare
from fewfit.datasets.rounds.names import files_of
from fewfit.datasets.text_columns import embedded
from fewfit.errors import InputError, did_you_mean
from fewfit.files import atomic, sha256
from fewfit.fingerprints.user_code import code_behind
from fewfit.models.archive import estimators_of, is_model, save
from fewfit.models.training import train_model
from fewfit.ownership import mark_as_written
from fewfit.remedies import Style
from fewfit.report.model.standing import how_good
from fewfit.report.reading import found_text_notes, withheld_text_notes
from fewfit.specs import ClassifierSpec, DatasetSpec, Study
from fewfit.study.own_code import allow_imports_from
from fewfit.study.registry import classifier_names, classifier_spec
from fewfit.study.stored import changed_files, stored_study
from fewfit.text.sentence_model import SentenceModel
from fewfit.threads import one_thread


class _Choice(NamedTuple):
    dataset: DatasetSpec
    classifier: ClassifierSpec
    seed: int = 0
    mirror: str | None = None
    advice: Style = "flags"


def fit(arguments: Namespace) -> None:
    dataset, classifier, seed, mirror, style = (_from_file if arguments.target else _from_study)(
        arguments
    )
    out = Path(arguments.out or f"{dataset.name}.fewfit")
    estimators = list(estimators_of(classifier))
    own_code = {file for each in estimators for file in code_behind(each, Path.cwd()).files}
    inputs: list[str | Path] = [
        *own_code,
        *files_of(dataset),
        *_study_files(arguments),
    ]
    claim_output(out, inputs, is_model, arguments)
    if own_code:
        allow_imports_from(Path.cwd())

    downloads = [fetch(file, mirror) for file in (dataset.entry or {}).get("files", [])]
    table = prepare(dataset, downloads)
    table = embedded(table, _text_model(arguments, dataset))
    table = replace(table, findings=[f for f in table.findings if f["kind"] != "chosen rows"])
    tell(
        *found_text_notes(table),
        *withheld_text_notes(table, [classifier]),
        *table.notes,
        style=style,
    )
    with one_thread():
        model = train_model(classifier, table, seed)
    claim_output(out, inputs, is_model, arguments)  # training may have taken long
    with atomic(out) as temporary:
        save(model, temporary)
        mark_as_written("models", temporary)
        if out.exists() and is_model(out) and sha256(out) != sha256(temporary):
            tell(f"{out} held another model, which is kept as {keep_earlier(out)}.")
    classes = table.schema.classes
    tell(
        f"Trained {classifier.name} on {model.rows:,} rows of {_shown(dataset)} to predict "
        f'"{table.target}".',
        f'The positive class is "{classes[table.positive]}".' if len(classes) == 2 else "",
        *lines_of(table.findings),
        *how_good(model),
        f"Use it with: fewfit predict {shlex.quote(str(out))} DATA" + " --trust" * bool(estimators),
        style=style,
    )


def _shown(dataset: DatasetSpec) -> str:
    path = Path(os.path.normpath(dataset.path or dataset.name))
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _text_model(arguments: Namespace, dataset: DatasetSpec) -> SentenceModel | str | None:
    """A study's model is taken at the revision that the study ran with."""
    if arguments.target or not dataset.text_model:
        return dataset.text_model
    about = read_record(Path(arguments.data))["datasets"][dataset.name]
    model = SentenceModel.from_dict(about["text_model"])
    return model if model.revision else replace(model, name=dataset.text_model)


def _study_files(arguments: Namespace) -> list[Path]:
    return [] if arguments.target else list(Path(arguments.data).glob("tables/*"))


def _from_file(arguments: Namespace) -> _Choice:
    if Path(arguments.data).is_dir():
        raise InputError(
            f"{arguments.data} is a folder. --target goes with a table: "
            "fewfit fit DATA --target COLUMN."
        )
    if arguments.dataset:
        raise InputError("--dataset chooses among a study's data sets, and not with --target.")
    return _Choice(dataset_from_flags(arguments), classifier_spec(arguments.classifier or "FewFit"))


def _from_study(arguments: Namespace) -> _Choice:
    results = Path(arguments.data)
    if results.is_file():
        raise InputError(f"{results}: say which column to predict, with --target COLUMN.")
    for flag in COLUMN_FLAGS:
        if getattr(arguments, flag):
            raise InputError(
                f"{as_flag(flag)} goes with --target: a study has its own column rules."
            )
    tell(*require_one_study(results))
    study = stored_study(results)
    dataset = _dataset(study, arguments.dataset)
    _check_file(dataset, results)
    name = arguments.classifier or _recommended(results, dataset.name, study.metrics[0])
    return _Choice(
        dataset, _classifier(study, name), study.protocol.seed, study.mirror, study.advice
    )


def _dataset(study: Study, name: str | None) -> DatasetSpec:
    known = {dataset.name: dataset for dataset in study.datasets}
    if name is None and len(known) == 1:
        return study.datasets[0]
    if name is None:
        raise InputError(f"Choose one of the study's data sets with --dataset: {', '.join(known)}.")
    if name not in known:
        hint = did_you_mean(name, known) or f" It has: {', '.join(known)}."
        raise InputError(f'The study has no data set named "{name}".{hint}')
    return known[name]


def _check_file(dataset: DatasetSpec, results: Path) -> None:
    if dataset.path is None:
        return
    if not Path(dataset.path).is_file():
        raise InputError(
            f"{dataset.path}: the study's file is no longer there. If it has moved, use "
            "fewfit fit DATA --target COLUMN --classifier NAME."
        )
    for file in changed_files(results, [dataset])[:1]:
        tell(
            f"{file} has changed since the study. The model learns from the file as it is "
            "now; run the study again for advice on it."
        )


def _recommended(results: Path, dataset: str, metric: str) -> str:
    best = read_table(results, "best")
    rows = best[(best["dataset"] == dataset) & (best["metric"] == metric) & best["recommended"]]
    if rows.empty:
        raise InputError(f"{results}: nothing is recommended for {dataset}. Give --classifier.")
    row = rows.loc[rows["size"].idxmax()]
    tell(f"The study recommends {row['classifier']} at {row['size']:,} rows, its largest size.")
    return str(row["classifier"])


def _classifier(study: Study, name: str) -> ClassifierSpec:
    own = {spec.name: spec for spec in study.classifiers}
    if name in own:
        return own[name]
    if name not in classifier_names() and (hint := did_you_mean(name, [*own, *classifier_names()])):
        raise InputError(f'no classifier is named "{name}".{hint}')
    return classifier_spec(name)
