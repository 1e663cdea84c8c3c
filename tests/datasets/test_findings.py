"""What the checks find in tables that break an assumption, and that they leave sound ones alone."""

import numpy as np
import pandas as pd
import pytest

from fewfit.protocol.splits import make_splits
from fewfit.remedies import worded
from fewfit.specs import Protocol
from reading import read

SEEDS = range(5)


@pytest.fixture
def findings(tmp_path):
    def of(frame, index=False, **options):
        of.table = read(tmp_path / "t.csv", frame.to_csv(index=index), **options)
        return {each["kind"]: each for each in of.table.findings}

    return of


def advice(finding):
    return worded(finding["remedy"], "flags")


def people(rows, seed, strength=1.0):
    """A sound table: measurements, whole numbers that repeat, categories and a date."""
    random = np.random.default_rng(seed)
    ill = random.random(rows) < 0.35
    days = pd.to_timedelta(random.integers(900, size=rows), unit="D")
    return pd.DataFrame(
        {
            "age": random.integers(18, 80, rows) + np.round(8 * strength * ill).astype(int),
            "income": random.lognormal(10, 0.6, rows).astype(int),
            "bmi": (random.normal(25, 4, rows) + 3 * strength * ill).round(1),
            "sugar": (random.normal(5, 1, rows) + strength * ill).round(2),
            "town": random.choice([f"town {letter}" for letter in "abcdefghijklmno"], rows),
            "seen": pd.Timestamp("2022-01-01") + days,
            "y": np.where(ill, "ill", "well"),
        }
    )


def visits(seed, each=3):
    random = np.random.default_rng(seed)
    frame = people(50, seed, strength=0).drop(columns=["seen", "town"])
    frame = frame.assign(who=[f"w{number}" for number in random.permutation(50)])
    frame = frame.loc[frame.index.repeat(each)].reset_index(drop=True)
    for name in "age", "income", "bmi", "sugar":
        frame[name] = (frame[name] + random.normal(0, frame[name].std() / 25, len(frame))).round(2)
    return frame.sample(frac=1, random_state=seed)


@pytest.mark.parametrize("rows", [30, 100, 1000])
@pytest.mark.slow
def test_sound_tables_have_no_finding(rows, findings):
    for seed in range(12):
        frame = people(rows, seed, strength=seed % 3)
        assert findings(frame) == {}, seed
        assert findings(frame.sort_values("y")) == {}, seed


@pytest.mark.parametrize(("rows", "columns", "values"), [(2000, 3, 3), (500, 6, 4), (300, 2, 30)])
def test_rows_that_repeat_by_chance_are_no_copies(rows, columns, values, findings):
    random = np.random.default_rng(0)
    x = np.minimum(random.geometric(2 / (values + 1), (rows, columns)), values)
    frame = pd.DataFrame(x, columns=[*"abcdef"[:columns]]).assign(y=x.sum(1) > np.median(x.sum(1)))
    assert frame.duplicated().sum() > rows / 20
    assert "copies" not in findings(frame)


@pytest.mark.parametrize("seed", SEEDS)
def test_copies_of_the_rare_class(seed, findings):
    frame = people(90, seed, strength=0)
    frame = pd.concat([frame, frame[frame["y"] == "ill"]]).sample(frac=1, random_state=0)
    frame["ticket"] = [f"T{row}" for row in range(len(frame))]
    found = findings(frame)
    assert list(found) == ["copies"]
    assert found["copies"]["seen"].startswith(f"{len(frame) - 90} of the {len(frame)} rows")
    assert "--copies apart" in advice(found["copies"])
    assert findings(frame, copies="apart") == {} and findings.table.groups is None

    assert not findings(frame)["copies"]["voids"]
    table = findings.table
    splits = make_splits(table, Protocol(folds=5, repeats=1, sizes="powers+full"))
    for test, shuffles in zip(splits.tests, splits.shuffles, strict=True):
        assert not set(map(bytes, table.x[test])) & set(map(bytes, table.x[shuffles[0]]))


