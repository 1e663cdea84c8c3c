"""A DataFrame or a 2-d array as a table, taken as it is: the dtypes decide, with no guessing."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from fewfit.arrays import Floats, Ints
from fewfit.datasets.classes import positive_class, used_classes
from fewfit.datasets.columns.dtypes import is_quantity, quantities
from fewfit.datasets.columns.identifiers import FEWEST_ROWS
from fewfit.datasets.columns.matching import match_values
from fewfit.datasets.columns.text import SEEN, is_prose, rewritten
from fewfit.datasets.formats.frame import as_text, valid_text
from fewfit.datasets.sheets.cells import Cells, tidy
from fewfit.datasets.table import NewValues, Table, Takes
from fewfit.errors import InputError, did_you_mean
from fewfit.schema import Column, Schema
from fewfit.text.texts import Texts

NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal")  # as `infer_dtype` names them
TRUTHS = {"0": "False", "1": "True"}


def table_from_frame(frame: Any, labels: Any, text: Any = None) -> Table:
    """Rows and labels are paired by position. Rows with no label are left out, with a note."""
    notes = []
    frame, labels = paired(frame, labels)
    codes, declared = value_codes(labels)
    if (codes < 0).any():
        notes.append(f"Rows left out because they have no label: {(codes < 0).sum():,}.")
        frame, codes = frame[codes >= 0], codes[codes >= 0]
    y, classes = used_classes(codes, declared, notes)
    columns = frame_schema(frame, text)
    notes += prose_notes(columns, len(frame))
    return Table(
        encode_frame(frame, columns),
        y,
        Schema(columns, classes),
        target="class" if labels.name is None else str(labels.name),
        positive=positive_class(y, classes, None),
        notes=notes,
    )


def paired(frame: Any, labels: Any) -> tuple[pd.DataFrame, pd.Series]:
    check_order(frame, labels, "labels")
    frame, labels = _as_frame(frame), _as_labels(labels)
    if len(frame) != len(labels):
        raise InputError(f"There are {len(frame):,} rows but {len(labels):,} labels.")
    return frame, labels


def check_order(frame: Any, given: Any, what: str) -> None:
    """Rows are paired by position, which is wrong if an index names them in another order."""
    if not (isinstance(frame, pd.DataFrame) and isinstance(given, pd.Series | pd.DataFrame)):
        return
    rows, others = frame.index.to_flat_index(), given.index.to_flat_index()
    if len(rows) == len(others) and not rows.equals(others) and others.isin(rows).all():
        raise InputError(
            f"The index of the {what} is in another order than the frame's. To pair them by index, "
            f"pass {what}.loc[frame.index]. To pair them by position, pass {what}.to_numpy()."
        )


def frame_from_table(table: Table) -> tuple[pd.DataFrame, pd.Series]:
    """The rows and labels that `table_from_frame` makes this table of again."""

    def named(codes: Any, values: tuple[str, ...]) -> pd.Categorical:
        return pd.Categorical.from_codes(np.nan_to_num(codes, nan=-1).astype(int), list(values))

    cells = {
        column.name: x if column.values is None else named(x, column.values)
        for column, x in zip(table.schema.columns, table.x.T, strict=True)
    }
    for place, texts in table.schema.texts.items():
        cells[table.schema.columns[place].name] = texts.cells(table.x[:, place])
    return pd.DataFrame(cells), pd.Series(named(table.y, table.schema.classes), name=table.target)


def frame_schema(frame: Any, text: Any = None) -> tuple[Column, ...]:
    """Category, string, object and bool columns are nominal; numbers and dates are numeric.

    `text` names the text columns: one name, or several. An array's are x0, x1 and so on.
    """
    if _is_numeric_array(frame) and text is None:
        return tuple(Column(f"x{place}") for place in range(frame.shape[1]))
    frame = _as_frame(frame)
    named = _text_names(text, [str(name) for name in frame.columns])
    return tuple(
        Column(str(name), texts=Texts(_strings(cells)))
        if str(name) in named
        else Column(str(name), None if is_quantity(cells) else value_codes(cells)[1])
        for name, cells in frame.items()
    )


def with_texts_as_seen(frame: Any, text: Any) -> Any:
    """As a file's texts are read: without markup, and with a word for each emoji."""
    if text is None:
        return frame
    frame = _as_frame(frame).copy(deep=False)
    named = _text_names(text, [str(name) for name in frame.columns])
    for place, (name, cells) in enumerate(frame.items()):
        if str(name) in named:
            codes, values = value_codes(cells.astype(object))
            seen = rewritten(pa.array(map(valid_text, values), pa.string()), SEEN)
            frame.isetitem(place, np.array([*seen, None], object)[codes])
    return frame


