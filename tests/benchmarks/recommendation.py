"""Is the recommendation better than the measured winner, and than always taking FewFit?

    python tests/benchmarks/recommendation.py --samples FOLDER [--mirror FOLDER]

Each case is a study of the default classifiers on 150 rows of a large data set. The truth is each
classifier's AUC on rows that were left out, and a rule's regret is how far its choice falls short
of the best of these.
"""

import argparse
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
from forecast_cases import add_sources, load, study

from fewfit.analysis.advice import STANDING_CHOICE, best_table
from fewfit.classifiers.build import build
from fewfit.metrics.compute import auc
from fewfit.protocol.scoring import run_split
from fewfit.specs import Protocol
from fewfit.study.registry import classifier_spec, groups

DATASETS = [
    "adult",
    "spam",
    "mushroom",
    "hypothyroid",
    "sickeuthyroid",
    "german",
    "tictactoe",
    "bank",
    "telco",
]
ROWS, SIZES = 150, [16, 64, 135]
TRUTH_ROWS, TRUTH_DRAWS = 1_000, 2
LEAST_OF_A_CLASS = 3
RULES = ["measured winner", "always FewFit", "recommended"]


def backtest_case(table, classifiers, repeats, seed):
    """The study of one sample, and the true AUC [classifier, size]."""
    random = np.random.default_rng([seed, len(table.y)])
    rows = random.permutation(len(table.y))
    while np.bincount(table.y[rows[:ROWS]], minlength=2).min() < LEAST_OF_A_CLASS:
        rows = random.permutation(len(table.y))
    inside, outside = rows[:ROWS], rows[ROWS : ROWS + TRUTH_ROWS]

    # With a rare class there are fewer folds, as in `fewfit run`, and so fewer training rows.
    folds = int(min(10, np.bincount(table.y[inside]).min()))
    sizes = [*SIZES[:-1], ROWS - -(-ROWS // folds)]
    sample = replace(table, x=table.x[inside], y=table.y[inside])
    protocol = Protocol(folds=folds, repeats=repeats, sizes=sizes, seed=seed)
    grid = study(sample, classifiers, protocol)["auc"]

    # The advice at the largest size is what a user follows with all the rows in hand.
    draws = [[random.permutation(inside)[:s] for _ in range(TRUTH_DRAWS)] for s in SIZES[:-1]]
    x, y = table.x[outside], table.y[outside]

    def true_auc(learner, draw):
        return auc(y, run_split(learner, table, draw, x, seed).prediction.ranking)

    truth = [
        [np.mean([true_auc(learner, draw) for draw in of_size]) for of_size in [*draws, [inside]]]
        for learner in (build(classifier_spec(name)) for name in classifiers)
    ]
    return grid, np.array(truth)


def regrets(grid, truth):
    """In AUC points: a row for each size."""
    best = best_table(grid)
    for label, size, scores in zip(["16", "64", "all"], grid.sizes, truth.T, strict=True):
        rows = best[best["size"] == size]
        winner, advised = (
            rows["classifier"][rows[mark]].item() for mark in ("best", "recommended")
        )
        lost = dict(zip(grid.classifiers, 100 * (scores.max() - scores), strict=True))
        chosen = dict(zip(RULES, [winner, STANDING_CHOICE, advised], strict=True))
        yield {"size": label, "kept": advised == STANDING_CHOICE} | {
            rule: lost[name] for rule, name in chosen.items()
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_sources(parser)
    parser.add_argument("--datasets", nargs="+", default=DATASETS)
    parser.add_argument("--classifiers", nargs="+", default=groups()["default"])
    parser.add_argument("--count", type=int, default=10, help="samples of each data set")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0, help="of the first sample")
    options = parser.parse_args()

    rows = []
    for name in options.datasets:
        table = load(name, options)
        for seed in range(options.seed, options.seed + options.count):
            case = backtest_case(table, options.classifiers, options.repeats, seed)
            rows += [{"dataset": name, "sample": seed} | row for row in regrets(*case)]
    cases = pd.DataFrame(rows)

    for key in ("dataset", "size"):
        print(cases.groupby(key, sort=False)[[*RULES, "kept"]].mean().round(2).to_string(), "\n")
    by_sample = cases.groupby(["dataset", "sample"])[RULES].mean()
    extra = by_sample.sub(by_sample["recommended"], axis=0)
    overall = {"regret": by_sample.mean(), "over recommended": extra.mean(), "error": extra.sem()}
    print(pd.DataFrame(overall).round(2).to_string())
    met = (extra[RULES[:2]].mean() > 0).all()
    print("\nThe recommendation has the least regret." if met else "\nA simpler rule does as well.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
