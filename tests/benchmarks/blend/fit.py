"""Fit FewFit's weights: on the paper's sets, two thirds of the wide ones, and simulated tables.

Usage: python tests/benchmarks/blend/fit.py [--mirror FOLDER] [--write]

Each member's scores are computed once on every draw. The blend is linear in them, so the weights
can then be fitted quickly, by Adam. Exits with 1 if they differ from those that ship; `--write`
replaces them instead.
"""

import argparse
import sys
from collections import Counter
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from loss import loss_slopes
from set_aside import to_learn_from
from tasks import other_targets, simulated, sized
from threadpoolctl import threadpool_limits

from fewfit.classifiers.algorithms.ensemble import weights as shipped
from fewfit.classifiers.algorithms.ensemble.cells import to_cells
from fewfit.classifiers.algorithms.ensemble.draw import Draw
from fewfit.classifiers.algorithms.ensemble.members import fit_members, opinions, scores
from fewfit.classifiers.algorithms.ensemble.schedule import (
    FOR_UNSEEN,
    SIZES,
    Weights,
    basis,
    by_size,
    from_sums,
)
from fewfit.datasets import catalogue

NAMES = Weights._fields
IS_FOR_UNSEEN = np.isin(NAMES, FOR_UNSEEN)
# A wide set weighs 1. The paper's weigh more, since FewFit must stay as good on them as it was.
PAPER_WEIGHT, SIMULATED_WEIGHT, OTHER_TARGET_WEIGHT, N_SIMULATED = 4, 0.3, 0.3, 40
N_SIZED = 16
# Penalties on squares: of the traits' coefficients, and of the steps between sizes.
SMALL, SMOOTH = 2e-3, 3e-5
# Only the log loss moves the prior and the sureness, which all the other members share. The shape
# is worth all or nothing. So the traits of these three are held less tightly.
LOOSER = {"prior": 0.05, "sureness": 0.05, "shape": 0.03}
IS_EVIDENCE = ~IS_FOR_UNSEEN & (np.array(NAMES) != "prior")
EPOCHS, BATCH, RATE, TRAIT_RATE = 24, 96, 0.06, 0.015
TEST_ROWS, PAIRS = 200, 400


class Case(NamedTuple):
    task: str
    weight: float
    size: int
    traits: tuple
    question: tuple  # the arguments of `loss_slopes`