def prose_columns(columns: tuple[Column, ...], rows: int) -> list[str]:
    """The nominal columns that look like text."""
    return [
        column.name
        for column in columns
        if len(column.values or ()) >= FEWEST_ROWS
        and is_prose(column.name, pa.array(map(valid_text, column.values or ()), pa.string()), rows)
    ]


def prose_notes(columns: tuple[Column, ...], rows: int) -> list[str]:
    return [
        f'Column "{name}" looks like free text, but each text is taken as a category. To learn '
        f"from its words, pass text={name!r}."
        for name in prose_columns(columns, rows)
    ]


def _text_names(text: Any, known: list[str]) -> set[str]:
    names = [] if text is None else list(map(str, text if types.is_list_like(text) else [text]))
    for name in names:
        if name not in known:
            raise InputError(f'text: there is no column named "{name}".{did_you_mean(name, known)}')
    return set(names)


def _strings(cells: pd.Series) -> tuple[str, ...]:
    return tuple(value for value in value_codes(cells.astype(object))[1] if value.strip())


def encode_frame(frame: Any, columns: tuple[Column, ...]) -> Floats:
    """The rows as `Table.x` holds them. A nominal value that the schema lacks becomes missing."""
    if _is_numeric_array(frame) and all(each.values is None and not each.texts for each in columns):
        _check_width(frame.shape[1], columns)
        x = np.array(frame, dtype=np.float64, order="C")
    else:
        x = np.empty((len(frame), len(columns)))
        for place, (column, cells) in enumerate(zip(columns, _match(frame, columns), strict=True)):
            x[:, place] = _encode(cells, column)
    infinite = np.isinf(x).any(axis=0)
    if infinite.any():
        name = columns[int(infinite.argmax())].name
        raise InputError(f'Column "{name}" holds infinity. Use NaN for a missing value.')
    return x


def new_values(
    frame: Any, columns: tuple[Column, ...], x: Floats, takes: Takes
) -> dict[int, NewValues]:
    """By place, the texts and the values that `encode_frame` left out, if a model takes them."""
    found = {}
    doubtful = [
        place
        for place, column in enumerate(columns)
        if column.texts or (column.values is not None and np.isnan(x[:, place]).any())
    ]
    matched = _match(frame, columns) if doubtful else []
    for place in doubtful:
        column, cells = columns[place], matched[place]
        if column.texts:
            own = Column(column.name, texts=column.texts.like(_strings(cells)))
            found[place] = NewValues(own, _encode(cells, own))
            continue
        codes, values = value_codes(cells)
        unseen = np.unique(codes[(codes >= 0) & np.isnan(x[:, place])])
        wider = Column(column.name, (*(column.values or ()), *(values[code] for code in unseen)))
        if len(unseen) and takes(place, wider):
            found[place] = NewValues(wider, _encode(cells, wider))
    return found


