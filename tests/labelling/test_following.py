"""A label follows its row through whatever happens to the table, or its row is named."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fewfit
from fewfit.datasets.formats.frame import sheet_of_frame
from fewfit.datasets.rounds.following import follow
from labelling_job import command, fill, patients
from support import ROOT

pytestmark = pytest.mark.usefixtures("here")
EVERY = patients(120)
EVERY["day"] = (pd.Timestamp("2024-01-01") + pd.to_timedelta(EVERY.index * 3, "D")).astype(str)
TABLE, TRUTH = EVERY.drop(columns="state"), EVERY["state"]


def labelled(table, **keys):
    """A job in which the rows of index 0 to 29 have their true labels."""
    table.to_csv("t.csv", index=False)
    fewfit.LabellingJob("labels", "t.csv", "state", **keys).record(
        TRUTH[:30].rename(lambda i: i + 2)
    )


def found_in(table, **how):
    """The job's labels, by the index that the table's rows had at first."""
    table.to_csv("t.csv", index=False, **how)
    labels = fewfit.LabellingJob("labels").labels
    return dict(zip(table.index[labels.index - 2], labels, strict=True))


def shuffled(table, seed=0):
    return table.sample(frac=1, random_state=seed)


def extended(table):
    more = patients(10, seed=5).drop(columns="state").set_axis(range(500, 510))
    more = more.assign(id=[f"Q{row}" for row in more.index], day="2020-01-01")
    return pd.concat([more[:3], table, more[3:]])[table.columns]


EDITS = {
    "sorted": shuffled,
    "extended": extended,
    "cut": lambda t: t.drop(index=[0, 5, 6, 50]),
    "a column added": lambda t: shuffled(t.assign(note=range(len(t)))),
    "a column removed": lambda t: shuffled(t.drop(columns="ward")),
    "columns in another order": lambda t: shuffled(t.iloc[:, ::-1]),
    "a column worked out anew": lambda t: shuffled(t.assign(dose=t["dose"] + 0.001)),
    "dates in another form": lambda t: shuffled(
        t.assign(day=pd.to_datetime(t["day"]).dt.strftime("%d/%m/%Y"))
    ),
    "one cell corrected": lambda t: t.assign(age=t["age"].mask(t.index == 4, 18.5)),
}


@pytest.mark.parametrize("has_id", [True, False])
@pytest.mark.parametrize("edit", EDITS)
def test_labels_follow_their_rows(edit, has_id):
    labelled(table := TABLE if has_id else TABLE.drop(columns="id"))
    later = EDITS[edit](table)
    assert found_in(later) == TRUTH[:30].loc[lambda t: t.index.isin(later.index)].to_dict()
    assert found_in(shuffled(table, 1), sep=";", decimal=",") == TRUTH[:30].to_dict()


def test_an_id_holds_when_every_other_cell_is_rewritten():
    texts = pd.DataFrame({"ticket": [f"T-{7 * n * n}" for n in range(120)], "age": TABLE["age"]})
    labelled(texts)
    assert found_in(shuffled(texts.assign(age=texts["age"] * 12))) == TRUTH[:30].to_dict()


def test_a_dropped_id_is_followed_and_not_kept_in_the_folder():
    labelled(TABLE, drop="id")
    assert not any(b"P00" in file.read_bytes() for file in Path("labels").iterdir())
    later = shuffled(TABLE.assign(age=TABLE["age"].mask(TABLE.index == 4, 18.5)))
    assert found_in(later) == TRUTH[:30].to_dict()


@pytest.mark.parametrize("edit", ["sorted", "cut", "extended"])
def test_ids_that_were_numbered_anew_do_not_mislead(edit):
    labelled(TABLE.assign(id=range(120)))
    later = EDITS[edit](TABLE)
    expected = TRUTH[:30].loc[lambda t: t.index.isin(later.index)].to_dict()
    assert found_in(later.assign(id=range(len(later)))) == expected


@pytest.mark.parametrize("gone", [[29], [28], [27, 28, 29]])
def test_a_counting_id_that_has_passed_to_the_next_row_takes_no_label_along(gone):
    words = np.random.default_rng(0).choice(["red", "card", "lost", "my", "when", "fee"], (120, 9))
    table = pd.DataFrame({"id": range(120), "text": map(" ".join, words), "ward": "north"})
    labelled(table)
    mended = table.assign(text=table["text"].mask(table.index == 29, table["text"] + "s"))
    assert found_in(shuffled(mended)) == TRUTH[:30].to_dict()
    later = mended.drop(index=gone)
    assert found_in(later.assign(id=range(len(later)))) == TRUTH[:30].drop(index=gone).to_dict()


def test_a_column_in_another_unit_and_a_dropped_one_that_is_gone():
    table = TABLE[["age", "ward", "day"]].assign(
        age=TABLE["age"] // 10, day=np.arange(120) % 7 + 0.5
    )
    labelled(table.assign(pay=1), drop="pay")
    assert found_in(table.assign(day=table["day"] * 10)) == TRUTH[:30].to_dict()


def test_one_column_beside_the_index_of_pandas():
    TABLE[["age"]].to_csv("t.csv")
    assert "age" in fewfit.LabellingJob("labels", "t.csv", "state").ask(1)


def test_another_table_with_the_same_ids_gets_no_label():
    labelled(TABLE.assign(id=range(120), day="2024-01-01"))
    other = patients(120, seed=9).drop(columns="state").assign(id=range(120), day="2024-01-01")
    with pytest.raises(fewfit.InputError, match="only 0 of the 30 rows"):
        found_in(other)


def test_a_row_that_was_cut_is_named_and_leaves_its_label_to_no_twin():
    table = TABLE.copy()
    table.iloc[100, 1:] = table.iloc[3, 1:]
    labelled(table)
    with pytest.warns(fewfit.Note, match="no longer has what stood in row 5,"):
        assert found_in(table.drop(index=3)) == TRUTH[:30].drop(index=3).to_dict()


def test_copies_are_named_when_the_table_moves_and_left_out_once_they_differ():
    table = TABLE.drop(columns="id")
    table.iloc[100] = table.iloc[3]
    labelled(table)
    assert found_in(table.assign(note=range(120)))[3] == TRUTH[3]  # no row has moved
    shutil.rmtree("labels")
    labelled(table)
    with pytest.warns(
        fewfit.Note, match="several unlike rows of the table now fit what stood in row 5"
    ):
        found = found_in(shuffled(table.assign(note=range(120))))
    assert found == TRUTH[:30].drop(index=3).to_dict()
    with pytest.warns(fewfit.Note, match="exact copies"):
        assert len({3, 100} & found_in(shuffled(table, 2)).keys()) == 1


def test_cells_of_several_lines_move_no_label():
    labelled(TABLE)
    TABLE.assign(note=["two\nlines", *[""] * 119]).to_csv("t.csv", index=False)
    assert fewfit.LabellingJob("labels").export()["state"].dropna().tolist() == TRUTH[:30].tolist()


def test_a_round_that_was_written_before_the_table_moved(capsys):
    TABLE.to_csv("t.csv", index=False)
    command(capsys, "next", "t.csv", "--target", "state")
    shuffled(TABLE).to_csv("t.csv", index=False)
    command(capsys, "next")
    for file in Path("labels").glob("*.xlsx"):
        fill(file, lambda lines: lines["id"].map(EVERY.set_index("id")["state"]))
    found = found_in(extended(TABLE))
    assert len(found) == 40 and found == TRUTH[[*found]].to_dict()


def test_codes_in_a_folder_of_bare_rounds_are_not_taken_for_dates():
    random = np.random.default_rng(0)
    codes = [f"{start}-{number}" for start in ("ABC", "XYZ") for number in range(10, 99)]
    table = pd.DataFrame({"code": random.permutation(codes)})
    lines = table[:20].assign(row=range(2, 22), picked="chosen", y=table["code"].str[0][:20])
    Path("labels").mkdir()
    lines[["row", "picked", "y", "code"]].to_csv("labels/round-001.csv", index=False)
    (table := table.sort_values("code")).to_csv("t.csv", index=False)
    labels = fewfit.LabellingJob("labels", "t.csv", "y", nominal="code").labels
    assert dict(zip(table["code"].iloc[labels.index - 2], labels, strict=True)) == dict(
        zip(lines["code"], lines["y"], strict=True)
    )


def test_a_folder_of_bare_rounds_is_taken_over_whole_and_goes_on_in_csv(capsys):
    shutil.copytree(ROOT / "tests/stored/format-2/with-rounds", "old")
    rounds = {file: file.read_bytes() for file in Path("old/labels").glob("round-*")}
    lines = pd.concat(map(pd.read_csv, rounds)).dropna(subset="late").set_index("row")
    said = command(capsys, "next", "old/train.csv", "--target", "late", "--labels", "old/labels")
    assert f"round-{len(rounds) + 1:03}.csv" in said
    for file, content in rounds.items():
        assert file.read_bytes() == content
        file.unlink()
    job = fewfit.LabellingJob("old/labels")
    assert job.labels[lines.index].to_dict() == lines["late"].to_dict()
    at_random = job.pool.sheet.row_numbers[job.pool.rounds.at_random]
    assert {*at_random} & {*lines.index} == {*lines.index[lines["picked"] == "random"]}


def random_table(random, rows):
    kinds = {
        "few": lambda: random.choice(["a", "b", "c"], rows),
        "some": lambda: random.integers(30, size=rows).astype(str),
        "fine": lambda: random.normal(size=rows).round(3).astype(str),
        "text": lambda: [f"word {n} of a short text" for n in random.integers(rows * 2, size=rows)],
    }
    names = random.choice([*kinds], random.integers(1, 6))
    table = pd.DataFrame({f"{name} {at}": kinds[name]() for at, name in enumerate(names)})
    ids = [None, np.arange(rows).astype(str), [f"T-{n}" for n in random.permutation(9_999)[:rows]]]
    return table if (own := ids[random.integers(3)]) is None else table.assign(id=own)


def random_edit(random, table, spare):
    edit = random.choice(["sort", "cut", "insert", "renumber", "column", "cell"])
    if edit == "sort":
        return table.sample(frac=1, random_state=random.integers(1_000))
    if edit == "cut":
        return table.drop(
            index=random.choice(table.index, random.choice([1, 3, 15]), replace=False)
        )
    if edit == "insert":
        at, new = random.integers(len(table)), spare.drop(index=table.index, errors="ignore")[:3]
        return pd.concat([table[:at], new, table[at:]]).fillna("")
    if edit == "renumber" and "id" in table and table["id"].str.isdecimal().all():
        return table.assign(id=np.arange(len(table)).astype(str))
    if edit == "column":
        return table.assign(extra=random.integers(5, size=len(table)).astype(str))
    table = table.copy()
    table.iloc[random.integers(len(table)), 0] += "9"
    return table


def outcome(seed):
    """The rows that were found, that were on another row, and that are there but were not found."""
    random = np.random.default_rng(seed)
    every = random_table(random, 130)
    before, asked = every[:100], random.permutation(100)[: random.choice([1, 4, 30])]
    table = before
    for _ in range(random.integers(1, 4)):
        table = random_edit(random, table, every[100:])
    rows = [(int(row), before.loc[row].to_dict()) for row in asked]
    places, _ = follow(rows, sheet_of_frame(table))
    # No one could tell a row from its exact copy.
    names = [name for name in before if name != "id" or not every["id"].str.isdecimal().all()]
    found = table[names].iloc[places[places >= 0]]
    same = (found.to_numpy() == before.loc[asked[places >= 0], names].to_numpy()).all(axis=1)
    wrong = ~same & (found.index != asked[places >= 0])
    return len(found), wrong.sum(), np.isin(asked[places < 0], table.index).sum()


@pytest.mark.slow
def test_no_series_of_edits_puts_a_label_on_another_row():
    found, wrong, missed = np.sum([outcome(seed) for seed in range(150)], axis=0)
    assert wrong == 0 and missed < 0.1 * found
