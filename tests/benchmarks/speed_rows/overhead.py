"""What a job adds to a scikit-learn estimator at 32 rows. estimator_overhead.py tries more."""

import warnings

import numpy as np
from estimator_overhead import ESTIMATORS, PROTOCOL, bare_seconds, job_seconds

from fewfit.classifiers.build import from_estimator
from fewfit.datasets.catalogue import load
from fewfit.protocol.splits import make_splits
from speed_rows.lines import at_most

DATASETS = ["ionosphere", "crx", "mushroom", "spam", "adult"]
ROUNDS = 21


def extra_milliseconds(estimator, table, rounds):
    splits = make_splits(table, PROTOCOL)
    inputs = table, splits, [split for split in splits if split.fold == 0]
    learner = from_estimator(estimator)
    with warnings.catch_warnings(action="ignore"):
        times = [
            (bare_seconds(estimator, *inputs), job_seconds(learner, *inputs)) for _ in range(rounds)
        ]
    # Paired, since the machine's pace drifts.
    return np.median(np.diff(times)) * 1000 / len(inputs[-1])


def measure(options):
    for name in DATASETS[:2] if options.smoke else DATASETS:
        table = load(name, mirror=options.mirror)
        extra = {
            label: extra_milliseconds(ESTIMATORS[label], table, 2 if options.smoke else ROUNDS)
            for label in ("logistic", "tree", "bayes")
        }
        detail = ", ".join(f"{label} {value:.2f}" for label, value in extra.items())
        title = f"a scikit-learn estimator in a job at 32 rows, on {name}"
        yield at_most(title, max(extra.values()), 2, "ms more", detail)
