"""Query strategies in a study, and `fewfit.next_rows`."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy

import fewfit
from fewfit.api.curves import score_table
from fewfit.classifiers.build import build
from fewfit.errors import InputError
from fewfit.fingerprints.identity import of_classifier
from fewfit.protocol.chosen import batch_ends
from fewfit.protocol.draws import describe_draws, kept_draws, splits_of
from fewfit.protocol.splits import Split, make_splits, training_rows
from fewfit.specs import Protocol
from fewfit.strategies import coverage
from fewfit.strategies.build import build_strategy
from fewfit.strategies.names import STRATEGIES
from fewfit.strategies.question import Question
from fewfit.study.registry import resolve_classifiers
from support import ROOT, random_table

PROTOCOL = Protocol(folds=2, repeats=2, sizes=[2, 8, 24])
TABLE = random_table(rows=120, classes=3, missing=0.05)
MINE = """
import numpy as np

class Mine:
    def __init__(self, sign=1):
        self.sign = sign

    def query(self, X, y, clf, candidates, batch_size):
        second, first = np.sort(clf.predict_proba(X[candidates]))[:, -2:].T
        order = np.argsort(self.sign * -(1 - (first - second)), kind="stable")
        return candidates[order[:batch_size]]
"""


def spec_of(query, start=ROOT, base="FewFit", **keys):
    return resolve_classifiers([{"name": "it", "base": base, "query": query, **keys}], start)[0]


def draws(spec, table=TABLE, protocol=PROTOCOL):
    return splits_of(spec, build(spec), table, make_splits(TABLE, protocol), protocol)


def question(table, labelled):
    y = np.where(np.arange(len(table.y)) < labelled, table.y, -1)
    return Question(table.x, y, np.flatnonzero(y < 0), table.task, build(spec_of(None)), 0)


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)  # as importing the file would, but only for this test

    def write(source=MINE, **keys):
        (tmp_path / "mine.py").write_text(source)
        return spec_of("mine.py:Mine", tmp_path, **keys)

    return write


@pytest.mark.parametrize("query", [*STRATEGIES, "own"])
@pytest.mark.parametrize("how", ["random", "stratified"])
def test_a_strategy_sees_no_label_that_it_has_not_asked_for(query, how, own):
    spec, protocol = own() if query == "own" else spec_of(query), replace(PROTOCOL, draws=how)
    asked = draws(spec, protocol=protocol).draw(Split(1, 24, 0))
    assert len(set(asked)) == 24 and set(asked) <= set(training_rows(TABLE, protocol)[1])

    # The last batch is not known when it is chosen either. Groups hold the folds as they were.
    grouped = replace(TABLE, groups=np.arange(120))
    first = splits_of(spec, build(spec), grouped, make_splits(grouped, protocol), protocol)
    asked = first.draw(Split(1, 24, 0))
    y = (TABLE.y + 1) % 3
    y[asked[:16]] = TABLE.y[asked[:16]]
    x = TABLE.x.copy()
    x[first.tests[1]] = 99
    with pytest.MonkeyPatch.context() as patch:
        pools = training_rows(grouped, protocol)
        patch.setattr("fewfit.protocol.chosen.training_rows", lambda *_: pools)
        other = splits_of(spec, build(spec), replace(grouped, x=x, y=y), first, protocol)
        assert list(other.draw(Split(1, 24, 0))) == list(asked)


@pytest.mark.parametrize("query", STRATEGIES)
@pytest.mark.parametrize("labelled", [0, 1, 10, 118])
@pytest.mark.parametrize("cells", [None, 1.0, np.nan, 1e300])
def test_every_strategy_gives_a_whole_batch(query, labelled, cells):
    table = (
        TABLE
        if cells is None
        else replace(
            TABLE,
            x=TABLE.x * [cells, cells, cells, 1, 1] if cells > 1 else np.full_like(TABLE.x, cells),
        )
    )
    for count in 1, 2, 120 - labelled:
        batch = build_strategy(spec_of(query), 0)(question(table, labelled), count)
        assert len(set(batch)) == len(batch) == count and min(batch) >= labelled


def test_a_batch_may_be_larger_than_the_rows_that_are_compared():
    batch = coverage.weighted_coverage(question(random_table(rows=1500), 20), 1200)
    assert len(set(batch)) == 1200 and min(batch) >= 20


def test_random_is_the_base_classifier():
    scores = score_table(TABLE, ["FewFit", spec_of("random")], PROTOCOL)
    plain, at_random = (list(rows["auc"]) for _, rows in scores.groupby("classifier"))
    assert plain == at_random


def test_margin_and_entropy_against_their_definitions():
    asked = question(TABLE, 20)
    chances = asked.probabilities(asked.candidates)
    ordered = np.sort(chances)
    doubts = {"entropy": entropy(chances, axis=1), "margin": ordered[:, -2] - ordered[:, -1]}
    for name, doubt in doubts.items():
        expected = 20 + np.argsort(-doubt)[:9]
        assert set(build_strategy(spec_of(name), 0)(asked, 9)) == set(expected)


@pytest.mark.parametrize("seed", range(5))
def test_each_covering_pick_is_the_best_by_brute_force(seed):
    random = np.random.default_rng(seed)
    likeness, (covered, weights) = random.random((30, 30)), random.random((2, 30))
    likeness = (likeness + likeness.T) / 2
    picks = coverage._greedy(coverage.Cover(likeness, covered / 2, weights, np.ones(30)), 4)
    for step, pick in enumerate(picks):
        totals = [
            np.vstack([covered / 2, likeness[[*picks[:step], row]]]).max(0) for row in range(30)
        ]
        assert pick == np.argmax(np.array(totals) @ weights)


def test_the_first_rows_come_from_every_cluster():
    random = np.random.default_rng(0)
    cluster = random.choice(4, 3000, p=[0.55, 0.2, 0.15, 0.1])
    frame = pd.DataFrame(8 * np.eye(4)[cluster].repeat(3, axis=1) + random.normal(size=(3000, 12)))
    assert len(set(cluster[fewfit.next_rows(frame, None, 6)])) == 4


def test_a_rare_class_in_a_tail_is_found_sooner_than_at_random():
    labels_spent = []
    for seed in range(12):
        random = np.random.default_rng(seed)
        rare = random.random(1000) < 0.03
        frame = pd.DataFrame(random.normal(size=(1000, 3)) + np.outer(rare, [2.5, 0, 0]))
        labels = np.full(1000, np.nan)
        while not (labels == 1).any():
            rows = fewfit.next_rows(frame, labels, 10)
            labels[rows] = rare[rows]
        labels_spent.append((labels >= 0).sum())
    assert np.mean(labels_spent) < 10 / (1 - 0.97**10)


def test_chosen_rows_gather_at_the_boundary_and_every_fourth_is_random():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(2000, 2)))
    labels = (frame[0] > 0).where(frame.index < 200)
    distance = frame[0].abs().to_numpy()[fewfit.next_rows(frame, labels, 80)].reshape(-1, 4)
    assert np.median(distance[:, :3]) < 0.25 and np.median(distance[:, 3]) > 0.4


@pytest.mark.parametrize("gap", [None, np.nan, pd.NA, ""])
def test_next_rows_gives_positions_of_unlabelled_rows(gap):
    frame = pd.DataFrame({"a": range(10), "b": [*"xy"] * 5}, index=range(50, 40, -1))
    labels = [-1, gap, 0, gap, -1, gap, 0, gap, gap, -1]
    assert sorted(fewfit.next_rows(frame, labels, 99)) == [1, 3, 5, 7, 8]
    assert set(fewfit.next_rows(frame.to_numpy(), labels, 2)) < {1, 3, 5, 7, 8}
    assert len(fewfit.next_rows(frame, [0, 1] * 5, 2)) == 0
    with pytest.raises(InputError, match="10 rows but 9 labels"):
        fewfit.next_rows(frame, labels[1:], 2)
    with pytest.raises(InputError, match="count"):
        fewfit.next_rows(frame, labels, 0)


def test_an_own_strategy_gets_the_base_classifier(own):
    split = Split(0, 24, 1)
    margin = list(draws(spec_of("margin", base="W-NB-NS")).draw(split))
    assert list(draws(own(base="W-NB-NS")).draw(split)) == margin
    assert list(draws(own(base="W-NB-NS", query_params={"sign": -1})).draw(split)) != margin


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return candidates[:1]", "returned 1 rows, where 2"),
        ("return range(batch_size)", "returned 0, which is no candidate"),
        ("return candidates[:batch_size] / 1", "other than whole numbers"),
        ("pass", "other than whole numbers"),
        ("1 / 0", r"failed with 0 labels: ZeroDivisionError.*\(line 3\)"),
    ],
)
def test_a_faulty_strategy_is_named(own, body, said):
    spec = own(f"class Mine:\n    def query(self, candidates, batch_size):\n        {body}\n")
    with pytest.raises(InputError, match=f'classifier "it": the strategy mine.py:Mine.*{said}'):
        draws(spec).draw(Split(0, 8, 0))


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"query": "margins"}, 'Did you mean "margin"'),
        ({"query": "zzz"}, "should be one of random"),
        ({"query": "absent.py:Mine"}, "query: there is no file"),
        ({"query": "margin", "query_params": {"a": 1}}, "query_params is for"),
    ],
)
def test_a_faulty_query_is_refused(keys, said):
    with pytest.raises(InputError, match=said):
        spec_of(**keys)


def test_a_row_that_is_named_twice_counts_once(own):
    body = "return [candidates[0]] * batch_size"
    spec = own(f"class Mine:\n    def query(self, candidates, batch_size):\n        {body}\n")
    assert list(build_strategy(spec, 0)(question(TABLE, 20), 3)) == [20, 21, 22]


def test_the_strategies_of_scikit_activeml():
    pytest.importorskip("skactiveml")
    for name in "CoreSet", "TypiClust":
        one, again = (draws(spec_of(f"skactiveml.pool.{name}")).draw(Split(0, 8, 0)) for _ in "12")
        assert len(set(one)) == 8 and list(one) == list(again)
    theirs = spec_of("skactiveml.pool.UncertaintySampling", query_params={"method": "entropy"})
    asked = question(TABLE, 20)
    copying = build_strategy(spec_of("skactiveml.pool.MonteCarloEER"), 0)
    assert copying(question(TABLE, 117), 1)[0] >= 117
    ours = build_strategy(spec_of("entropy"), 0)(asked, 9)
    assert set(build_strategy(theirs, 0)(asked, 9)) == set(ours)


@pytest.mark.parametrize(
    "name", ["ProbabilisticAL", "EpistemicUncertaintySampling", "FourDs", "DropQuery"]
)
def test_a_strategy_of_theirs_gets_the_classifier_that_it_needs(name, recwarn):
    pytest.importorskip("skactiveml")
    table, spec = random_table(rows=120), spec_of(f"skactiveml.pool.{name}", base="W-NB-NS")
    splits = splits_of(spec, build(spec), table, make_splits(table, PROTOCOL), PROTOCOL)
    assert len(set(splits.draw(Split(0, 24, 0)))) == 24
    assert not [each for each in recwarn if "random rows" in str(each.message)]


def test_their_strategies_choose_as_they_do_alone():
    pool = pytest.importorskip("skactiveml.pool")
    from skactiveml.classifier import ParzenWindowClassifier

    x = np.random.default_rng(0).normal(size=(80, 2))
    table = replace(random_table(80, 2, 0), x=(x - x.mean(axis=0)) / x.std(axis=0))
    y = np.where(np.arange(80) < 10, table.y, np.nan)
    alone = pool.EpistemicUncertaintySampling().query(
        table.x, y, ParzenWindowClassifier(classes=[0, 1]), batch_size=5
    )
    ours = build_strategy(spec_of("skactiveml.pool.EpistemicUncertaintySampling"), 0)
    assert set(ours(question(table, 10), 5)) == set(alone)
    ours = build_strategy(spec_of("skactiveml.pool.EpistemicUncertaintySampling"), 0)
    with pytest.raises(InputError, match=r"failed with 0 labels.*only implemented for two-class"):
        ours(question(TABLE, 0), 2)


CHOOSY = """
import numpy as np

