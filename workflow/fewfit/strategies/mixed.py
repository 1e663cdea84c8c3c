"""The strategy of `fewfit next`: weighted coverage, with every fourth row drawn at random.

The random rows show the mistakes that the classifier makes with confidence, which it would never
ask about. Without them, no one could say how good it is.
"""

from dataclasses import replace

import numpy as np

from fewfit.arrays import Ints
from fewfit.strategies.coverage import weighted_coverage
from fewfit.strategies.question import Question, at_random

ALL_CHOSEN = 8  # the first rows, each of which counts for too much to be left to chance
RANDOM_EVERY = 4


def random_places(asked: int, count: int) -> np.ndarray:
    """Which rows of the next batch are random, after `asked` rows."""
    number = np.arange(asked, asked + count) + 1
    return (number > ALL_CHOSEN) & (number % RANDOM_EVERY == 0)


def mixed(question: Question, count: int) -> Ints:
    is_random = random_places(len(question.asked), count)
    drawn = int(is_random.sum())
    batch = np.empty(count, dtype=np.int64)
    batch[is_random] = at_random(question, drawn)
    if drawn < count:
        rest = replace(question, candidates=question.candidates[drawn:])
        batch[~is_random] = weighted_coverage(rest, count - drawn)
    return batch
