"""Markup is no words, an emoji is one, and so is each tag of a list."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from fewfit.datasets.new_rows import read_like
from reading import cells, csv_text, kinds, read, read_later
from text_tables import command, predictions

TAGS = ["sea view", "pool", "wi-fi", "café", "lift", "free parking"]
WORDS = ["sea_view", "pool", "wi_fi", "café", "lift", "free_parking"]
PLACES = [
    each[::-1] if each[0] % 2 else each for n in (1, 2, 3) for each in combinations(range(6), n)
]
FILLERS = ["please", "today", "about", "order", "could", "check", "again", "team", "week"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.csv"


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ('<p style="margin:0">Too&nbsp;<b>l</b>ate</p><p>1 < 2</p>', "Too late 1 < 2"),
        ("<style>p {color: red}</style><!-- x -->one<br>two<![if x]><![y[]>", "one two"),
        ("&lt;p&gt;fish &amp;amp; chips&lt;/p&gt;", "fish & chips"),
        ("it&#39;s R&D &copy=1", "it's R&D &copy=1"),
        ("[b]bold[/b] and [sic]", "bold and [sic]"),
        ("good👍🏽👍 ❤️", "good thumbs_up_sign thumbs_up_sign heavy_black_heart"),
        ("🇩🇪 oh :(", "flag_de oh slightly_frowning_face"),
        ("<div></div>", None),
        *((text, text) for text in ("a < b and c > d", "a<b and c>d", "List<int>, <me@x.org>")),
    ],
)
def test_a_text_is_read_as_it_is_seen(path, tmp_path, written, seen):
    table = read(path, csv_text(a=[written, "other"]), text=["a"])
    assert cells(table, "a") == [seen, "other"]
    rows = read_later(table, tmp_path / "new.csv", csv_text(a=[written]))
    assert rows.texts[0].texts.cells(rows.x[:, 0]) == [seen or ""]


def test_a_reading_without_the_rule_keeps_texts_as_written(path):
    table = read(path, csv_text(a=["<b>x</b> 👍", "other"]), text=["a"])
    readings = [{key: each[key] for key in ("name", "kind", "detail")} for each in table.readings]
    assert read_like(path, readings, table.schema).texts[0].texts.strings[0] == "<b>x</b> 👍"


def test_prose_is_found_under_its_markup_and_among_emoji(path):
    markup = [
        f"<td width='{n}00000000000000'>{'&#32;'.join(FILLERS[:5])}{n}</td>" for n in range(40)
    ]
    emoji = ["".join(chr(0x1F600 + n + step) for step in (0, 7, 9)) for n in range(40)]
    table = read(path, csv_text(a=markup, b=emoji))
    assert kinds(table) == {"a": "text", "b": "text", "y": "target"}


@pytest.mark.parametrize("repeats", [1, 8])
@pytest.mark.parametrize(
    "join", [*(mark.join for mark in ("|", "; ", ", ", ",", " / ")), json.dumps, str]
)
def test_each_tag_is_a_word(path, join, repeats):
    table = read(path, csv_text(a=[join([TAGS[at] for at in own]) for own in PLACES] * repeats))
    assert cells(table, "a") == [" ".join(sorted(WORDS[at] for at in p)) for p in PLACES] * repeats


def test_lists_in_parquet_are_tags(tmp_path):
    frame = pd.DataFrame({"a": [[TAGS[at] for at in own] for own in PLACES]})
    frame.assign(y=frame.index % 2).to_parquet(tmp_path / "a.parquet")
    assert cells(read(tmp_path / "a.parquet"), "a")[6] == "pool sea_view"


@pytest.mark.parametrize(
    "texts",
    [
        [f"{town}, {state}" for town in FILLERS for state in ("TX", "OH", "CA")],
        [f"{one}/{other}" for one in FILLERS[:5] for other in FILLERS[:5] if one != other],
        ["No", "Yes, often", "Yes, once", "No, never", "Yes"],
        [f"{a}, I {b} my {c} parcel, thanks." for a, b, c in combinations(FILLERS, 3)],
    ],
)
def test_other_cells_with_separators_are_no_tags(path, texts):
    assert cells(read(path, csv_text(a=texts * 4)), "a") == texts * 4


def emoji(random, is_yes):
    return " ".join(random.choice(FILLERS, 9)) + random.choice(list("😍🎉" if is_yes else "😡👎"))


def tags(random, is_yes):
    return "|".join(random.permutation([*random.choice(FILLERS, 3), *["sea view"] * is_yes]))


@pytest.mark.parametrize(
    ("cell", "reason"), [(emoji, '"party_popper"'), (tags, '"sea_view"')], ids=["emoji", "tags"]
)
def test_a_model_learns_them_and_a_round_shows_the_cell(
    tmp_path, monkeypatch, capsys, cell, reason
):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": [cell(random, n % 2) for n in range(100)], "y": ["no", "yes"] * 50})
    frame[:40].to_csv("a.csv", index=False)
    command(capsys, "fit", "a.csv", "--target", "y")
    found = predictions(capsys, "a.fewfit", frame[40:], "--reasons", 1)
    assert found["predicted"].tolist() == frame["y"][40:].tolist()
    assert any(each.startswith(f"a: {reason}") for each in found.iloc[:, -1])
    command(capsys, "next", "a.csv", "--target", "other")
    assert pd.read_excel("labels/round-001.xlsx")["a"].isin(frame["a"]).all()
