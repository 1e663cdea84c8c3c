"""Rows that stand for many others, and are unlike those already asked for.

A row is covered as far as it is like an asked row. Each pick raises the weighted sum of that the
most (Bae, Noh and Sutherland 2024; with weights, Bae, Oliveira and Sutherland 2025).
"""

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.strategies.likeness import as_points, squared_distances
from fewfit.strategies.question import Question
from fewfit.strategies.uncertainty import closeness

# These keep the work and the memory the same for any larger table.
MOST_COMPARED = 1_000  # candidates, each with each other
MOST_ASKED = 2_000  # rows that count as covering
MOST_COVERING = 256  # picks of one batch; any more are drawn by their weight

FEW = 16  # up to this many rows in all, the picks of a batch are improved by swaps
SWEEPS = 2


def coverage(question: Question, count: int) -> Ints:
    rows = question.considered(count)
    return _covering(question, rows, np.ones(len(rows)), count)


def weighted_coverage(question: Question, count: int) -> Ints:
    rows = question.considered(count)
    probabilities = question.probabilities(rows)
    if probabilities is not None:
        doubt = closeness(probabilities)
    elif len(question.labelled):  # of one class, so another is likeliest to be far from them
        labelled = question.labelled[:FEW]
        points = as_points(question.x, np.concatenate([labelled, rows]), question.schema)
        doubt = np.sqrt(squared_distances(*np.split(points, [len(labelled)]))).mean(axis=0) ** 4
    else:
        doubt = np.ones(len(rows))
    return _covering(question, rows, doubt + 1e-6, count)


def _covering(question: Question, rows: Ints, weights: Floats, count: int) -> Ints:
    order, sampled = _by_priority(weights, question.seed)
    rows, asked = rows[order], question.asked[:MOST_ASKED]
    points = as_points(question.x, np.concatenate([rows[: len(sampled)], asked]), question.schema)
    # Rows that are further apart than the average pair are not alike at all.
    likeness = np.maximum(1 - squared_distances(points, points[: len(sampled)]), 0)
    likeness, covered = likeness[: len(sampled)], likeness[len(sampled) :].max(axis=0, initial=0)
    picks = _greedy(likeness, covered, sampled, min(count, MOST_COVERING))
    if len(asked) + count <= FEW:
        _swap(picks, likeness, covered, sampled)
    return np.concatenate([rows[picks], np.delete(rows, picks)[: count - len(picks)]])


def _by_priority(weights: Floats, seed: int) -> tuple[Ints, Floats]:
    """An order that favours heavy rows, and weights with which its first rows stand for all.

    This is priority sampling (Duffield, Lund and Thorup 2007).
    """
    priority = weights / (1 - np.random.default_rng(seed).random(len(weights)))
    order = np.argsort(-priority, kind="stable")
    least = priority[order[MOST_COMPARED]] if len(order) > MOST_COMPARED else 0
    return order, np.maximum(weights[order[:MOST_COMPARED]], least).astype(np.float32)


def _greedy(likeness: Floats, covered: Floats, weights: Floats, count: int) -> list[int]:
    covered, gains, picks = covered.copy(), _gains(likeness, covered, weights), []
    for _ in range(count):
        picks.append(pick := int(gains.argmax()))
        # Only the rows that this pick covers better change what the others would gain.
        raised = np.flatnonzero(likeness[pick] > covered)
        before, after = covered[raised, None], likeness[pick, raised, None]
        gains -= weights[raised] @ (np.clip(likeness[raised], before, after) - before)
        covered[raised], gains[pick] = after[:, 0], -np.inf
    return picks


def _swap(picks: list[int], likeness: Floats, covered: Floats, weights: Floats) -> None:
    """A greedy first pick lies in the middle, where two picks would each do better on a side."""
    for place in SWEEPS * [*range(len(picks))]:
        others = picks[:place] + picks[place + 1 :]
        gains = _gains(likeness, np.vstack([covered, likeness[others]]).max(axis=0), weights)
        gains[others] = -np.inf
        picks[place] = int(gains.argmax())


def _gains(likeness: Floats, covered: Floats, weights: Floats) -> Floats:
    return np.maximum(likeness - covered, 0) @ weights
