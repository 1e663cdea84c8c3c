"""Every metric against scikit-learn, and the rules where scikit-learn has none."""

import itertools
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from sklearn import metrics as sk

from fewfit.metrics.compute import auc, confusion, measure
from fewfit.metrics.definitions import METRICS


def predictions(seed, n_classes, rows=40, splits=3):
    """Labels, and probabilities with ties between rows but none between a row's classes."""
    random = np.random.default_rng(seed)
    y = random.permutation(np.append(np.arange(n_classes), random.integers(n_classes, size=rows)))
    distinct = random.dirichlet(np.full(n_classes, 0.5), size=random.choice([4, 1000]))
    distinct[0] = np.eye(n_classes)[0]
    return y, distinct[random.integers(len(distinct), size=(splits, len(y)))]


def reference(y, p, positive, weights):
    two = p.shape[1] == 2
    said, given = p.argmax(axis=1), {"sample_weight": weights}
    about = [positive] if two else list(range(p.shape[1]))
    macro = {"labels": about, "average": "macro", "zero_division": 0, **given}
    cells = sk.multilabel_confusion_matrix(y, said, labels=about).sum(axis=0).ravel()
    names = ["true_negatives", "false_positives", "false_negatives", "true_positives"]
    return {
        "auc": sk.roc_auc_score(y, p[:, 1] if two else p, multi_class="ovo"),
        "accuracy": sk.accuracy_score(y, said, **given),
        "error": sk.zero_one_loss(y, said, **given),
        "balanced_accuracy": sk.balanced_accuracy_score(y, said, **given),
        "recall": sk.recall_score(y, said, **macro),
        "specificity": np.mean([sk.recall_score(y != c, said != c, **given) for c in about]),
        "precision": sk.precision_score(y, said, **macro),
        "f1": sk.f1_score(y, said, **macro),
        "average_precision": np.mean(
            [sk.average_precision_score(y == c, p[:, c], **given) for c in about]
        ),
        "log_loss": sk.log_loss(y, p, **given),
        "brier": sum(sk.brier_score_loss(y == c, p[:, c], **given) for c in about),
        **dict(zip(names, cells, strict=True)),
    }


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("n_classes", [2, 3, 5])
@pytest.mark.parametrize("seed", range(4))
def test_every_metric_agrees_with_scikit_learn(seed, n_classes, weighted):
    y, p = predictions(seed, n_classes, splits=2)
    shares = np.random.default_rng(seed).dirichlet(np.ones(n_classes)) if weighted else None
    weights = (shares / np.bincount(y))[y] if weighted else None
    measured = measure(y, p, p, seed % 2, shares)
    assert set(METRICS) < set(measured)
    for split in range(len(p)):
        got = {name: values[split] for name, values in measured.items()}
        assert got == pytest.approx(reference(y, p[split], seed % 2, weights), abs=1e-12)
        assert auc(y, p[split]) == got["auc"]
        assert (confusion(y, p[split]) == sk.confusion_matrix(y, p[split].argmax(axis=1))).all()


@pytest.mark.parametrize("positive", [0, 1])
def test_a_margin_orders_the_rows_and_probabilities_name_the_class(positive):
    y, p = predictions(0, 2, splits=1)
    margin = np.random.default_rng(1).normal(size=len(y)).round(1)
    measured = measure(y, p, np.stack([-margin, margin], axis=1)[None], positive)
    towards_positive = margin if positive else -margin
    assert measured["auc"][0] == pytest.approx(sk.roc_auc_score(y, margin))
    assert measured["average_precision"][0] == pytest.approx(
        sk.average_precision_score(y == positive, towards_positive)
    )
    assert measured["accuracy"] == measure(y, p, p, positive)["accuracy"]


def test_auc_tells_apart_the_closest_numbers_and_not_the_two_zeros():
    def of(low, high):
        return auc(np.array([0, 1]), np.array([[0, low], [0, high]]))

    assert of(np.nextafter(1, 0), 1.0) == of(0.0, 5e-324) == of(1e308, np.inf) == 1
    assert of(-0.0, 0.0) == of(0.0, -0.0) == 0.5
    assert of(0.9, 0.1) == 0


