"""When a labelling job has reached its target. Only the whole interval can say so."""

from fewfit.analysis.chosen_forecast import Progress

# Below either, a score's own 95% interval is wider than the usual gaps between classifiers.
FEWEST_ROWS, FEWEST_OF_A_CLASS = 50, 10
FEWEST_ASKED = 20  # to show whether the table's own labels are like its other rows


def is_reached(now: Progress, target: float) -> bool:
    enough = now.labels >= FEWEST_ROWS and now.rarer >= FEWEST_OF_A_CLASS
    return enough and now.asked >= FEWEST_ASKED and now.is_better(now.worst, target)
