"""`fewfit.fit`: choose the data set and the classifier, and train on all the labelled rows."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from fewfit.analysis.one_study import require_one_study
from fewfit.analysis.store import read_record, read_table
from fewfit.api.calls import Data, dataset_of
from fewfit.api.definitions import definition_of
from fewfit.api.frames import AS_TEXT, typed_classes
from fewfit.api.job_keys import with_job
from fewfit.api.model import Model
from fewfit.datasets.checks.finding import lines_of
from fewfit.datasets.formats.frame import sheet_of_frame
from fewfit.datasets.informed import model_hint
from fewfit.datasets.open import open_table
from fewfit.datasets.prepare import prepare
from fewfit.datasets.rounds.names import files_of
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.datasets.table import Table
from fewfit.datasets.text_columns import embedded
from fewfit.errors import InputError, did_you_mean, in_keywords
from fewfit.fingerprints.user_code import code_behind
from fewfit.models.archive import estimators_of
from fewfit.models.training import train_model
from fewfit.notes import say
from fewfit.progress import progress_bar, working
from fewfit.remedies import Style, option
from fewfit.report.model.doubts import wrong_label_sentences
from fewfit.report.reading import found_text_notes, withheld_text_notes
from fewfit.specs import ClassifierSpec, DatasetSpec, Study
from fewfit.study.own_code import allow_imports_from
from fewfit.study.registry import classifier_names, classifier_spec, resolve_classifiers
from fewfit.study.stored import changed_files, stored_study
from fewfit.text.sentence_model import SentenceModel
from fewfit.threads import one_thread


@in_keywords()
def fit(data: Data, target: Any = None, *, classifier: Any = "FewFit", **keys: Any) -> Model:
    """Train on all the labelled rows of a file or a DataFrame, as `fewfit fit` does.

    `classifier` is a name, a definition or a scikit-learn estimator. Other keywords are the keys
    of a data set, such as `positive`, `drop`, `group` and `text`.
    """
    return Training.on_table(data, classifier, {"target": target, **keys}).model()


@dataclass(frozen=True)
class Training:
    """What is to be trained on what. Until `model` is called, no table has been read."""

    dataset: DatasetSpec
    classifier: ClassifierSpec
    text_model: SentenceModel | str | None
    sheet: Sheet | None = None  # in place of a file
    seed: int = 0
    mirror: str | None = None
    advice: Style = "flags"  # how the user of its study names an option
    choice: str = ""  # why this classifier, if it was not named
    has_text_labels: bool = False

    @classmethod
    def on_table(cls, data: Any, classifier: Any, keys: dict[str, Any]) -> "Training":
        dataset = dataset_of(*with_job(data, keys))
        training = cls(dataset, _classifier(classifier, []), dataset.text_model)
        if dataset.path:
            return training
        labels = [cells for name, cells in data.items() if str(name) == dataset.target]
        is_text = any(pd.api.types.is_string_dtype(each.dropna()) for each in labels)
        return replace(training, sheet=sheet_of_frame(data), has_text_labels=is_text)

    @classmethod
    def after_study(cls, results: Path, name: str | None, classifier: Any) -> "Training":
        say(*require_one_study(results))
        study, choice = stored_study(results), ""
        dataset = _dataset(study, name)
        _check_file(dataset, results)
        if classifier is None:
            classifier, size = recommended(read_table(results, "best"), dataset.name, study)
            choice = f"The study recommends {classifier} at {size:,} rows, its largest size."
        spec, text_model = _classifier(classifier, study.classifiers), _text_model(results, dataset)
        return cls(
            dataset, spec, text_model, None, study.protocol.seed, study.mirror, study.advice, choice
        )

    @property
    def inputs(self) -> list[str | Path]:
        """The user's files that it reads."""
        return [*self._own_code, *files_of(self.dataset)]

    @working("Training")
    def model(self) -> Model:
        if self._own_code:
            allow_imports_from(Path.cwd())
        with progress_bar(desc="Reading the table"):
            table = embedded(self._table(), self.text_model)
        # The model's scores allow for how its rows were chosen.
        table = replace(table, findings=[f for f in table.findings if f["kind"] != "chosen rows"])
        say(*found_text_notes(table), *withheld_text_notes(table, [self.classifier]), *table.notes)
        # A job has said so with its first rows.
        is_first_word = self.classifier.algorithm == "blend" and not self.dataset.labels
        say(*lines_of(table.findings), *model_hint(table) * is_first_word)
        with one_thread(), progress_bar(desc=f"Training {self.classifier.name}"):
            model = train_model(self.classifier, table, self.seed)
        if doubts := wrong_label_sentences(model):
            say(f"Note: {' '.join(doubts)}")
        if self.has_text_labels and typed_classes(model).dtype != object:
            model.reading(model.target)[AS_TEXT] = True
        return Model.of(model, self.dataset.name)

    def _table(self) -> Table:
        if self.dataset.entry is None:
            return open_table(self.dataset, self.sheet, for_model=True)
        from fewfit.datasets.download import fetch  # with requests, which a user's table need not

        files = (self.dataset.entry or {}).get("files", [])
        return prepare(self.dataset, [fetch(file, self.mirror) for file in files])

    @property
    def _own_code(self) -> set[Path]:
        estimators = estimators_of(self.classifier)
        return {file for each in estimators for file in code_behind(each, Path.cwd()).files}


