"""Naive Bayes and selective naive Bayes on divided columns, after the Khiops software.

Boullé (2007), "Compression-based averaging of selective naive Bayes classifiers", JMLR 8. Each
column is divided into parts, intervals or groups of values, and a part's likelihood is its
frequency in the class.
"""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

import numpy as np
from annotated_types import Ge, Le

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.bayes.subset_averaging import Evidence, averaged_weights
from fewfit.classifiers.algorithms.binning.modl import modl_cuts
from fewfit.classifiers.algorithms.binning.modl_grouping import modl_groups
from fewfit.classifiers.algorithms.binning.slots import (
    Cuts,
    Slots,
    add_up,
    count_classes,
    lay_out,
    locate,
    numeric_columns,
    total_of,
)
from fewfit.classifiers.algorithms.binning.unsupervised import (
    equal_frequency_cuts,
    equal_width_cuts,
)
from fewfit.classifiers.algorithms.shared.entropy import total_entropy, x_log_x_table
from fewfit.classifiers.algorithms.shared.posterior import posterior
from fewfit.jit.decorators import compiled, hot
from fewfit.schema import Schema

COMPLEXITY_UNIT = "columns"


@dataclass(frozen=True)
class Options:
    selective: bool = False
    discretisation: Literal["equal-frequency", "equal-width", "modl"] = "modl"
    grouping: Literal["basic", "modl"] = "modl"
    bins: Annotated[int, Ge(2), Le(1_000_000)] = 10  # for equal frequency and equal width


class Model(NamedTuple):
    slots: Slots
    columns: Ints  # those that have a say
    weights: Floats  # [column of those]
    classes: Ints  # those that the draw holds, which alone have scores
    log_prior: Floats  # [class]
    scores: Floats  # [slot, class]: the log likelihood times the column's weight
    n_rows: int
    n_classes: int


def fit(x: Floats, y: Ints, schema: Schema, options: Options, seed: int) -> Model:
    class_counts = np.bincount(y)
    classes = class_counts.nonzero()[0]
    if len(classes) < len(class_counts):
        y, class_counts = classes.searchsorted(y), class_counts[classes]

    slots = lay_out(schema.n_values, _cuts(x, y, schema.n_values, len(classes), options))
    cells = locate(slots, np.arange(x.shape[1]), x)
    counts = count_classes(cells, y, len(slots.upper), len(classes))
    if options.grouping == "modl":
        groups = modl_groups(slots, counts, class_counts)
    else:
        groups = np.arange(len(counts))
    likelihood, information = _estimate(slots, counts, groups, class_counts, x_log_x_table(len(y)))

    columns = information.nonzero()[0]
    weights = np.zeros(x.shape[1])
    if options.selective and len(columns):
        order = columns[(-information[columns]).argsort(kind="stable")]
        evidence = Evidence(cells[order], y, class_counts, likelihood, x.shape[1])
        weights[order] = averaged_weights(evidence, seed)
        columns = weights.nonzero()[0]
    else:
        weights[columns] = 1
    scores = np.log(likelihood) * weights.repeat(slots.first[1:] - slots.first[:-1])[:, None]
    return Model(
        slots,
        columns,
        weights[columns],
        classes,
        np.log(class_counts),
        scores,
        len(y),
        schema.n_classes,
    )


def predict(model: Model, x: Floats) -> Floats:
    logs = add_up(model.log_prior, model.scores, locate(model.slots, model.columns, x))
    return _smooth(posterior(logs), model.classes, model.n_classes, model.n_rows)


def complexity(model: Model) -> int:
    return len(model.columns)


def _cuts(x: Floats, y: Ints, n_values: Ints, n_classes: int, options: Options) -> Cuts:
    columns = np.fmax(numeric_columns(x, n_values), -np.inf)  # missing is below all numbers
    if options.discretisation == "modl":
        return modl_cuts(columns, y, n_classes)
    columns.sort()
    if options.discretisation == "equal-frequency":
        return equal_frequency_cuts(columns, options.bins)
    return equal_width_cuts(columns, options.bins)


@compiled
def _estimate(
    slots: Slots, counts: Ints, groups: Ints, class_counts: Ints, x_log_x: Floats
) -> tuple[Floats, Floats]:
    """The likelihood [slot, class], and each column's information on the class, in bits.

    The information is exactly 0 if, and only if, the column is independent of the class.
    """
    n_slots, n_classes = counts.shape
    likelihood = np.empty((n_slots, n_classes), np.float64)
    information = np.zeros(len(slots.n_values), np.float64)
    parts = np.zeros((n_slots, n_classes), np.int64)
    n_rows = total_of(class_counts)
    epsilon = 1 / (n_rows + 1)
    for column in range(len(information)):
        first, end = slots.first[column], slots.first[column + 1]
        if slots.n_values[column]:
            _place_unseen(counts[first:end], groups[first:end])
        else:
            groups[end - 1] = first
        for slot in range(first, end):
            for label in range(n_classes):
                parts[groups[slot], label] += counts[slot, label]

        n_parts, bits, dependent = 0, total_entropy(class_counts, x_log_x), False
        for part in range(first, end):
            rows = total_of(parts[part])
            n_parts += rows > 0
            bits -= total_entropy(parts[part], x_log_x)
            for label in range(n_classes):
                dependent |= parts[part, label] * n_rows != rows * class_counts[label]
        if dependent:
            information[column] = max(bits / n_rows, 1e-300)
        for label in range(n_classes):
            each = 1 / (class_counts[label] + n_parts * epsilon)
            for slot in range(first, end):
                likelihood[slot, label] = (parts[groups[slot], label] + epsilon) * each
    return likelihood, information


@hot
def _place_unseen(counts: Ints, groups: Ints) -> None:
    """A value that the draw lacks joins the rarest that it holds; of several, the last."""
    rarest, fewest = 0, 0
    for value in range(len(groups)):
        rows = total_of(counts[value])
        if rows and (fewest == 0 or rows <= fewest):
            rarest, fewest = value, rows
    for value in range(len(groups)):
        if total_of(counts[value]) == 0:
            groups[value] = groups[rarest]


@compiled
def _smooth(probabilities: Floats, classes: Ints, n_classes: int, n_rows: int) -> Floats:
    """Keep every class of the schema away from 0, and round to single precision.

    The rounding makes near-certain predictions tie, as in the study. The first class takes up the
    rounding errors, so that a row sums to 1.
    """
    epsilon = 1 / (n_rows + 1)
    floor, scale = epsilon / (2 * n_classes), 1 / (1 + epsilon / 2)
    smoothed = np.zeros((len(probabilities), n_classes), np.float64)
    for place in range(len(classes)):
        for row in range(len(smoothed)):
            smoothed[row, classes[place]] = probabilities[row, place]
    for row in range(len(smoothed)):
        rest = 1.0
        for label in range(1, n_classes):
            smoothed[row, label] = np.float32((smoothed[row, label] + floor) * scale)
            rest -= smoothed[row, label]
        smoothed[row, 0] = max(rest, 0.0)
    return smoothed
