"""`fewfit fit` and `fewfit predict`."""

import csv
import io
import json
import shutil
import subprocess
import sys
from contextlib import redirect_stderr
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from fewfit.analysis.store import write_table
from fewfit.cli import main
from fewfit.errors import InputError
from fewfit.files import sha256
from fewfit.models.archive import load, save
from fewfit.specs import DatasetSpec, Study, to_json
from fewfit.study.registry import classifier_spec


def run(line):
    """Its error is raised, in the words that the command would print."""
    with redirect_stderr(io.StringIO()) as printed:
        status = main(line.split())
    sys.stderr.write(printed.getvalue())
    if status:
        raise InputError(printed.getvalue().rpartition("Error: ")[2].strip())


def customers(rows, seed, classes=("stays", "leaves")):
    random = np.random.default_rng(seed)
    y = random.choice(len(classes), rows, p=[0.7, 0.3] if len(classes) == 2 else None)
    return pd.DataFrame(
        {
            "customer_id": [f"C{seed}-{row:04}" for row in range(rows)],
            "spend": np.round(random.normal(size=rows) + 1.5 * y, 3),
            "plan": np.where(random.random(rows) < 0.3 + 0.4 * (y == 1), "monthly", "yearly"),
            "churn": np.array(classes)[y],
        }
    )


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    customers(300, 0).to_csv("churn.csv", index=False)
    customers(1000, 1).drop(columns="churn").to_csv("new.csv", index=False)


@pytest.fixture
def fitted():
    run("fit churn.csv --target churn --classifier W-NB-NS")


@pytest.fixture
def study():
    dataset = DatasetSpec("churn", str(Path("churn.csv").resolve()), target="churn", drop=["plan"])
    mine = replace(classifier_spec("W-RF10"), name="007", params={"trees": 3})
    record = {
        "format": 1,
        "study": Study([dataset], [classifier_spec("W-VFI"), mine], metrics=["f1", "auc"]),
        "datasets": {"churn": {"checksums": {"churn.csv": sha256("churn.csv")}}},
    }
    rows = [
        ("f1", 256, "W-VFI", False),
        ("f1", 256, "007", True),
        ("f1", 64, "W-VFI", True),
        ("auc", 256, "W-VFI", True),
    ]
    best = pd.DataFrame(rows, columns=["metric", "size", "classifier", "recommended"])
    write_table("results", "best", best.assign(dataset="churn"))
    Path("results/tables/run.json").write_text(to_json(record))


def test_a_table_gives_a_fewfit_model_that_predicts_new_rows():
    run("fit churn.csv --target churn")
    assert load("churn.fewfit").spec.name == "FewFit"
    run("predict churn.fewfit new.csv")
    result, truth = pd.read_csv("new-predictions.csv"), customers(1000, 1)
    assert sorted(result) == [
        "customer_id",
        "predicted",
        "probability_leaves",
        "probability_stays",
        "row",
    ]
    assert result["row"].tolist() == list(range(2, 1002))
    assert result["customer_id"].tolist() == truth["customer_id"].tolist()
    assert ((result["probability_leaves"] > 0.5) == (result["predicted"] == "leaves")).all()
    assert (result["predicted"] == truth["churn"]).mean() > 0.76


def test_another_layout_gives_the_same_predictions(fitted, capsys):
    other = customers(1000, 1).iloc[:, ::-1].assign(remark="none")
    other.to_csv("other.csv", index=False, sep=";", decimal=",")
    run("predict churn.fewfit new.csv")
    run("predict churn.fewfit other.csv --out -")
    assert capsys.readouterr().out.split() == Path("new-predictions.csv").read_text().split()


@pytest.mark.parametrize(
    "change", [lambda new: new.drop(columns="spend"), lambda new: new.assign(spend="lots")]
)
def test_a_missing_or_changed_column_is_named(fitted, change):
    change(customers(20, 1)).to_csv("new.csv", index=False)
    with pytest.raises(InputError, match=r'new\.csv.*"spend"'):
        run("predict churn.fewfit new.csv")
    assert not Path("new-predictions.csv").exists()


