"""How the time and memory of the 23 grow with ten times the rows, or ten times the columns.

The table is simulated: half its columns are nominal, and a few cells are missing. A tenth as many
rows are predicted. Memory is the peak that a split allocates, compiled code's arrays included.
"""

import tracemalloc

import numpy as np

from fewfit.datasets.table import Table
from fewfit.schema import Column, Schema
from fewfit.study.registry import groups
from speed_rows.lines import at_most, short
from speed_rows.measuring import fit_and_predict, learner

# (rows, columns), before and after.
STEPS = {
    "3,000 to 30,000 rows": ((3_000, 10), (30_000, 10)),
    "50 to 500 columns": ((1_000, 50), (1_000, 500)),
}
INFORMATIVE = 10
ROUNDS = 7


def problem(rows, columns):
    """A table and its one split. Columns past the tenth are noise, so that it stays as hard."""
    random = np.random.default_rng(0)
    total = rows + rows // 10
    y = random.integers(2, size=total)
    x = random.normal(size=(total, columns))
    x[:, :INFORMATIVE] += 0.6 * y[:, None]
    x[:, 1::2] = np.digitize(x[:, 1::2], [-0.5, 0.25, 1])
    x[random.random(x.shape) < 0.02] = np.nan
    kinds = [Column(f"x{i}", tuple("abcd") if i % 2 else None) for i in range(columns)]
    table = Table(x, y, Schema(tuple(kinds), ("no", "yes")))
    return table, [(np.arange(rows), np.arange(rows, total))]


def time_growth(classifier, small, large, rounds):
    """The median of rounds that time both in turn, and about as long: the machine's pace drifts."""
    ratios = []
    for _ in range(rounds):
        before = [fit_and_predict(classifier, *small) for _ in range(5)]
        seconds = fit_and_predict(classifier, *large)
        after = [fit_and_predict(classifier, *small) for _ in range(5)]
        ratios.append(seconds / np.mean(before + after))
    return np.median(ratios)


def peak_bytes(classifier, table, pairs):
    tracemalloc.start()
    fit_and_predict(classifier, table, pairs)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def measure(options):
    shrink, rounds = (10, 1) if options.smoke else (1, ROUNDS)
    classifiers = {name: learner(name) for name in groups()["paper"]}
    for classifier in classifiers.values():
        fit_and_predict(classifier, *problem(200, 10))
    for step, shapes in STEPS.items():
        small, large = (problem(rows // shrink, columns) for rows, columns in shapes)
        growth = {
            name: (
                time_growth(classifier, small, large, rounds),
                peak_bytes(classifier, *large) / peak_bytes(classifier, *small),
            )
            for name, classifier in classifiers.items()
        }
        for position, (what, limit) in enumerate({"time": 15, "memory": 10}.items()):
            ratios = sorted(((both[position], name) for name, both in growth.items()), reverse=True)
            shown = ratios[: max(3, sum(ratio > limit for ratio, _ in ratios))]
            detail = ", ".join(f"{name} {short(ratio)}" for ratio, name in shown)
            title = f"the 23 from {step}, the steepest"
            yield at_most(title, ratios[0][0], limit, f"times the {what}", detail)
