"""`fewfit.run`: a study by the workflow, and its results."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import pyarrow.parquet as pq

from fewfit.analysis.one_study import require_one_study
from fewfit.analysis.outputs import PAGE
from fewfit.analysis.store import read_record
from fewfit.api.calls import FRAME, Data, dataset_of, is_path, refuse_unknown
from fewfit.api.definitions import definition_of
from fewfit.api.job_keys import table_of_job, with_job
from fewfit.api.shown import Shown
from fewfit.api.study_keys import OF_A_PROTOCOL, OF_A_STUDY, study_keys
from fewfit.datasets.formats.frame import arrow_of_frame
from fewfit.errors import InputError, did_you_mean, in_keywords
from fewfit.files import remove, sha256
from fewfit.launch.child import run_in_child
from fewfit.launch.start import merged
from fewfit.notes import say
from fewfit.pipeline.saved import read_study
from fewfit.progress import working
from fewfit.publishing.contents import Contents
from fewfit.publishing.ignoring import ignore_working_files
from fewfit.report.drawing import Chart
from fewfit.report.study import results as stored
from fewfit.report.study.answer import answer
from fewfit.report.study.closing import closing_parts, leaders_chart
from fewfit.report.text_table import Parts
from fewfit.specs import COLUMN_KEYS

if TYPE_CHECKING:
    from fewfit.api.model import Model

FRAMES = "cache/frames"  # under the results folder: a DataFrame as a file, for the jobs to read


class Results(Shown):
    """A finished study. Its tables are read at once, so a later run cannot change them."""

    @in_keywords()
    def __init__(self, folder: str | os.PathLike[str] = "results") -> None:
        self.folder = Path(folder).expanduser().absolute()
        say(*require_one_study(self.folder))
        self._stored = stored.Results(self.folder)
        files = sorted((self.folder / "tables").glob("*.csv"))
        self._tables = {file.stem: self._stored.table(file.stem) for file in files}
        self._dataset = self._stored.datasets[0] if len(self._stored.datasets) == 1 else None
        self._parts, self._drawn = closing_parts(self._stored), leaders_chart(self._stored)

    @in_keywords()
    def table(self, name: str) -> pd.DataFrame:
        """One of the CSV files of tables/, such as "alc" or "curves"."""
        if name not in self._tables:
            hint = did_you_mean(name, self._tables) or f" They are: {', '.join(self._tables)}."
            raise InputError(f'no table is named "{name}".{hint}')
        return self._tables[name].copy()

    @property
    def recommended(self) -> str:
        """The classifier to use at the largest size. Of several data sets, the first overall."""
        from fewfit.api.training import recommended

        if self._dataset is None:
            return str(self._stored.ranking(None).index[0])
        with in_keywords():
            return recommended(self.table("best"), self._dataset, self._stored.study)[0]

    @property
    def report(self) -> Path:
        return self.folder / PAGE

    @in_keywords()
    def fit(self, classifier: Any = None, *, dataset: str | None = None) -> "Model":
        """A model of all the labelled rows; by default, of the recommended classifier."""
        from fewfit.api.training import Training

        self._require_same_study()
        return Training.after_study(self.folder, dataset, classifier).model()

    @in_keywords()
    @working("Drawing the report")
    def redraw(self) -> Path:
        """Draw the figures and the page again from the tables, as `fewfit report` does."""
        from fewfit.launch.redraw import redraw

        self._require_same_study()
        redraw(self.folder)
        return self.report

    def parts(self) -> Parts:
        return self._parts

    def _chart(self) -> Chart | None:
        return self._drawn

    def _require_same_study(self) -> None:
        now, then = read_record(self.folder), self._stored.record
        if any(now.get(key) != then.get(key) for key in ("study", "fingerprints")):
            raise InputError(
                f"{self.folder} holds another study by now. Run this one again, and give each "
                "study a folder of its own with out=."
            )


@in_keywords()
def run(
    data: "Data | None" = None,
    target: Any = None,
    *,
    config: str | os.PathLike[str] | Mapping[str, Any] | None = None,
    out: str | os.PathLike[str] | None = None,
    cores: int | None = None,
    **keys: Any,
) -> Results:
    """Run a study on a table, or the one of a configuration, as `fewfit run` does.

    `config` is a file or a dictionary. The keywords override it: `classifiers`, `metrics`,
    `target_score`, the keys of the protocol, and those of the data set.
    """
    refuse_unknown(keys, [*OF_A_STUDY, *OF_A_PROTOCOL, *COLUMN_KEYS])
    if data is None and config is None and (data := table_of_job(keys.get("labels"))) is None:
        raise InputError('name a table, as in fewfit.run("churn.csv", target="Churn").')
    written = dict(config) if isinstance(config, Mapping) else {}
    file = os.fspath(config) if isinstance(config, str | os.PathLike) else None
    if (listed := keys.get("classifiers")) is not None:
        keys["classifiers"] = list(
            map(definition_of, listed if isinstance(listed, list | tuple) else [listed])
        )
    keys |= {"target": target, "results": out}
    frame = None
    if data is not None and not is_path(data):
        # Before it is written.
        dataset_of(*with_job(data, {key: keys.get(key) for key in COLUMN_KEYS}))
        folder = out or (read_study(file) if file else written).get("results") or "results"
        data = frame = _as_file(data, Path(folder).expanduser())
    given = merged(written, study_keys(data, keys, "keywords"))
    request = {
        "configfile": file,
        "given": given,
        "has_table": data is not None,
        "cores": None if cores is None else str(cores),
    }
    results = Results(run_in_child(request, lambda line: say(line.strip().removeprefix("Note: "))))
    for other in set(frame.parents[1].iterdir()) - {frame.parent} if frame else ():
        remove(other)
    if data is None:
        say(*(f"Warning: {each}" for each in answer(results._stored, results._dataset).warnings))
    return results


def _as_file(frame: pd.DataFrame, results: Path) -> Path:
    """Its folder is named after its content, so that no other study's table is replaced."""
    Contents(results).claim([], [])
    table = arrow_of_frame(frame)
    (results / FRAMES).mkdir(parents=True, exist_ok=True)
    ignore_working_files(results)
    with tempfile.TemporaryDirectory(dir=results / "cache") as folder:
        pq.write_table(table, written := Path(folder, f"{FRAME}.parquet"))
        path = results / FRAMES / sha256(written)[:16] / written.name
        path.parent.mkdir(exist_ok=True)
        return written.replace(path)