def test_a_threshold_and_a_wanted_recall(fitted, capsys):
    run("predict churn.fewfit new.csv --threshold 0.2 --out cut.csv")
    cut = pd.read_csv("cut.csv")
    assert ((cut["probability_leaves"] >= 0.2) == (cut["predicted"] == "leaves")).all()

    leaves = customers(1000, 1)["churn"] == "leaves"
    for wanted in (0.3, 0.9):
        run(f"predict churn.fewfit new.csv --recall {wanted} --out cut.csv")
        found = (pd.read_csv("cut.csv")["predicted"][leaves] == "leaves").mean()
        assert found == pytest.approx(wanted, abs=0.1)
    assert "cannot vouch" not in capsys.readouterr().err
    run("predict churn.fewfit new.csv --recall 1")
    assert "cannot vouch" in capsys.readouterr().err


@pytest.mark.parametrize("flags", ["--recall 90", "--threshold nan", "--recall 1 --threshold 1"])
def test_a_bad_threshold_is_refused(flags):
    with pytest.raises(SystemExit):
        run(f"predict churn.fewfit new.csv {flags}")


def test_text_stays_text_and_many_classes_take_no_threshold():
    table = customers(90, 0, classes=("=SUM(A1)", "-1", "@home"))
    table["customer_id"] = "=" + table["customer_id"]
    table.rename(columns={"customer_id": "+id"}).to_csv("odd.csv", index=False)
    run("fit odd.csv --target churn --classifier W-NB-NS")
    run("predict odd.fewfit odd.csv")
    header, *rows = csv.reader(Path("odd-predictions.csv").read_text().splitlines())
    assert header[:3] == ["row", "'+id", "predicted"]
    assert rows[0][1] == "'=C0-0000"
    assert {row[2] for row in rows} == {"'=SUM(A1)", "-1", "'@home"}
    with pytest.raises(InputError, match="for two classes, and this model has 3"):
        run("predict odd.fewfit odd.csv --recall 0.9")


