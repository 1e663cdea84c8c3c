"""`--accuracy`: which rows are automatic, and whether the promise holds."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

import fewfit
from decision_tables import orders
from fewfit.errors import InputError, Note
from fewfit.labelling.automating import Reliability
from fewfit.labelling.track_record import TrackRecord
from support import ROOT
from text_tables import MODEL, command, messages, needs_model

NEW = orders(3_000, seed=5)


def record_of(rows, slope, seed):
    """A model whose log odds are `slope` times too bold, and its true chance of being right."""
    random = np.random.default_rng(seed)
    said, usual = (np.sort(expit(np.abs(random.normal(0, 4, n)))) for n in (rows, 2_000))
    is_right = random.random(rows) < expit(logit(said) / slope)
    record = TrackRecord(said, is_right, 1.0, rows, usual[::-1], None, None, 0.0)
    return record, expit(logit(record.usual) / slope)


@pytest.mark.parametrize("slope", [1, 1.5])
def test_the_promise_holds_whether_or_not_the_probabilities_are_true(slope):
    held, shares = [], []
    for seed in range(20):
        record, truth = record_of(300, slope, seed)
        taken = record.usual >= Reliability(record).promise(0.95).cut
        held.append(not taken.any() or truth[taken].mean() >= 0.95)
        shares.append(taken.sum() / (np.cumsum(truth) / np.arange(1, 2_001) >= 0.95).sum())
    assert sum(held) >= 18 and np.mean(shares) > 0.55


def test_a_stop_takes_more_rows_than_a_promise_which_one_strange_row_would_undo():
    # With no mistake, 59 rows prove 95% with a risk of 5%, and 72 with one of 2.5%.
    flawless = {rows: Reliability(record_of(rows, 1e-3, 0)[0]) for rows in (58, 59, 71, 72)}
    assert [rows for rows, each in flawless.items() if each.promise(0.95).accuracy] == [59, 71, 72]
    assert [rows for rows, each in flawless.items() if each.surely_automatic(0.95)] == [72]


def test_few_labels_promise_nothing_and_say_how_many_it_takes(loaded):
    few = Reliability(record_of(40, 0.5, 0)[0])
    assert few.promise(0.95).share.mean == 0 and 20 <= few.labels_needed(0.95) <= 80
    assert Reliability(record_of(300, 9, 0)[0]).labels_needed(0.95) is None
    with pytest.warns(Note, match="300 labels cannot promise an accuracy of 99.9%"):
        assert set(loaded.decide(NEW[:50], accuracy=0.999)["route"]) == {"refer"}


def test_the_command_routes_as_python_does_and_evaluate_checks_it(capsys, model, loaded):
    NEW.to_csv("new.csv", index=False)
    said = command(capsys, "predict", model, "new.csv", "--accuracy", 0.9)
    written = pd.read_csv("new-predictions.csv")
    taken = written["route"] == "automatic"
    chance = NEW["chance"].where(written["predicted"] == "yes", 1 - NEW["chance"])
    assert chance[taken].mean() >= 0.9 > chance.mean() and f"Automatic: {taken.sum():,} of" in said
    alone = [loaded.decide(row, accuracy=0.9)["route"][0] for row in NEW[:12].to_dict("records")]
    assert alone == written["route"][:12].tolist() and len(set(alone)) == 2

    share = loaded.reliability.promise(0.95).share.mean
    assert f"{share:.0%} of the rows can be automatic" in loaded.explain("m.html").read_text()

    check = loaded.evaluate(NEW, accuracy=0.9).promise
    assert check.right == (written["predicted"] == NEW["late"])[taken].sum()
    NEW.assign(late=NEW["late"].mask(NEW.index % 5 == 0, "lost")).to_csv("later.csv", index=False)
    assert "90% is broken" in command(capsys, "evaluate", model, "later.csv", "--accuracy", 0.9)


def test_a_harder_file_gets_a_higher_cut_and_strange_rows_are_referred(loaded):
    usual = loaded.outlook(NEW, accuracy=0.9)
    sure = usual.frame.filter(like="probability").max(axis=1)
    barely = NEW[sure < usual.routing.promise.cut + 0.05]
    assert usual.routing.is_automatic[barely.index].sum() > 30
    assert not loaded.outlook(barely, accuracy=0.9).routing.is_automatic.any()
    surest = NEW.loc[sure.idxmax()].to_dict()
    routes = loaded.decide([surest, surest | {"price": 110}], accuracy=0.9)["route"]
    assert routes.tolist() == ["automatic", "refer"]


@needs_model
def test_a_new_topic_is_referred():
    every = messages(240)[["message", "topic"]]
    known, new = (every[(every["topic"] == "account") == side] for side in (False, True))
    model = fewfit.fit(known[:120], "topic", text_model=MODEL)
    shares = [model.outlook(rows, accuracy=0.8).routing.share.mean for rows in (known[120:], new)]
    assert shares[0] > 0.5 and shares[1] < 0.2


def test_what_cannot_be_promised_is_refused(loaded):
    with pytest.raises(InputError, match="only one of"):
        loaded.decide(NEW, accuracy=0.9, recall=0.9)
    with pytest.raises(InputError, match="between 0 and 1"):
        loaded.evaluate(NEW, accuracy=95)
    with pytest.raises(InputError, match="Fit it again"):
        fewfit.load(ROOT / "tests/stored/format-2/with-summary/bayes.fewfit").decide(
            NEW, accuracy=0.9
        )


def test_a_job_stops_once_its_share_can_be_automatic():
    frame = orders(1_000, strength=3).drop(columns="chance")
    job = fewfit.LabellingJob("labels", frame.drop(columns="late"), "late", accuracy=0.9)
    for count, is_enough in (20, False), (130, True):
        job.record(frame["late"][job.ask(count).index])
        assert job.status().can_stop == is_enough
    table = job.export()
    taken = table["route_by_fewfit"] == "automatic"
    assert taken.sum() >= 425 and (table["predicted"] == frame["late"])[taken].mean() >= 0.9


def test_a_stored_model_routes_as_it_did():
    folder = ROOT / "tests/stored/format-3/with-routes"
    routes = json.loads((folder / "predictions.json").read_text())["routes"]
    found = fewfit.load(folder / "bayes.fewfit").decide(folder / "new.csv", accuracy=0.9)
    assert found["route"].tolist() == routes and len(set(routes)) == 2
