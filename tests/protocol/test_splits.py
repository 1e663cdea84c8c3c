from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fewfit.errors import InputError
from fewfit.protocol.description import describe
from fewfit.protocol.resampling import TooManyFolds
from fewfit.protocol.splits import Split, Splits, fit_seed, make_splits, training_sizes
from fewfit.specs import Protocol
from support import random_table


def with_counts(*counts):
    table = random_table(rows=sum(counts), classes=len(counts))
    return replace(table, y=np.repeat(np.arange(len(counts)), counts))


@pytest.mark.parametrize(
    ("rows", "largest"), [(155, 128), (270, 128), (4601, 4096), (48842, 32768)]
)
def test_sizes_are_the_papers(rows, largest):
    sizes = training_sizes(rows - -(-rows // 10), Protocol())
    assert sizes == [2**power for power in range(1, largest.bit_length())]


def test_other_sizes():
    assert training_sizes(64, Protocol()) == [2, 4, 8, 16, 32]
    assert training_sizes(20, Protocol(sizes="powers+full")) == [2, 4, 8, 16, 20]
    assert training_sizes(99, Protocol(sizes="powers+full", max_size=8)) == [2, 4, 8]
    assert training_sizes(99, Protocol(sizes=[5, 50, 500], max_size=60)) == [5, 50]
    with pytest.raises(InputError, match="asks for 50 rows, but the smallest training fold has 20"):
        training_sizes(20, Protocol(sizes=[5, 50]))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    counts=st.lists(st.integers(6, 40), min_size=2, max_size=4),
    resampling=st.sampled_from(["kfold", "holdout", "monte-carlo", "leave-one-out"]),
    draws=st.sampled_from(["random", "stratified"]),
    grouped=st.booleans(),
    seed=st.integers(0, 99),
)
def test_draws_never_touch_their_test_rows(counts, resampling, draws, grouped, seed):
    table = with_counts(*counts)
    units = np.arange(len(table.y)) // (2 if grouped else 1)
    table = replace(table, groups=units if grouped else None)
    protocol = Protocol(resampling, 3, 0.3, 2, "powers+full", draws=draws, seed=seed)
    splits = make_splits(table, protocol)
    for fold, test in enumerate(splits.tests):
        assert len(set(table.y[test])) > 1
        for repeat in range(2):
            draw = splits.draw(Split(fold, splits.sizes[-1], repeat))
            assert len(set(draw)) == splits.sizes[-1]
            assert not set(units[draw]) & set(units[test])


def test_kfold_tests_each_row_once_and_is_stratified():
    table = with_counts(70, 25, 8)
    tests = make_splits(table, Protocol()).tests
    assert sorted(np.concatenate(tests)) == list(range(103))
    counts = np.array([np.bincount(table.y[test], minlength=3) for test in tests])
    assert np.ptp(counts, axis=0).max() <= 1 and np.ptp(counts.sum(axis=1)) <= 1


def test_random_draws_are_unbiased_in_a_sorted_table_and_may_hold_one_class():
    table = with_counts(50, 50)
    labels = table.y[make_splits(table, Protocol(repeats=50)).shuffles[:, :, :2]]
    assert labels.mean() == pytest.approx(0.5, abs=0.05)
    assert (labels[..., 0] == labels[..., 1]).mean() == pytest.approx(44 / 89, abs=0.07)


def test_stratified_draws_hold_every_class_in_proportion():
    table = with_counts(180, 20)
    labels = table.y[make_splits(table, Protocol(draws="stratified")).shuffles]
    assert (labels[..., :2].sum(axis=2) == 1).all()
    assert set(labels[..., :64].sum(axis=2).ravel()) <= {6, 7}


def test_max_test_keeps_the_shares_and_leaves_the_draws_alone():
    table = with_counts(900, 100)
    whole, capped = (make_splits(table, Protocol(max_test=limit)) for limit in (None, 20))
    assert np.array_equal(whole.shuffles, capped.shuffles)
    for test, sample in zip(whole.tests, capped.tests, strict=True):
        assert set(sample) < set(test)
        assert np.bincount(table.y[sample]).tolist() == [18, 2]


def test_leave_one_out_pairs_each_row_with_the_other_class():
    table = with_counts(12, 5)
    tests = make_splits(table, Protocol("leave-one-out")).tests
    assert [row in test for row, test in enumerate(tests)] == [True] * 17
    assert all(sorted(table.y[test]) == [0, 1] for test in tests)


@pytest.mark.parametrize("resampling", ["kfold", "holdout"])
def test_forward_in_time_trains_on_the_past_alone(resampling):
    times = np.random.default_rng(0).integers(40, size=200).astype(float)
    splits = make_splits(replace(random_table(200), times=times), Protocol(resampling, folds=4))
    for test, shuffles in zip(splits.tests, splits.shuffles, strict=True):
        assert times[shuffles].max() < times[test].min()
    assert times[splits.tests[-1]].max() == times.max()


def test_a_large_group_is_held_out_about_as_often_as_the_others():
    groups = np.concatenate([np.zeros(150, dtype=int), 1 + np.arange(850) // 17])
    table = replace(random_table(1000), groups=groups)
    tests = make_splits(table, Protocol("monte-carlo", folds=300, repeats=1, sizes=[2])).tests
    tested = np.bincount(np.concatenate([np.unique(groups[test]) for test in tests])) / 300
    np.testing.assert_allclose(tested, 0.2, atol=0.1)


def test_groups_that_recur_through_time_leave_nothing_to_train_on():
    table = replace(random_table(), groups=np.arange(100) % 2, times=np.arange(100.0))
    with pytest.raises(InputError, match="no rows to train on, since a group that is tested"):
        make_splits(table, Protocol())


def test_too_many_folds_are_refused_with_a_count_that_works():
    table = with_counts(57, 3)
    with pytest.raises(TooManyFolds, match='"class1" has 3 rows, too few for 10 folds') as refusal:
        make_splits(table, Protocol())
    assert len(make_splits(table, Protocol(folds=refusal.value.works)).tests) == 3


def test_groups_that_cannot_fill_the_folds_are_refused():
    table = replace(random_table(60), groups=np.arange(60) % 4)
    with pytest.raises(TooManyFolds, match="whole groups") as refusal:
        make_splits(table, Protocol())
    assert refusal.value.works == 4


def test_the_index_file_holds_every_split(tmp_path):
    splits = make_splits(random_table(53), Protocol(folds=4))
    splits.save(tmp_path / "index.npz")
    again = Splits.load(tmp_path / "index.npz")
    assert len(list(again)) == 4 * 5 * 10
    assert all(np.array_equal(splits.draw(split), again.draw(split)) for split in splits)
    assert all(map(np.array_equal, splits.tests, again.tests))


def test_every_task_has_its_own_seed():
    splits = list(make_splits(random_table(), Protocol()))
    seeds = {fit_seed(study_seed, split) for study_seed in (0, 1) for split in splits}
    assert len(seeds) == 2 * len(splits) and max(seeds) < 2**31


def test_rows_of_a_group_count_for_less_the_more_their_classes_agree():
    table = replace(random_table(120), y=np.arange(120) // 60)

    def rows_per_case(groups):
        grouped = replace(table, groups=groups)
        return describe(grouped, make_splits(grouped, Protocol(folds=2)))["rows_per_case"]

    assert rows_per_case(np.arange(120) // 4) == pytest.approx(4)
    assert rows_per_case(np.arange(120) % 10) == rows_per_case(None) == 1
