"""`fewfit.LabellingJob`: ask for rows, record their labels, and know when to stop."""

import os
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from fewfit.api.calls import FRAME, Data, as_key, dataset_of, is_path, refuse_unknown
from fewfit.api.export import RIS, check_suffix, exported, write_ris, write_table
from fewfit.api.job_keys import merged, table_of_job
from fewfit.api.shown import Shown
from fewfit.arrays import Ints
from fewfit.datasets.formats.frame import as_text
from fewfit.datasets.pool import Pool
from fewfit.datasets.rounds import names
from fewfit.datasets.rounds.job_file import remember, remembered
from fewfit.datasets.rounds.sentences import NO_LABEL_YET, on_questions, on_unlearnt
from fewfit.datasets.rounds.verdicts import Question
from fewfit.datasets.sheets.quoting import listed
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.errors import InputError, in_keywords
from fewfit.labelling import settings
from fewfit.labelling.asking import Round, next_rounds, shown_cells, write_round
from fewfit.labelling.classes import ClassStep
from fewfit.labelling.finding import check_sought
from fewfit.labelling.reading import PoolReader
from fewfit.labelling.recording import add_labels
from fewfit.labelling.status import JobStatus, status_of
from fewfit.notes import say
from fewfit.ownership import is_among, own_output
from fewfit.progress import working
from fewfit.remedies import option
from fewfit.report.drawing import Chart
from fewfit.report.labelling.finding import found_chart, methods_sentences
from fewfit.report.labelling.page import progress_chart
from fewfit.report.labelling.status import status_parts
from fewfit.report.reading import found_text_notes
from fewfit.report.text_table import Parts
from fewfit.specs import COLUMN_KEYS
from fewfit.threads import one_thread

if TYPE_CHECKING:
    from fewfit.api.model import Model
    from fewfit.labelling.desk import Desk
    from fewfit.labelling.reviewing import Review


class Status(JobStatus, Shown):
    """`labels`, and the score by `metric`: its `mean`, `low` and `high`. `can_stop`, `findings`."""

    __repr__ = Shown.__repr__

    @property
    def methods(self) -> str | None:
        """Of a search: a paragraph to quote, and the counts for a flow diagram."""
        return "\n\n".join(methods_sentences(self.search)) if self.search else None

    def parts(self) -> Parts:
        said = status_parts(self) or {"Labels so far": [f"None of {self.rows:,} rows."]}
        return {**said, **({"Notes": self.notes} if self.notes else {})}

    def _chart(self) -> Chart | None:
        if self.search and self.labels:
            return found_chart(self.search)
        return progress_chart(self) if self.rounds else None


