"""Fit FewFit's weights, and measure what they are worth on a data set that they have not seen.

Usage: python tests/benchmarks/fit_blend.py [--mirror FOLDER] [--write]

Each member's scores are computed once on every draw. The blend is linear in them, so its weights
are those of one logistic regression with bounded weights. Half of the loss asks which of two
classes a row has, which calibrates; half asks which of two rows has a class, which ranks.
Exits with 1 if the weights differ from those that ship; `--write` replaces them instead.
"""

import argparse
import sys
from collections import defaultdict
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from blend_tasks import other_targets, simulated
from scipy.optimize import lsq_linear
from scipy.special import expit
from threadpoolctl import threadpool_limits

from fewfit.analysis.alc import area_weights
from fewfit.classifiers.algorithms.ensemble import blend
from fewfit.classifiers.algorithms.ensemble import weights as blend_weights
from fewfit.classifiers.algorithms.ensemble.cells import to_cells
from fewfit.classifiers.algorithms.ensemble.members import fit_members, opinions, prepare, scores
from fewfit.classifiers.algorithms.ensemble.schedule import FOR_UNSEEN, Weights, interpolate
from fewfit.classifiers.algorithms.ensemble.stacking import Trial, adjust, hold_trial
from fewfit.classifiers.learner import Algorithm
from fewfit.datasets import catalogue
from fewfit.metrics.compute import auc

SIZES = [2, 4, 8, 16, 32, 64, 128, 256, 512, 4096]
NAMES = Weights._fields
IS_FOR_UNSEEN = np.isin(NAMES, FOR_UNSEEN)
# Outside these sizes a member adds too little for its time, and its weight is 0.
FIRST_SIZE = {"rare": 4, "trees": 4, "ridge": 32, "boosted": 128}
LAST_SIZE = {"kernel": 256}
# Within them it keeps this much, so that a draw which it suits can raise it.
LEAST_WEIGHT = 0.1
# These pairs share their rows or their source, so they are left out together.
TWINS = {"crx": "australian", "sickeuthyroid": "hypothyroid"}
N_SIMULATED, SIMULATED_WEIGHT, OTHER_TARGET_WEIGHT = 80, 0.15, 0.3  # a paper set weighs 1
# Penalties on squares: of steps between sizes, of steps from two classes to many, of weights.
SMOOTH, ALIKE, SMALL = 0.05, 0.1, 0.001
TEST_ROWS = 200


class Draw(NamedTuple):
    size: int
    seen: np.ndarray
    y: np.ndarray  # of the test rows
    base: np.ndarray  # [output, row]: the scores when every weight is 0
    opinions: np.ndarray  # [member, output, row]: what a weight of 1 adds
    trial: Trial | None = None
    forest_auc: float = np.nan


class Block(NamedTuple):
    """Questions of one task, size and count of classes, whose right answer is always yes."""

    group: str
    basis: np.ndarray  # how the weights here follow from a member's parameters
    weight: np.ndarray
    offset: np.ndarray
    features: np.ndarray


def basis(size, n_seen):
    along = [np.interp(np.log(size), np.log(SIZES), unit) for unit in np.eye(len(SIZES))]
    crowd = max(1 - 2 / n_seen, 0)
    return np.outer([1 - crowd, crowd], along).ravel()


def free_parameters():
    """[member, (two classes, many), size]."""
    limits = [(FIRST_SIZE.get(name, 0), LAST_SIZE.get(name, np.inf)) for name in NAMES]
    return np.array([[[low <= size <= high for size in SIZES]] * 2 for low, high in limits])


