"""The paragraph of methods says what this run did, and credits each work for its own part."""

import pytest

from fewfit.report.study.methods import sentences
from fewfit.report.study.results import Results
from simulated_results import simulate

TWO = ["W-RF40", "W-J48"]


def methods(folder, config=(), own=("a",), versions=(), about=()):
    results = Results(simulate(folder, {"classifiers": TWO} | dict(config), own=own, sizes=(4, 16)))
    results.record["versions"] |= dict(versions)
    results.about("a").update(about)
    return dict(sentences(results))


@pytest.mark.parametrize(
    ("protocol", "about", "expected"),
    [
        ({}, {}, "We cut the rows into 10 stratified folds for cross-validation"),
        ({"resampling": "holdout"}, {}, "We held out a stratified 20% of the rows for testing"),
        (
            {},
            {"grouped": True},
            "We cross-validated in 10 folds of whole groups, balanced by class",
        ),
        ({}, {"timed": True}, "forward in time, on each of 10 periods in the later half"),
        ({"resampling": "holdout"}, {"timed": True}, "forward in time, on the latest 20%"),
    ],
)
def test_the_way_of_testing(protocol, about, expected, tmp_path):
    text = ". ".join(methods(tmp_path, {"protocol": protocol}, about=about))
    assert expected in text
    if about:
        assert "stratified" not in text and "cross-validation" not in text


def test_each_data_set_has_the_protocol_that_it_was_given(tmp_path):
    used = {"protocol": {"folds": 4, "max_test": 84}}
    said = methods(tmp_path, own=["a", "b"], about=used)
    assert {
        "On a, we cut the rows into 4 stratified folds for cross-validation",
        "On a, we tested each fit on a stratified sample of at most 84 rows",
        "On b, we cut the rows into 10 stratified folds for cross-validation",
    } <= set(said)


@pytest.mark.parametrize("resampling", ["kfold", "monte-carlo"])
def test_nadeau_and_bengio_are_cited_only_for_their_own_term(resampling, tmp_path):
    said = methods(tmp_path, {"protocol": {"resampling": resampling}})
    assert [keys for text, keys in said.items() if "fewfit's own correction" in text] == [[]]
    assert (["nadeau2003"] in said.values()) == (resampling == "monte-carlo")


def test_each_classifier_is_credited_to_its_maker(tmp_path):
    (tmp_path / "mine.py").touch()
    classifiers = [
        "W-RF40",
        {"name": "ARF", "estimator": "river.forest.ARFClassifier"},
        {"name": "mine", "estimator": "mine.py:Mine"},
        "LDA",
    ]
    versions = {"river": "0.22", "scikit-learn": "1.7"}
    said = methods(tmp_path, {"classifiers": classifiers}, versions=versions)
    assert {text: keys for text, keys in said.items() if "We trained" in text} == {
        "We trained W-RF40, from fewfit's own implementation": ["breiman2001"],
        "We trained ARF, from river 0.22": ["montiel2021"],
        "We trained mine, from our own code": [],
        "We trained LDA, from scikit-learn 1.7": ["fisher1936", "pedregosa2011"],
    }


def test_the_sentence_model_is_named(tmp_path):
    model = {"name": "some/model", "revision": "0123456789"}
    said = methods(tmp_path, own=["a", "b"], about={"text": 1, "text_model": model})
    assert any(
        text.startswith("On a, we") and text.endswith("model some/model, at revision 0123456")
        for text in said
    )
