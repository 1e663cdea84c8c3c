"""Weights for the columns of a naive Bayes, averaged over the subsets that a search tries.

Boullé (2007), "Compression-based averaging of selective naive Bayes classifiers", JMLR 8.
The search keeps each row's odds, not their logarithms, so a trial takes only products.
"""

import math
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.binning.slots import Cells
from fewfit.classifiers.algorithms.shared.random_numbers import Chance, below, seeded, shuffle
from fewfit.jit.decorators import compiled, hot

_ROUNDS = 2
_MEMORY = 4096  # subsets whose cost is remembered, since the starts meet many of the same
_SHIFT = 1e100


class Evidence(NamedTuple):
    """The training rows, and what each candidate column says of them."""

    cells: Cells  # [candidate, row], by falling information
    y: Ints
    class_counts: Ints  # none is zero
    likelihood: Floats  # [slot, class]
    n_columns: int  # all of the table's, whether candidates or not


class Subset(NamedTuple):
    """The search's present subset, with the posterior that it gives each row."""

    holds: Ints  # [candidate]: 1 or 0
    odds: Floats  # [row, class]: against the row's own class
    shifts: Ints  # [row, class]: the true odds are odds * _SHIFT ** shifts
    factors: Floats  # [holds, slot, class]: the likelihood to add a column, its inverse to drop it


class Memory(NamedTuple):
    keys: Ints  # [candidate]: a subset's key is the exclusive or of these random numbers
    known_keys: Ints
    known_costs: Floats


def averaged_weights(evidence: Evidence, seed: int) -> Floats:
    """[candidate]: from 0 to 1."""
    n_rows = len(evidence.y)
    n_starts = 1 + math.ceil(math.log2((n_rows + 1) * (evidence.n_columns + 1)))
    shape = (n_rows, len(evidence.class_counts))
    subset = Subset(
        np.empty(len(evidence.cells), np.int64),
        np.empty(shape),
        np.empty(shape, np.int64),
        np.array([evidence.likelihood, 1 / evidence.likelihood]),
    )
    return _search(evidence, subset, n_starts, seeded(seed))


@compiled
def _search(evidence: Evidence, subset: Subset, n_starts: int, chance: Chance) -> Floats:
    n_candidates, n_rows = evidence.cells.shape
    memory = Memory(
        np.empty(n_candidates, np.int64), np.zeros(_MEMORY, np.int64), np.empty(_MEMORY, np.float64)
    )
    order = np.empty(n_candidates, np.int64)
    for candidate in range(n_candidates):
        order[candidate] = candidate
        memory.keys[candidate] = below(chance, 2**53)
    prior = np.empty(n_candidates + 1, np.float64)  # log (K + 1) + log C(K + m - 1, m)
    prior[0] = math.log(evidence.n_columns + 1)
    for size in range(1, n_candidates + 1):
        prior[size] = prior[size - 1] + math.log((evidence.n_columns + size - 1) / size)
    memory.known_costs[0] = empty_cost = prior[0] + _cost_of_guessing(evidence)
    tolerance = 0.01 * (1 + empty_cost) / (n_rows + 1)

    # A column earns all the compression between its entry and its exit: so it is debited the
    # running total when it enters, and credited the total when it leaves.
    credit = np.zeros(n_candidates, np.float64)
    total = 0.0
    for _ in range(n_starts):
        _empty(evidence, subset)
        cost, size, key = empty_cost, 0, 0
        for sweep in range(2 * _ROUNDS):
            dropping = sweep % 2
            sign, cost_before = 1 - 2 * dropping, cost
            for turn in range(n_candidates):
                candidate = order[turn]
                if subset.holds[candidate] != dropping:
                    continue
                trial_key = key ^ memory.keys[candidate]
                place = trial_key % _MEMORY
                if memory.known_keys[place] != trial_key:
                    memory.known_keys[place] = trial_key
                    memory.known_costs[place] = prior[size + sign] + _cost_of_labels(
                        evidence, subset, candidate
                    )
                trial_cost = memory.known_costs[place]
                compression = max(0.0, 1 - trial_cost / empty_cost)
                total += compression
                credit[candidate] += sign * compression
                if trial_cost < cost - sign * tolerance:
                    _toggle(evidence, subset, candidate)
                    cost, size, key = trial_cost, size + sign, trial_key
                    credit[candidate] -= sign * total
            shuffle(chance, order)
            if dropping and cost >= cost_before - tolerance:
                break
        for candidate in range(n_candidates):
            credit[candidate] += subset.holds[candidate] * total

    for candidate in range(n_candidates):
        weight = credit[candidate] / total if total > 0 else 0.0
        credit[candidate] = min(weight, 1.0) if weight >= 1 / (n_rows + 1) else 0.0
    return credit


@hot
def _cost_of_guessing(evidence: Evidence) -> float:
    n_rows, cost = len(evidence.y), 0.0
    for count in evidence.class_counts:
        cost -= count * math.log((count + 0.5 / len(evidence.class_counts)) / (n_rows + 0.5))
    return cost


@hot
def _empty(evidence: Evidence, subset: Subset) -> None:
    for candidate in range(len(subset.holds)):
        subset.holds[candidate] = 0
    for row in range(len(evidence.y)):
        each = 1 / evidence.class_counts[evidence.y[row]]
        for label in range(len(evidence.class_counts)):
            subset.odds[row, label] = evidence.class_counts[label] * each
            subset.shifts[row, label] = 0


@hot
def _cost_of_labels(evidence: Evidence, subset: Subset, candidate: int) -> float:
    """Minus the log of the labels' smoothed probability, were the candidate added or dropped."""
    cells, odds = evidence.cells[candidate], subset.odds
    factors = subset.factors[subset.holds[candidate]]
    n_rows, n_classes = odds.shape
    floor = 0.5 / (n_classes * n_rows)
    cost, product = n_rows * math.log1p(0.5 / n_rows), 1.0
    for row in range(n_rows):
        slot = cells[row]
        total = odds[row, 0] * factors[slot, 0] + odds[row, 1] * factors[slot, 1]
        if n_classes > 2:  # two classes run much faster without the loop
            for label in range(2, n_classes):
                total += odds[row, label] * factors[slot, label]
        product *= factors[slot, np.uint64(evidence.y[row])] / total + floor
        if product < 1 / _SHIFT:
            cost, product = cost - math.log(product), 1.0
    return cost - math.log(product)


@hot
def _toggle(evidence: Evidence, subset: Subset, candidate: int) -> None:
    cells, odds, held = evidence.cells[candidate], subset.odds, subset.holds[candidate]
    factors, inverses = subset.factors[held], subset.factors[1 - held]
    subset.holds[candidate] = 1 - held
    for label in range(odds.shape[1]):
        for row in range(len(odds)):
            slot = cells[row]
            ratio = factors[slot, label] * inverses[slot, np.uint64(evidence.y[row])]
            odds[row, label] = updated = odds[row, label] * ratio
            if not _SHIFT**-0.5 < updated < _SHIFT**0.5:
                _keep_in_range(odds[row], subset.shifts[row], label)


@hot
def _keep_in_range(odds: Floats, shifts: Ints, label: int) -> None:
    """Shifted odds stay beyond _SHIFT, where a trial cannot tell them from the true ones."""
    value, shift = odds[label], shifts[label]
    if value > _SHIFT**2 or (shift < 0 and value > 1 / _SHIFT):
        odds[label], shifts[label] = value / _SHIFT, shift + 1
    elif value < _SHIFT**-2 or (shift > 0 and value < _SHIFT):
        odds[label], shifts[label] = value * _SHIFT, shift - 1
