"""How often the intervals of `fewfit evaluate` hold the true score, on simulated predictions.

Usage: python tests/benchmarks/decisions/intervals.py [--trials 400] [--seed 0]
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import softmax

from fewfit.metrics.intervals import Scored, is_worse, scores_of

LEAST, MOST = 90, 98
# The rows, the classes' shares, how far apart they lie, how overconfident the model is, and the
# rows of a group.
CASES = {
    "60 rows": (60, [0.6, 0.4], 1.2, 1, 1),
    "200 rows": (200, [0.7, 0.3], 1.2, 1, 1),
    "1,000 rows": (1000, [0.7, 0.3], 1.2, 1, 1),
    "a good model": (200, [0.5, 0.5], 2.8, 1, 1),
    "a rare class": (400, [0.92, 0.08], 1.8, 1, 1),
    "overconfident": (200, [0.6, 0.4], 1.0, 3, 1),
    "4 classes": (200, [0.4, 0.3, 0.2, 0.1], 2.0, 1, 1),
    "40 groups of 8": (320, [0.6, 0.4], 1.2, 1, 8),
}


def simulated(random, rows, shares, apart, sureness, per_group):
    """A group's rows have one class, and share most of their noise."""
    groups, centres = np.arange(rows) // per_group, np.eye(len(shares)) * apart / np.sqrt(2)
    y = random.choice(len(shares), rows, p=shares)[groups]
    shared, own = random.normal(size=(2, rows, len(shares)))
    x = centres[y] + 0.8 * shared[groups] + 0.6 * own
    probabilities = softmax(sureness * (x @ centres + np.log(shares)), axis=1)
    return Scored(y, probabilities, probabilities.argmax(axis=1), groups)


def coverage(trials, seed, case):
    random = np.random.default_rng([seed, case[0], len(case[1])])
    truth = scores_of(simulated(random, 200_000, *case[1:-1], 1), 1)
    found = [scores_of(simulated(random, *case), 1) for _ in range(trials)]
    held = {
        true.metric: np.mean([each[place].low <= true.mean <= each[place].high for each in found])
        for place, true in enumerate(truth)
    }
    alarms = [is_worse(now[0], before[0]) for now, before in pairwise(found)]
    return 100 * pd.Series(held | {"AUC called worse": np.mean(alarms)})


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--trials", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        columns = pool.map(partial(coverage, options.trials, options.seed), CASES.values())
        found = pd.DataFrame(dict(zip(CASES, columns, strict=True)))
    print(found.round(1).to_string())
    held = found.drop("AUC called worse").stack()
    missed = held[~held.between(LEAST, MOST)]
    print(f"From {held.min():.1f}% to {held.max():.1f}%. Outside {LEAST} to {MOST}: {len(missed)}.")
    sys.exit(int(len(missed) > 0))


if __name__ == "__main__":
    main()