def recommended(best: pd.DataFrame, dataset: str, study: Study) -> tuple[str, int]:
    """From the table `best`: the classifier for the largest size, and that size."""
    metric = study.metrics[0]
    rows = best[(best["dataset"] == dataset) & (best["metric"] == metric) & best["recommended"]]
    if rows.empty:
        raise InputError(f"Nothing is recommended for {dataset}. Give {option('classifier')}.")
    row = rows.loc[rows["size"].idxmax()]
    return str(row["classifier"]), int(row["size"])


def _text_model(results: Path, dataset: DatasetSpec) -> SentenceModel | None:
    """A study's model is taken at the revision that the study ran with."""
    if not dataset.text_model:
        return None
    model = SentenceModel.from_dict(read_record(results)["datasets"][dataset.name]["text_model"])
    return model if model.revision else replace(model, name=dataset.text_model)


def _dataset(study: Study, name: str | None) -> DatasetSpec:
    known = {dataset.name: dataset for dataset in study.datasets}
    if name is None and len(known) == 1:
        return study.datasets[0]
    if name is None:
        raise InputError(
            f"Choose one of the study's data sets with {option('dataset')}: {', '.join(known)}."
        )
    if name not in known:
        hint = did_you_mean(name, known) or f" It has: {', '.join(known)}."
        raise InputError(f'The study has no data set named "{name}".{hint}')
    return known[name]


def _check_file(dataset: DatasetSpec, results: Path) -> None:
    if dataset.path is None:
        return
    if not Path(dataset.path).is_file():
        raise InputError(
            f"{dataset.path}: the study's file is no longer there. If it has moved, fit on the "
            f"table itself, with {option('target', 'COLUMN')} {option('classifier', 'NAME')}."
        )
    for file in changed_files(results, [dataset])[:1]:
        say(
            f"{file} has changed since the study. The model learns from the file as it is "
            "now; run the study again for advice on it."
        )


def _classifier(given: Any, of_study: list[ClassifierSpec]) -> ClassifierSpec:
    if not isinstance(given, str):
        return resolve_classifiers([definition_of(given)], Path.cwd())[0]
    own = {spec.name: spec for spec in of_study}
    if given in own:
        return own[given]
    if (
        own
        and given not in classifier_names()
        and (hint := did_you_mean(given, [*own, *classifier_names()]))
    ):
        raise InputError(f'no classifier is named "{given}".{hint}')
    return classifier_spec(given)