def cases_of(task, table, weight, effort=1.0):
    random = np.random.default_rng([2, len(table.y), table.x.shape[1]])
    for size in (2**power for power in range(1, 13) if 2**power < 0.85 * len(table.y)):
        count = 30 if size <= 16 else 16 if size <= 64 else 8 if size <= 256 else 2
        for seed in range(max(round(count * effort), 1)):
            order = random.permutation(len(table.y))
            taught, test = order[:size], order[size : size + max(TEST_ROWS, size // 4)]
            if len(set(table.y[test])) > 1:
                draw = Draw(table.x[taught], table.y[taught], table.schema)
                question = (
                    *said_of(draw, table.x[test], seed),
                    *pairs_of(draw, table.y[test], seed),
                )
                yield Case(task, weight, size, draw.traits(), question)


def said_of(draw, x, seed):
    """The scores when every weight is 0, and what a weight of 1 adds for each member."""
    n_seen = len(draw.seen)
    used = np.where(IS_FOR_UNSEEN, n_seen < draw.n_classes, n_seen > 1)
    used &= by_size(len(draw.y))[2] > 0
    base = scores(fit_members(draw, Weights(), seed), x, to_cells(draw.scales, x))
    added = np.zeros((len(NAMES), *base.shape), np.float32)
    added[used] = opinions(draw, [*compress(NAMES, used)], x, seed) - base
    return base, added, n_seen


def pairs_of(draw, y, seed):
    """Each row's output, and pairs of rows of two classes, in which all classes count alike."""
    outputs = np.full(draw.n_classes, len(draw.seen))
    outputs[draw.seen] = np.arange(len(draw.seen))
    evenly = 1 / np.bincount(y)[y]
    rows = np.random.default_rng(seed).choice(len(y), (2, 3 * PAIRS), p=evenly / evenly.sum())
    first, second = rows[:, y[rows[0]] != y[rows[1]]][:, :PAIRS]
    return outputs[y], first.copy(), second.copy()


def gather(mirror):
    for name in to_learn_from():
        table, is_papers = catalogue.load(name, mirror), name in catalogue.groups()["paper"]
        yield from cases_of(name, table, PAPER_WEIGHT if is_papers else 1, 1 + is_papers)
        for place, task in enumerate(other_targets(table) if name in ("adult", "mushroom") else []):
            yield from cases_of(f"{name} {place}", task, OTHER_TARGET_WEIGHT, 0.3)
    for seed in range(N_SIMULATED):
        yield from cases_of(f"simulated {seed}", simulated(seed), SIMULATED_WEIGHT, 0.3)
    for seed in range(N_SIZED):
        yield from cases_of(f"sized {seed}", sized(seed), SIMULATED_WEIGHT, 0.3)


def solve(cases):
    """The usual traits, and the coefficients [member, basis]."""
    traits = np.array([case.traits for case in cases])
    usual = np.round([traits.mean(axis=0), traits.std(axis=0)], 2)
    bases = np.array([basis(case.size, case.traits, usual) for case in cases])
    present = np.array([by_size(case.size)[2] for case in cases])
    counts = Counter((case.task, case.size) for case in cases)
    shares = np.array([case.weight / counts[case.task, case.size] for case in cases])

    is_constant = np.arange(bases.shape[1]) < len(SIZES)
    steps = np.diff(np.eye(len(is_constant))[is_constant], axis=0)
    tightness = SMALL * np.outer(
        [LOOSER.get(name, 1) for name in (*NAMES, "sureness")], ~is_constant
    )
    to_members = np.column_stack([np.eye(len(NAMES)), IS_EVIDENCE])
    found = np.outer([-0.4, *[-1.4] * (len(NAMES) - 2), 0.1, 0], is_constant)
    momentum, squares = np.zeros((2, *found.shape))
    random, n_steps = np.random.default_rng(0), EPOCHS * len(cases) // BATCH
    for step in range(1, n_steps + 1):
        batch = random.choice(len(cases), BATCH, p=shares / shares.sum())
        weights = from_sums(bases[batch] @ (to_members @ found).T) * present[batch]
        slopes = np.zeros_like(weights)
        for case, own, slope in zip(batch, weights, slopes, strict=True):
            loss_slopes(own, *cases[case].question, slope)
        slopes[:, :-1] *= weights[:, :-1]
        gradient = to_members.T @ slopes.T @ bases[batch] / BATCH
        gradient += SMOOTH * found @ steps.T @ steps + tightness * found
        momentum, squares = 0.9 * momentum + 0.1 * gradient, 0.99 * squares + 0.01 * gradient**2
        rates = np.where(is_constant, RATE, TRAIT_RATE) * (1 - step / n_steps)
        found -= rates * momentum / (np.sqrt(squares / (1 - 0.99**step)) + 1e-7)
    return usual, (to_members @ found).round(2) + 0.0


def source(usual, coefficients):
    lines = [f'"""{shipped.__doc__}"""', "", "# fmt: off", "USUAL_TRAITS = ["]
    lines += [*(f"    {row}," for row in usual.tolist()), "]", "COEFFICIENTS = {"]
    for name, row in zip(NAMES, coefficients, strict=True):
        parts = np.split(row, range(len(SIZES), len(row), 11))
        numbers = (f"        {', '.join(f'{number:5.2f}' for number in part)}," for part in parts)
        lines += [f'    "{name}": [', *numbers, "    ],"]
    return "\n".join([*lines, "}", "# fmt: on", ""])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--mirror", help="a folder laid out like UCI's")
    parser.add_argument("--write", action="store_true", help="replace the weights that ship")
    options = parser.parse_args()
    usual, coefficients = solve(list(gather(options.mirror)))
    difference = np.abs(coefficients - [shipped.COEFFICIENTS[name] for name in NAMES]).max()
    print(f"The coefficients differ from those that ship by at most {difference:.2f}.")
    if options.write:
        Path(shipped.__file__).write_text(source(usual, coefficients))
    return 0 if options.write or difference < 0.05 else 1


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
