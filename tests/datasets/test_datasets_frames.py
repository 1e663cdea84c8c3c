import warnings
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import fewfit
from fewfit.datasets.from_frame import encode_frame, frame_schema, table_from_frame
from fewfit.errors import InputError
from fewfit.schema import Column
from reading import cells, labels, noted


def test_dtypes_decide_and_nothing_is_dropped():
    frame = pd.DataFrame(
        {
            "id": pd.array([1, None, 3], "Int64"),
            "grade": pd.Categorical(["b", None, "a"], ["c", "a", "b"]),
            "digits": ["1", "NA", None],
            "flag": [True, False, True],
            "when": pd.to_datetime(["1970-01-02 12:00", None, "1969-12-31 00:00"]),
            "wait": pd.to_timedelta(["6h", "0h", None]),
            "blank": np.nan,
        },
        index=[7, 3, 5],
    )
    table = table_from_frame(frame, pd.Series(["z", "a", "a"], name="outcome"))
    assert {name: cells(table, name) for name in frame} == {
        "id": [1, None, 3],
        "grade": ["b", None, "a"],
        "digits": ["1", "NA", None],
        "flag": ["True", "False", "True"],
        "when": [1.5, None, -1],
        "wait": [0.25, 0, None],
        "blank": [None] * 3,
    }
    assert table.schema.columns[1].values == ("c", "a", "b")
    assert (table.schema.classes, table.positive, table.target) == (("z", "a"), 0, "outcome")


def test_declared_classes_and_unlabelled_rows():
    table = table_from_frame(np.eye(3), pd.Categorical(["a", None, "c"], ["c", "b", "a"]))
    assert (labels(table), table.schema.classes) == (["a", "c"], ("c", "a"))
    assert table.x.tolist() == [[1, 0, 0], [0, 0, 1]]
    assert noted(table, "no label")
    assert noted(table, '"b"')


def test_each_column_of_an_object_array_has_its_own_kind():
    rows = [[1.5, "u"], [None, "v"]]
    assert frame_schema(rows) == (Column("x0"), Column("x1", ("u", "v")))
    np.testing.assert_array_equal(encode_frame(rows, frame_schema(rows)), [[1.5, 0], [np.nan, 1]])


def test_new_frames_are_matched_by_name_and_value():
    columns = frame_schema(pd.DataFrame({"a": [0.5, 1], "b": pd.Categorical([10, 20])}))
    new = pd.DataFrame({"extra": 0, "b": [20.0, 30.0, None], "a": [1, 2, 3]})
    np.testing.assert_array_equal(encode_frame(new, columns), [[1, 1], [2, np.nan], [3, np.nan]])
    with pytest.raises(InputError, match=r'no column named "a"\. Did you mean "A"'):
        encode_frame(new.rename(columns={"a": "A"}), columns)
    with pytest.raises(InputError, match='"a" should hold numbers'):
        encode_frame(new.assign(a="word"), columns)


@pytest.mark.parametrize(
    ("frame", "y", "message"),
    [
        (np.eye(2), [0, 1, 0], "2 rows but 3 labels"),
        (np.ones(2), [0, 1], "2-d array"),
        (np.eye(2), np.eye(2), "one column"),
        (np.eye(2), [1, 1], "two classes"),
        (np.array([[1], [np.inf]]), [0, 1], '"x0" holds infinity'),
    ],
)
def test_faults(frame, y, message):
    with pytest.raises(InputError, match=message):
        table_from_frame(frame, y)


def test_decimals_are_numbers():
    frame = pd.DataFrame({"a": [Decimal("1.50"), None, Decimal(2)], "b": [Decimal("0.5"), 1, 2.5]})
    table = table_from_frame(frame, [0, 1, 0])
    assert (cells(table, "a"), cells(table, "b")) == ([1.5, None, 2], [0.5, 1, 2.5])
    fitted_as_values = (Column("a", ("2", "1.50")),)
    np.testing.assert_array_equal(encode_frame(frame, fitted_as_values)[:, 0], [1, np.nan, 0])


def test_zero_and_one_match_a_column_of_bool():
    def encoded(new, training):
        return encode_frame(pd.DataFrame({"a": new}), frame_schema(pd.DataFrame({"a": training})))

    np.testing.assert_array_equal(encoded([0, 1, None], [True, False]), [[1], [0], [np.nan]])
    assert encoded([True, False], pd.Categorical([0, 1])).tolist() == [[1], [0]]
    assert np.isnan(encoded([1, 2], [True, False])).all()


def test_an_index_in_another_order_is_refused():
    frame, y = pd.DataFrame({"a": np.arange(40.0)}), pd.Series([0, 1] * 20)
    protocol = {"classifiers": "W-NB-NS", "folds": 2, "repeats": 1}
    with pytest.raises(InputError, match="index of the labels is in another order"):
        fewfit.classifier("W-NB-NS").fit(frame, y[::-1])
    with pytest.raises(InputError, match="index of the labels is in another order"):
        fewfit.learning_curves(frame, y[::-1], **protocol)
    with pytest.raises(InputError, match="index of the groups is in another order"):
        fewfit.learning_curves(frame, y, groups=pd.Series(np.arange(40) // 2)[::-1], **protocol)
    with warnings.catch_warnings(action="error"):
        fewfit.classifier("W-NB-NS").fit(frame[::-1], y[::-1])
        fewfit.classifier("W-NB-NS").fit(frame.set_axis(range(20, 60)), y)
