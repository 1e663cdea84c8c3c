"""The strategy of `fewfit next`: weighted coverage, with every fourth row drawn at random.

The random rows show the mistakes that the classifier makes with confidence, which it would never
ask about. Without them, no one could say how good it is.
"""

from dataclasses import replace

import numpy as np

from fewfit.arrays import Bools, Ints
from fewfit.strategies.coverage import weighted_coverage
from fewfit.strategies.question import Question, at_random

ALL_CHOSEN = 8  # the first rows, each of which counts for too much to be left to chance
RANDOM_EVERY = 4
WHILE_ONE_CLASS = 2  # the chosen rows seek another class among odd rows, where it may not be


def random_places(question: Question, count: int) -> Bools:
    """Which rows of the next batch are random."""
    number = len(question.asked) + np.arange(count) + 1
    every = RANDOM_EVERY
    if len(np.unique(question.y[question.labelled])) == 1:
        every = WHILE_ONE_CLASS
    return (number > ALL_CHOSEN) & (number % every == 0)


def mixed(question: Question, count: int) -> Ints:
    is_random = random_places(question, count)
    drawn = int(is_random.sum())
    batch = np.empty(count, dtype=np.int64)
    batch[is_random] = at_random(question, drawn)
    if drawn < count:
        rest = replace(question, candidates=question.candidates[drawn:])
        batch[~is_random] = weighted_coverage(rest, count - drawn)
    return batch