@pytest.mark.parametrize(
    "line",
    [
        "predict churn.fewfit new.csv --out link.csv",
        "predict churn.fewfit new.csv --out ./churn.fewfit",
        "predict churn.fewfit new.csv --out .",
        "fit churn.csv --target churn --out churn.csv",
    ],
)
def test_no_input_is_overwritten(fitted, line):
    Path("link.csv").symlink_to("new.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(InputError, match="Give --out"):
        run(line)
    assert before == {path: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    "line", ["predict churn.fewfit new.csv", "fit churn.csv --target churn --classifier W-NB-NS"]
)
def test_a_users_file_is_replaced_only_when_named_and_forced(fitted, line):
    for mine in "row,predicted,remark\n1,no,called", "a,b\n1,2", "\0\xff":
        Path("notes.csv").write_text(mine)
        with pytest.raises(InputError, match=r"notes\.csv is your own file.*--force"):
            run(f"{line} --out notes.csv")
        assert Path("notes.csv").read_text() == mine
    run(f"{line} --out notes.csv --force")
    written = Path("notes.csv").read_bytes()
    run(f"{line} --out notes.csv")  # an earlier output of its kind
    Path("notes.csv").write_text("")
    run(f"{line} --out notes.csv")
    assert Path("notes.csv").read_bytes() == written and not Path("earlier").exists()

    Path("churn.fewfit" if line.startswith("fit") else "new-predictions.csv").write_text("mine")
    with pytest.raises(InputError, match="is your own file"):
        run(f"{line} --force")
    with pytest.raises(InputError, match="is an input"):
        run(f"{line} --out {line.split()[1]} --force")


def test_a_model_is_not_replaced_by_predictions(fitted):
    shutil.copy("churn.fewfit", "other.fewfit")
    with pytest.raises(InputError, match=r"other\.fewfit"):
        run("predict churn.fewfit new.csv --out other.fewfit")


def test_predict_takes_an_encoding_and_a_sheet(capsys):
    customers(80, 0).rename(columns={"spend": "花费"}).to_csv("a.csv", index=False, encoding="gbk")
    run("fit a.csv --target churn --classifier W-NB-NS --encoding gbk")
    assert main(["predict", "a.fewfit", "a.csv"]) == 1
    assert "--encoding" in capsys.readouterr().err
    run("predict a.fewfit a.csv --encoding gbk")

    with pd.ExcelWriter("a.xlsx") as book:
        for name, rows in ("all", 80), ("few", 30):
            pd.read_csv("a.csv", encoding="gbk")[:rows].to_excel(book, sheet_name=name, index=False)
        customers(30, 0).to_excel(book, sheet_name="other", index=False)
    run("predict a.fewfit a.xlsx --sheet few --out few.csv")
    pd.testing.assert_frame_equal(pd.read_csv("few.csv"), pd.read_csv("a-predictions.csv")[:30])
    with pytest.raises(InputError, match=r'a\.xlsx: sheet "other": no column named'):
        run("predict a.fewfit a.xlsx --sheet other")


def test_a_different_model_is_kept(fitted, capsys):
    first = Path("churn.fewfit").read_bytes()
    run("fit churn.csv --target plan --classifier W-NB-NS")
    (kept,) = Path("earlier").iterdir()
    assert kept.read_bytes() == first and f"kept as {kept}" in capsys.readouterr().err
    assert load("churn.fewfit").target == "plan"


def test_running_out_of_memory_is_a_short_error(monkeypatch, capsys):
    monkeypatch.setattr("fewfit.api.training.train_model", lambda *_: np.ones(10**15))
    assert main(["fit", "churn.csv", "--target", "churn"]) == 1
    assert capsys.readouterr().err.splitlines()[-1].startswith("Error: out of memory")


def test_fit_tells_the_findings_and_a_recall_counts_groups(capsys):
    people = customers(40, 0).assign(churn=["leaves"] * 5 + ["stays"] * 35)
    people["spend"] += 9 * (people["churn"] == "leaves") + np.arange(40) / 1000
    visits = people.loc[people.index.repeat(3)].assign(visit=[1, 2, 3] * 40)
    visits.to_csv("visits.csv", index=False)
    run("fit visits.csv --target churn --classifier W-NB-NS")
    said = capsys.readouterr().err
    assert 'value of "customer_id" look like rows of one subject' in said
    assert 'Warning: Likely leak: "spend"' in said and "add --plain spend." in said

    run("fit visits.csv --target churn --classifier W-NB-NS --plain spend")
    run("predict visits.fewfit visits.csv --recall 0.9")
    said = capsys.readouterr().err
    low = binomtest(5, 5).proportion_ci(method="wilson").low
    assert (
        f"Those rows are 5 groups. On new rows like these, expect a recall of {low:.0%} to" in said
    )
    assert "groups cannot vouch for a recall above 83.3%" in said


def test_an_estimator_needs_trust(capsys):
    run("fit churn.csv --target churn --classifier LDA")
    assert "fewfit predict churn.fewfit DATA --trust" in capsys.readouterr().err
    with pytest.raises(InputError, match="--trust"):
        run("predict churn.fewfit new.csv")
    run("predict churn.fewfit new.csv --trust")
    assert len(pd.read_csv("new-predictions.csv")) == 1000


def test_a_study_gives_its_recommendation_under_its_own_rules(study, capsys):
    run("fit")
    model = load("churn.fewfit")
    assert (model.spec.name, model.spec.params, model.rows) == ("007", {"trees": 3}, 300)
    assert [column.name for column in model.schema.columns] == ["spend"]
    assert "has changed" not in capsys.readouterr().err

    customers(320, 0).to_csv("churn.csv", index=False)
    run("fit results --dataset churn --classifier W-NB-NS --out bayes")
    assert (load("bayes").spec.name, load("bayes").rows) == ("W-NB-NS", 320)
    assert "churn.csv has changed since the study" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fit --dataset chrun", 'Did you mean "churn"'),
        ("fit --classifier 0007", 'Did you mean "007"'),
        ("fit --drop spend", "--drop goes with --target"),
        ("fit churn.csv", "with --target COLUMN"),
        ("fit --target churn", "results is a folder"),
        ("fit elsewhere", "Run the study first"),
    ],
)
def test_a_wrong_call_says_what_to_do(study, line, message):
    with pytest.raises(InputError, match=message):
        run(line)


def test_a_study_of_several_data_sets_needs_a_choice(study):
    path = Path("results/tables/run.json")
    record = json.loads(path.read_text())
    record["study"]["datasets"].append({"name": "second"})
    path.write_text(json.dumps(record))
    with pytest.raises(InputError, match="--dataset: churn, second"):
        run("fit")


@pytest.mark.slow
def test_positions_in_a_model_file_are_checked_before_they_are_followed():
    run("fit churn.csv --target churn --classifier W-RF10")
    model = load("churn.fewfit")
    model.fitted.model.nodes["column"][0] = 10**9
    save(model, "churn.fewfit")
    code = "import sys; from fewfit.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", code, "predict", "churn.fewfit", "new.csv"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (
        1,
        "Error: churn.fewfit: this model is damaged. Fit it again.\n",
    )