def draws_of(table, seed, effort, largest, for_report=False):
    random, forest = np.random.default_rng([1, seed]), Algorithm("forest", {"trees": 40})
    free = free_parameters().reshape(len(NAMES), -1)
    sizes = [2**power for power in range(1, 20) if 2**power < min(0.9 * len(table.y), largest + 1)]
    for size in sizes:
        count = 100 if size <= 16 else 50 if size <= 64 else 20 if size <= 512 else 4
        for repeat in range(max(round(count * effort), 1)):
            order = random.permutation(len(table.y))
            taught, test = order[:size], order[size : size + max(TEST_ROWS, min(size, 2000))]
            x, y, rows = table.x[taught], table.y[taught], table.x[test]
            prepared = prepare(x, y, table.schema)
            n_seen = len(prepared.seen)
            used = free @ basis(size, n_seen) > 0
            used &= np.where(IS_FOR_UNSEEN, n_seen < table.schema.n_classes, n_seen > 1)
            said = opinions(prepared, [*compress(NAMES, used)], rows, repeat)
            base = scores(fit_members(prepared, Weights(), repeat), to_cells(prepared.scales, rows))
            added = np.zeros((len(NAMES), *base.shape), np.float32)
            added[used] = said - base
            draw = Draw(size, prepared.seen, table.y[test], base, added)
            if for_report:
                trial = hold_trial(Weights(*used), x, prepared, table.schema, repeat)
                rival = forest.fit(x, y, table.schema, repeat).predict(rows).ranking
                draw = draw._replace(trial=trial, forest_auc=auc(draw.y, rival))
            yield draw


def questions(draw, random):
    """Sets of rows [offset and members, question], each of which carries the same total weight."""
    both, n_seen = np.concatenate([draw.base[None], draw.opinions]), len(draw.seen)
    matches = draw.y[:, None] == draw.seen
    known, label = np.nonzero(matches)
    unknown = np.flatnonzero(~matches.any(axis=1))
    if n_seen > 1 and len(set(label)) > 1:
        other = (label + random.integers(1, n_seen, len(label))) % n_seen
        yield both[:, label, known] - both[:, other, known]
        evenly = 1 / np.bincount(label)[label]
        first, second = random.choice(len(known), (2, 2 * len(known)), p=evenly / evenly.sum())
        first, second = (side[label[first] != label[second]] for side in (first, second))
        own, other = label[first], label[second]
        first, second = known[first], known[second]
        margins = [both[:, own, rows] - both[:, other, rows] for rows in (first, second)]
        yield margins[0] - margins[1]
    if len(draw.base) > n_seen:
        yield both[:, -1] * np.where(matches.any(axis=1), -1, 1)
        if n_seen == 1 and len(known) and len(unknown):
            first, second = (random.choice(rows, len(draw.y)) for rows in (unknown, known))
            yield both[:, -1, first] - both[:, -1, second]


def blocks_of(group, draws, weight):
    random, found = np.random.default_rng(0), defaultdict(list)
    sizes = [draw.size for draw in draws]
    for draw in draws:
        if draw.size > SIZES[-1]:  # beyond it Adult would speak alone
            break
        for rows in questions(draw, random):
            share = weight / sizes.count(draw.size) / rows.shape[1]
            found[draw.size, len(draw.seen)].append(
                np.vstack([np.full(rows.shape[1], share), rows])
            )
    for (size, n_seen), parts in found.items():
        rows = np.hstack(parts)
        yield Block(group, basis(size, n_seen), rows[0], rows[1], rows[2:])


def penalty():
    steps = np.diff(np.eye(len(SIZES)), axis=0)
    member = SMOOTH * np.kron(np.eye(2), steps.T @ steps) + SMALL * np.eye(2 * len(SIZES))
    member += ALIKE * np.kron([[1, -1], [-1, 1]], np.eye(len(SIZES)))
    # Few draws lack a class, and most of those are of two data sets: keep their weights steadier.
    return np.kron(np.diag(np.where(IS_FOR_UNSEEN, 10.0, 1.0)), member)


def solve(blocks, start=None):
    """Newton's method, each step a least-squares problem with bounds."""
    free, smoothing = free_parameters().ravel(), penalty()
    floor = np.repeat(
        [-np.inf if name == "unseen" else LEAST_WEIGHT for name in NAMES], 2 * len(SIZES)
    )
    found = np.zeros(len(free)) if start is None else start.ravel().copy()
    bases = np.array([block.basis for block in blocks])
    for _ in range(30):
        slopes, curves = [], []
        for block, weights in zip(blocks, bases @ found.reshape(len(NAMES), -1).T, strict=True):
            wrong = expit(-block.offset - weights @ block.features)
            slopes.append(block.features @ (block.weight * wrong))
            curves.append(block.features * (block.weight * wrong * (1 - wrong)) @ block.features.T)
        slope = (np.array(slopes).T @ bases).ravel() - smoothing @ found
        curve = np.einsum("bmn,bi,bj->minj", curves, bases, bases, optimize=True)
        curve = curve.reshape(smoothing.shape) + smoothing
        root = np.linalg.cholesky(curve[np.ix_(free, free)])
        target = np.linalg.solve(root, (curve @ found + slope)[free])
        better = lsq_linear(root.T, target, (floor[free], np.inf), method="bvls").x
        change, found[free] = np.abs(better - found[free]).max(), better
        if change < 0.005:
            return found.reshape(len(NAMES), 2, len(SIZES)).round(2) + 0.0
    raise RuntimeError("the weights did not settle")


