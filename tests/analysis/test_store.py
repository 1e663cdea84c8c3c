"""Tables come back as they were written, and hold no formula."""

import csv

import pandas as pd
import pytest

from fewfit.analysis.store import read_record, read_scores, read_table, table_path, write_table
from fewfit.errors import InputError


@pytest.mark.parametrize(
    "names", [["NA", "null", "None", "nan"], ["007", "1e3"], ["True"], ["-A1", "'-A1", "'a", 'é,"']]
)
def test_names_and_numbers_survive(tmp_path, names):
    frame = pd.DataFrame({"dataset": names, "first": names, "mean": -0.1 - 0.2, "size": 4})
    write_table(tmp_path, "t", frame)
    pd.testing.assert_frame_equal(read_table(tmp_path, "t"), frame, check_exact=True)


@pytest.mark.parametrize("dtype", ["str", "object", "category"])
def test_no_text_starts_a_formula(tmp_path, dtype):
    texts = ["=SUM(A1)", "+1+1", "-A1", "@A1", "\t=1"]
    write_table(tmp_path, "t", pd.DataFrame({"note": pd.Series(texts, dtype=dtype), "low": -1.5}))
    with table_path(tmp_path, "t").open(newline="") as file:
        assert list(csv.reader(file))[1:] == [[f"'{text}", "-1.5"] for text in texts]
    assert read_table(tmp_path, "t")["note"].tolist() == texts


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"format": 2}', "format 2.*Upgrade"), ("{", "not the record"), ("[]", "not the record")],
)
def test_a_newer_or_broken_record_is_a_short_error(tmp_path, text, message):
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables/run.json").write_text(text)
    with pytest.raises(InputError, match=f"run.json.*{message}"):
        read_record(tmp_path)


def test_missing_or_broken_scores_are_a_short_error(tmp_path):
    with pytest.raises(InputError, match=r"scores\.parquet: no such file"):
        read_scores(tmp_path)
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables/scores.parquet").write_text("not parquet")
    with pytest.raises(InputError, match=r"scores\.parquet: not a table"):
        read_scores(tmp_path)
