"""`fewfit.review`: the labels of any table that are worth a second look."""

from dataclasses import replace
from typing import Any

import pandas as pd

from fewfit.api.calls import Data, dataset_of, is_path
from fewfit.api.job_keys import with_job
from fewfit.datasets.formats.frame import sheet_of_frame
from fewfit.datasets.open import open_table, opened
from fewfit.datasets.rounds.following import texts_of
from fewfit.datasets.rounds.names import ROW, names_beside
from fewfit.datasets.text_columns import embedded
from fewfit.errors import in_keywords
from fewfit.labelling.reviewing import review_of_table
from fewfit.labelling.settings import require_whole
from fewfit.notes import say
from fewfit.progress import working
from fewfit.report.labelling.review import review_sentences
from fewfit.threads import one_thread


@in_keywords()
@working("Reviewing")
def review(data: Data, target: Any = None, *, count: int = 20, **keys: Any) -> pd.DataFrame:
    """The most doubtful first, with `row`, `label`, `suggested` and the rows' other cells.

    A note says about how many labels are wrong. A job has a `review` of its own.
    """
    require_whole("count", count, 1)
    data, keys = with_job(data, {"target": target, **keys})
    spec = dataset_of(data, keys)
    frame: Any = None if is_path(data) else data
    with opened(spec, None if frame is None else sheet_of_frame(frame)) as sheet, one_thread():
        table = embedded(open_table(replace(spec, path=None), sheet), spec.text_model)
        found = review_of_table(table, int(count), 0)
    say(*review_sentences(found))
    places = pd.Index(sheet.row_numbers).get_indexer(found.rows)
    dropped = {table.target, *(each for name in spec.drop for each in sheet.alike(name))}
    shown = names_beside((n for n in sheet.columns if n not in dropped), [ROW, *found.columns])
    cells = {
        own: texts_of(sheet.columns[name].take(places)).to_pylist() for name, own in shown.items()
    }
    index = None if frame is None else frame.index[places]
    return pd.DataFrame({ROW: found.rows, **found.columns, **cells}, index=index)
