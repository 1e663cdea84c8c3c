"""What an estimator sees with `preprocess: false`: a DataFrame of numbers, categories and texts.

It lacks the texts that fewfit found, since most estimators fail on a column of strings.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from fewfit.arrays import Floats
from fewfit.schema import Column, texts_of


class RawFrame:
    def __init__(self, columns: tuple[Column, ...]) -> None:
        self.columns = columns
        self._types = [
            None if column.values is None else pd.CategoricalDtype(list(column.values))
            for column in columns
        ]

    def __reduce__(self) -> tuple[type, tuple[tuple[Column, ...]]]:
        return RawFrame, (self.columns,)  # pandas 2 cannot open a pickle of pandas 3's types

    def apply(self, x: Floats) -> pd.DataFrame:
        cells = {
            column.name: values if kind is None else _categories(values, kind)
            for column, kind, values in zip(self.columns, self._types, x.T, strict=True)
            if not column.found
        }
        for place, texts in texts_of(self.columns).items():
            if not self.columns[place].found:
                cells[self.columns[place].name] = pd.array(texts.cells(x[:, place]), dtype=object)
        return pd.DataFrame(cells)

    def widened(self, columns: dict[int, Column]) -> "RawFrame":
        pairs = ((own, columns.get(place, own)) for place, own in enumerate(self.columns))
        return RawFrame(tuple(replace(wider, found=own.found) for own, wider in pairs))


def _categories(values: Floats, kind: pd.CategoricalDtype) -> pd.Categorical:
    codes = np.where(np.isnan(values), -1, values).astype(np.int64)
    return pd.Categorical.from_codes(codes, dtype=kind, validate=False)
