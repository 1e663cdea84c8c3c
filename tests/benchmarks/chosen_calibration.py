"""Do the bands and the paired tests keep their promises where a strategy chooses the draws?

python tests/benchmarks/chosen_calibration.py [--datasets 200] [--seed 100000] [--cases NAME ...]

The tables are those of simulation.py. The truth is the mean over all of a case's tables.
"""

import argparse
import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd
from calibration import COVERAGE, MOST_FALSE
from scipy.special import stdtrit
from simulation import BLOCK, Case, best_column, centroid, population
from threadpoolctl import threadpool_limits

from fewfit.analysis import uncertainty
from fewfit.analysis.comparisons import differences
from fewfit.analysis.grid import grids
from fewfit.api import curves as api
from fewfit.classifiers.learner import Prediction
from fewfit.datasets.table import Table
from fewfit.protocol.description import describe
from fewfit.protocol.splits import make_splits
from fewfit.schema import Column, Schema
from fewfit.specs import ClassifierSpec, Protocol

QUERIES = [None, "margin", "coverage", "next"]
SCHEMA = Schema(tuple(Column(f"x{place}") for place in range(BLOCK)), ("no", "yes"))
CASES = [
    (Case("balanced", 150, 0.5, (1.2,), (4, 16, 64), repeats=3), centroid),
    (Case("jumpy", 150, 0.5, (2.0,), (4, 16, 64), repeats=3), best_column),
    (Case("larger", 400, 0.25, (2.0,), (4, 16, 32), repeats=2), centroid),
    (Case("holdout", 150, 0.5, (1.2,), (4, 16, 64), "holdout", repeats=5), centroid),
]


@dataclass
class Simple:
    """A learner of simulation.py, as the protocol wants it."""

    function: object
    x: object = None
    y: object = None

    def fit(self, x, y, schema, seed):
        return Simple(self.function, x, y)

    def predict(self, x):
        yes = np.full(len(x), 0.5)
        if self.y.min() < self.y.max():
            yes = self.function(self.x[None, None], self.y[None] * 1.0, x[None, None])[0, 0]
        both = np.column_stack([1 - yes, yes])
        return Prediction(both, both)

    def complexity(self):
        return 0.0


def simulate(case, function, seed):
    x, y = population(case, case.rows, np.random.default_rng([seed, *case.name.encode()]))
    table = Table(np.ascontiguousarray(x[0]), y, SCHEMA)
    protocol = Protocol(case.resampling, repeats=case.repeats, sizes=[*case.sizes], seed=seed)
    splits = make_splits(table, protocol)
    specs = [ClassifierSpec(query or "random", query=query) for query in QUERIES]
    learners = {spec.name: (Simple(function), spec) for spec in specs}
    scores, chosen = api._scores(table, splits, learners, protocol)
    record = {
        "study": {"protocol": {"resampling": case.resampling}},
        "datasets": {api.DATASET: describe(table, splits) | {"chosen_draws": chosen}},
    }
    return next(grids(scores, record, ["auc"]))


def judge(case, simulated):
    """`false`: how often a strategy's gap to random draws is clearly not what it truly is."""
    truth = np.mean([grid.means for grid in simulated], axis=0)
    low, high, _ = np.array([uncertainty.band(grid) for grid in simulated]).swapaxes(0, 1)
    covered = ((low <= truth) & (truth <= high)).mean(axis=0)
    chosen = np.arange(1, len(QUERIES))
    found = [[*differences(grid, chosen, 0 * chosen)] for grid in simulated]
    gaps = np.array([[gap.mean(axis=1) for _, gap, _ in each] for each in found])
    errors = np.array([[error for _, _, error in each] for each in found])
    reach = stdtrit(uncertainty.freedom(simulated[0]), 0.975) * errors
    false = (abs(gaps - gaps.mean(axis=0)) > reach).mean(axis=0)
    for step, size in enumerate([*case.sizes, "ALC"]):
        for place in chosen:
            coverage = np.nan if size == "ALC" else covered[place, step]
            about = {"case": case.name, "query": QUERIES[place], "size": size}
            yield about | {"coverage": coverage, "false": false[step, place - 1]}


def main():
    names = [case.name for case, _ in CASES]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--datasets", type=int, default=200)
    parser.add_argument("--seed", type=int, default=100_000, help="of the first data set")
    parser.add_argument("--cases", nargs="+", choices=names, default=names)
    options = parser.parse_args()
    seeds, rows = range(options.seed, options.seed + options.datasets), []
    with threadpool_limits(1):
        for case, function in CASES:
            if case.name in options.cases:
                rows += judge(case, [simulate(case, function, seed) for seed in seeds])
    cells = pd.DataFrame(rows)
    print(cells.round(3).to_string(index=False))
    print(cells[["coverage", "false"]].agg(["min", "mean", "max"]).round(3))
    missed = cells[(cells["coverage"] < COVERAGE[0]) | (cells["false"] > MOST_FALSE)]
    print(f"{len(missed)} of {len(cells)} cells cover too little or claim too much.")
    return int(len(missed) > 0)


if __name__ == "__main__":
    sys.exit(main())
