"""Where each file of a study goes."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import yaml

from fewfit.analysis.outputs import SCORES
from fewfit.analysis.paths import Paths
from fewfit.datasets.rounds.names import files_of
from fewfit.errors import InputError
from fewfit.fingerprints import identity
from fewfit.fingerprints.identity import digest
from fewfit.pipeline.saved import with_config
from fewfit.protocol.batches import IN_ONE, WHOLE, batch_names, begun_in
from fewfit.publishing.contents import DRAFTS
from fewfit.specs import Study
from fewfit.study.baselines import open_baseline
from fewfit.text.sentence_model import SentenceModel, find_model, recorded_model

# Beside the staged results: the files that went out without the rest.
PUBLISHED_IN_PART = "published-in-part"


class Plan:
    def __init__(
        self, study: Study, start: Path, absolute: bool = False, config_files: Sequence[Path] = ()
    ) -> None:
        self.study = study
        self.start = start
        self._config_files = config_files
        relative = os.path.relpath(study.results)
        self.results = Path(study.results if absolute and relative != "." else relative)
        if set("{}\n") & set(str(self.results)):
            message = "results: Snakemake cannot use a path with braces or line breaks."
            raise InputError(message, key=("results",))
        self.datasets = {spec.name: spec for spec in study.datasets}
        self.classifiers = {spec.name: spec for spec in study.trained}
        self.of_protocol = identity.of_protocol(study.protocol)
        self.of_table = {spec.name: identity.of_dataset(spec) for spec in study.datasets}
        self.text_models = {
            spec.name: self._text_model(spec.text_model)
            for spec in study.datasets
            if spec.text_model
        }
        self.of_dataset = self.of_table | {
            name: identity.of_embedded(self.of_table[name], model)
            for name, model in self.text_models.items()
        }
        self.of_splits = {
            name: identity.of_splits(each, study.unset_for(self.datasets[name]))
            for name, each in self.of_dataset.items()
        }
        self.of_classifier = {
            spec.name: identity.of_classifier(spec, start, study.protocol.is_prequential)
            for spec in study.trained
        }

    def path(self, relative: str) -> str:
        return str(self.results / relative)

    def staged(self, relative: str = "", tree: str = "cache") -> str:
        """Where the tables, the figures and the page are made, before they are published."""
        return self.path(f"{tree}/staged/{self.fingerprints['study']}-{self.edition}/{relative}")

    @cached_property
    def edition(self) -> int:
        """It rises when a study that was published must be made again, as after a lost table."""
        folders = (self.results / "cache" / "staged").glob(f"{self.fingerprints['study']}-[0-9]*")
        return max((int(folder.name.partition("-")[2]) for folder in folders), default=1)

    @property
    def published(self) -> str:
        """The file whose being there says that this edition has been published."""
        return self.staged("published")

    def log(self, rule: str) -> str:
        return self.staged(f"{rule}.log", tree="logs")

    def tables(self, *names: str) -> list[str]:
        return [self.staged(f"tables/{name}.csv") for name in names]

    @cached_property
    def inputs(self) -> list[str]:
        """The user's files that the study reads."""
        data = [file for spec in self.study.datasets for file in files_of(spec)]
        return [*data, *map(str, self._config_files)]

    @cached_property
    def paths(self) -> Paths:
        """Where its files are, and what `fewfit run` has drafted for study.yaml."""
        paths = Paths.of(asdict(self.study), self.start)
        folder = (self.results / DRAFTS).resolve()
        drafts = [path for path in self._config_files if path.resolve().parent == folder]
        if not drafts:
            return paths
        return with_config(paths, yaml.safe_load(drafts[-1].read_bytes()), self.start)

    @cached_property
    def files_to_download(self) -> dict[str, dict[str, Any]]:
        entries = (spec.entry or {} for spec in self.study.datasets)
        return {file["path"]: file for entry in entries for file in entry.get("files", [])}

    def download(self, file: str) -> str:
        return self.path(f"cache/downloads/{file}")

    def downloads(self, dataset: str) -> list[str]:
        files = (self.datasets[dataset].entry or {}).get("files", [])
        return [self.download(file["path"]) for file in files]

    def key(self, dataset: str, *classifiers: str) -> str:
        """The fingerprint of a data set's splits, or of some classifiers' scores on them."""
        parts = [self.of_splits[dataset], self.of_protocol]
        parts += [self.of_classifier[name] for name in classifiers]
        return _digest_of(*(part.key for part in parts))

    def prepared(self, dataset: str) -> str:
        return self.path(f"cache/data/{dataset}/{self.of_table[dataset].key}.npz")

    def data(self, dataset: str) -> str:
        """The table to learn from: as it was read, and with any sentence model's vectors."""
        if dataset not in self.text_models:
            return self.prepared(dataset)
        return self.path(f"cache/embedded/{dataset}/{self.of_dataset[dataset].key}.npz")

    def splits(self, dataset: str) -> str:
        return self.path(f"cache/splits/{dataset}/{self.key(dataset)}.npz")

    def score_folder(self, dataset: str, classifier: str) -> str:
        return self.path(f"cache/scores/{dataset}/{classifier}/{self.key(dataset, classifier)}")

    def scores(self, dataset: str, classifier: str, batch: str = WHOLE) -> str:
        return f"{self.score_folder(dataset, classifier)}/{batch}.npz"

    def refitted(self, part: int | str) -> str:
        """The receipt of a `refit_ahead` job."""
        return self.staged(f"refitted/{part}")

    def batch_listing(self, dataset: str) -> str | None:
        """The checkpoint's file, where the batches of a data set depend on its rows."""
        batch, resampling = self.study.batch, self.study.protocol.resampling
        may_lower = resampling == "kfold" and "folds" in self.study.unset_for(
            self.datasets[dataset]
        )
        if batch == "split" or (batch == "fold" and (may_lower or resampling == "leave-one-out")):
            return self.path(f"cache/splits/{dataset}/{self.key(dataset)}.json")
        return None

    @cached_property
    def untrained(self) -> dict[str, list[str]]:
        """For each data set, the classifiers that had no scores at all when the run started."""

        def is_begun(folder: str) -> bool:
            in_one = self.study.batch in IN_ONE
            return any(begun_in(folder) if in_one else Path(folder).glob("fold*.npz"))

        found = {
            dataset: [n for n in self.classifiers if not is_begun(self.score_folder(dataset, n))]
            for dataset in self.datasets
        }
        return {dataset: names for dataset, names in found.items() if names}

    def score_files(self, dataset: str, classifier: str) -> list[str]:
        """All that make up its scores."""
        begun = self.study.batch in IN_ONE and begun_in(self.score_folder(dataset, classifier))
        return [self.scores(dataset, classifier, each) for each in begun or self._batches(dataset)]

    def _batches(self, dataset: str) -> list[str]:
        batch, protocol = self.study.batch, self.study.protocol
        if listing := self.batch_listing(dataset):
            shape = json.loads(Path(listing).read_bytes())
            return batch_names(batch, shape["folds"], shape["sizes"], protocol.repeats)
        is_stream = protocol.is_prequential and self.datasets[dataset].is_timed
        folds = 1 if protocol.resampling == "holdout" or is_stream else protocol.folds
        return batch_names(batch, folds, [], protocol.repeats)

    @cached_property
    def fingerprints(self) -> dict[str, Any]:
        """For the run's record. `study` changes with anything that the stored results show."""
        parts = {
            "protocol": self.of_protocol.aspects,
            "datasets": {name: each.aspects for name, each in self.of_splits.items()},
            "classifiers": {name: each.aspects for name, each in self.of_classifier.items()},
        }
        folders = (open_baseline(name).folder for name in self.study.baselines)
        stored = [identity.checksum(folder / SCORES) for folder in folders]
        return parts | {"study": digest([parts, self.study, stored, identity.of_package()])}

    def _text_model(self, given: str) -> SentenceModel:
        """A study stays at the revision that it first embedded with, so nodes need no network."""
        pinned = None if Path(given).is_absolute() else recorded_model(self.pin(given))
        return pinned or find_model(given)

    def pin(self, text_model: str) -> str:
        return self.path(f"cache/text-models/{digest(text_model)}.json")


@cache
def _digest_of(*keys: str) -> str:
    return digest(keys)
