"""Terms, ridge regression and FewFit's weights, against scikit-learn and worked examples."""

from collections import Counter
from dataclasses import replace

import hypothesis
import numpy as np
import pandas as pd
import pytest
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import roc_auc_score

from fewfit.classifiers.build import build, from_algorithm, from_estimator
from fewfit.classifiers.learner import for_texts_of
from fewfit.classifiers.text import ridge, summarised, views
from fewfit.classifiers.text.worth import Prior, levelled_weights
from fewfit.datasets.from_frame import frame_from_table, table_from_frame
from fewfit.datasets.text_columns import narrowed, without_texts
from fewfit.errors import Refusal
from fewfit.study.registry import classifier_spec, groups
from fewfit.text.terms import HASHES, WORD, terms_of
from support import random_table
from text_tables import messages

FEWFIT = from_algorithm("blend", {})


def text_table(texts, labels):
    return table_from_frame(pd.DataFrame({"text": texts}), labels, "text")


@pytest.fixture(scope="module")
def shop():
    frame = messages(400)
    return text_table(frame["message"], frame["topic"])


def probabilities(learner, table, rows):
    fitted = learner.fit(table.x[:rows], table.y[:rows], table.task, 0)
    return fitted.predict(table.x[rows:]).probabilities


def drawn(table, rows):
    (seen,) = views.learn_views(table.schema.texts, table.x[:rows], 0, table.schema.n_classes)
    return seen


def test_the_draw_has_the_similarities_of_scikit_learn_s_tf_idf(shop):
    texts = shop.schema.texts[0].cells(shop.x[:40, 0])
    kinds = [{"token_pattern": WORD, "ngram_range": (1, 2)}, {"analyzer": "char_wb"}]
    kinds[1]["ngram_range"] = (2, 5)
    weigh = TfidfTransformer(sublinear_tf=True, norm=None).fit_transform
    words, runs = (weigh(CountVectorizer(**kind).fit_transform(texts)).toarray() for kind in kinds)
    theirs = np.hstack([2 * words, runs])
    theirs /= np.linalg.norm(theirs, axis=1, keepdims=True)
    np.testing.assert_allclose(views.similarities(drawn(shop, 40)[1]), theirs @ theirs.T, atol=1e-5)


@hypothesis.settings(max_examples=60, deadline=None, derandomize=True)
@hypothesis.given(st.lists(st.text("ab .é我ก😀\u093e\n", max_size=30), min_size=1, max_size=5))
@hypothesis.example(["", "a" * 999, "many words " * 20_000, "in two parts"])
def test_terms_have_scikit_learn_s_hashes_which_saved_models_hold(texts):
    hashes, strengths = terms_of(texts)
    kinds = [{"token_pattern": WORD, "ngram_range": (1, 2)}, {"analyzer": "char_wb"}]
    kinds[1]["ngram_range"] = (2, 5)
    plain = {"n_features": HASHES, "alternate_sign": False, "norm": None}
    words, runs = (HashingVectorizer(**plain, **kind).transform(texts) for kind in kinds)
    for row in range(len(texts)):
        own, said, cut = strengths[[row]], words[row], runs[row]
        assert hashes[own.indices].tolist() == [*said.indices, *HASHES + cut.indices]
        theirs = [*2 * (1 + np.log(said.data)), *1 + np.log(cut.data)]
        np.testing.assert_allclose(own.data, theirs, rtol=1e-6)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don't go", 4),
        ("我的问题", 4),
        ("ไทย", 3),
        ("यह बहुत अच्छा", 3),
        ("ok 😀👍", 3),
        ("Это не то", 3),
    ],
)
def test_words_are_found_in_any_script(text, words):
    hashes, strengths = terms_of([text])
    assert (hashes[strengths[[0]].indices] < HASHES).sum() == words + words - 1  # and their pairs