def value_codes(cells: pd.Series) -> tuple[Ints, tuple[str, ...]]:
    """Each cell's position among the values (-1 if missing), in declared or first-seen order."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        codes, distinct = cells.cat.codes.to_numpy(), cells.cat.categories
    else:
        codes, distinct = pd.factorize(cells)
    places: dict[str, int] = {}  # 1, 1.0 and "1" are one value
    merged = [places.setdefault(as_text(value), len(places)) for value in distinct]
    return np.array([*merged, -1], dtype=np.int64)[codes], tuple(places)


def _encode(cells: pd.Series, column: Column) -> Floats:
    if column.texts:
        column = replace(column, values=column.texts.strings)
    if column.values is None:
        try:
            return quantities(cells)
        except (ValueError, TypeError) as error:
            raise InputError(f'Column "{column.name}" should hold numbers: {error}') from None
    known = {value: place for place, value in enumerate(column.values)}
    if any(digit in known and word in known for digit, word in TRUTHS.items()):
        cells = cells.astype(object).map(as_text, na_action="ignore")  # pandas takes True for 1
    codes, values = value_codes(cells)
    places = np.array([*(known.get(value, np.nan) for value in values), np.nan])
    if np.isnan(places[:-1]).any() and not column.texts:
        texts, each = tidy(pa.array(map(valid_text, values), pa.string())), np.arange(len(values))
        valid, rule = tuple(map(valid_text, column.values)), {"as_written": False}
        alike = match_values(Cells(column.name, texts, each, each), valid, rule, [])[0]
        places[:-1] = np.where(np.isnan(places[:-1]), alike, places[:-1])
    return places[codes]


def _match(frame: Any, columns: tuple[Column, ...]) -> list[pd.Series]:
    """The frame's columns in the schema's order: by name where both have names, else by place."""
    given = [(str(name), cells) for name, cells in _as_frame(frame).items()]
    wanted = [column.name for column in columns]
    unnamed = not isinstance(frame, pd.DataFrame) or wanted == _default_names(len(wanted))
    if unnamed or wanted == [name for name, _ in given]:
        _check_width(len(given), columns)
        return [cells for _, cells in given]
    by_name = dict(given)
    for name in wanted:
        if name not in by_name:
            hint = did_you_mean(name, by_name.keys() - set(wanted))
            raise InputError(f'There is no column named "{name}".{hint}')
        if len(by_name) < len(given) and sum(name == other for other, _ in given) > 1:
            raise InputError(f'Several columns are named "{name}".')
    return [by_name[name] for name in wanted]


def _check_width(width: int, columns: tuple[Column, ...]) -> None:
    if width != len(columns):
        raise InputError(f"There are {width:,} columns, but {len(columns):,} were expected.")


def _default_names(width: int) -> list[str]:
    return [f"x{place}" for place in range(width)]


def _is_numeric_array(frame: Any) -> bool:
    return isinstance(frame, np.ndarray) and frame.ndim == 2 and frame.dtype.kind in "fiu"


def _as_frame(frame: Any) -> pd.DataFrame:
    if isinstance(frame, pd.DataFrame):
        return frame
    array = frame if isinstance(frame, np.ndarray) else np.array(frame, dtype=object)
    if array.ndim != 2:
        raise InputError(f"Expected a DataFrame or a 2-d array, not {array.ndim}-d data.")
    frame = pd.DataFrame(array, columns=_default_names(array.shape[1]))
    # An array has one dtype for all its columns, so `object` says nothing of any one of them.
    numeric = [name for name, cells in frame.items() if types.infer_dtype(cells) in NUMBERS]
    return frame.astype(dict.fromkeys(numeric, "Float64"))


def _as_labels(labels: Any) -> pd.Series:
    if isinstance(labels, pd.DataFrame) and labels.shape[1] == 1:
        return labels.iloc[:, 0]
    if np.ndim(labels) == 2 and np.shape(labels)[1] == 1:
        labels = np.ravel(labels)
    if np.ndim(labels) != 1:
        raise InputError("The labels should be one column, with a label for each row.")
    return pd.Series(labels)
