"""`fewfit.fit`, `load` and `Model`."""

import gc
import shutil
import sys
import tracemalloc
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date, datetime, time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from threadpoolctl import threadpool_info, threadpool_limits

import fewfit
from decision_tables import orders, trained
from fewfit.models import archive
from fewfit.notes import heard_by
from support import ROOT
from text_tables import messages

NEW = orders(60, seed=1)


def test_the_frame_has_the_index_and_the_ids_that_were_given():
    train, new = (each.assign(**{"order id": each.index + 7_000}) for each in (orders(100), NEW))
    new = new.set_axis([f"r{row // 2}" for row in range(60)])
    found = trained(train).decide(new, top=9)
    given = new.iloc[found["row"]]
    assert found.index.equals(given.index) and found["order id"].equals(given["order id"])


@pytest.mark.parametrize("classes", [(0, 1), (False, True), ("0", "1"), (0.5, 2.0), ("=a", "NA b")])
def test_the_predicted_classes_compare_equal_to_the_labels(classes):
    frame = orders(200, strength=3)
    frame["late"] = frame["late"].map(dict(zip(("no", "yes"), classes, strict=True)))
    trained(frame, classifier="W-NB-NS", positive=classes[1]).save("m.fewfit")
    assert (fewfit.load("m.fewfit").decide(frame)["predicted"] == frame["late"]).mean() > 0.8


NUMBERS = st.floats(allow_nan=True) | st.integers(-(2**62), 2**62) | st.floats(0, 99) | st.none()
DAYS = st.dates(date(2020, 1, 1), date(2030, 1, 1))
MOMENTS = st.builds(datetime.combine, DAYS, st.builds(time, st.integers(0, 23), st.integers(0, 59)))
ROUTES = ["sea", "SEA", " air", "road ", "rail", "", "NA", "1", 1, 1.0, True, None, "é", '="sea"']


@pytest.fixture(scope="module")
def with_codes():
    frame = orders(200).assign(zone=lambda own: own.index % 3, sure=lambda own: own["price"] > 50)
    frame = frame.assign(route=frame["route"].replace("road", "1"), tax=frame["price"] / 7)
    frame["day"] = pd.Timestamp("2024") + pd.to_timedelta(
        frame["price"] * 997 % 9_000, "h"
    ).dt.round("s")
    return trained(frame, nominal="zone", missing=["55"])


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(
    price=NUMBERS | st.sampled_from([55, 55.0, "55", "1,5", "12%", np.float32(3.5), np.int8(4)]),
    route=st.sampled_from(ROUTES),
    day=MOMENTS
    | MOMENTS.map(datetime.isoformat)
    | DAYS
    | DAYS.map(str)
    | st.sampled_from([None, pd.NaT, "2024-02-30", "1/2/2024", "1900-01-01"]),
    zone=st.sampled_from([0, 1, 2.0, "2", "02", 7, None, np.int64(1)]),
    sure=st.sampled_from([True, False, "yes", 1, None, np.True_]),
)
def test_one_dictionary_is_read_as_a_row_of_a_frame_is(with_codes, **cells):
    row = {"weight": "21 kg", "clerk": "north", "tax": 7.25, **cells}
    found, notes = [], [[], []]
    for data, own in zip((row, pd.DataFrame([row] * 2)), notes, strict=True):
        with heard_by(own.append):
            try:
                found.append(with_codes.decide(data)[:1].to_dict())
            except fewfit.InputError as error:
                found.append(str(error))
    assert found[0] == found[1] and len(notes[0]) == len(notes[1])


def test_dictionaries_and_a_row_give_what_their_frame_does(model):
    expected = model.decide(NEW, reasons=1)
    pd.testing.assert_frame_equal(
        model.decide(NEW.to_dict("records"), reasons=1), expected, check_dtype=False
    )
    pd.testing.assert_frame_equal(model.decide(NEW.loc[5], reasons=1), expected[5:6].assign(row=0))


def test_a_text_model_decides_on_a_dictionary_and_refuses_an_array():
    model = fewfit.fit(messages(120), "topic")
    found = model.decide({"channel": "chat", "message": "I forgot my password"}, reasons=1)
    assert found["predicted"][0] == "account" and "message: " in found["reason_1"][0]
    with pytest.raises(fewfit.InputError, match="decide"):
        model.probabilities(np.zeros((1, 2)))


