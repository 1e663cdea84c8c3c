"""Which columns are text, and that each text arrives as it was written."""

import numpy as np
import pandas as pd
import pytest

from fewfit.datasets.prepare import prepare
from fewfit.datasets.sheets import limits
from fewfit.datasets.table import Table
from fewfit.errors import InputError
from fewfit.remedies import worded
from fewfit.specs import DatasetSpec
from support import SHARED, needs_shared
from text_tables import messages, table_of

ROWS = np.arange(60)
WORDS = ["red", "old", "big", "shy", "wet", "new", "odd", "raw"]
AWKWARD = [
    'She said "no", twice',
    "two\nlines,\n\nand a gap",
    "é  ",
    "=1+1",
    "a;b\tc",
    "a <b and c> d",
]


def kinds_of_text(table):
    return [table.schema.columns[place].name for place in table.schema.texts]


@pytest.mark.parametrize(
    ("name", "cells", "is_text"),
    [
        ("review", [f"it was {WORDS[n % 8]} and {WORDS[n // 8]}" for n in ROWS], True),
        ("title", [f"The {WORDS[n % 8]} {WORDS[n // 8]}" for n in ROWS], True),
        ("评论", ["这个东西" + chr(0x4E00 + n) + "很好用" for n in ROWS], True),
        ("name", [f"{WORDS[n % 8]} {WORDS[n // 8]}" for n in ROWS], False),
        ("姓名", ["王" + chr(0x4E00 + n) + "明" for n in ROWS], False),
        ("phone", [f"+44 20 7946 0{n:03}" for n in ROWS], False),
        ("answer", [f"I {WORDS[n % 4]} agree with this statement" for n in ROWS], False),
        ("order id", [f"X {WORDS[n % 8]} {WORDS[n // 8]}" for n in ROWS], False),
    ],
)
def test_prose_is_found_and_names_codes_and_answers_are_not(name, cells, is_text, tmp_path):
    frame = pd.DataFrame({name: cells, "size": ROWS % 7, "topic": ROWS % 2})
    assert kinds_of_text(table_of(frame, tmp_path)) == [name] * is_text


@pytest.mark.parametrize("option", ["drop", "nominal"])
def test_an_option_overrules_what_a_column_looks_like(option, tmp_path):
    table = table_of(messages(80), tmp_path, **{option: ["message"]})
    assert not table.schema.texts
    with pytest.raises(InputError, match="cannot both hold"):
        table_of(messages(80), tmp_path, text=["message"], **{option: ["message"]})


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "parquet"])
def test_texts_arrive_as_written_and_gaps_as_gaps(suffix, tmp_path):
    cells = [*AWKWARD, "", "N/A", "nan", "none", AWKWARD[0], "the last"]
    frame, path = pd.DataFrame({"said": cells, "topic": list("ab") * 6}), tmp_path / f"t.{suffix}"
    if suffix == "xlsx":
        with pd.ExcelWriter(path, engine="openpyxl") as writer:
            frame.to_excel(writer, index=False)
            writer.book.active["A5"].data_type = "s"  # typed as text, and no formula
    elif suffix == "parquet":
        frame.to_parquet(path)
    else:
        frame.to_csv(path, index=False, sep="," if suffix == "csv" else "\t")
    prepare(DatasetSpec("t", str(path), target="topic", text=["said"]), []).save(tmp_path / "t.npz")
    table = Table.load(tmp_path / "t.npz")
    expected = ["" if cell in ("N/A", "nan") else cell for cell in cells]
    assert table.schema.texts[0].cells(table.x[:, 0]) == expected
    assert table.readings[0]["detail"].endswith("8 different texts; 3 missing")


def test_a_tsv_file_without_quoting_keeps_every_row_and_every_quote(tmp_path):
    cells = ['"Come in', "she said", 'and sat."', '"Why" is all', 'a "b"', '"', '"never closed']
    lines = [f"{cell}\t{row % 2}\r\n" for row, cell in enumerate([*cells, '"as ""Excel"" does"'])]
    (tmp_path / "t.tsv").write_text("said\ttopic\r\n" + "".join(lines), newline="")
    table = prepare(DatasetSpec("t", str(tmp_path / "t.tsv"), target="topic", text=["said"]), [])
    assert table.schema.texts[0].cells(table.x[:, 0]) == [*cells, 'as "Excel" does']
    assert list(table.y) == [0, 1] * 4 and not table.notes


def test_messages_of_several_lines_are_not_taken_for_rows_between_stray_quotes(tmp_path):
    frame = messages(300)[["ticket", "topic", "message"]]
    assert not any("stray" in note for note in table_of(frame, tmp_path, text=["message"]).notes)


def test_a_stored_table_is_not_cut_into_terms_again(tmp_path, monkeypatch):
    table = table_of(messages(40), tmp_path, text=["message"])
    table.save(tmp_path / "t.npz")
    monkeypatch.delattr("fewfit.text.texts.terms_of")
    (stored,), (made,) = (t.schema.texts.values() for t in (Table.load(tmp_path / "t.npz"), table))
    assert (stored.terms.hashes == made.terms.hashes).all()
    assert (stored.terms.strengths != made.terms.strengths).nnz == 0


def test_too_much_text_is_refused_before_it_is_cut(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TEXT", 1_000)
    with pytest.raises(InputError, match=r"table\.csv: it has more than 1,000 characters of text"):
        table_of(messages(40), tmp_path, text=["message"])


def test_copied_messages_stay_together_even_as_the_only_column(tmp_path):
    frame = messages(60)[["message", "topic"]]
    assert not table_of(frame, tmp_path, text=["message"]).findings
    twice = pd.concat([frame, frame])
    (found,) = table_of(twice, tmp_path, text=["message"]).findings
    assert (found["kind"], found["voids"]) == ("copies", False)
    together = table_of(twice, tmp_path, text=["message"])
    assert (together.groups[:60] == together.groups[60:]).all()


def test_short_texts_that_repeat_are_in_doubt_unless_they_are_named_as_groups(tmp_path):
    said = [f"{one} {other}" for one in WORDS[:5] for other in WORDS[:5]]
    frame = pd.DataFrame({"said": said, "topic": np.random.default_rng(0).choice([*"ab"], 25)})
    frame = pd.concat([frame] * 4).assign(size=np.random.default_rng(1).random(100))
    table = table_of(frame, tmp_path, text=["said"])
    assert len(set(table.groups)) == 25 and table.doubts == [{"column": "said", "words": 0}]
    assert worded(table.findings[0]["remedy"], "flags").endswith("add --plain said.")
    grouped = table_of(frame, tmp_path, text=["said"], group="said")
    assert not grouped.findings and len(set(grouped.groups)) == 25 and grouped.schema.texts


@needs_shared
@pytest.mark.parametrize(
    ("file", "target", "column"),
    [
        ("banking77.csv", "category", "text"),
        ("dress-codes.csv", "type", "item"),
        ("ucla-courses.csv", "special_topic", "course"),
        ("lego-sets.csv", "packaging", "set_name"),
    ],
)
@pytest.mark.slow
def test_the_text_of_real_tables_is_found(file, target, column):
    spec = DatasetSpec("t", str(SHARED / "text" / file), target=target)
    assert kinds_of_text(prepare(spec, [])) == [column]
