"""`fewfit.LabellingJob`: ask for rows, record their labels, and know when to stop."""

import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from fewfit.api.calls import FRAME, Data, dataset_of, is_path, refuse_unknown
from fewfit.api.shown import Shown
from fewfit.arrays import Ints
from fewfit.datasets.formats.frame import as_text
from fewfit.datasets.pool import Pool
from fewfit.datasets.rounds import names
from fewfit.datasets.rounds.merge import NO_LABEL_YET
from fewfit.datasets.rounds.recorded import add_recorded, to_record
from fewfit.datasets.rounds.write import cells_of, write_round
from fewfit.datasets.sheets.quoting import listed
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.errors import InputError, in_keywords
from fewfit.labelling import settings
from fewfit.labelling.choose import next_batch
from fewfit.labelling.reading import PoolReader
from fewfit.labelling.status import JobStatus, status_of
from fewfit.notes import say
from fewfit.ownership import is_among
from fewfit.remedies import option
from fewfit.report.labelling.page import progress_chart
from fewfit.report.labelling.status import status_parts
from fewfit.report.reading import found_text_notes
from fewfit.report.text_table import Parts
from fewfit.specs import COLUMN_KEYS
from fewfit.threads import one_thread

if TYPE_CHECKING:
    from fewfit.api.model import Model


class Status(JobStatus, Shown):
    """`labels`, and the score by `metric`: its `mean`, `low` and `high`. `can_stop`, `findings`."""

    __repr__ = Shown.__repr__

    def parts(self) -> Parts:
        said = status_parts(self) or {"Labels so far": [f"None of {self.rows:,} rows."]}
        return {**said, **({"Notes": self.notes} if self.notes else {})}

    def _chart(self) -> dict[str, Any] | None:
        return progress_chart(self) if self.rounds else None


class Round(NamedTuple):
    file: Path | None  # unless no row was left to ask for
    places: Ints  # among the rows of the job's `pool`


