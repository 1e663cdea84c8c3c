"""FewFit with the names of its classes, and with texts that have no label."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import fewfit
from fewfit.classifiers.build import from_algorithm
from fewfit.classifiers.text.centres import fit_centres, grounds_of
from fewfit.datasets.from_frame import table_from_frame
from fewfit.errors import InputError, Note
from fewfit.labelling.choose import next_batch
from fewfit.text.names import in_words
from text_tables import command

FEWFIT = from_algorithm("blend", {})
TOPICS = ["parcel", "invoice", "password", "refund", "discount", "warranty"]
FILLERS = "please help me with my the about today again our a is there any question".split()  # noqa: SIM905


def inbox(rows=400, seed=0, shares=None):
    """Each message has a word of its topic's own, and most also have its name."""
    random = np.random.default_rng(seed)
    topics = random.choice(TOPICS, rows, p=shares)
    texts = (
        [*random.choice(FILLERS, 5), topic[::-1], *[topic] * (random.random() < 0.7)]
        for topic in topics
    )
    return pd.DataFrame({"text": [" ".join(random.permutation(t)) for t in texts], "topic": topics})


@pytest.fixture(scope="module")
def table():
    frame = inbox()
    return table_from_frame(frame[["text"]], frame["topic"], "text")


def said(table, labels, **known):
    task = replace(table.task, **known)
    fitted = FEWFIT.fit(table.x[:labels], table.y[:labels], task, 0)
    return fitted.predict(table.x[300:]).probabilities


def accuracy(table, labels, **known):
    return (said(table, labels, **known).argmax(axis=1) == table.y[300:]).mean()


@pytest.mark.parametrize(
    ("classes", "expected"),
    [
        ({"card_arrival": "", "lostCard": ""}, ("card arrival", "lost Card")),
        ({"A": "late parcels", "B": ""}, ("late parcels", "")),
        ({"refund": "money back", "other": ""}, ("refund: money back", "")),
        ({"退款": "", "物流": ""}, ("退款", "物流")),
        *[
            (dict.fromkeys(codes, ""), ())
            for codes in (["0", "1"], ["class A", "class B"], ["LABEL_0", "LABEL_1"], ["yes", "no"])
        ],
    ],
)
def test_names_become_words_and_codes_nothing(classes, expected):
    assert in_words(classes) == expected


def test_unlabelled_texts_carry_a_name_to_rows_that_lack_it(table):
    names = table.schema.classes
    assert 0.6 < accuracy(table, 0, names=names) < 0.85
    assert accuracy(table, 0, names=names, unlabelled=table.x[:300]) > 0.95


def test_labels_overrule_wrong_names(table):
    wrong = {"names": tuple(np.roll(table.schema.classes, 1)), "unlabelled": table.x[40:300]}
    assert accuracy(table, 0, **wrong) < 0.1
    assert accuracy(table, 40, **wrong) >= accuracy(table, 40) - 0.02 > 0.8


@pytest.mark.parametrize("row", [0, 7])
def test_a_held_out_score_is_that_of_centres_fitted_without_the_row(table, row):
    cells, y = table.x[:, 0], table.y[:12]
    (ground,) = grounds_of(table.schema.texts[0], 0, cells[:12], cells[12:], table.schema.classes)
    rows, rest = ground.view.rows(table.schema.texts, table.x[:12]), np.delete(np.arange(12), row)
    closed = fit_centres(ground, rows, y, np.array([row]))
    refitted = fit_centres(ground, rows[rest], y[rest], rest[:0])
    for (_, scores, _), (weights, _, _) in zip(closed, refitted, strict=True):
        np.testing.assert_allclose(scores, rows[[row]] @ weights, atol=1e-5)


def test_it_is_no_surer_of_the_unlabelled_texts_that_it_saw_than_of_new_ones():
    frame, random = inbox(400), np.random.default_rng(0)
    frame["text"] += [" " + "".join(random.choice([*"bcdfghjkqxz   "], 60)) for _ in frame.index]
    table = table_from_frame(frame[["text"]], frame["topic"], "text")
    task = replace(table.task, names=table.schema.classes, unlabelled=table.x[10:110])
    fitted = FEWFIT.fit(table.x[:10], table.y[:10], task, 0)

    def lead(model):
        sure = model.predict(table.x).probabilities.max(axis=1)
        return sure[10:110].mean() - sure[110:].mean()

    assert abs(lead(fitted)) < 0.02 and lead(replace(fitted, echoes=())) > 0.04


def test_a_class_with_no_label_is_sought():
    frame = inbox(600, shares=[0.196] * 5 + [0.02])
    table = table_from_frame(frame[["text"]], frame["topic"], "text")
    rare = table.schema.classes.index("warranty")
    y = np.where((np.arange(600) < 60) & (table.y != rare), table.y, -1)
    task = replace(table.task, names=table.schema.classes)
    batch = next_batch(lambda rows: (table.x[rows], task), y, y >= 0, 2, 0, True)
    assert table.y[batch.rows[0]] == batch.likeliest()[0, 0] == rare


@pytest.mark.parametrize("labels", [0, 1, 4])
def test_a_class_list_gives_a_model_of_every_class_before_it_has_labels(tmp_path, labels):
    frame = inbox()
    given = frame.assign(topic=frame["topic"].where(frame.index < labels))
    with pytest.warns(Note, match="A sentence model would.*text_model="):
        fewfit.fit(given, "topic", classes=TOPICS).save(tmp_path / "m.fewfit")
    model, new = fewfit.load(tmp_path / "m.fewfit"), inbox(100, seed=1)
    decided = model.decide(new[["text"]])
    assert sorted(model.classes) == sorted(TOPICS) and not model.training_scores
    assert (decided["predicted"] == new["topic"]).mean() > 0.9


def test_codes_change_nothing_and_predict_nothing():
    codes = {topic: f"T{place}" for place, topic in enumerate(TOPICS)}
    frame = inbox(60).replace({"topic": codes})
    listed, plain = (fewfit.fit(frame, "topic", **k) for k in ({"classes": [*codes.values()]}, {}))
    new = inbox(20, seed=1)[["text"]]
    pd.testing.assert_frame_equal(listed.decide(new), plain.decide(new), check_like=True)
    with pytest.raises(InputError, match="no row has a label, and the names"):
        fewfit.fit(frame.assign(topic=None), "topic", classes=[*codes.values()])


def test_a_job_predicts_from_its_descriptions_and_says_that_it_has_no_score(
    tmp_path, capsys, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    frame, codes = inbox(), [f"T{place}" for place in range(len(TOPICS))]
    frame[["text"]].to_csv("inbox.csv", index=False)
    pd.DataFrame({"class": codes, "description": TOPICS}).to_csv("classes.csv", index=False)
    first = command(capsys, "next", "inbox.csv", "--target", "topic", "--classes", "classes.csv")
    later = command(capsys, "next") + command(capsys, "export", "--out", "all.csv")
    assert "no score yet" in " ".join(first.split()) and "--text-model" in first
    assert "--text-model" not in later
    topics = pd.read_csv("all.csv")["predicted"].map(dict(zip(codes, TOPICS, strict=True)))
    assert (topics == frame["topic"]).mean() > 0.9


def test_a_misspelt_target_is_not_taken_for_a_table_without_labels():
    with pytest.raises(InputError, match='Did you mean "topic"'):
        fewfit.fit(inbox(60), "topik", classes=TOPICS)
