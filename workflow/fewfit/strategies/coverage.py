"""Rows that stand for many others, and are unlike those already asked for.

A row is covered as far as it is like an asked row. Each pick raises the weighted sum of that the
most (Bae, Noh and Sutherland 2024; with weights, Bae, Oliveira and Sutherland 2025).
"""

from typing import NamedTuple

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
# Gains within about this share of each other are told apart by chance. Otherwise every draw of a
# study would start with the same rows, and one misleading row would decide its result.
LUCK = 0.1
SOUGHT = 1.0  # what a row of a class with no label weighs, beside one between two classes


class Cover(NamedTuple):
    """Each part has an entry for each of the compared candidates."""

    likeness: Floats  # to each of the others
    covered: Floats  # its greatest likeness to an asked row
    weights: Floats  # how much it matters that it is covered
    merit: Floats  # what its own gain is multiplied by

    def gains(self, covered: Floats) -> Floats:
        return np.maximum(self.likeness - covered, 0) @ self.weights


def coverage(question: Question, count: int) -> Ints:
    rows = question.considered(count)
    return _covering(question, rows, np.ones(len(rows)), 0, count)


def weighted_coverage(question: Question, count: int) -> Ints:
    """Of two rows that cover as much, the more pronounced one teaches a few-row model more."""
    rows = question.considered(count)
    if not len(question.labelled):
        return _covering(question, rows, np.ones(len(rows)), 0.5, count)
    probabilities = question.probabilities(rows)
    doubt = _strangeness(question, rows) if probabilities is None else closeness(probabilities)
    weights = doubt**2 + 1e-6
    if probabilities is not None and question.schema.names:  # which show the classes with no label
        weights += SOUGHT * np.delete(probabilities, question.y[question.labelled], axis=1).sum(
            axis=1
        )
    return _covering(question, rows, weights, 1, count)


def _strangeness(question: Question, rows: Ints) -> Floats:
    """While one class is known, another is likeliest far from its rows, and from the centre."""
    known = question.labelled[:FEW]
    points, pronounced = as_points(question.x, np.concatenate([known, rows]), question.schema)
    distances = np.sqrt(squared_distances(*np.split(points, [len(known)]))).mean(axis=0)
    return distances**2 * pronounced[len(known) :]


def _covering(question: Question, rows: Ints, weights: Floats, power: float, count: int) -> Ints:
    order, sampled = _by_priority(weights, question.seed)
    rows, asked, size = rows[order], question.asked[:MOST_ASKED], len(sampled)
    points, pronounced = as_points(question.x, np.append(rows[:size], asked), question.schema)
    # Rows that are further apart than the average pair are not alike at all.
    likeness = np.maximum(1 - squared_distances(points, points[:size]), 0)
    covered = likeness[size:].max(axis=0, initial=0)
    luck = np.random.default_rng([question.seed, 1]).lognormal(0, LUCK, size)
    cover = Cover(likeness[:size], covered, sampled, luck * pronounced[:size] ** power)
    picks = _greedy(cover, min(count, MOST_COVERING))
    if len(asked) + count <= FEW:
        _swap(picks, cover)
    return np.concatenate([rows[picks], np.delete(rows, picks)[: count - len(picks)]])


def _by_priority(weights: Floats, seed: int) -> tuple[Ints, Floats]:
    """An order that favours heavy rows, and weights with which its first rows stand for all.

    This is priority sampling (Duffield, Lund and Thorup 2007).
    """
    priority = weights / (1 - np.random.default_rng(seed).random(len(weights)))
    order = np.argsort(-priority, kind="stable")
    least = priority[order[MOST_COMPARED]] if len(order) > MOST_COMPARED else 0
    return order, np.maximum(weights[order[:MOST_COMPARED]], least).astype(np.float32)


def _greedy(cover: Cover, count: int) -> list[int]:
    likeness, covered = cover.likeness, cover.covered.copy()
    gains, picks = cover.gains(covered), []
    for _ in range(count):
        picks.append(pick := int((gains * cover.merit).argmax()))
        # Only the rows that this pick covers better change what the others would gain.
        raised = np.flatnonzero(likeness[pick] > covered)
        before, after = covered[raised, None], likeness[pick, raised, None]
        gains -= cover.weights[raised] @ (np.clip(likeness[raised], before, after) - before)
        covered[raised], gains[pick] = after[:, 0], -np.inf
    return picks


def _swap(picks: list[int], cover: Cover) -> None:
    """A greedy first pick lies in the middle, where two picks would each do better on a side."""
    for place in SWEEPS * [*range(len(picks))]:
        others = picks[:place] + picks[place + 1 :]
        gains = cover.gains(np.vstack([cover.covered, cover.likeness[others]]).max(axis=0))
        gains[others] = -np.inf
        picks[place] = int((gains * cover.merit).argmax())
