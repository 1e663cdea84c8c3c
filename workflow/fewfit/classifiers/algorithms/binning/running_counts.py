"""The class counts of any range of a column's values, for the supervised discretisations."""

from itertools import pairwise

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.binning.slots import midway
from fewfit.jit.decorators import hot


def sort_by_class(columns: Floats, y: Ints, n_classes: int) -> tuple[Floats, Ints]:
    """[column, place]: each class's values in turn, rising; and [class]: where those end.

    Sorting values and merging the classes is several times faster than sorting the rows by value.
    """
    ordered = columns.take(y.argsort(), axis=1)
    ends = np.bincount(y, minlength=n_classes).cumsum()
    for start, end in pairwise([0, *ends.tolist()]):
        ordered[:, start:end].sort()
    return ordered, ends


@hot
def count_runs(ordered: Floats, ends: Ints, below: Ints, edges: Floats) -> int:
    """Divide one column's known values into runs, and return their number.

    Neighbouring values whose rows all have one class form one run, since no best cut parts them
    (Fayyad and Irani 1992); any other value is a run of its own. `edges[run]` becomes the cut
    before it, and `below[run, class]` the rows before it, with a last entry for the end.
    """
    n_classes = len(ends)
    for label in range(n_classes):
        below[0, label] = 0
    n_runs, last = 0, -np.inf
    run_label = mixed = -1
    while True:
        value, value_label, start = np.inf, mixed, 0
        for label in range(n_classes):
            place = start + below[n_runs, label]
            if place < ends[label] and ordered[place] <= value:
                value_label = label if ordered[place] < value else mixed
                value = ordered[place]
            start = ends[label]
        if value == np.inf:
            return n_runs
        if value_label == mixed or value_label != run_label:
            edges[n_runs] = midway(last, value)
            n_runs += 1
            for label in range(n_classes):
                below[n_runs, label] = below[n_runs - 1, label]
        start = 0
        for label in range(n_classes):
            place = start + below[n_runs, label]
            while place < ends[label] and ordered[place] == value:
                place += 1
            below[n_runs, label], start = place - start, ends[label]
        last, run_label = value, value_label
