"""Each command and its Python twin, on a table as people really save one."""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fewfit
from decision_tables import orders
from project import fewfit as in_a_process
from text_tables import command

KEYS = {"target": "late", "missing": ["999"], "drop": ["remark"], "positive": "yes"}
FLAGS = ["--target", "late", "--missing", "999", "--drop", "remark", "--positive", "yes"]


def dirty(name, rows, seed, labelled=None):
    """A title, semicolons, decimal commas, units, a code for gaps, slips, copies and a formula."""
    frame = orders(rows, seed).drop(columns="chance").assign(remark="=1+1")
    frame["price"] = frame["price"].mask(frame.index % 11 == 0, 999)
    frame["clerk"] = frame["clerk"].replace({"north": "Köln", "south": "=south"})
    frame.loc[::7, "route"] = " " + frame["route"].str.upper()
    frame.iloc[-6:, 1:] = frame.iloc[:6, 1:].to_numpy()
    given = frame.assign(late=frame["late"].where(frame.index < (labelled or rows)))
    text = "Orders of May\n\n" + given.to_csv(index=False, sep=";", decimal=",")
    Path(name).write_bytes(text.encode("cp1252"))
    return frame.set_index(frame.index + 4)  # by line


def written(name):
    frame = pd.read_csv(name, keep_default_na=False)
    return frame.replace("^'(?==)", "", regex=True)


def words(text):
    return " ".join(text.split())


def test_fit_predict_evaluate_and_explain(capsys):
    dirty("t.csv", 200, 0), dirty("new.csv", 150, 1, labelled=90)
    said = command(capsys, "fit", "t.csv", *FLAGS)
    with pytest.warns(fewfit.Note) as notes:
        model = fewfit.fit("t.csv", **KEYS)
    assert model.save("own.fewfit").read_bytes() == Path("t.fewfit").read_bytes()
    assert len(notes) == len(said.partition("Trained")[0].splitlines()) > 3
    assert "--nominal" in said and "nominal=[" in " ".join(str(each.message) for each in notes)

    for flags, keywords in (
        ("", {}),
        ("--threshold 0.2", {"threshold": 0.2}),
        ("--recall 0.9 --reasons 2", {"recall": 0.9, "reasons": 2}),
        ("--costs 1,4 --unlabelled", {"costs": (1, 4), "unlabelled": True}),
        ("--top 20 --positive no --reasons 1", {"top": 20, "positive": "no", "reasons": 1}),
    ):
        said = command(capsys, "predict", "t.fewfit", "new.csv", *flags.split())
        found = model.decide("new.csv", **keywords)
        pd.testing.assert_frame_equal(found, written("new-predictions.csv"), rtol=1e-12)
        shown = model.outlook("new.csv", **keywords).text("flags")
        assert words(said.partition("Wrote")[0]) in words(shown)

    said = command(capsys, "evaluate", "t.fewfit", "new.csv", "--out", "scores.csv")
    evaluation = fewfit.load("t.fewfit").evaluate("new.csv")
    pd.testing.assert_frame_equal(evaluation.scores, written("scores.csv"), rtol=1e-12)
    assert evaluation.text("flags") in said

    command(capsys, "explain", "t.fewfit")
    page = fewfit.load("t.fewfit").explain("own.html")
    assert page.read_bytes() == Path("t-explained.html").read_bytes()


def test_next(capsys):
    truth = dirty("t.csv", 300, 0, labelled=4)["late"]
    job = fewfit.LabellingJob("own", "t.csv", **KEYS, target_score=0.6, format="csv")
    for turn in range(1, 5):
        status, rows = job.status(), job.ask(25)
        # After the first time, the folder remembers the table and the flags.
        first = ["t.csv", *FLAGS, "--target-score", 0.6, "--format", "csv"] * (turn == 1)
        said = command(capsys, "next", *first, "--count", 25)
        file = Path(f"labels/round-00{turn}.csv")
        assert file.read_bytes() == (job.folder / file.name).read_bytes()
        assert ("You can stop" in said) == status.can_stop == (turn > 3)
        job.record(truth[rows.index])
        asked = pd.read_csv(file, dtype=str, keep_default_na=False)
        asked.assign(late=truth[rows.index].to_numpy()).to_csv(file, index=False)
    last = pd.read_csv("labels/progress.csv").iloc[-1]
    assert (last["labels"], last["metric"]) == (status.labels, status.metric) == (79, "auc")
    assert [*last[["mean", "low", "high"]]] == [
        *np.round([status.mean, status.low, status.high], 6)
    ]

    command(capsys, "fit", "t.csv", *FLAGS, "--labels", "labels")
    command(capsys, "fit", "t.csv", *FLAGS, "--labels", "own", "--out", "recorded.fewfit")
    models = job.fit().save("own.fewfit"), Path("t.fewfit"), Path("recorded.fewfit")
    assert len({each.read_bytes() for each in models}) == 1


@pytest.mark.slow
def test_run_report_and_fit(tmp_path, capsys):
    dirty("t.csv", 120, 0)
    study = ["--classifiers", "W-NB-NS,W-VFI", "--repeats", 2, "--folds", 3]
    printed = in_a_process("run", "t.csv", *FLAGS, *study, cwd=tmp_path).stdout
    keywords = {"classifiers": ["W-NB-NS", "W-VFI"], "repeats": 2, "folds": 3}
    results = fewfit.run("t.csv", **KEYS, **keywords, out="own")
    for name in "alc", "curves", "best", "comparisons", "forecast":
        pd.testing.assert_frame_equal(results.table(name), fewfit.Results().table(name))
    lead = results.parts()["The answer"][0]
    assert results.recommended in lead and lead in words(printed)

    command(capsys, "fit", "results")
    assert results.fit().save("own.fewfit").read_bytes() == Path("t.fewfit").read_bytes()
    results.report.unlink()
    command(capsys, "report", "own")
    page = results.report.read_bytes()
    results.report.unlink()
    assert results.redraw().read_bytes() == page


def test_a_frame_gives_what_its_file_does():
    orders(200).drop(columns="chance").to_csv("t.csv", index=False)
    orders(50, 1).to_csv("new.csv", index=False)
    with warnings.catch_warnings(action="ignore"):
        of_file, of_frame = (fewfit.fit(each, "late") for each in ("t.csv", pd.read_csv("t.csv")))
    expected = of_file.decide("new.csv", reasons=2).assign(row=range(50))
    expected = expected.replace(r"(= \d+)\.0$", r"\1", regex=True)  # as the file spells a number
    pd.testing.assert_frame_equal(of_frame.decide(pd.read_csv("new.csv"), reasons=2), expected)
    assert of_frame.training_scores == of_file.training_scores
