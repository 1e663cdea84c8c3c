"""The rows that the classifier is least sure of (Lewis and Gale 1994; Scheffer and others 2001)."""

from collections.abc import Callable

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.strategies.question import Question, at_random


def margin(question: Question, count: int) -> Ints:
    return _most_doubtful(question, count, closeness)


def entropy(question: Question, count: int) -> Ints:
    return _most_doubtful(question, count, _entropy)


def closeness(probabilities: Floats) -> Floats:
    """1 where the two likeliest classes are level, and 0 where one is certain."""
    second, first = np.partition(probabilities, -2, axis=1)[:, -2:].T
    return 1 - (first - second)


def _entropy(probabilities: Floats) -> Floats:
    return -(probabilities * np.log(np.maximum(probabilities, 1e-300))).sum(axis=1)


def _most_doubtful(question: Question, count: int, doubt: Callable[[Floats], Floats]) -> Ints:
    rows = question.considered(count)
    probabilities = question.probabilities(rows)
    if probabilities is None:
        return at_random(question, count)
    return rows[np.argsort(-doubt(probabilities), kind="stable")[:count]]
