"""What the app has open: a table, and its job once the column to predict is known."""

import tempfile
import threading
from pathlib import Path
from typing import Any

from fewfit.api.job import LabellingJob
from fewfit.datasets.open import opened
from fewfit.datasets.rounds.job_file import remembered
from fewfit.errors import InputError
from fewfit.labelling.desk import Desk
from fewfit.notes import heard_by
from fewfit.specs import DatasetSpec


class Workplace:
    def __init__(self, folder: Path, data: str | None, keys: dict[str, Any]) -> None:
        self._folder, self._data, self._keys = folder, data, keys
        self._open: tuple[LabellingJob, Desk] | None = None
        self._lock = threading.Lock()
        self.columns: list[str] = []
        self.page: bytes | None = None  # of the latest model
        self.model: Path | None = None
        if data and "target" not in keys and not remembered(folder):
            of_file = {key: keys[key] for key in ("sheet", "encoding") if key in keys}
            with opened(DatasetSpec("", data, **of_file)) as sheet:
                self.columns = [*sheet.columns]
        else:
            self.open()

    @property
    def title(self) -> str:
        return Path(str(self.job.dataset.path if self._open else self._data)).name

    @property
    def has_job(self) -> bool:
        return self._open is not None

    @property
    def job(self) -> LabellingJob:
        return self._opened()[0]

    @property
    def desk(self) -> Desk:
        return self._opened()[1]

    def open(self, **keys: Any) -> None:
        """With these further keys, which the job remembers."""
        with self._lock:
            job = LabellingJob(self._folder, self._data, **self._keys | keys)
            before, self._open, self._keys = self._open, (job, job.desk()), {}
        if before:
            before[1].close()

    def fit(self) -> tuple[Any, list[str]]:
        """The model, which is saved as `fewfit fit` saves it, and what was noted on the way."""
        notes: list[str] = []
        with self._lock, heard_by(notes.append), tempfile.TemporaryDirectory() as folder:
            model = self.job.fit()
            self.model = model.save(f"{self.job.dataset.name}.fewfit").absolute()
            self.page = model.explain(Path(folder, "model.html")).read_bytes()
        return model, notes

    def exported(self, suffix: str) -> bytes:
        with heard_by(lambda _: None), tempfile.TemporaryDirectory() as folder:
            self.job.export(file := Path(folder, f"labelled.{suffix}"))
            return file.read_bytes()

    def _opened(self) -> tuple[LabellingJob, Desk]:
        if not self._open:
            raise InputError("The job has not been set up yet.")
        return self._open
