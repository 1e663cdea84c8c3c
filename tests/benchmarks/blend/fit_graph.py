"""Fit the weight of FewFit's graph of unlabelled rows, on the tables that fit.py learns from.

Usage: python tests/benchmarks/blend/fit_graph.py [--mirror FOLDER]

It prints GRAPH_COEFFICIENTS, and exits with 1 if they differ from those in ensemble/blend.py.
"""

import argparse
import sys
from collections import Counter

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from set_aside import to_learn_from
from tasks import simulated
from threadpoolctl import threadpool_limits

from fewfit.classifiers.algorithms.ensemble import blend
from fewfit.classifiers.algorithms.ensemble.cells import to_cells
from fewfit.classifiers.algorithms.ensemble.draw import Draw
from fewfit.classifiers.algorithms.ensemble.graph import add_graph, spread_labels
from fewfit.classifiers.algorithms.ensemble.members import scores
from fewfit.datasets import catalogue

SIZES, DRAWS, TEST_ROWS, N_SIMULATED = (8, 16, 32, 64), 5, 200, 30
SHARPNESS, LOG_LOSS_SHARE = 10, 0.2
SMALL = 1e-4  # the penalty on the squares of the coefficients


def cases_of(task, table):
    """The task, its basis, the scores [member, class, row], and each row's class."""
    random = np.random.default_rng([3, len(table.y)])
    for size in np.repeat(SIZES, DRAWS):
        test_end = size + min(TEST_ROWS, len(table.y) // 3)
        taught, test, rest = np.split(random.permutation(len(table.y)), [size, test_end])
        x, y = table.x[taught], table.y[taught]
        draw = Draw(x, y, table.schema)
        test = test[np.isin(table.y[test], draw.seen)]
        if len(test) and (spread := spread_labels(draw, table.x[rest])):
            model, rows = blend.fit(x, y, table.schema, blend.Options(), 0), table.x[test]
            others = scores(model, rows, to_cells(model.scales, rows))[: len(draw.seen)]
            add_graph(spread.graph, rows, own := np.zeros_like(others))
            truth = (table.y[test] == draw.seen[:, None]).argmax(axis=0)
            yield (
                task,
                blend.graph_basis(size, draw.traits(), spread),
                np.array([own, others]),
                truth,
            )


def gather(mirror):
    for name in to_learn_from():
        yield from cases_of(name, catalogue.load(name, mirror))
    for seed in range(N_SIMULATED):
        yield from cases_of(f"simulated {seed}", simulated(seed))


def solve(cases):
    """The least sum of a smooth error rate and some of the log loss. Each task counts alike."""
    counts, is_held = Counter(case[0] for case in cases), np.arange(len(cases[0][1])) > 0

    def loss(found):
        total, slopes = SMALL * (is_held * found**2).sum(), 2 * SMALL * is_held * found
        for task, basis, (own, others), y in cases:
            share, rows = 1 / counts[task] / len(counts) / len(y), np.arange(len(y))
            weight = max(np.exp(found @ basis) - blend.GRAPH_TOLL, 0)
            blended, truth = (weight * own + others) / (1 + weight), np.eye(len(own))[y].T
            logs, sharp = log_softmax(blended, axis=0), softmax(SHARPNESS * blended, axis=0)
            total += share * (1 - sharp[y, rows] - LOG_LOSS_SHARE * logs[y, rows]).sum()
            by_score = SHARPNESS * sharp[y, rows] * (sharp - truth)
            by_score += LOG_LOSS_SHARE * (np.exp(logs) - truth)
            by_weight = np.vdot(own - others, by_score) / (1 + weight) ** 2 * (weight > 0)
            slopes += share * by_weight * (weight + blend.GRAPH_TOLL) * basis
        return total, slopes

    return minimize(loss, -2.0 * ~is_held, jac=True, method="L-BFGS-B").x.round(2) + 0.0


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--mirror", help="a folder laid out like UCI's")
    found = solve(list(gather(parser.parse_args().mirror)))
    print(found.tolist())
    return int(np.abs(found - blend.GRAPH_COEFFICIENTS).max() > 0.05)


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