def as_tables(parameters):
    return [dict(zip(NAMES, parameters[:, side].tolist(), strict=True)) for side in range(2)]


def gains(draws, parameters):
    """ALC and ALC_64 above W-RF40's, in points, on a task of two classes."""
    by_size = defaultdict(list)
    for draw in draws:
        weights = interpolate(*as_tables(parameters), draw.size, len(draw.seen))
        total = draw.base + np.tensordot(adjust(weights, draw.trial), draw.opinions, 1)
        own = auc(draw.y, blend.to_probabilities(total, draw.seen, 2))
        by_size[draw.size].append(own - draw.forest_auc)
    sizes = np.array(list(by_size))
    curve = np.array([np.nanmean(differences) for differences in by_size.values()])
    return [200 * area_weights(sizes[keep]) @ curve[keep] for keep in (sizes > 0, sizes <= 64)]


def source(parameters):
    lines = [f'"""{blend_weights.__doc__}"""', "", f"SIZES = {SIZES}"]
    for title, table in zip(("BY_SIZE", "MANY_CLASSES"), as_tables(parameters), strict=True):
        lines += [f"{title} = {{", *(f'    "{name}": {row},' for name, row in table.items()), "}"]
    return "\n".join(lines) + "\n"


def gather(mirror):
    """The draws of the paper's sets, and the questions of every task."""
    paper, blocks = {}, []
    for seed, name in enumerate(catalogue.groups()["paper"]):
        table, group = catalogue.load(name, mirror), TWINS.get(name, name)
        paper[name] = list(draws_of(table, seed, 1.0, np.inf, for_report=True))
        blocks += blocks_of(group, paper[name], 1.0)
        for place, task in enumerate(other_targets(table) if name in ("adult", "mushroom") else []):
            blocks += blocks_of(group, list(draws_of(task, place, 0.15, 4096)), OTHER_TARGET_WEIGHT)
    for seed in range(N_SIMULATED):
        draws = list(draws_of(simulated(seed), seed, 0.1, 1024))
        blocks += blocks_of("simulated", draws, SIMULATED_WEIGHT)
    return paper, blocks


def report(paper, blocks, parameters):
    print("Points of ALC and ALC_64 above W-RF40, with weights fitted on:\n")
    print("| data set | all tasks | all but this set | simulated tasks alone |\n|---|---|---|---|")
    unreal = solve([block for block in blocks if block.group == "simulated"], parameters)
    without, rows = {}, {}
    for name, draws in paper.items():
        group = TWINS.get(name, name)
        if group not in without:
            without[group] = solve([block for block in blocks if block.group != group], parameters)
        rows[name] = [gains(draws, found) for found in (parameters, without[group], unreal)]
    for name, row in (rows | {"mean": np.mean(list(rows.values()), axis=0)}).items():
        print(f"| {name} |", *(f"{whole:.1f}, {early:.1f} |" for whole, early in row))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--mirror", help="a folder laid out like UCI's")
    parser.add_argument("--write", action="store_true", help="replace the weights that ship")
    options = parser.parse_args()
    paper, blocks = gather(options.mirror)
    parameters = solve(blocks)
    report(paper, blocks, parameters)
    shipped = [[blend_weights.BY_SIZE[name], blend_weights.MANY_CLASSES[name]] for name in NAMES]
    difference = np.abs(parameters - shipped).max()
    print(f"\nThe weights differ from those that ship by at most {difference:.2f}.")
    if options.write:
        Path(blend_weights.__file__).write_text(source(parameters))
    return 0 if options.write or difference < 0.015 else 1  # one step of rounding


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
