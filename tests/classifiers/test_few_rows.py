"""The short cut for a frame of a few rows gives what the long way gives."""

import pickle

import numpy as np
import pandas as pd

import fewfit
from fewfit.datasets.few_rows import MOST_ROWS, encode_few
from fewfit.datasets.from_frame import encode_frame, frame_schema

CELLS = {
    "float": pd.Series([1.5, -2.0, np.nan, 1e300]),
    "narrow": pd.Series([0.1, 0.7, np.nan], dtype="float32"),
    "integer": pd.Series([1, 2, 2**62 + 1]),
    "nullable": pd.Series([1, None, 3], dtype="Int64"),
    "flag": pd.Series([True, False]),
    "word": pd.Series(["a", " b", "", None, "NA", "1"]),
    "category": pd.Series([3, 1, None], dtype="category"),
    "mixed": pd.Series([1, "1", 2.0, True, None], dtype=object),
}


def frame_of(names, rows, random):
    drawn = {name: CELLS[name].sample(rows, replace=True, random_state=random) for name in names}
    return pd.DataFrame({name: cells.reset_index(drop=True) for name, cells in drawn.items()})


def test_it_agrees_with_the_long_way_or_stands_back():
    random, taken = np.random.default_rng(0), 0
    for _ in range(150):
        names = list(random.choice(list(CELLS), random.integers(1, 4), replace=False))
        columns = frame_schema(frame_of(names, 12, random), None)
        new = frame_of(names, random.integers(1, 4), random)
        if (found := encode_few(new, columns)) is not None:
            np.testing.assert_array_equal(found, encode_frame(new, columns))
            taken += 1
    assert 50 < taken < 150


def test_a_row_alone_gets_the_probabilities_that_it_gets_among_many():
    random = np.random.default_rng(0)
    frame = frame_of(["float", "nullable", "flag", "word", "category"], 3 * MOST_ROWS, random)
    model = fewfit.classifier("FewFit").fit(frame, random.integers(3, size=len(frame)))
    alone = [model.predict_proba(frame.iloc[[row]])[0] for row in range(len(frame))]
    np.testing.assert_allclose(alone, model.predict_proba(frame), atol=1e-12)


def test_a_model_of_many_classes_stores_no_row_of_votes_for_each_leaf():
    random, labels = np.random.default_rng(0), np.arange(500) % 100
    rows = random.normal(size=(100, 4))[labels] + random.normal(0, 0.3, (500, 4))
    model = fewfit.classifier("FewFit").set_params(random_state=0).fit(rows, labels)
    assert len(pickle.dumps(model)) < 8 * model.complexity() / 5  # 8 bytes for each parameter
