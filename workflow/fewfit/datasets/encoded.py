"""A new file's rows as a model takes them. Unlike reading them, this needs only numpy."""

from dataclasses import dataclass, field

from fewfit.arrays import Bools, Floats, Ints
from fewfit.datasets.table import NewValues
from fewfit.schema import Column


@dataclass(frozen=True)
class Encoded:
    x: Floats  # a row for each row of the file's table, in its order; the schema's columns
    row_numbers: Ints  # the line of a text file, the row of a workbook or of a Parquet file
    ids: dict[str, list[str]]  # the text of the id and group columns that the file has
    notes: list[str]
    # By place, the columns whose new values the model takes. In `x` those are missing.
    new_values: dict[int, NewValues] = field(default_factory=dict)
    # By place too, the rows whose value it has not seen, and those whose number is far from all.
    unseen: dict[int, Bools] = field(default_factory=dict)
    far: dict[int, Bools] = field(default_factory=dict)
    texts: dict[int, Column] = field(default_factory=dict)  # a text's cell in `x` is its place here
