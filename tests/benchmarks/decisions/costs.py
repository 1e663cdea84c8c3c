"""`--costs` and `--top` from 200 training rows, on the rest of each table.

Usage: python tests/benchmarks/decisions/costs.py --mirror FOLDER --telco FILE [--trials 16]
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from fewfit.datasets.catalogue import groups, load
from fewfit.datasets.prepare import prepare
from fewfit.models.training import train_model
from fewfit.models.true_odds import odds_on
from fewfit.specs import DatasetSpec
from fewfit.study.registry import classifier_spec

ROWS, MOST_TESTED, MOST = 200, 5_000, 1.15
COSTS = [(1, 1), (1, 3), (1, 5), (1, 10), (3, 1)]
CLASSIFIERS = ["FewFit", "W-RF40", "W-NB-NS"]


def cost(flagged, is_positive, costs):
    return costs[0] * (flagged & ~is_positive).sum() + costs[1] * (~flagged & is_positive).sum()


def in_hindsight(scores, is_positive, costs):
    level = np.unique(scores, return_inverse=True)[1]
    by_flagging = np.bincount(level, np.where(is_positive, -costs[1], costs[0]))[::-1].cumsum()
    return costs[1] * is_positive.sum() + min(by_flagging.min(), 0)


def trials_on(count, entry):
    name, table = entry
    for trial in range(count):
        rows = np.random.default_rng(trial).permutation(len(table.y))
        train, test = rows[:ROWS], rows[ROWS:][:MOST_TESTED]
        part = replace(table, x=table.x[train], y=table.y[train], row_numbers=None)
        is_positive = table.y[test] == table.positive
        for classifier in CLASSIFIERS:
            model = train_model(classifier_spec(classifier), part, trial)
            scores = model.probabilities(table.x[test])[:, table.positive]
            worth = odds_on(
                model, model.positive, scores, len(test), table.x[test], model.schema
            ).odds
            top = np.argsort(-scores, kind="stable")[: len(test) // 10]
            _, low, high = worth.hits_among(scores[top])
            for costs in COSTS:
                yield {
                    "table": name,
                    "classifier": classifier,
                    "costs": costs,
                    "ours": cost(scores >= worth.threshold_for(*costs), is_positive, costs),
                    "plain": cost(scores >= costs[0] / sum(costs), is_positive, costs),
                    "best": in_hindsight(scores, is_positive, costs),
                    "top held": low <= is_positive[top].sum() <= high,
                }


def measured(count, entry):
    with threadpool_limits(1):
        return pd.DataFrame(trials_on(count, entry))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--mirror", required=True)
    parser.add_argument("--telco", required=True)
    parser.add_argument("--trials", type=int, default=16)
    options = parser.parse_args()
    tables = {name: load(name, options.mirror) for name in groups()["paper"]}
    tables["telco"] = prepare(DatasetSpec("telco", options.telco, target="Churn"), [])
    used = [(n, t) for n, t in tables.items() if t.schema.n_classes == 2 and len(t.y) >= 3 * ROWS]
    with ProcessPoolExecutor() as pool:
        found = pd.concat(pool.map(partial(measured, options.trials), used))
    sums = found.groupby(["classifier", "table", "costs"])[["ours", "plain", "best"]].sum()
    ratios = sums[["ours", "plain"]].div(sums["best"], axis=0)
    print(ratios["ours"].groupby(["table", "classifier"]).mean().unstack().round(2))
    means = ratios.groupby("classifier").mean()
    print(means.join(found.groupby("classifier")["top held"].mean()).round(3))
    missed = means["ours"]["FewFit"] > MOST
    print(f"Target: FewFit's cost at most {MOST} times the best.", "MISSED" * bool(missed))
    sys.exit(int(missed))


if __name__ == "__main__":
    main()
