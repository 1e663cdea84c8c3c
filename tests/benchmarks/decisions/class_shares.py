"""The range of `--top`, on files whose positive share is not the training table's.

Usage: python tests/benchmarks/decisions/class_shares.py --mirror FOLDER [--trials 8] [--seed 0]

Each model learns from 100 to 400 rows of a real table. A new file has 1,000 of the other rows, or
as many as the share allows, and the list has a tenth of them.
"""

import argparse
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from fewfit.datasets.catalogue import groups, load
from fewfit.models.training import train_model
from fewfit.models.true_odds import odds_on
from fewfit.study.registry import classifier_spec

TIMES, NEW_ROWS, WANTED = (0.2, 0.5, 1, 2, 3), 1_000, 0.9


def with_share(rows, is_positive, share):
    ones, others = rows[is_positive[rows]], rows[~is_positive[rows]]
    count = min(NEW_ROWS, len(ones) / share, len(others) / (1 - share))
    return np.concatenate([ones[: int(count * share)], others[: int(count * (1 - share))]])


def trial(table, random):
    rows, count = random.permutation(len(table.y)), random.choice([100, 200, 400])
    is_positive = table.y == table.positive
    # Under a third, so that three times as many are possible.
    usual = min(is_positive.mean(), 0.3)
    train = with_share(rows[: len(rows) // 2], is_positive, usual)
    train = random.permutation(train)[:count]
    part = replace(table, x=table.x[train], y=table.y[train], row_numbers=None, findings=[])
    if len(set(part.y)) < 2:
        return
    model = train_model(classifier_spec("FewFit"), part, 0)
    for times in () if model.distrust else TIMES:
        new = with_share(rows[len(rows) // 2 :], is_positive, times * usual)
        scores = model.probabilities(table.x[new])[:, table.positive]
        top = np.argsort(-scores, kind="stable")[: len(new) // 10]
        worth = odds_on(model, model.positive, scores, len(new), table.x[new], model.schema).odds
        hits, low, high = worth.hits_among(scores[top])
        true = is_positive[new[top]].sum()
        shares = {"error": abs(hits - true) / len(top), "width": (high - low) / len(top)}
        yield {"times": times, "held": low <= true <= high, "too high": true < low, **shares}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--mirror", required=True)
    parser.add_argument("--group", default="wide")
    parser.add_argument("--trials", type=int, default=8)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    random, found = np.random.default_rng(options.seed), []
    with threadpool_limits(1):
        for name in groups()[options.group]:
            table = load(name, options.mirror)
            if table.schema.n_classes == 2 and len(table.y) >= 2 * NEW_ROWS:
                for _ in range(options.trials):
                    found += [each | {"table": name} for each in trial(table, random)]
    frame = pd.DataFrame(found)
    print(frame.groupby("times").mean(numeric_only=True).round(3))
    held = frame.groupby("times")["held"].mean().min()
    print(f"{len(frame)} files of {frame['table'].nunique()} tables: {frame['held'].mean():.1%}.")
    print(f"Target: the range holds in {WANTED:.0%} at each share.", "MISSED" * bool(held < WANTED))
    sys.exit(int(held < WANTED))


if __name__ == "__main__":
    main()