def test_case_line_ends_and_the_encoding_of_accents_change_no_term():
    strengths = terms_of(["Café au\r\nlait", "CAFE\u0301\u00a0au lait\u200b ", "cafe au lait"])[1]
    one, same, other, _ = strengths.toarray()
    assert (one == same).all() and (one != other).any()


def test_the_regression_and_its_held_out_scores_are_scikit_learn_s(shop):
    view, rows = drawn(shop, 30)
    members, cells = np.eye(4)[shop.y[:30]], rows.toarray().astype(float)
    theirs = Ridge(alpha=ridge.PENALTY_ON_TERMS * cells.var(axis=0, ddof=1).sum())
    linear, held_out = ridge.fit_exactly(view, rows, members)
    new = view.rows(shop.schema.texts, shop.x[30:60])
    expected = theirs.fit(cells, members).predict(new.toarray()) - members.mean(axis=0)
    np.testing.assert_allclose(linear.of(new), expected, atol=1e-4)
    np.testing.assert_allclose(ridge.fit_by_steps(view, rows, members).of(new), expected, atol=5e-3)
    for row in range(30):
        rest = np.delete(members, row, axis=0)
        said = theirs.fit(np.delete(cells, row, axis=0), rest).predict(cells[[row]])[0]
        np.testing.assert_allclose(held_out[row], said - rest.mean(axis=0), atol=1e-4)


def test_the_dense_columns_are_mean_similarities(shop):
    class Keeper:
        def fit(self, x, y, schema, seed):
            self.schema = schema
            return self

        def predict(self, x):
            return x

    keeper, (view, rows) = Keeper(), drawn(shop, 40)
    fitted = summarised.fit_summarised(keeper, shop.x[:40], shop.y[:40], shop.task, 0)
    alike = (view.rows(shop.schema.texts, shop.x[40:50]) @ rows.T).toarray()
    for column, given in zip(keeper.schema.columns, fitted.predict(shop.x[40:50]).T, strict=True):
        own = shop.y[:40] == shop.schema.classes.index(column.name.removeprefix("text like "))
        np.testing.assert_allclose(given, alike[:, own].mean(1) - alike.mean(1), atol=1e-6)
    assert len(keeper.schema.columns) == 4


def test_a_weight_is_the_logistic_slope_given_rows_enough_and_none_for_noise():
    random = np.random.default_rng(0)
    telling, noise = random.normal(size=(2, 4000))
    y = (random.random(4000) < 1 / (1 + np.exp(2 - 1.5 * telling))).astype(int)
    said = np.array([np.column_stack([0 * each, each]) for each in (telling, noise)])
    even = Prior(np.arange(0, 3, 0.05), np.full(60, 1 / 60))
    weights, intercepts = levelled_weights([even, even], said, np.bincount(y) / 4000, y)
    theirs = LogisticRegression(C=1e6).fit(telling[:, None], y)
    assert weights == pytest.approx([theirs.coef_[0, 0], 0], abs=0.08)
    assert np.diff(intercepts) == pytest.approx(theirs.intercept_, abs=0.1)


@pytest.mark.parametrize("name", ["FewFit", "W-RF10", "LDA"])
def test_no_text_outside_the_draw_changes_a_prediction(name, shop):
    """Nor does cutting the new texts on their own, as `predict` does."""
    learner = build(classifier_spec(name))
    x, schema = narrowed(shop.x[:32], shop.task)
    new, own = narrowed(shop.x[32:40], shop.task)
    alone = for_texts_of(learner.fit(x, shop.y[:32], schema, 0), own).predict(new).probabilities
    np.testing.assert_allclose(alone, probabilities(learner, shop, 32)[:8], atol=1e-5)


@pytest.mark.parametrize("name", groups()["default"])
def test_every_classifier_learns_from_text(name, shop):
    found = probabilities(build(classifier_spec(name)), shop, 200)
    assert roc_auc_score(shop.y[200:], found, multi_class="ovr") > 0.75