def test_copies_join_the_groups_that_they_are_in(findings):
    frame = people(60, 0).assign(ward=np.arange(60) // 2)
    frame = pd.concat([frame, frame[:1].assign(ward=29)])
    findings(frame, group="ward", copies="together")
    groups = findings.table.groups
    assert len(set(groups)) == 29 and groups[1] == groups[59]


@pytest.mark.parametrize("seed", SEEDS)
def test_rows_of_one_subject(seed, findings):
    frame = visits(seed)
    assert findings(frame, group="who") == {}
    named = findings.table
    as_numbers = frame.assign(who=frame["who"].str[1:].astype(int) * 7)
    for table in frame, as_numbers:
        for options in {}, {"drop": ["who"]}:
            found = findings(table, **options)
            assert list(found) == ["subjects"] and "--plain who" in advice(found["subjects"])
            assert (findings.table.groups == named.groups).all() and not findings.table.doubts
            assert (findings.table.x == named.x).all()
    assert "nearly the same" in findings(frame.drop(columns="who"))["near copies"]["seen"]
    assert pd.Series(findings.table.groups).groupby(named.groups).nunique().mean() < 1.05
    assert findings(frame, plain=["who"], copies="apart") == {}


@pytest.mark.parametrize(("count", "each"), [(7, 20), (30, 30), (40, 5), (12, 150)])
@pytest.mark.parametrize("numbered", [False, True])
@pytest.mark.slow
def test_few_or_large_subjects_under_any_kind_of_id(count, each, numbered, findings):
    random = np.random.default_rng(count)
    who = np.repeat(np.arange(count), each)
    x = random.normal(size=(count, 4))[who] + random.normal(0, 0.3, (len(who), 4))
    frame = pd.DataFrame(x.round(3), columns=[*"abcd"])
    frame["who"] = 1000 + who if numbered else [f"P{number}" for number in who]
    frame["y"] = random.permutation(np.arange(count) % 2)[who]
    for options in {}, {"drop": ["who"]}:
        found = findings(frame, **options)
        assert list(found) == ["subjects"] and (findings.table.groups == who).all()


def test_a_record_number_does_not_hide_copies(findings):
    frame = people(90, 0, strength=0)
    frame = pd.concat([frame, frame[frame["y"] == "ill"]])
    frame["rec"] = np.random.default_rng(0).choice(10**6, len(frame), replace=False)
    assert 'every feature but "rec"' in findings(frame)["copies"]["seen"]
    findings(frame, copies="together")
    assert len(set(findings.table.groups)) == 90


@pytest.mark.parametrize("seed", SEEDS)
def test_dropping_a_leak_raises_nothing_new(seed, findings):
    frame, random = people(1000, seed), np.random.default_rng(seed)
    ended = pd.Timestamp("2025-01-01") + pd.to_timedelta(random.integers(90, size=1000), unit="D")
    assert findings(frame.assign(ended=ended.where(frame["y"] == "ill")), drop=["ended"]) == {}
    mark = (10 * frame["sugar"] + random.normal(0, 5, 1000)).round()
    assert findings(frame.assign(mark=mark, y=mark > 52), drop=["mark"]) == {}


@pytest.mark.parametrize("seed", SEEDS)
def test_whole_subjects_labelled_at_random_are_a_random_sample(seed, findings):
    frame = visits(seed, each=10)
    frame["y"] = frame["y"].where(frame["who"].str[1:].astype(int) < 25)
    assert findings(frame, group="who") == {}


def test_a_dropped_measurement_that_gives_the_class_names_no_subject(findings):
    frame = people(300, 0)
    weight = np.random.default_rng(0).integers(400, size=300)
    frame = frame.assign(weight=weight, y=weight < 150)
    assert findings(frame, drop=["weight"]) == {}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.slow
def test_a_serial_number_or_an_index_that_tells_the_class(seed, shuffled, findings):
    frame = people(100, seed, strength=0).sort_values("y")
    gaps = np.cumsum(np.random.default_rng(seed).integers(1, 4 + 10 * seed, 100))
    joined = pd.concat([part.reset_index(drop=True) for _, part in frame.groupby("y")])
    for table, name in (frame.assign(nb=gaps), "nb"), (joined.reset_index(names="at"), "at"):
        found = findings(table.sample(frac=1, random_state=0) if shuffled else table)
        assert list(found) == ["serial number"] and findings.table.kinds[name] == "id"
        assert name not in [column.name for column in findings.table.schema.columns]
        assert "serial number" not in findings(table, plain=[name])
        assert findings.table.kinds[name] == "numeric"
    assert findings(people(100, seed).assign(nb=gaps)) == {}


def test_a_date_that_tells_the_class(findings):
    frame = people(100, 0)
    frame["seen"] += pd.to_timedelta(1000 * (frame["y"] == "ill"), unit="D")
    assert "--time seen" in advice(findings(frame)["date"])
    assert "date" not in findings(frame, time="seen")


def test_likely_leaks_are_flagged_and_kept(findings):
    random = np.random.default_rng(0)
    y = random.integers(2, size=100)
    columns = {
        "copy": np.array(["stay", "go"])[y],
        "refund": y * 10 + random.random(100),
        "reason": np.where(y, random.random(100).astype(str), ""),
        "honest": y + random.normal(size=100),
        "pairs": [f"v{row % 80}" for row in range(100)],
    }
    assert "--drop copy,refund,reason." in advice(
        findings(pd.DataFrame(columns | {"y": y}))["leak"]
    )
    assert findings.table.x.shape == (100, 5)


@pytest.mark.parametrize("seed", SEEDS)
def test_labels_that_are_not_a_random_sample(seed, findings):
    frame = people(2000, seed)
    at_random = frame.assign(y=frame["y"].where(frame.index < 100))
    assert findings(at_random) == {}
    hard = (frame["sugar"] - 5.5).abs().rank() <= 100
    found = findings(frame.assign(y=frame["y"].where(hard | (frame.index < 30))))["chosen labels"]
    assert found["voids"] and 'in "sugar".' in found["seen"]


@pytest.mark.parametrize("slip", ["wlel", "wel", "welll", "wall", "w"])
def test_a_misspelt_class_is_left_out_and_named_with_its_row(slip, findings):
    frame = people(100, 0)
    frame.loc[17, "y"] = slip
    assert findings(frame, plain=["y"]) == {} and slip in findings.table.schema.classes
    seen = findings(frame)["misspelt class"]["seen"]
    assert len(findings.table.y) == 99 and findings.table.schema.n_classes == 2
    assert findings.table.schema.classes[findings.table.positive] == "ill"
    assert f'"{slip}" has only 1 row (row 19)' in seen and 'like "well"' in seen


@pytest.mark.parametrize(
    "names", [("stage 1", "stage 2", "stage 3"), ("type a", "type b", "type c"), "ABC"]
)
def test_a_rare_class_of_a_series_is_no_slip(names, findings):
    frame = people(100, 0).replace({"well": names[0], "ill": names[1]})
    frame.loc[17, "y"] = names[2]
    assert findings(frame) == {}


@pytest.mark.parametrize("codes", [[999], [-99], [998, 999], [-9999], [1234]])
def test_codes_for_a_missing_value(codes, findings):
    frame = people(100, 0)
    frame.loc[:5, "age"] = np.resize(codes, 6)
    remedy = advice(findings(frame)["missing codes"])
    assert ",".join(map(str, codes)) + "." in remedy and "--missing" in remedy


def test_a_real_99_is_no_code(findings):
    frame = people(100, 0)
    frame.loc[:5, "age"] = 99
    assert findings(frame) == {}
