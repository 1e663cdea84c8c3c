"""The paired tests against SciPy's, and against published figures."""

import numpy as np
import pytest
from scipy import stats

from fewfit.analysis import paired_tests

# Student (1908): the extra hours of sleep of ten patients, one drug minus the other.
SLEEP = np.array([[1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4]])


def gaps(count, decimals, pairs=4):
    return np.random.default_rng([count, decimals]).normal(0.4, size=(pairs, count)).round(decimals)


def student(differences):
    count = differences.shape[1]
    return paired_tests.student(differences.mean(1), stats.sem(differences, axis=1), count - 1)


@pytest.mark.parametrize("count", [2, 10, 60])
def test_student_agrees_with_scipy(count):
    differences = gaps(count, 9)
    expected = stats.ttest_1samp(differences, 0, axis=1)
    result = student(differences)
    assert result.p_value == pytest.approx(expected.pvalue)
    np.testing.assert_allclose([result.low, result.high], expected.confidence_interval())


def test_the_sleep_data():
    assert np.ravel(student(SLEEP)) == pytest.approx([1.58, 0.7001, 2.4599, 0.002833], rel=1e-4)
    assert paired_tests.sign(SLEEP).p_value[0] == pytest.approx(2 / 2**9)
    assert paired_tests.wilcoxon(SLEEP).p_value[0] == pytest.approx(2 / 2**9)


@pytest.mark.parametrize("count", [2, 5, 8, 14, 17, 51, 120])
def test_rank_tests_agree_with_scipy_with_and_without_ties(count):
    differences = np.vstack([gaps(count, decimals) for decimals in (9, 1, 0)])
    differences = differences[differences.any(axis=1)]
    assert paired_tests.wilcoxon(differences).p_value == pytest.approx(
        [stats.wilcoxon(row).pvalue for row in differences]
    )
    assert paired_tests.sign(differences).p_value == pytest.approx(
        [stats.binomtest((row > 0).sum(), (row != 0).sum()).pvalue for row in differences]
    )


@pytest.mark.parametrize("test", [paired_tests.wilcoxon, paired_tests.sign])
@pytest.mark.parametrize(("count", "reuse"), [(6, 1), (10, 1), (17, 1), (30, 2), (70, 1), (70, 3)])
def test_an_interval_holds_the_shifts_that_its_test_accepts(test, count, reuse):
    differences = gaps(count, 9)
    result = test(differences, reuse)
    assert (result.low < result.difference).all() and (result.difference < result.high).all()
    for end, outwards in ((result.low, -1e-7), (result.high, 1e-7)):
        assert (test(differences - (end + outwards)[:, None], reuse).p_value <= 0.05).all()
        assert (test(differences - (end - outwards)[:, None], reuse).p_value > 0.05).all()


def test_the_interval_from_many_folds_is_close_to_the_exact_one(monkeypatch):
    differences = gaps(400, 9)
    thinned = paired_tests.wilcoxon(differences)
    monkeypatch.setattr(paired_tests, "MOST_AVERAGED", 400)
    exact = paired_tests.wilcoxon(differences)
    assert (np.abs(np.subtract(thinned, exact)) < 0.05 * (exact.high - exact.low)).all()


@pytest.mark.parametrize("test", [paired_tests.wilcoxon, paired_tests.sign])
@pytest.mark.parametrize("count", [1, 5, 20, 60])
def test_no_difference_has_p_one_and_few_units_have_no_interval(test, count):
    result = test(np.zeros((1, count)))
    assert (result.difference[0], result.p_value[0]) == (0, 1)
    assert np.isnan(result.low[0]) == (count < 6)


def test_shared_test_rows_scale_the_normal_deviate():
    differences = gaps(80, 9, pairs=1)
    deviate = stats.wilcoxon(differences[0], method="asymptotic").zstatistic
    assert paired_tests.wilcoxon(differences, 4).p_value[0] == pytest.approx(
        2 * stats.norm.sf(abs(deviate) / 2)
    )


def test_holm_by_hand():
    families = np.array([[0.01, 0.04, 0.03, 0.005], [0.5, 0.5, 0.001, 0.9]])
    expected = [[0.03, 0.06, 0.06, 0.02], [1, 1, 0.004, 1]]
    np.testing.assert_allclose(paired_tests.holm(families), expected)


@pytest.mark.parametrize("decimals", [9, 0])
@pytest.mark.parametrize("classifiers", [3, 24])
def test_friedman_agrees_with_scipy(classifiers, decimals):
    scores = gaps(classifiers, decimals, pairs=17)
    assert paired_tests.friedman(stats.rankdata(scores, axis=1)) == pytest.approx(
        tuple(stats.friedmanchisquare(*scores.T))
    )


def test_friedman_of_two_classifiers_and_of_ties_only():
    seven_wins_of_nine = np.array([[1, 2]] * 7 + [[2, 1]] * 2)
    assert paired_tests.friedman(seven_wins_of_nine) == pytest.approx(
        tuple(stats.chisquare([7, 2]))
    )
    assert paired_tests.friedman(np.full((4, 3), 2.0)) == (0, 1)


@pytest.mark.parametrize(("classifiers", "quantile"), [(2, 1.960), (4, 2.569), (10, 3.164)])
def test_critical_difference_from_nemenyis_quantiles(classifiers, quantile):
    expected = quantile * np.sqrt(classifiers * (classifiers + 1) / (6 * 14))
    assert paired_tests.critical_difference(14, classifiers) == pytest.approx(expected, rel=1e-3)
