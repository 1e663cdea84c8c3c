"""When a study says that the labels in hand reach a target, how often is that false?

    python tests/benchmarks/reached.py --samples FOLDER [--mirror FOLDER]

Each case is a study of 60 or 150 rows of a large data set. The truth is the AUC, on the rest of
that data set, of the recommended classifier trained on all the rows of the case. It exits with 1 if
more than 1 claim in 10 is false, even among each case's boldest claims.
"""

import argparse
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
from forecast_cases import BACKTESTED, add_sources, kind, load, study

from fewfit.analysis.forecast import labels_needed, leaders, measured_curves
from fewfit.analysis.forecast_curve import prior_of
from fewfit.classifiers.build import build
from fewfit.metrics.compute import auc
from fewfit.protocol.scoring import run_split
from fewfit.specs import Protocol
from fewfit.study.registry import classifier_spec

TARGETS = np.arange(55, 100) / 100
TRUTH_ROWS = 3_000
CLASSIFIERS = "FewFit,W-RF40,W-Log100,W-NB-NS,W-VFI-N,NB-EF-BG,NB-EW-BG,W-J48"


def claims(table, size, classifiers, seed):
    random = np.random.default_rng([seed, len(table.y), size])
    rows = random.permutation(len(table.y))
    while np.bincount(table.y[rows[:size]], minlength=2).min() < 2:
        rows = random.permutation(len(table.y))
    inside, rest = rows[:size], rows[size : size + TRUTH_ROWS]
    sample = replace(table, x=table.x[inside], y=table.y[inside])
    grid = study(sample, classifiers, Protocol(repeats=3, sizes="powers+full", seed=seed))["auc"]
    name = leaders(grid)[0]
    outcome = run_split(build(classifier_spec(name)), table, inside, table.x[rest], seed)
    truth = auc(table.y[rest], outcome.prediction.ranking)
    curve, prior = measured_curves(grid)[name], prior_of("auc", kind(name))
    for target in TARGETS:
        needed = labels_needed(curve, target, prior)
        rules = {
            "the interval": needed["verdict"] == "reached",
            "the estimate alone": needed["size"] is not None and needed["size"] <= size,
        }
        for rule in filter(rules.get, rules):
            yield {"rule": rule, "rows": size, "target": target, "false": truth < target}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_sources(parser)
    parser.add_argument("--cases", type=int, default=10, help="of each data set and size")
    parser.add_argument("--classifiers", default=CLASSIFIERS)
    options = parser.parse_args()
    found = []
    for name in BACKTESTED:
        table = load(name, options)
        for size in 60, 150:
            for seed in range(options.cases):
                made = claims(table, size, options.classifiers.split(","), seed)
                found += [claim | {"dataset": name, "seed": seed} for claim in made]
    every = pd.DataFrame(found)
    boldest = every.groupby(["rule", "rows", "dataset", "seed"], as_index=False).last()
    for title, some in ("All claims", every), ("The highest target claimed in each case", boldest):
        shares = some.groupby(["rule", "rows"])["false"].agg(claims="size", false="mean")
        print(f"{title}:\n{shares.round(3)}\n")
    return shares.loc["the interval", "false"].max() > 0.1


if __name__ == "__main__":
    sys.exit(int(main()))
