"""Do the bands and the tests of shuffled orders hold? Measured where the truth is known.

Usage: python tests/benchmarks/streams/intervals.py [--tables 150]

The truth is the mean over many tables from one source. The two classifiers are equally good: each
is naive Bayes on one of two columns that tell as much. Exits with 1 if a promise is broken.
"""

import argparse
import sys

import numpy as np
import pandas as pd

from fewfit.analysis.comparisons import within_dataset
from fewfit.analysis.grid import grids
from fewfit.analysis.uncertainty import band
from fewfit.classifiers.start import starter
from fewfit.datasets.table import Table
from fewfit.protocol.description import describe
from fewfit.protocol.orders import Orders
from fewfit.protocol.prequential import score_orders
from fewfit.protocol.splits import make_splits
from fewfit.schema import Column, Schema
from fewfit.specs import Protocol
from fewfit.study.registry import classifier_spec

# Rows, the share of the rarer class, and the gap between the classes in standard deviations.
CASES = [(120, 0.5, 1.2), (120, 0.5, 3.0), (250, 0.1, 1.5), (500, 0.5, 0.5)]
LEAST_COVERAGE, MOST_FALSE = 0.9, 0.07
METRICS = ["auc", "accuracy"]


def study(rows, share, gap, seed):
    random, spec = np.random.default_rng(seed), classifier_spec("NB-Incremental")
    y, protocol = (random.random(rows) < share).astype(int), Protocol("prequential", seed=seed)
    parts = []
    for name in "one", "other":
        x = random.normal(size=(rows, 1)) + gap * y[:, None]
        orders = Orders(Table(x, y, Schema((Column(name),), ("no", "yes"))), protocol)
        columns = score_orders(starter(spec), orders, range(orders.folds), spec)[0]
        parts.append(pd.DataFrame(columns).assign(dataset="data", classifier=name))
    about = describe(orders.table, make_splits(orders.table, protocol), protocol)
    record = {"study": {"protocol": vars(protocol)}, "datasets": {"data": about}}
    return list(grids(pd.concat(parts), record, METRICS))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=150)
    count, broken = parser.parse_args().tables, False
    for case in CASES:
        studies = [study(*case, seed) for seed in range(count)]
        for metric, found in zip(METRICS, zip(*studies, strict=True), strict=True):
            truth = np.mean([grid.means for grid in found], axis=(0, 1))
            held = [(each.low <= truth) & (truth <= each.high) for each in map(band, found)]
            coverage = np.mean(held, axis=(0, 1))
            tests = pd.concat(map(within_dataset, found)).query("test == 'student'")
            false = (tests["p_value"] < 0.05).groupby(tests["size"], dropna=False).mean().to_numpy()
            print(case, metric, "coverage", coverage.round(2), "false, ALC last", false.round(2))
            broken |= coverage.min() < LEAST_COVERAGE or false.max() > MOST_FALSE
    sys.exit(int(broken))


if __name__ == "__main__":
    main()