class LabellingJob:
    """A table that is being labelled. Its folder holds all that it knows.

    The keywords are added to those that the folder remembers. They are the keys of a data set, and
    `metric`, `seed`, `show`, `format`, `labellers` and `overlap`. Its goal is `target_score`, or
    `find` with `recall`, or `accuracy` with `automate`.
    """

    @in_keywords()
    @working("Opening the job")
    def __init__(
        self,
        folder: str | os.PathLike[str] = names.FOLDER,
        data: "Data | None" = None,
        target: Any = None,
        **keys: Any,
    ) -> None:
        refuse_unknown(keys, {*COLUMN_KEYS, *settings.KEYS} - {"labels"})
        self.folder = Path(folder).expanduser().absolute()
        given = {
            key: value for key, value in (keys | {"target": target}).items() if value is not None
        }
        before = remembered(self.folder)
        if data is None and (data := table_of_job(folder)) is None:
            raise InputError(
                f"{folder} holds no {names.JOB}. To start a job there, name its table and the "
                "column to predict, as in: fewfit next DATA --target COLUMN"
            )
        kept = settings.without_other_goals(before, given)
        keys = merged(Path(folder), {k: v for k, v in kept.items() if k != "table"}, given)
        self.settings = _settings(self.folder, {k: keys.pop(k) for k in settings.KEYS if k in keys})
        if "find" in given and "positive" not in given:
            keys["positive"] = self.settings.find
        spec = dataset_of(data, keys | {"labels": self.folder})
        self._frame: Any = None if is_path(data) else _own_copy(data)
        if spec.path and is_among(Path(spec.path), names.round_files(self.folder)):
            raise InputError(
                f"{spec.path} is a round. Give the whole table, as you did the first time."
            )
        self._reader = PoolReader(spec, self._frame, self.settings.show)
        self._lock = threading.RLock()
        with self._reader.editing() as pool:  # what is misspelt is refused, and not remembered
            if not before:
                pool.rounds.require_readable()
            if self.settings.find and "find" in given:
                check_sought(pool, self.settings.find)
            own = (
                asdict(spec) | {"name": None, "path": None, "labels": None} | asdict(self.settings)
            )
            remember(self.folder, {"table": spec.path} | own | {"classes": pool.rounds.listed})
        if spec.path and "table" in before and not is_among(Path(spec.path), [before["table"]]):
            say(f"The job's table is now {data}, and no longer {os.path.relpath(before['table'])}.")
        # From now on the class list is job.yaml's, which another process may change.
        self.dataset = replace(spec, classes={})
        self._reader.keep(self.dataset)
        # How the table was read is said once, and what the rounds lack is said until it is mended.
        once = [*found_text_notes(pool.table), *pool.table.notes]
        asked = on_questions(pool.rounds.verdicts.questions)
        say(*(pool.rounds.notes if pool.rounds.last else [n for n in once if n not in asked]))

    def __repr__(self) -> str:
        table = Path(self.dataset.path).name if self.dataset.path else FRAME
        return f"<LabellingJob of {self.dataset.target!r} in {table}, kept in {self.folder}>"

    @property
    def pool(self) -> Pool:
        """The table with its labels, as the files are now."""
        with self._editing() as pool:
            return pool

    @working("Choosing rows")
    def ask(self, count: int = 20, by: str | None = None) -> pd.DataFrame:
        """The next rows to label, which are also written as a round.

        No row is asked for twice, but for the share that goes to a second labeller.
        """
        with self._editing() as pool:
            asked = self._next_rounds(pool, count, [] if by is None else [as_text(by)])
            return self._rows(pool, asked[0].places if asked else np.zeros(0, np.int64))

    @working("Choosing rows")
    def next_rounds(self, count: int = 20) -> list[Round]:
        """One for each of the job's labellers, or one in all. None if no row is left."""
        with self._editing() as pool:
            return self._next_rounds(pool, count, self.settings.labellers)

    @property
    def waiting(self) -> pd.DataFrame:
        """The rows that were asked for, and have no answer yet."""
        with self._working() as pool:
            return self._rows(pool, pool.places_of(sorted(pool.rounds.waiting)))

    @property
    def labels(self) -> pd.Series:
        """Every label so far, as text, with the index that `ask` gives."""
        with self._working() as pool:
            places = np.flatnonzero(pool.table.y >= 0)
            classes = np.array(pool.table.schema.classes, object)[pool.table.y[places]]
            return pd.Series(classes, self._index(pool)[places], name=pool.table.target)

    @working("Recording")
    def record(self, labels: Any, by: str | None = None) -> None:
        """Keep labels: a Series or a dictionary, with the index that `ask` gives.

        Without `by`, a label corrects all of its row's earlier ones. With it, other people's stand
        beside it. None is ever deleted. A missing value is passed over.
        """
        with self._editing(despite_problems=True) as pool:
            places, texts = self._given(pool, labels)
            add_labels(pool, places, texts, None if by is None else as_text(by))
            before, now = pool.rounds, self._reader.again(pool.rounds.memory).rounds
            if len(now.problems) > len(before.problems):
                raise InputError(f"{now.problems[-1]} Nothing was recorded.")
        say(*(n for n in now.notes if n not in before.notes and not n.startswith(NO_LABEL_YET)))
        say(
            *on_questions([q for q in now.verdicts.questions if q not in before.verdicts.questions])
        )

    @property
    def classes(self) -> pd.DataFrame:
        """Each `class`, with the number of its `labels` and its `description`."""
        with self._editing(despite_problems=True) as pool:
            known, counts = pool.rounds.classes, pool.rounds.verdicts.counts
        lines = [(name, counts.get(name, 0), text) for name, text in known.items()]
        say(*pool.rounds.problems, *on_unlearnt(pool.rounds.verdicts, with_questions=False))
        return pd.DataFrame(lines, columns=["class", "labels", "description"])

    @property
    def questions(self) -> list[Question]:
        """The labels that are not learnt from: each `label`, its `rows` and the `likely` class."""
        with self._editing(despite_problems=True) as pool:
            return pool.rounds.verdicts.questions

    @working("Changing the classes")
    def change_classes(
        self,
        *,
        add: Iterable[str] | str = (),
        rename: Mapping[str, str] | Iterable[str] | str = (),
        split: str | None = None,
        remove: Iterable[str] | str = (),
        accept: bool = False,
        undo: bool = False,
    ) -> None:
        """As `fewfit classes` does, in one step. `rename` maps old names to new ones."""
        if undo and (add or rename or split is not None or remove or accept):
            raise InputError(f"{option('undo')} goes with no other change.")
        if split is not None and (rename or accept):
            raise InputError(f"{option('split')} is a step of its own, beside {option('add')}.")
        with self._editing(despite_problems=True) as pool:
            step = ClassStep(pool)
            for name in _several(add):
                step.add(name)
            step.rename(rename if isinstance(rename, Mapping) else _several(rename))
            if accept:
                step.accept()
            for name in _several(remove):
                step.remove(name)
            if split is not None:
                step.split(split, self.folder, self.settings)
            if undo:
                step.undo()
            step.finish()
            pool.rounds.memory.save()  # first, since an old name in the list is still understood
            remember(self.folder, remembered(self.folder) | {"classes": step.listed})
        say(*step.said)

    def review(self, count: int = 20) -> pd.DataFrame:
        """The disagreements, and then the most doubtful labels. They are written as a round."""
        return self.review_round(count)[0]

    def review_of(self, pool: Pool, count: int = 20) -> "Review":
        """The same as plain values, and with nothing written."""
        from fewfit.labelling.reviewing import review_of_job

        settings.require_whole("count", count, 1)
        with one_thread():
            return review_of_job(pool, self.dataset, int(count), int(self.settings.seed))

    @working("Reviewing")
    def review_round(self, count: int = 20) -> tuple[pd.DataFrame, Path | None]:
        """The same with its file, unless there is nothing to look at."""
        from fewfit.report.labelling.review import review_sentences

        with self._editing() as pool:
            found = self.review_of(pool, count)
            places, file = pool.places_of(found.rows), None
            if len(places):
                how = [names.REVIEW] * len(places)
                file = write_round(
                    pool, self.folder, self.settings, places, how, None, found.columns
                ).file
        say(*review_sentences(found))
        columns = {
            names.ROW: found.rows,
            **found.columns,
            **shown_cells(pool, places, [*found.columns]),
        }
        return pd.DataFrame(columns, index=self._index(pool)[places].rename(None)), file

    @in_keywords()
    @working("Exporting")
    def export(
        self, out: str | os.PathLike[str] | None = None, *, force: bool = False
    ) -> pd.DataFrame:
        """The table, with each row's label, who gave it, and a prediction where it has none."""
        if out is None:
            return exported(self.pool, self._frame, self.dataset, self.settings, self.fit)
        is_ris = (path := Path(out).expanduser()).suffix.lower() == RIS
        with self.writing(path, "export", force, may_be_ris=True):
            if is_ris:
                table = exported(self.pool, self._frame, self.dataset, self.settings)
                write_ris(table, self.pool.table.target, self.dataset, path)
            else:
                write_table(table := self.export(), path)
        return table

    @contextmanager
    def writing(
        self, out: Path, kind: str, force: bool, may_be_ris: bool = False
    ) -> Iterator[None]:
        """For a block that writes a table, which must not take the place of one of the job's."""
        check_suffix(out, may_be_ris and bool(self.pool.sheet.roles))
        if out.absolute().parent == self.folder and names.round_number(out):
            raise InputError(f"{out} would be read as a round. Give {option('out')} another name.")
        with own_output(
            kind, out, [*filter(None, [self.dataset.path]), *self.folder.glob("progress.*")], force
        ):
            yield

    @working("Estimating the score")
    def status(self) -> Status:
        """How good a model of the labels so far is on the other rows, and whether to stop."""
        with self._working() as pool:
            return Status(**vars(status_of(pool, self.dataset, self.settings)))

    @working("Training")
    def fit(self, classifier: Any = "FewFit") -> "Model":
        """A model of all the labels so far."""
        from fewfit.api.training import Training

        with self._working() as pool:
            if not ((pool.table.y >= 0).any() or pool.names):
                raise InputError("There are no labels yet. Ask for rows, and record theirs.")
            keys = {key: getattr(self.dataset, key) for key in COLUMN_KEYS}
            training = Training.on_table(self.dataset.path or self._frame, classifier, keys)
            return replace(training, sheet=self._sheet()).model()

    def desk(self) -> "Desk":
        """For people who label one row at a time, while the model learns. Close it afterwards."""
        from fewfit.labelling.desk import Desk

        def pool() -> Pool:
            with self._editing(despite_problems=True) as found:
                return found

        return Desk(pool, self.dataset, lambda: self.settings)

    @in_keywords()
    def aim_for(self, target_score: float | None = None, **goal: Any) -> None:
        """In place of the job's goal: a score, or the keywords of another goal."""
        goal = {key: None for keys in settings.GOALS for key in keys} | goal
        goal["target_score"] = target_score
        changed = replace(self.settings, **goal)
        with self._editing(despite_problems=True) as pool:
            if changed.find:
                check_sought(pool, changed.find)
            self.settings = changed
            remember(self.folder, remembered(self.folder) | goal)

    @contextmanager
    def _editing(self, despite_problems: bool = False) -> Iterator[Pool]:
        with self._lock, in_keywords(), self._reader.editing() as pool:
            if not despite_problems:
                pool.rounds.require_readable()
            yield pool

    @contextmanager
    def _working(self) -> Iterator[Pool]:
        """On one thread, so that the same labels give the same rows and scores."""
        with in_keywords(), one_thread():
            yield self.pool

    def _sheet(self) -> Sheet:
        with self._lock:
            return self._reader.sheet()

    def _next_rounds(self, pool: Pool, count: int, labellers: Sequence[str]) -> list[Round]:
        settings.require_whole("count", count, 1)
        with one_thread():
            return next_rounds(pool, self.folder, self.settings, int(count), labellers)

    def _index(self, pool: Pool) -> pd.Index:
        numbers = pool.sheet.row_numbers
        return (
            pd.Index(numbers, name=names.ROW) if self._frame is None else self._frame.index[numbers]
        )

    def _rows(self, pool: Pool, places: Ints) -> pd.DataFrame:
        if self._frame is not None:
            return self._frame.iloc[pool.sheet.row_numbers[places]].copy()
        return pd.DataFrame(shown_cells(pool, places), index=self._index(pool)[places])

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


def _settings(folder: Path, keys: dict[str, Any]) -> settings.Settings:
    """A folder that has rounds and no memory of their format goes on in CSV."""
    keys = {key: each.item() if isinstance(each, np.number) else each for key, each in keys.items()}
    if names.round_files(folder):
        keys.setdefault("format", "csv")
    if "find" in keys:
        keys["find"] = as_text(keys["find"])
    keys["show"] = as_key("drop", keys.get("show", ()))
    keys["labellers"] = [*dict.fromkeys(map(as_text, _several(keys.get("labellers", ()))))]
    return settings.Settings(**keys)


def _several(names: Any) -> list[Any]:
    return [*names] if pd.api.types.is_list_like(names) else [names]


def _own_copy(frame: Any) -> pd.DataFrame:
    """Labels are recorded by the index, and must not follow what happens to the frame later."""
    if not frame.index.is_unique:
        raise InputError(
            "data: its index has repeats, so a label could not name its row. Use "
            "frame.reset_index(drop=True)."
        )
    return frame.copy()
