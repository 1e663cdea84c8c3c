"""A DataFrame, its labels and a program's keywords, as the sheet and the keys of a table."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from fewfit.datasets.formats.frame import as_text, sheet_of_frame
from fewfit.datasets.from_frame import check_order, paired
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.errors import InputError
from fewfit.remedies import LISTS
from fewfit.specs import DatasetSpec

NAME = "data"
KEYS = (*LISTS, "positive", "copies")


def as_dataset(
    frame: Any, labels: Any, keys: dict[str, Any], groups: Any = None, in_order: bool = False
) -> tuple[DatasetSpec, Sheet]:
    """The labels, the groups and the order become columns, with names that the frame lacks."""
    check_order(frame, groups, "groups")
    frame, labels = paired(frame, labels)
    if groups is not None and (len(groups) != len(frame) or pd.Series(groups).isna().any()):
        raise InputError(f"groups: give one value for each of the {len(frame):,} rows.")
    if keys.get("copies") not in (None, "together", "apart"):
        raise InputError(f"copies: should be 'together' or 'apart', not {keys['copies']!r}.")
    if not isinstance(labels.dtype, pd.CategoricalDtype):
        labels = labels.astype(object).map(as_text, na_action="ignore")
    added = {"target": labels}
    if groups is not None:
        added["group"] = pd.Series(pd.factorize(pd.Series(groups))[0])
    if in_order:
        added["time"] = pd.Series(np.arange(len(frame)))
    parts = [frame, *added.values()]
    whole = pd.concat([part.reset_index(drop=True) for part in parts], axis=1)
    whole.columns = [
        *frame.columns,
        "labels" if labels.name is None else labels.name,
        *[*added][1:],
    ]
    sheet = sheet_of_frame(whole)
    given: dict[str, Any] = dict(zip(added, [*sheet.columns][-len(added) :], strict=True))
    for key, value in keys.items():
        if value is not None and key in LISTS:
            given[key] = list(map(as_text, value if types.is_list_like(value) else [value]))
        elif value is not None:
            given[key] = as_text(value)
    return DatasetSpec(NAME, **given), sheet
