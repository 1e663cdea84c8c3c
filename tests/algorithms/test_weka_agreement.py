"""A smaller run of tests/benchmarks/agreement.py on Weka's examples, and the trees' options."""

import numpy as np
import pandas as pd
import pytest

from fewfit.classifiers.learner import Algorithm
from fewfit.specs import Protocol
from support import needs_weka, random_table
from weka_comparison import compare, summarise, weka_example
from weka_oracle import WEKA_CLASSIFIERS, run_weka

EXAMPLES = ["labor", "vote", "breast-cancer", "credit-g", "diabetes", "glass"]


@pytest.fixture(scope="module")
def summary():
    protocol = Protocol(folds=5, repeats=2, max_size=128, max_test=60)
    frames = [compare(weka_example(name), WEKA_CLASSIFIERS, protocol) for name in EXAMPLES]
    return summarise(pd.concat(frames))


@needs_weka
@pytest.mark.slow
@pytest.mark.parametrize("name", WEKA_CLASSIFIERS)
def test_agrees_with_weka(summary, name):
    assert summary.loc[name, "agrees"], summary.loc[name].to_dict()


@needs_weka
@pytest.mark.slow
@pytest.mark.parametrize(
    ("weka", "algorithm", "params", "classes"),
    [
        ("trees.J48", "c45", {}, 4),
        ("trees.J48 -C 0.05 -M 5", "c45", {"confidence": 0.05, "min_rows": 5}, 2),
        ("trees.J48 -U", "c45", {"prune": False}, 3),
        ("trees.SimpleCart -U", "cart", {"prune": False}, 2),
        ("trees.SimpleCart -U -M 10", "cart", {"prune": False, "min_rows": 10}, 3),
        ("trees.ADTree -B 20", "adtree", {"rounds": 20}, 2),
    ],
)
def test_tree_options_give_wekas_probabilities(weka, algorithm, params, classes):
    table = random_table(600, classes=classes, missing=0.1)
    pairs = [(np.arange(start, start + 150), np.arange(500, 600)) for start in range(0, 350, 35)]
    same = 0
    for (train, test), result in zip(pairs, run_weka(table, [weka], pairs)[weka], strict=True):
        model = Algorithm(algorithm, params).fit(table.x[train], table.y[train], table.schema, 0)
        ours = model.predict(table.x[test]).probabilities
        same += np.abs(ours - result.probabilities).max() < 1e-6
    assert same >= 9  # of 10: Weka breaks an exact tie by its rounding


@pytest.mark.parametrize(
    ("name", "change", "agrees"),
    [
        ("W-BN", {}, True),
        ("W-BN", {"same_probabilities": np.arange(100) > 1}, False),
        ("W-RF10", {"same_probabilities": False}, True),
        ("W-RF10", {"same_refusal": np.arange(100) > 0}, False),
        ("W-RF10", {"difference": np.tile([0.011, 0], 50)}, False),
        ("W-RF10", {"difference": np.tile([0.12, 0, -0.08, 0], 25)}, True),
        ("W-J48", {"difference": np.tile([0.02, 0, -0.02, 0], 25)}, False),
    ],
)
def test_what_counts_as_agreement(name, change, agrees):
    rows = {"classifier": name, "size": np.tile([2, 4], 50), "difference": 0.0}
    rows |= {"same_refusal": True, "same_probabilities": True}
    assert summarise(pd.DataFrame(rows | change)).loc[name, "agrees"] == agrees