class LabellingJob:
    """A table that is being labelled. Its folder holds all that it knows.

    With a `target`, the keywords replace those that the folder remembers. Without one, they are
    added to them. They are the keys of a data set, and `metric`, `target_score`, `seed` and `show`.
    """

    @in_keywords()
    def __init__(
        self,
        folder: str | os.PathLike[str] = names.FOLDER,
        data: "Data | None" = None,
        target: Any = None,
        **keys: Any,
    ) -> None:
        refuse_unknown(keys, {*COLUMN_KEYS, *settings.KEYS} - {"labels"})
        self.folder = Path(folder).expanduser().absolute()
        keys["target"] = target
        keys = {key: value for key, value in keys.items() if value is not None}
        if data is None or target is None:
            table, before = settings.remembered(self.folder)
            data = _remembered_table(Path(folder), table, before) if data is None else data
            keys = before | keys if target is None else keys
        own = {key: keys.pop(key) for key in settings.KEYS if key in keys}
        show = own.pop("show", [])
        self.settings = settings.Settings(
            **own, show=list(map(as_text, [show] if isinstance(show, str) else show))
        )
        self.dataset = dataset_of(data, keys | {"labels": self.folder})
        self._frame: Any = None if is_path(data) else _own_copy(data)
        if self.dataset.path and is_among(Path(self.dataset.path), names.round_files(self.folder)):
            raise InputError(
                f"{self.dataset.path} is a round. Give the whole table, as you did the first time."
            )
        self._reader, self._lock = PoolReader(self.dataset, self._frame), threading.RLock()
        pool = self.pool
        self._shown(pool)  # a misspelt name is refused before anything is remembered
        settings.remember(self.folder, self.dataset, self.settings)
        # How the table was read is said once, and what the rounds lack is said until it is mended.
        once = [*found_text_notes(pool.table), *pool.table.notes]
        say(*(pool.rounds.notes if pool.rounds.last else once))

    def __repr__(self) -> str:
        table = Path(self.dataset.path).name if self.dataset.path else FRAME
        return f"<LabellingJob of {self.dataset.target!r} in {table}, kept in {self.folder}>"

    @property
    def pool(self) -> Pool:
        """The table with its labels, as the files are now."""
        with self._lock, in_keywords():
            return self._reader.pool()

    def ask(self, count: int = 20) -> pd.DataFrame:
        """The next rows to label, which are also written as a round. No row is asked for twice."""
        with self._working() as pool:
            return self._rows(pool, self.next_round(count).places)

    def next_round(self, count: int = 20) -> Round:
        with self._working() as pool:
            settings.require_whole("count", count, 1)
            table, last = pool.table, pool.rounds.last
            asked, has_text = (table.y >= 0) | (pool.rounds.asked_in > 0), bool(table.schema.texts)
            seed = int(self.settings.seed)
            batch = next_batch(pool.encoded, table.y, asked, int(count), seed, has_text)
            say(*([] if last else batch.notes))
            if not len(batch.rows):
                return Round(None, batch.rows)
            file = self.folder / names.round_name(last + 1)
            write_round(file, self._shown(pool), table.target, batch.rows, batch.at_random)
            return Round(file, batch.rows)

    @property
    def waiting(self) -> pd.DataFrame:
        """The rows that were asked for, and have no label yet."""
        with self._working() as pool:
            return self._rows(pool, np.flatnonzero((pool.rounds.asked_in > 0) & (pool.table.y < 0)))

    @property
    def labels(self) -> pd.Series:
        """Every label so far, as text, with the index that `ask` gives."""
        with self._working() as pool:
            places = np.flatnonzero(pool.table.y >= 0)
            classes = np.array(pool.table.schema.classes, object)[pool.table.y[places]]
            return pd.Series(classes, self._index(pool)[places], name=pool.table.target)

    def record(self, labels: Any, by: str | None = None) -> None:
        """Keep labels: a Series or a dictionary, with the index that `ask` gives.

        A row's newest label counts, and the earlier ones are kept. A missing value is passed over.
        If any label is refused, none is kept.
        """
        with self._working() as pool:
            places, texts = self._given(pool, labels)
            if not texts:
                return
            new = to_record(self._shown(pool), pool.table.target, places, texts, by)
            rounds = self._reader.pool(pending=new).rounds
            new = [each._replace(replaces=rounds.written.get(each.row)) for each in new]
            add_recorded(self.folder, new)
            notes = (note for note in rounds.notes if note not in pool.rounds.notes)
            say(*(note for note in notes if not note.startswith(NO_LABEL_YET)))

    def status(self) -> Status:
        """How good a model of the labels so far is on the whole table, and whether to stop."""
        with self._working() as pool:
            return Status(**vars(status_of(pool, self.dataset, self.settings)))

    def fit(self, classifier: Any = "FewFit") -> "Model":
        """A model of all the labels so far."""
        from fewfit.api.training import Training

        with self._working() as pool:
            keys = {key: getattr(self.dataset, key) for key in COLUMN_KEYS}
            if not names.label_files(self.folder):  # so all the labels are the table's own
                if not (pool.table.y >= 0).any():
                    raise InputError("There are no labels yet. Ask for rows, and record theirs.")
                keys["labels"] = None
            data = self.dataset.path or self._frame
            return Training.on_table(data, classifier, keys).model()

    @contextmanager
    def _working(self) -> Iterator[Pool]:
        """On one thread, so that the same labels give the same rows and scores."""
        with self._lock, in_keywords(), one_thread():
            yield self.pool

    def _shown(self, pool: Pool) -> Sheet:
        """A round goes to other people, so it lacks the dropped columns that they need not see."""
        sheet = pool.sheet
        gone = set(map(sheet.find, self.dataset.drop)) - set(map(sheet.find, self.settings.show))
        columns = {name: cells for name, cells in sheet.columns.items() if name not in gone}
        return replace(sheet, columns=columns)

    def _index(self, pool: Pool) -> pd.Index:
        numbers = pool.sheet.row_numbers
        return (
            pd.Index(numbers, name=names.ROW) if self._frame is None else self._frame.index[numbers]
        )

    def _rows(self, pool: Pool, places: Ints) -> pd.DataFrame:
        if self._frame is not None:
            return self._frame.iloc[pool.sheet.row_numbers[places]].copy()
        cells = cells_of(self._shown(pool), pool.table.target, places)
        return pd.DataFrame(cells, index=self._index(pool)[places])

    def _given(self, pool: Pool, labels: Any) -> tuple[Ints, Sequence[str]]:
        """The places of the labelled rows, and their labels as text."""
        if isinstance(labels, pd.DataFrame) and pool.table.target in labels:
            labels = labels[pool.table.target]
        if not isinstance(labels, pd.Series | Mapping):
            raise InputError(
                "labels: should be a Series or a dictionary, with the index of the rows that `ask` "
                f"gave, not {type(labels).__name__}."
            )
        if not all(map(pd.api.types.is_scalar, dict(labels.items()).values())):
            raise InputError("labels: each row takes one label.")
        pairs = [(key, as_text(label)) for key, label in labels.items() if not pd.isna(label)]
        pairs = [(key, text) for key, text in dict.fromkeys(pairs) if text.strip()]
        keys = [key for key, _ in pairs]
        places = self._index(pool).get_indexer(keys)
        if absent := [str(key) for key, place in zip(keys, places, strict=True) if place < 0]:
            raise InputError(
                f"labels: the table has no row {listed(absent)}. Use the index of the rows that "
                "`ask` gave. Nothing was recorded."
            )
        if twice := [str(keys[at]) for at in np.flatnonzero(pd.Index(places).duplicated())]:
            raise InputError(f"labels: row {listed(twice)} has two labels. Nothing was recorded.")
        return places, [text for _, text in pairs]


def _remembered_table(folder: Path, table: Path | None, keys: dict[str, Any]) -> Path:
    if not keys:
        raise InputError(
            f"{folder} holds no {names.JOB}, so name the table, and its column to predict with "
            f"{option('target', 'COLUMN')}."
        )
    if table is None:
        raise InputError(
            f"The job in {folder} is of a DataFrame, which it does not keep. Give it again: "
            f"LabellingJob({str(folder)!r}, frame)."
        )
    return table


def _own_copy(frame: Any) -> pd.DataFrame:
    """Labels are recorded by the index, and must not follow what happens to the frame later."""
    if not frame.index.is_unique:
        raise InputError(
            "data: its index has repeats, so a label could not name its row. Use "
            "frame.reset_index(drop=True)."
        )
    return frame.copy()