class Mine:
    def query(self, y, candidates, batch_size):
        labels = np.isfinite(y).sum()
        assert {}
        return candidates[-batch_size:]
"""


def test_a_strategy_gets_random_rows_until_it_can_answer(own):
    strategy = build_strategy(own(CHOOSY.format("labels >= 10")), 0)
    with pytest.warns(UserWarning, match="mine.py:Mine gets random rows until"):
        assert [list(strategy(question(TABLE, n), 2)) for n in (0, 8)] == [[0, 1], [8, 9]]
    assert list(strategy(question(TABLE, 12), 2)) == [118, 119]


@pytest.mark.parametrize(("needs", "labels"), [("labels > 100", 0), ("labels != 12", 12)])
def test_one_that_never_can_or_that_fails_later_is_not_hidden(own, needs, labels):
    strategy = build_strategy(own(CHOOSY.format(needs)), 0)
    with pytest.raises(InputError, match=f"failed with {labels} labels: AssertionError"):
        for labelled in 0, 8, 12:
            strategy(question(TABLE, labelled), 2)


def test_only_a_strategys_own_code_is_in_its_fingerprint(own):
    def files(spec):
        return {path.rpartition("/")[2] for path in of_classifier(spec, ROOT).files}

    assert "coverage.py" in files(spec_of("next")) - files(spec_of("margin"))
    assert not {"question.py", "chosen.py"} & files(spec_of(None))
    assert "mine.py" in files(own())
    specs = [own(), own(query_params={"sign": 2}), spec_of("margin"), spec_of("entropy")]
    assert len({of_classifier(spec, ROOT).key for spec in specs}) == 4


def test_batches_end_at_every_size():
    assert batch_ends([2, 4, 8, 16, 32, 64]) == [2, 4, 8, 12, 16, 24, 32, 48, 64]
    assert batch_ends([5, 20]) == [2, 4, 5, 8, 12, 16, 20]


def test_the_overlap_of_draws_is_counted():
    chosen = draws(spec_of("coverage"))
    alike = describe_draws(chosen, kept_draws(chosen, chosen), TABLE)
    pairs = [[set(chosen.draw(Split(fold, 24, repeat))) for repeat in (0, 1)] for fold in (0, 1)]
    within = np.mean([len(a & b) / 24 for each in pairs for a, b in combinations(each, 2)])
    assert alike["within"][-1] == pytest.approx(within) and within > 24 / 60
    assert alike["across"] == [0, 0, 0]  # two folds share no training row
    is_positive, pools = TABLE.y == TABLE.positive, training_rows(TABLE, PROTOCOL)
    found = [
        is_positive[[*d]].sum() / is_positive[pools[f]].sum() for f in (0, 1) for d in pairs[f]
    ]
    assert alike["found"][-1] == pytest.approx(np.mean(found))