def test_auc_orders_margins_of_any_sign_and_size():
    sizes = [0.0, 5e-324, 1e-300, 1e-160, 1e-150, 1.0, np.nextafter(1, 2), 2.0**513, 1e308]
    for low, high in product([*sizes, *(-size for size in sizes)], repeat=2):
        # The third row makes one margin negative.
        ranking = np.array([[0, low], [0, high], [0, min(low, -1.0)]])
        wins = np.subtract(high > ranking[::2, 1], high < ranking[::2, 1], dtype=int)
        assert auc(np.array([0, 1, 0]), ranking) == (wins.mean() + 1) / 2, (low, high)


@pytest.mark.parametrize("n_classes", [2, 3, 12])
def test_a_prediction_scores_the_same_bits_in_any_stack(n_classes):
    y, p = predictions(5, n_classes, rows=300, splits=9)
    ranking = p.copy()
    ranking[0] -= 0.5  # takes the whole stack off the quick path for sorting
    together = measure(y, p, ranking, 0)
    for split in range(len(p)):
        alone = measure(y, p[[split]], ranking[[split]], 0)
        assert {name: alone[name][0] for name in alone} == {
            name: together[name][split] for name in alone
        }


def test_a_fold_is_scored_over_the_classes_that_it_holds():
    y, p = predictions(2, 4, splits=1)
    y[y == 2] = 0
    held, said = [0, 1, 3], p[0].argmax(axis=1)
    pairs = [(own, np.isin(y, [own, other])) for own, other in itertools.permutations(held, 2)]
    measured = measure(y, p, p, 0)
    assert measured["auc"][0] == pytest.approx(
        np.mean([sk.roc_auc_score(y[rows] == own, p[0, rows, own]) for own, rows in pairs])
    )
    assert measured["f1"][0] == pytest.approx(sk.f1_score(y, said, labels=held, average="macro"))
    assert measured["accuracy"][0] == pytest.approx(np.mean(said == y))


def test_a_tied_row_counts_in_equal_parts():
    p = np.array([[0.4, 0.4, 0.2], [0.1, 0.8, 0.1], [1 / 3, 1 / 3, 1 / 3]])
    expected = [[0.5, 0.5, 0], [0, 1, 0], [1 / 3, 1 / 3, 1 / 3]]
    assert confusion(np.arange(3), p) == pytest.approx(np.array(expected))


@pytest.mark.parametrize("counts", [(90, 10), (10, 90), (50, 50), (70, 20, 10), (5, 5, 90)])
def test_a_refusal_never_beats_chance(counts):
    y = np.repeat(np.arange(len(counts)), counts)
    p = np.full((1, len(y), len(counts)), 1 / len(counts))
    measured = measure(y, p, p, 1)
    assert measured["auc"][0] == pytest.approx(0.5)
    assert measured["accuracy"][0] == pytest.approx(1 / len(counts))
    for name, metric in METRICS.items():
        assert metric.sign * (measured[name][0] - metric.chance_for(counts, 1)) < 1e-12, name


@pytest.mark.parametrize("counts", [(80, 20), (20, 80), (60, 30, 10)])
def test_the_table_gives_the_scores_of_perfect_worst_and_blind_answers(counts):
    y, eye = np.repeat(np.arange(len(counts)), counts), np.eye(len(counts))
    blind = [*eye, np.array(counts) / len(y)]
    p = np.array([eye[y], eye[(y + 1) % len(counts)], *(np.tile(b, (len(y), 1)) for b in blind)])
    measured = measure(y, p, p, 1)
    for name, metric in METRICS.items():
        assert measured[name][0] == pytest.approx(metric.perfect, abs=1e-12)
        if not metric.higher_is_better:
            assert measured[name][1] == pytest.approx(metric.worst_for(len(counts)))
        if metric.can_lead and (name != "f1" or len(counts) == 2):
            best_blind = metric.sign * max(metric.sign * measured[name][2:])
            assert best_blind == pytest.approx(metric.chance_for(counts, 1)), name


def test_jobs_and_the_snakefile_import_nothing_heavy():
    code = (
        "import sys, fewfit.metrics.definitions; assert 'numpy' not in sys.modules; "
        "import fewfit.metrics.compute; "
        "assert not {'scipy', 'pandas', 'numba', 'sklearn'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
