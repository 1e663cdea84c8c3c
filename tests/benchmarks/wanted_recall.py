"""The recall that `fewfit predict --recall` achieves on rows that the model never saw.

Usage: python tests/benchmarks/wanted_recall.py [--mirror FOLDER] [DATASET ...]

Each model learns from a sample of 150 rows and is scored on up to 1,000 of the others.
"""

import argparse
from dataclasses import replace

import numpy as np

from fewfit.datasets.catalogue import load
from fewfit.models.thresholds import OnHeldOut
from fewfit.models.training import train_model
from fewfit.study.registry import classifier_spec

CLASSIFIERS = ("FewFit", "W-RF40", "SNB-M-M", "W-J48")
WANTED = (0.5, 0.8, 0.9)
ROWS, SAMPLES = 150, 20


def achieved(spec, table, seed):
    order = np.random.default_rng(seed).permutation(len(table.y))
    sample, others = order[:ROWS], order[ROWS : ROWS + 1000]
    model = train_model(spec, replace(table, x=table.x[sample], y=table.y[sample]), seed)
    positives = table.x[others[table.y[others] == table.positive]]
    scores = model.probabilities(positives)[:, table.positive]
    return [np.mean(scores >= OnHeldOut(model.held_out).threshold_for(each)) for each in WANTED]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("datasets", nargs="*", default=["adult", "german", "pima", "spam", "crx"])
    parser.add_argument("--mirror")
    arguments = parser.parse_args()
    tables = [load(name, mirror=arguments.mirror) for name in arguments.datasets]
    print("wanted recall: mean achieved (10% to 90% of models)")
    for spec in map(classifier_spec, CLASSIFIERS):
        recalls = np.array([achieved(spec, t, seed) for t in tables for seed in range(SAMPLES)])
        cells = (
            "{}: {:.2f} ({:.2f} to {:.2f})".format(
                wanted, got.mean(), *np.quantile(got, [0.1, 0.9])
            )
            for wanted, got in zip(WANTED, recalls.T, strict=True)
        )
        print(f"{spec.name:10}", *cells, sep="   ")


if __name__ == "__main__":
    main()
