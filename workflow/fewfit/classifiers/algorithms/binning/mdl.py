"""Recursive cuts of least entropy, for as long as they shorten the description of the labels.

Fayyad and Irani (1993), "Multi-interval discretization of continuous-valued attributes for
classification learning". An interval is a range of runs (see running_counts).
"""

import math
from functools import cache

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.binning.running_counts import count_runs, sort_by_class
from fewfit.classifiers.algorithms.binning.slots import Slots, lay_out, numeric_columns
from fewfit.jit.decorators import compiled, hot
from fewfit.schema import Schema


def mdl_slots(x: Floats, y: Ints, schema: Schema) -> Slots:
    ordered, class_ends = sort_by_class(numeric_columns(x, schema.n_values), y, schema.n_classes)
    return lay_out(schema.n_values, _cuts(ordered, class_ends, _x_log_x(len(y).bit_length())))


@cache
def _x_log_x(bits: int) -> Floats:
    """In natural logarithms, whose rounding is the one that _best_bound needs."""
    return np.array([0.0, *(count * math.log(count) for count in range(1, 2**bits))])


@compiled
def _cuts(ordered: Floats, class_ends: Ints, x_log_x: Floats) -> Floats:
    n_columns, n_rows = ordered.shape
    cuts = np.empty((n_columns, n_rows), np.float64)
    below = np.empty((n_rows + 1, len(class_ends)), np.int64)
    edges = np.empty(n_rows, np.float64)
    ends = np.empty(n_rows + 1, np.int64)  # a stack: of the intervals that are still to be tried
    for column in range(n_columns):
        ends[0] = n_runs = count_runs(ordered[column], class_ends, below, edges)
        start = top = n_cuts = 0
        while start < n_runs:
            bound = _best_bound(below, x_log_x, start, ends[top])
            if bound and _pays(below, x_log_x, start, bound, ends[top]):
                top += 1
                ends[top] = bound
                continue
            start, top = ends[top], top - 1
            if start < n_runs:
                cuts[column, n_cuts] = edges[start]
                n_cuts += 1
        cuts[column, n_cuts] = np.inf
    return cuts


@hot
def _add_entropy(nats: float, below: Ints, x_log_x: Floats, start: int, end: int) -> float:
    """Add an interval's entropy times its rows."""
    rows = 0
    for label in range(below.shape[1]):
        count = below[end, label] - below[start, label]
        nats, rows = nats - x_log_x[count], rows + count
    return nats + x_log_x[rows]


@hot
def _describe(below: Ints, x_log_x: Floats, start: int, end: int) -> tuple[float, int, int]:
    """An interval's entropy in bits times its rows, its rows, and its classes."""
    rows = classes = 0
    for label in range(below.shape[1]):
        count = below[end, label] - below[start, label]
        rows, classes = rows + count, classes + (count > 0)
    return _add_entropy(0.0, below, x_log_x, start, end) / math.log(2), rows, classes


@hot
def _best_bound(below: Ints, x_log_x: Floats, start: int, end: int) -> int:
    """The first of those with the least entropy, or 0 if the interval is one run.

    Rounding decides between equal entropies, and in this order of sums it does so as in Weka.
    """
    best, least = 0, np.inf
    scale = _describe(below, x_log_x, start, end)[1] * math.log(2)
    for bound in range(start + 1, end):
        nats = _add_entropy(0.0, below, x_log_x, start, bound)
        entropy = _add_entropy(nats, below, x_log_x, bound, end) / scale
        if entropy < least:
            best, least = bound, entropy
    return best


@hot
def _pays(below: Ints, x_log_x: Floats, start: int, bound: int, end: int) -> bool:
    """Whether the cut saves more bits than it takes to describe."""
    bits, rows, classes = _describe(below, x_log_x, start, end)
    low_bits, low_rows, low_classes = _describe(below, x_log_x, start, bound)
    high_bits, high_rows, high_classes = _describe(below, x_log_x, bound, end)
    delta = classes * math.log2(3) + math.log2(1 - 2 * math.pow(3, -classes))
    delta -= classes * bits / rows
    delta += low_classes * low_bits / low_rows + high_classes * high_bits / high_rows
    return bits - low_bits - high_bits > math.log2(rows - 1) + delta