@pytest.mark.parametrize(
    ("data", "keywords", "cause"),
    [
        (NEW, {"top": 0}, "top: should be a whole number"),
        (NEW, {"top": True}, "top: should be a whole number"),
        (NEW, {"recall": 90}, "recall: should be between 0 and 1"),
        (NEW, {"costs": 5}, r"such as \(1, 5\)"),
        (NEW, {"recall": 0.9, "costs": (1, 2)}, "only one of recall= and costs="),
        (NEW, {"reason": 2}, 'Did you mean "reasons"'),
        (NEW, {"positive": "yes"}, "positive= goes with top="),
        (NEW.drop(columns="price"), {}, 'no column named "price"'),
        ({"weight": "2 kg"}, {}, 'no column named "route"'),
        (NEW.to_dict("list"), {}, "a list of dictionaries"),
        (NEW.to_numpy(), {}, "not ndarray"),
        ([], {}, "no rows"),
        ("absent.csv", {}, "absent.csv: there is no such file"),
    ],
)
def test_a_wrong_call_names_the_keyword(data, keywords, cause, model):
    with pytest.raises(fewfit.InputError, match=cause):
        model.decide(data, **keywords)


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({}, "with target='COLUMN'"),
        ({"target": "Lat"}, 'Did you mean "late"'),
        ({"target": "late", "groups": "clerk"}, 'Did you mean "group"'),
        ({"target": NEW["late"]}, "target: should be one name"),
        ({"target": "late", "sheet": "A"}, "sheet= is for a file"),
        ({"target": "late", "classifier": make_pipeline(SVC())}, "mine.py:make"),
    ],
)
def test_a_wrong_fit_names_the_keyword(keywords, cause):
    with pytest.raises(fewfit.InputError, match=cause):
        fewfit.fit(NEW, **keywords)


def test_a_void_score_is_in_no_field_and_every_use_is_warned():
    frame = orders(200).assign(refund=lambda own: own["late"].map({"yes": "paid", "no": "none"}))
    with pytest.warns(fewfit.Note, match=r"Likely leak.*drop=\['refund'\]"):
        model = trained(frame)
    with pytest.warns(fewfit.Note, match="Likely leak") as caught:
        model.decide(frame)
    assert caught[0].filename == __file__
    outlook = model.outlook(frame, top=10, threshold=0.5)
    assert not model.training_scores and outlook.hits is outlook.recall is None
    assert "%" not in repr(model)


def test_saving_keeps_another_model_and_refuses_a_file_of_the_users(model):
    Path("mine").write_text("notes")
    with pytest.raises(fewfit.InputError, match="force=True"):
        model.save("mine")
    first = trained(NEW, classifier="W-VFI").save("m.fewfit").read_bytes()
    with pytest.warns(fewfit.Note, match="kept as"):
        model.save("m.fewfit")
    assert [each.read_bytes() for each in Path("earlier").iterdir()] == [first]
    assert Path("mine").read_text() == "notes"


def test_a_model_from_elsewhere_has_every_index_checked():
    model = trained(orders(200), classifier="W-J48")
    assert not fewfit.load(model.save("own.fewfit")).is_foreign
    nodes = model.fitted.model.nodes.copy()
    nodes["column"] = len(model.schema.columns)
    wrong = model.fitted.model._replace(nodes=nodes)
    elsewhere = replace(model, fitted=replace(model.fitted, model=wrong), is_foreign=True)
    archive.save(elsewhere, "other.fewfit")
    with pytest.raises(fewfit.InputError, match="damaged"):
        fewfit.load("other.fewfit")


def test_a_model_of_the_first_format_works_from_python_and_can_be_saved_again():
    folder = ROOT / "tests" / "stored" / "format-1" / "from-a-file"
    old = fewfit.load(shutil.copy(folder / "FewFit.fewfit", "."))
    again = fewfit.load(old.save("again.fewfit"))
    pd.testing.assert_frame_equal(*(each.decide(folder / "new.csv") for each in (old, again)))
    assert again.is_foreign and again.training_scores == old.training_scores != {}


@pytest.mark.parametrize("classifier", ["FewFit", ExtraTreesClassifier(n_estimators=5)])
@pytest.mark.slow
def test_threads_get_the_answers_of_one_and_leave_the_settings_alone(classifier):
    trained(orders(200), classifier=classifier).save("m.fewfit")
    model, rows = fewfit.load("m.fewfit", trust=True), NEW.to_dict("records")
    expected = pd.concat([model.decide(row, reasons=1) for row in rows])
    with threadpool_limits(2):
        before = threadpool_info(), np.random.get_bit_generator(), [*warnings.filters]
        with ThreadPoolExecutor(6) as pool:
            found = pd.concat(pool.map(lambda row: model.decide(row, reasons=1), rows))
        assert (threadpool_info(), np.random.get_bit_generator(), warnings.filters) == before
    pd.testing.assert_frame_equal(found, expected)


@pytest.mark.slow
def test_ever_new_values_and_their_notes_are_not_kept(model):
    def held_after(start):
        for number in range(start, start + 100):
            model.decide(NEW.loc[0].to_dict() | {"route": f"{number:040}"})
        gc.collect()
        sys._clear_type_cache()  # which keeps some thousands of names
        return tracemalloc.get_traced_memory()[0]

    with warnings.catch_warnings(action="default"):
        warnings.showwarning = lambda *_: None
        tracemalloc.start()
        first, second = held_after(0), held_after(100)
        tracemalloc.stop()
    assert second - first < 100 * 150  # a note alone takes more bytes


def test_a_notebook_shows_sentences_and_a_chart_in_which_cells_stay_text():
    frame = orders(200).replace({"yes": "<img src=x>"}).rename(columns={"route": "<b>$a$"})
    model = trained(frame)
    for shown in model, model.evaluate(frame[:50]), model.outlook(frame, top=5):
        html = shown._repr_html_()
        assert "&lt;img src=x&gt;" in html and "<img" not in html and "<b>$" not in html
    assert "<svg" in model.evaluate(frame)._repr_html_()