@pytest.mark.parametrize("learner", [FEWFIT, from_estimator(LogisticRegression())])
@pytest.mark.parametrize(
    "texts",
    [
        ["a", None, None, None, None, "b", None, None, None, None],
        [None] * 10,
        ["same"] * 10,
        list("abcdefghij"),
        ["😀", "\u200b", "?", "!", "\x00", "\ud83d", "—", "…", "'", '"'],
    ],
)
def test_scores_are_finite_on_draws_that_say_nothing(learner, texts):
    table = text_table(pd.Series(texts, dtype=object), list("xyxyzxyxyz"))
    for rows in 2, 3, 5, 8:
        found = probabilities(learner, table, rows)
        assert (found >= 0).all() and found.sum(axis=1) == pytest.approx(1)
    try:
        one_class = learner.fit(table.x[[0, 2]], table.y[[0, 2]], table.task, 0)
    except Refusal:
        assert learner is not FEWFIT
    else:
        assert (one_class.predict(table.x).probabilities.argmax(axis=1) == 0).all()


def test_a_gap_can_tell_the_class_and_is_not_the_word_nan():
    table = text_table([*[None, "fine, thanks"] * 10, None, "nan"], ["no", "yes"] * 11)
    gap, word = probabilities(FEWFIT, table, 20)[:, 0]
    assert gap > 0.9 and word == pytest.approx(0.5, abs=0.05)


def test_the_end_of_a_long_text_counts():
    random = np.random.default_rng(0)
    start = " ".join(f"word{number}" for number in random.integers(300, size=600))
    ends = [f"{start}. Case {row} was {('lost', 'won')[row % 2]}." for row in range(60)]
    table = text_table(ends, np.arange(60) % 2)
    assert (probabilities(FEWFIT, table, 20).argmax(axis=1) == table.y[20:]).all()


def test_a_language_without_spaces_is_learnt():
    random = np.random.default_rng(0)
    filler = ["".join(random.choice(list("的一是在有我他这中大来上个"), 6)) for _ in range(200)]
    texts = [filler[row] + ("退款", "快递")[row % 2] + filler[100 + row] for row in range(100)]
    table = text_table(texts, np.arange(100) % 2)
    assert roc_auc_score(table.y[16:], probabilities(FEWFIT, table, 16)[:, 1]) > 0.95


def test_useless_text_costs_little_and_useless_columns_do_not_drown_the_text():
    numbers, y = frame_from_table(random_table(600, numeric=2, nominal=6))
    shop = messages(600)
    beside_noise = table_from_frame(numbers.assign(text=shop["message"]), y, "text")
    is_delivery = shop["topic"] == "delivery"
    among_noise = table_from_frame(numbers.assign(text=shop["message"]), is_delivery, "text")
    pairs = (beside_noise, without_texts(beside_noise))
    for whole, best in pairs, (among_noise, text_table(shop["message"], is_delivery)):
        found = [
            roc_auc_score(t.y[128:], probabilities(FEWFIT, t, 128)[:, 1]) for t in (whole, best)
        ]
        assert found[1] > 0.9 and found[0] > found[1] - 0.005


def test_a_draw_past_the_exact_solver_has_probabilities_that_can_be_believed():
    frame, random = messages(2600), np.random.default_rng(0)
    wrong = random.random(2600) < 0.2
    table = text_table(frame["message"], (frame["topic"] == "delivery") ^ wrong)
    found = probabilities(FEWFIT, table, 1600)
    right = (found.argmax(axis=1) == table.y[1600:]).mean()
    assert right > 0.73 and found.max(axis=1).mean() == pytest.approx(right, abs=0.05)


def test_a_class_that_the_draw_lacks_is_likelier_for_its_own_rows(shop):
    rare = Counter(shop.y).most_common()[-1][0]
    order = np.argsort(np.where(shop.y == rare, 400, np.arange(400)), kind="stable")
    table = replace(shop, x=shop.x[order], y=shop.y[order])
    assert roc_auc_score(table.y[64:] == rare, probabilities(FEWFIT, table, 64)[:, rare]) > 0.65
