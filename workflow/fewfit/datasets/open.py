"""The one way to open a user's table, with every default, check and remedy.

`spec` has the data set's keys. The rows are in its file, unless a `sheet` holds them.
"""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

from fewfit.arrays import Bools
from fewfit.datasets.checks.check import mended
from fewfit.datasets.formats.detect import about, about_worksheet, read_sheet
from fewfit.datasets.from_sheet import typed_table
from fewfit.datasets.pool import Pool
from fewfit.datasets.rounds.memory import Memory, turn_at
from fewfit.datasets.rounds.merge import with_rounds
from fewfit.datasets.rounds.names import label_files
from fewfit.datasets.rounds.sentences import on_questions
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.datasets.table import Table
from fewfit.datasets.text_columns import within_limit
from fewfit.datasets.unlabelled import with_unlabelled
from fewfit.errors import InputError
from fewfit.specs import DatasetSpec


def open_table(spec: DatasetSpec, sheet: Sheet | None = None, for_model: bool = False) -> Table:
    """Its labelled rows. Its texts have no sentence model yet, so this needs no network.

    `for_model`: its job remembers the rounds that are read, which a study's job must not do. The
    unlabelled rows come too, and the names of the classes can stand in for labels.
    """
    if spec.labels is not None and not label_files(spec.labels):
        raise InputError(f"{spec.labels} holds no round of labels. `fewfit next` writes them.")
    with opened(spec, sheet) as cells:
        if spec.labels is None and not spec.classes:
            return _plain_table(cells, spec, for_model)
        if spec.labels is None:
            labelled, rounds = with_rounds(cells, spec, Memory(None))
            if not for_model or (rounds.verdicts.codes >= 0).all():  # no other row need be typed
                rounds.require_readable()
                return replace(_plain_table(labelled, spec, for_model), listed=rounds.classes)
        pool = _pool(cells, spec, keeps=for_model and spec.labels is not None)
        known, questions = pool.table.y >= 0, on_questions(pool.rounds.verdicts.questions)
        if for_model and pool.names and not pool.has_classes(known) and not known.all():
            return within_limit(pool.labelled(known))  # no check can be made without two classes
        if for_model and spec.labels is None and pool.table.schema.texts and not known.any():
            raise InputError(
                "no row has a label, and the names of the classes are no words that a text could "
                "be like. Give the classes descriptions, or label some rows with fewfit next."
            )
        if spec.labels is None and (known.all() or not pool.names):
            return replace(_plain_table(pool.sheet, spec, for_model), listed=pool.table.listed)
        if not known.any() or (questions and not pool.has_classes(known)):
            raise InputError(" ".join(["its labels are too few so far.", *questions]))
        return labelled_table(pool, known, spec, bool(pool.rounds.asked_in[known].any()))


def _plain_table(cells: Sheet, spec: DatasetSpec, for_model: bool) -> Table:
    table = mended(within_limit(typed_table(cells, spec)), cells, spec)
    return with_unlabelled(table, cells) if for_model else table


def take_in(spec: DatasetSpec) -> None:
    """Have its job remember the rounds, as they are now."""
    with opened(spec) as cells:
        _pool(cells, spec, keeps=True)


def _pool(cells: Sheet, spec: DatasetSpec, keeps: bool) -> Pool:
    with turn_at(str(spec.labels)) if keeps else nullcontext(False) as can_save:
        pool = Pool.of(cells, spec, memory := Memory(spec.labels))
        if can_save:
            memory.save()
    pool.rounds.require_readable()
    return pool


def labelled_table(pool: Pool, known: Bools, spec: DatasetSpec, were_chosen: bool = True) -> Table:
    """The same for these rows of a table that is being labelled."""
    table = within_limit(pool.labelled(known))
    if not were_chosen:
        table = replace(table, others=None, unlabelled=table.others)
    return mended(table, pool.sheet, spec)


def unlabelled_table(spec: DatasetSpec, sheet: Sheet) -> Table:
    """Every row, with its columns read in the same way. No check can be made without labels."""
    return typed_table(sheet, spec, unlabelled_too=True)


@contextmanager
def opened(spec: DatasetSpec, sheet: Sheet | None = None) -> Iterator[Sheet]:
    """Its cells. An error in the block is given the file's name."""
    if sheet is None:
        path = Path(str(spec.path))
        with about(path.name if path.is_file() else path):
            wanted = [spec.target] if spec.target else []
            sheet = read_sheet(path, wanted, sheet=spec.sheet, encoding=spec.encoding)
    with named_in_errors(spec, sheet) if spec.path else nullcontext():
        yield sheet


@contextmanager
def named_in_errors(spec: DatasetSpec, sheet: Sheet) -> Iterator[None]:
    with about(Path(spec.path).name) if spec.path else nullcontext(), about_worksheet(sheet):
        yield
