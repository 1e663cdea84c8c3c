"""When a labelling job has reached its target, however often that is looked at."""

import math

from fewfit.analysis.chosen_forecast import Progress
from fewfit.metrics.intervals import Z

# Below either, a score's own 95% interval is wider than the usual gaps between classifiers.
FEWEST_ROWS, FEWEST_OF_A_CLASS = 50, 10
FEWEST_ASKED = 20  # to show whether the table's own labels are like its other rows
FIRST_Z = 2.5  # standard errors. tests/benchmarks/many_classes.py counts the false stops


def assured(now: Progress) -> float:
    """The score that can be counted on, which lies beyond the worse end of the interval.

    Looks that share most of their labels share their luck too. So it is the doublings of the labels
    that give luck new chances, and not the rounds, as in the law of the iterated logarithm.
    """
    chances = 1 + math.log2(max(now.labels / FEWEST_ROWS, 1))
    z = math.sqrt(FIRST_Z**2 + 2 * math.log(chances))
    return now.mean + (now.worst - now.mean) * z / Z


def is_reached(now: Progress, target: float) -> bool:
    enough = now.labels >= FEWEST_ROWS and now.rarer >= FEWEST_OF_A_CLASS
    return enough and now.asked >= FEWEST_ASKED and now.is_better(assured(now), target)
