"""A job's table with each row's label, who gave it, and a prediction where it has none."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from fewfit.datasets.formats.ris import with_labels
from fewfit.datasets.formats.text import open_text
from fewfit.datasets.new_rows import rows_like
from fewfit.datasets.pool import Pool
from fewfit.datasets.rounds.following import texts_of
from fewfit.datasets.rounds.names import ROW, names_beside
from fewfit.datasets.rounds.verdicts import TABLE
from fewfit.datasets.rounds.write import as_csv, as_workbook
from fewfit.datasets.sheets.quoting import counted
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.errors import InputError, describe
from fewfit.files import atomic
from fewfit.labelling.duplicates import deciding, originals
from fewfit.labelling.finding import Sought
from fewfit.labelling.listing import remarks_of
from fewfit.labelling.settings import Settings
from fewfit.models.predictions import ROUTE
from fewfit.notes import say
from fewfit.remedies import option
from fewfit.specs import DatasetSpec

if TYPE_CHECKING:
    from fewfit.api.model import Model

BY, PREDICTED, PROBABILITY, CAUTION = "labelled_by", "predicted", "probability", "caution"
UNSETTLED, REMARK, DUPLICATE, RIS = "unsettled", "remark", "duplicate_of", ".ris"
_WRITERS = {".csv": as_csv, ".xlsx": as_workbook}


def exported(
    pool: Pool,
    frame: pd.DataFrame | None,
    spec: DatasetSpec,
    settings: Settings,
    fit: Callable[[], "Model"] | None = None,
) -> pd.DataFrame:
    """A prediction never stands among the labels. Without `fit` there is none."""
    data = spec.path or frame
    verdicts, sheet, target = pool.rounds.verdicts, pool.rounds.items.table, pool.table.target
    codes, numbers = verdicts.codes.copy(), sheet.row_numbers
    by = np.where(codes >= 0, TABLE, None)  # type: ignore[call-overload]
    by[np.searchsorted(numbers, [*verdicts.by])] = [
        "; ".join(each) for each in verdicts.by.values()
    ]
    added = {BY: by, **_further(pool)}
    first = originals(sheet) if settings.find else np.arange(len(codes))
    if (is_duplicate := first != np.arange(len(codes))).any():
        added[DUPLICATE] = np.where(is_duplicate, numbers[first], None)  # type: ignore[call-overload]
        name, is_the_jobs = (
            Sought.of(pool, str(settings.find)).name,
            np.isin(numbers, [*verdicts.by]),
        )
        is_sought = codes == [*verdicts.classes, name].index(name)
        donors = deciding(first, np.where(codes < 0, -1, is_sought), is_the_jobs)
        taking = (codes < 0) | (is_the_jobs[donors] & ~is_the_jobs)
        codes[taking], by[taking] = codes[donors[taking]], by[donors[taking]]
    if fit:
        added |= _predictions(sheet, codes >= 0, fit, settings.accuracy)
    if isinstance(data, pd.DataFrame):
        table = data.copy()
        target = next((name for name in table.columns if str(name) == target), target)
    else:
        cells = {name: texts_of(cells).to_pandas() for name, cells in sheet.columns.items()}
        table = pd.DataFrame(cells).set_axis(pd.Index(numbers, name=ROW))
        table.insert([*pool.sheet.columns].index(target), target, None)
    table[target] = np.array([*verdicts.classes, None], object)[codes]
    for name, heading in names_beside(added, map(str, table.columns), "_by_fewfit").items():
        table[heading] = added[name]
    return table


def _further(pool: Pool) -> dict[str, np.ndarray]:
    """The columns that only some jobs have. No label that was given is left out in silence."""
    verdicts, numbers = pool.rounds.verdicts, pool.rounds.items.table.row_numbers
    unsettled = {row: each.label for each in verdicts.questions for row in each.rows}
    for row, opinions in verdicts.disputes.items():
        unsettled[row] = " or ".join(dict.fromkeys(each.label for each in opinions))
    return {
        name: pd.Series(texts, dtype=object).reindex(numbers).to_numpy()
        for name, texts in {UNSETTLED: unsettled, REMARK: remarks_of(pool)}.items()
        if texts
    }


def _predictions(
    sheet: Sheet, is_known: np.ndarray, fit: Callable[[], "Model"], accuracy: float | None
) -> dict[str, np.ndarray]:
    numbers = sheet.row_numbers
    found = {PREDICTED: np.full(len(numbers), None), PROBABILITY: np.full(len(numbers), np.nan)}
    if is_known.all():
        return found
    try:
        model = fit()
        rows = rows_like(sheet, model.readings, model.schema, model.takes)
        said = model.decide(rows, accuracy=accuracy if accuracy and model.reliability else None)
        said = said.set_index(ROW).reindex(numbers)
    except InputError as error:
        say(f"There are no predictions: {describe(error)}")
        return found
    chances = said[[f"probability_{name}" for name in model.classes]].to_numpy()[~is_known]
    found[PREDICTED][~is_known] = np.array(model.classes, object)[chances.argmax(axis=1)]
    found[PROBABILITY][~is_known] = chances.max(axis=1)
    for name in filter(said.__contains__, (ROUTE, CAUTION)):
        found[name] = said[name].where(~is_known, "").to_numpy(object)
    return found


def check_suffix(out: Path, may_be_ris: bool = False) -> None:
    """RIS is for the export of a table that came as RIS."""
    if out.suffix.lower() not in (suffixes := [*_WRITERS, *[RIS] * may_be_ris]):
        raise InputError(
            f"{out}: give {option('out')} a name that ends in {' or '.join(suffixes)}."
        )


def write_ris(table: pd.DataFrame, target: str, spec: DatasetSpec, out: Path) -> None:
    labels = table[target]
    if UNSETTLED in table and (count := int((table[UNSETTLED].notna() & labels.isna()).sum())):
        say(
            f"It has no label for {counted(count, 'unsettled record')}. The job keeps what was "
            "said of them: use fewfit review, or export to .csv or .xlsx."
        )
    text = open_text(Path(str(spec.path)), [], spec.encoding)
    with atomic(out) as temporary:
        temporary.write_bytes(with_labels(text, str(labels.name), labels.fillna("").tolist()))


def write_table(table: pd.DataFrame, out: Path) -> None:
    columns = {str(name): _plain(cells) for name, cells in table.items()}
    with atomic(out) as temporary:
        temporary.write_bytes(_WRITERS[out.suffix.lower()](columns))


def _plain(column: pd.Series) -> list[Any]:
    cells = column.astype(object).where(column.notna(), "").tolist()
    if set(map(type, cells)) <= {str, int, float}:
        return cells
    return [cell if isinstance(cell, str | int | float) else str(cell) for cell in cells]
