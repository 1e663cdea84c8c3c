"""A target must hold classes, one to a row, in a table and in its rounds alike."""

import json

import numpy as np
import pandas as pd
import pytest

from fewfit.errors import InputError
from reading import csv_text, labels, read
from text_tables import command

RANDOM = np.random.default_rng(0)
HUMP = RANDOM.normal(size=300)
SEVERAL, MEASURED, CODE = "several labels in a cell", "a measurement", "often stands for no label"
REFUSED = [
    *(([*"abc", f"b{mark}a"] * 9, SEVERAL) for mark in ("; ", "|", ",", ", ", "#")),
    ([*"abc", "a/b", "c/a"] * 9, SEVERAL),
    (["late", "lost", "late lost", "lost late"] * 9, SEVERAL),
    (['["a"]', '["b"]', '["a", "b"]'] * 9, SEVERAL),
    (["a;b", "b;c", "c;a", "a;b;d"] * 9, SEVERAL),
    (["1", "2", "3", "1,2,3", "2,3"] * 9, SEVERAL),
    ([json.dumps([{"end": row, "labels": ["ab"[row % 2]]}]) for row in range(40)], "JSON"),
    ([str({"choices": ["ab"[row % 2]]}) for row in range(40)], "JSON"),
    ([0, 1, -1] * 9, CODE),
    (["0.0", "1.0", "2.0", "-1.0"] * 9, CODE),
    ([0, 1, 2, -99] * 9, CODE),
    ([1, 2, 3, 999] * 9, CODE),
    ([1, 2, 9] * 9, CODE),
    (["spam", "ham", -1] * 9, CODE),
    ((40 + 5 * (3 * HUMP).round()).astype(int).tolist(), MEASURED),
    ((50 + 10 * (1.5 * HUMP).round()).astype(int).tolist(), MEASURED),
    ((40 + (2.5 * HUMP).round()).astype(int).tolist(), MEASURED),
    ([12.99, 4.5, 80, 23.1, 7.25, 19.99], MEASURED),
    ([f"${price}" for price in (15, 20, 29, 35, 49, 60, 99)] * 9, MEASURED),
]
CLASSES = [
    [-1, 1],
    [-1, 0],
    ["-1", "0", "+1"],
    [-2, -1, 0, 1, 2],
    [*range(10)],
    [*range(1, 6)],
    [*range(1, 27)],
    [*range(100)],
    [3, 4, 5, 5, 5, 6, 6, 6, 7, 7, 8, 9],
    [5, 6, 9],
    [200, 301, 404, 500],
    ["1", "1,5", "2", "2,5", "5"],
    ["3+4", "4+3", "3+3", "4+4"],
    ["A/A", "A/G", "G/G"],
    ["white", "black", "white/black"],
    ["north", "east", "north east", "south", "south east"],
    ["Food, drink", "Arts/crafts", "Food", "Sport, other", "Arts, other"],
    ["bill|refund", "bill|invoice", "post|late", "post|lost", "bill"],
    ["[0, 10]", "[11, 20]", "[21, 30]"],
]


def content(y):
    return csv_text(z=np.arange(len(y)) % 7, y=y)


@pytest.mark.parametrize(("y", "cause"), REFUSED)
def test_what_is_no_classes_is_refused_unless_it_is_said_to_be(tmp_path, y, cause):
    with pytest.raises(InputError, match=f'a.csv: the target "y" .*{cause}.*nominal'):
        read(tmp_path / "a.csv", content(y))
    assert len(read(tmp_path / "a.csv", nominal=["y"]).schema.classes) == len(set(y))


@pytest.mark.parametrize("classes", CLASSES)
def test_true_classes_are_read(tmp_path, classes):
    y = list(map(str, classes * 12))
    assert labels(read(tmp_path / "a.csv", content(y))) == y


def test_a_missing_code_is_said_with_missing(tmp_path):
    table = read(tmp_path / "a.csv", content([0, -1, 1, 2] * 9), missing=["-1"])
    assert labels(table) == ["0", "1", "2"] * 9


@pytest.mark.parametrize("name", ["class size", "label"])
def test_a_name_alone_does_not_make_classes_of_many_numbers(tmp_path, name):
    text = csv_text(**{name: [*range(3, 60)] * 2})
    with pytest.raises(InputError, match=MEASURED):
        read(tmp_path / "a.csv", text, target=name)


def job_with(capsys, typed, target="y"):
    """A job in the working directory, whose first round has these labels."""
    pd.DataFrame({"z": np.arange(100) / 7}).to_csv("a.csv", index=False)
    words = ("a.csv", "--target", target, "--labels", "labels")
    command(capsys, "next", *words, "--count", len(typed), "--format", "csv")
    pd.read_csv("labels/round-001.csv").assign(**{target: typed}).to_csv(
        "labels/round-001.csv", index=False
    )
    return words


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ([0, 1, -1, 1], CODE),
        ([12.99, 4.5, 80, 23.1, 7.25, 19.99], MEASURED),
    ],
)
def test_rounds_are_held_to_the_same(tmp_path, monkeypatch, capsys, typed, cause):
    monkeypatch.chdir(tmp_path)
    words = job_with(capsys, typed)
    for name in "next", "fit", "run":
        assert cause in command(capsys, name, *words, status=1)
    assert len(read(tmp_path / "a.csv", labels="labels", nominal=["y"]).y) == len(typed)


@pytest.mark.parametrize("name", [str, "topic {}".format])
def test_a_round_may_meet_a_new_class_in_each_row(tmp_path, monkeypatch, capsys, name):
    monkeypatch.chdir(tmp_path)
    job_with(capsys, list(map(name, [1, *range(2, 77, 3)])), "intent")
    assert len(read(tmp_path / "a.csv", target="intent", labels="labels").schema.classes) == 26


def test_next_refuses_the_first_few_prices_of_a_table(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    prices = [15, 20, 29, 35, 49, 60, *[""] * 50]
    (tmp_path / "a.csv").write_text(csv_text(z=np.arange(56) % 7, price=prices))
    assert MEASURED in command(capsys, "next", "a.csv", "--target", "price", status=1)
