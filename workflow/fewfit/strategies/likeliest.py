"""The strategy of a job that finds a rare class: the rows that are likeliest to be of it."""

from dataclasses import replace

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.datasets.table import Task
from fewfit.strategies.question import UNLABELLED, Question, at_random

FEWEST_OTHERS = 32  # while fewer are known not to be of the class, random rows stand in for them
ROWS_AT_ONCE = 50_000


def likeliest(question: Question, count: int, description: str = "") -> Ints:
    """Of the task's positive class, among all the candidates.

    Until one is found, every second row is random, since the description may mislead.
    """
    task, candidates = question.schema, question.candidates
    assert isinstance(task, Task)
    is_sought = question.y[question.labelled] == task.positive
    if not is_sought.any() and not (description and task.texts):
        return at_random(question, count)
    if task.texts:
        from fewfit.strategies.text_ranker import ranking

        scores = ranking(question.x, task, question.labelled, is_sought, description)[candidates]
    else:
        scores = _probabilities(question, task)
    best = candidates[np.argsort(-scores, kind="stable")[:count]]
    if not is_sought.any():
        is_random = (len(question.asked) + np.arange(count)) % 2 == 1
        best[~is_random] = best[: (~is_random).sum()].copy()
        best[is_random] = candidates[~np.isin(candidates, best[~is_random])][: is_random.sum()]
    return best


def _probabilities(question: Question, task: Task) -> Floats:
    """By the question's classifier, which takes all the other classes for one."""
    y = np.where(question.y == UNLABELLED, UNLABELLED, question.y == task.positive)
    y[at_random(question, max(FEWEST_OTHERS - (y == 0).sum(), 0))] = 0
    two = replace(question, y=y, schema=Task(task.columns, ("other", "sought"), 1))
    parts = np.array_split(question.candidates, 1 + len(question.candidates) // ROWS_AT_ONCE)
    said = [two.probabilities(rows) for rows in parts]
    return np.concatenate(
        [np.zeros(len(r)) if p is None else p[:, 1] for r, p in zip(parts, said, strict=True)]
    )
