"""FewFit's members, each against an independent calculation."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial.distance import cdist, cosine, pdist, squareform
from scipy.special import log_softmax, softmax
from scipy.stats import chi2_contingency, entropy, multivariate_t
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from fewfit.classifiers.algorithms.ensemble import boosting, ovals, whitened
from fewfit.classifiers.algorithms.ensemble import kernel as blend_kernel
from fewfit.classifiers.algorithms.ensemble import profiles as blend_profiles
from fewfit.classifiers.algorithms.ensemble import ridge as blend_ridge
from fewfit.classifiers.algorithms.ensemble import softmax as blend_softmax
from fewfit.classifiers.algorithms.ensemble import stacking as blend_stacking
from fewfit.classifiers.algorithms.ensemble import trees as blend_trees
from fewfit.classifiers.algorithms.ensemble.bins import bin_columns, intervals_of
from fewfit.classifiers.algorithms.ensemble.draw import Draw
from fewfit.classifiers.algorithms.ensemble.members import LEAST_FOCUS, opinions
from fewfit.classifiers.algorithms.ensemble.nearest import CLOSE
from fewfit.classifiers.algorithms.ensemble.schedule import weights_for
from fewfit.classifiers.algorithms.ensemble.terms import USUAL_SQUARE, add_up, term_values
from fewfit.schema import Column, Schema
from support import random_table


def prepared(rows=80, **options):
    table = random_table(rows, **options)
    return table, Draw(table.x, table.y, table.schema)


def design(draw):
    """The terms written out, as [row, term]."""
    parts = []
    for own, count in zip(draw.cells, draw.scales.n_values, strict=True):
        if count:
            parts += [own == value for value in range(count + 1)]
        else:
            parts += [np.nan_to_num(own), np.nan_to_num(own**2 - USUAL_SQUARE), np.isnan(own)]
    return np.column_stack([*parts, np.ones(len(draw.y))])


def test_sums_over_terms_are_products_with_the_design_matrix():
    _, draw = prepared(classes=3, missing=0.2)
    effects = np.random.default_rng(0).normal(size=draw.totals.shape)
    found = add_up(effects, draw.cells, draw.scales.n_values)
    assert found == pytest.approx(effects @ design(draw).T)
    assert draw.totals == pytest.approx(np.eye(3)[draw.y].T @ design(draw))
    assert term_values(draw.cells, draw.starts, draw.n_values) == pytest.approx(design(draw).T)


def test_the_softmax_is_scipys_down_to_tiny_chances():
    scores = np.random.default_rng(0).uniform(-10, 10, (5, 200))
    blend_softmax.softmax(scores, found := np.empty_like(scores))
    np.testing.assert_allclose(found, softmax(scores, axis=0), rtol=1e-12)


def test_relevance_is_the_posterior_of_scipys_chi_square():
    table, draw = prepared(20, numeric=0, nominal=1, seed=3)
    counts = np.histogram2d(table.x[:, 0], table.y, bins=(3, 2))[0]
    chi_square = chi2_contingency(counts, correction=False).statistic
    signal = blend_profiles.SIGNAL_PER_ROW * 20 / 2
    factor = np.exp(chi_square / 2 * signal / (1 + signal)) / (1 + signal)
    assert draw.strength[0] == pytest.approx((chi_square - 1) / 20)
    assert draw.likely[0] == pytest.approx(factor / (factor + blend_profiles.ODDS_AGAINST))


def test_a_constant_is_worth_nothing_and_a_name_next_to_nothing():
    x = np.column_stack([np.ones(50), np.arange(50), np.arange(50)])
    columns = Column("constant"), Column("name", tuple(map(str, range(999)))), Column("number")
    draw = Draw(x, np.arange(50) % 2, Schema(columns, ("a", "b")))
    assert draw.worth == pytest.approx([0, 0.05, 1], abs=0.03)


@pytest.mark.parametrize("classes", [2, 4])
def test_ridge_comes_near_the_optimum_that_scipy_finds(classes):
    _, draw = prepared(classes=classes, missing=0.1)
    terms, n_values, worth = design(draw), draw.scales.n_values, np.ones(5)
    variances = blend_ridge.prior_variances(draw.starts, n_values, worth, 80)

    def loss(flat):
        effects = flat.reshape(classes, -1)
        logs = log_softmax(terms @ effects.T + np.log(draw.shares), axis=1)
        return (effects**2 / variances).sum() / 2 - logs[np.arange(80), draw.y].sum()

    found = blend_ridge.fit_ridge(draw.cells, draw.y, draw.shares, draw.starts, n_values, worth)
    assert loss(found.ravel()) == pytest.approx(minimize(loss, np.zeros(found.size)).fun, abs=0.1)


def test_the_kernel_is_scikit_learns_kernel_ridge():
    table, draw = prepared(classes=3, nominal=0)
    cells = draw.cells.T * (np.sqrt(draw.strength * draw.likely) + LEAST_FOCUS)
    distances = cdist(cells, cells, "cityblock")
    distances *= blend_kernel.MEAN_DISTANCE / pdist(cells, "cityblock").mean()
    gram, targets = (1 + distances) ** -2, np.eye(3)[draw.y]
    reference = KernelRidge(alpha=blend_kernel.RIDGE, kernel="precomputed")
    reference.fit(gram, (targets - targets.mean(axis=0)) / targets.std(axis=0))
    assert pytest.approx(reference.predict(gram)) == opinions(draw, ["kernel"], table.x, 0)[0].T


def shrunk_covariance(draw, floor, per_column):
    cells, (width, n_rows), classes = draw.cells.T, draw.cells.shape, len(draw.seen)
    means = np.array([cells[draw.y == label].mean(axis=0) for label in range(classes)])
    within = np.cov((cells - means[draw.y]).T, ddof=classes)
    added = (within.trace() / width + 1e-3) * (floor + per_column * width / (n_rows - classes))
    return means, within + added * np.eye(width)


@pytest.mark.parametrize("width", [3, 60])
def test_the_linear_member_is_fishers_rule_with_a_shrunk_covariance(width):
    table, draw = prepared(30, numeric=width, nominal=0, classes=3)
    means, covariance = shrunk_covariance(draw, *whitened.LINEAR_SHRINKAGE)
    inverse = {"metric": "mahalanobis", "VI": np.linalg.inv(covariance)}
    damping = np.sqrt(1 + 2 * (cdist(means, [means.mean(axis=0)], **inverse) ** 2).mean())
    expected = softmax(-(cdist(means, draw.cells.T, **inverse) ** 2) / 2 / damping, axis=0)
    assert softmax(opinions(draw, ["linear"], table.x, 0)[0], axis=0) == pytest.approx(expected)


@pytest.mark.parametrize("width", [3, 60])
def test_the_curved_member_is_kernel_ridge_on_mahalanobis_distances(width):
    table, draw = prepared(30, numeric=width, nominal=0, classes=3)
    inverse = np.linalg.inv(shrunk_covariance(draw, *whitened.CURVED_SHRINKAGE)[1])
    squares = pdist(draw.cells.T, "mahalanobis", VI=inverse) ** 2
    gram = np.exp(-squareform(squares * whitened.MEAN_SQUARE / squares.mean()))
    targets, reference = np.eye(3)[draw.y], KernelRidge(alpha=whitened.RIDGE, kernel="precomputed")
    reference.fit(gram, (targets - targets.mean(axis=0)) / targets.std(axis=0))
    assert pytest.approx(reference.predict(gram)) == opinions(draw, ["curved"], table.x, 0)[0].T


def test_the_nearest_row_is_found_by_scipys_canberra_distance():
    table = random_table(40, nominal=0, classes=3)
    table.x[::3, 0] = 0
    known, rows = table.y < 2, table.x[table.y == 2]
    draw = Draw(table.x[known], table.y[known], table.schema)
    distances = cdist(draw.x, rows, "canberra") / (pdist(draw.x, "canberra").mean() + 0.03)
    far = np.log([distances[draw.y == label].min(axis=0) + CLOSE for label in range(2)])
    said = opinions(draw, ["nearest", "distant"], rows, 0)
    assert said[0, :2] == pytest.approx(-far)
    assert said[1, 2] - said[0, 2] == pytest.approx(far.min(axis=0))


def test_traits_of_a_worked_example():
    x = np.column_stack([np.arange(-4.0, 4), np.arange(-4.0, 4), np.arange(8) % 2])
    columns = Column("one"), Column("twin"), Column("value", ("a", "b"))
    traits = Draw(x, (np.arange(8) < 2).astype(np.int64), Schema(columns, tuple("abcd"))).traits()
    assert traits[:2] == (0, 0.5) and (traits.nominal, traits.ties) == pytest.approx((1 / 3, 0))
    assert traits.imbalance == pytest.approx(1 - entropy([2, 6], base=2))
    assert traits.redundancy == pytest.approx(np.sqrt(1 - 1 / 7))


def test_every_tree_parts_distinct_rows_into_pure_leaves():
    table, draw = prepared(classes=3, missing=0.1)
    trees = blend_trees.fit_trees(draw.cells, draw.y, draw.shares, draw.scales.n_values, 1.0, 0)
    lifts = np.zeros((80, 3))
    for row, root in np.ndindex(80, blend_trees.COUNT):
        node = root
        while trees.links[node, 0] >= 0:
            (column, child), (low, high) = trees.links[node], trees.intervals[node]
            node = child if low <= draw.cells[column, row] <= high else child + 1
        vote = trees.votes[trees.links[node, 1]]
        assert vote.argmax() == draw.y[row]
        assert vote @ draw.shares == pytest.approx(1)
        lifts[row] += vote
    found = opinions(draw, ["trees"], table.x, 0)[0].T
    assert found == pytest.approx(np.log((lifts + 3) / blend_trees.COUNT))


@pytest.mark.parametrize("most", [2, 16, 254])
def test_a_run_of_bins_and_its_interval_hold_the_same_rows(most):
    _, draw = prepared(400, missing=0.1)
    n_values = draw.scales.n_values
    bins, edges, n_bins = bin_columns(draw.cells, draw.ranked, n_values, most)
    assert (n_bins[:3] > most * 0.8).all()
    for column, own in enumerate(draw.cells):
        for last in range(1, n_bins[column]):
            first = last if n_values[column] else 1
            low, high = intervals_of(np.array([column, first, last]), edges, n_bins, n_values)
            in_run = (first <= bins[column]) & (bins[column] <= last)
            assert np.array_equal((low <= own) & (own <= high), in_run)


@pytest.mark.parametrize("classes", [2, 3])
def test_boosting_finds_the_shares_in_four_cells(classes):
    random = np.random.default_rng(0)
    x = np.column_stack([random.normal(size=8000), random.integers(3, size=8000)])
    truth = random.dirichlet(np.ones(classes), 4)[2 * (x[:, 0] > 0.5) + (x[:, 1] == 1)]
    y = (random.random((8000, 1)) > truth.cumsum(axis=1)).sum(axis=1)
    columns = Column("number"), Column("value", ("a", "b", "c"))
    draw = Draw(x, y, Schema(columns, tuple("abc"[:classes])))
    found = softmax(opinions(draw, ["prior", "boosted"], x, 0).sum(axis=0), axis=0)
    assert np.abs(found.T - truth[:, draw.seen]).mean() < 0.04


def test_sweeps_choose_the_tests_that_histograms_do(monkeypatch):
    table, draw = prepared(600, classes=boosting.MANY_CLASSES, missing=0.1)
    by_sweeps = opinions(draw, ["boosted"], table.x, 0)
    monkeypatch.setattr(boosting, "MANY_CLASSES", 100)
    assert np.array_equal(by_sweeps, opinions(draw, ["boosted"], table.x, 0))


def test_stacking_on_many_rows_is_logistic_regression_with_no_negative_weight():
    random = np.random.default_rng(0)
    said = random.normal(size=(3, 2, 20000))
    margins = (said[:, 1] - said[:, 0]).T
    y = (margins @ [0.9, 0.2, -0.5] > random.logistic(size=20000)).astype(np.int64)
    reference = LogisticRegression(C=1e6, fit_intercept=False).fit(margins[:, :2], y).coef_[0]
    found = blend_stacking.most_probable(np.full(3, 0.3), np.eye(3), said, y)
    assert found == pytest.approx([*reference, 0], abs=0.01)


def test_stacking_turns_to_the_member_that_suits_the_draw():
    random = np.random.default_rng(0)
    x = random.normal(size=(512, 6)) + 3 * random.normal(size=(512, 1))
    schema = Schema(tuple(map(Column, "uvwxyz")), ("a", "b"))

    def straight_share(weights):
        """A share, since stacking also makes all the members surer or less sure together."""
        straight = weights.ridge + weights.linear
        return straight / (straight + weights.trees + weights.boosted)

    def change(x, y):
        draw = Draw(x, y.astype(np.int64), schema)
        # These two can draw both kinds of line, and would take the credit for either.
        before = weights_for(512, draw.traits())._replace(ovals=0.0, shape=0.0)
        after = blend_stacking.adjust(before, blend_stacking.hold_trial(before, draw, schema, 0))
        return straight_share(after) - straight_share(before)

    oblique = change(x, x[:, 0] > x[:, 1])
    x = random.normal(size=(512, 6))
    assert oblique > 0.05 and change(x, x[:, 0] * x[:, 1] > 0) < -0.05


def test_learnability_is_the_fit_of_kernel_ridge_refitted_without_each_row():
    _, draw = prepared(20, classes=3)
    gram = blend_kernel._gram(draw.cells, draw.n_values, draw.worth)[0]
    targets = blend_kernel.ridge_targets(draw.y, draw.shares)
    ridge = KernelRidge(alpha=blend_kernel.RIDGE, kernel="precomputed")
    said = cross_val_predict(ridge, gram, targets, cv=LeaveOneOut())
    assert draw.learnable == pytest.approx(1 - cosine(said.ravel(), targets.ravel()))


def test_ovals_are_student_densities_with_shrunk_covariances():
    table, draw = prepared(90, classes=3)
    fitted = ovals.fit_ovals(draw.clouds, draw.y, 1.0)
    points, theirs = draw.clouds.points @ fitted.stretch.T, []
    n_axes = points.shape[1]
    for label in range(3):
        own, shared = points[draw.y == label], ovals.SHARED_ROWS * n_axes
        spread = ((len(own) - 1) * np.cov(own.T) + shared * np.eye(n_axes)) / (
            len(own) - 1 + shared
        )
        theirs.append(multivariate_t(own.mean(axis=0), spread, ovals.FREEDOM).logpdf(points))
    ours = opinions(draw, ["ovals"], table.x, 0)[0] * np.sqrt(n_axes)
    np.testing.assert_allclose(log_softmax(ours, axis=0), log_softmax(theirs, axis=0), atol=1e-9)
