"""A Bayes network in which the class is a parent of every column, and K2 may add more.

Bouckaert (2004), "Bayesian network classifiers in Weka". Numeric columns are discretised by Fayyad
and Irani's rule, a missing value counts as the commonest, and a half is added to every count.
"""

import math
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from annotated_types import Ge

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.bayes.frequencies import class_prior, likelihoods
from fewfit.classifiers.algorithms.bayes.k2 import (
    NO_PARENT,
    PSEUDO_COUNT,
    Families,
    Tally,
    add_log_likelihoods,
    children,
    count_families,
    search_parents,
)
from fewfit.classifiers.algorithms.binning.mdl import mdl_slots
from fewfit.classifiers.algorithms.binning.slots import (
    Cells,
    Slots,
    add_up,
    count_classes,
    divided_columns,
    locate,
)
from fewfit.classifiers.algorithms.shared.modes import count_missing_as_mode
from fewfit.classifiers.algorithms.shared.posterior import posterior
from fewfit.schema import Schema

COMPLEXITY_UNIT = "parameters"

_NO_TALLY = Tally(np.empty(0, np.int64), np.empty((0, 0), np.int64))


@dataclass(frozen=True)
class Options:
    max_parents: Annotated[int, Ge(1)] = 1  # of a column, the class among them


class Model(NamedTuple):
    slots: Slots
    columns: Ints  # those that have a say
    stand_in: Ints  # [slot]: for a missing value the mode, or else itself
    log_prior: Floats
    log_likelihood: Floats  # [slot, class]; 0 for a column that is in `families`
    families: Families  # over `columns`


def fit(x: Floats, y: Ints, schema: Schema, options: Options, seed: int) -> Model:
    slots = mdl_slots(x, y, schema)
    columns = divided_columns(slots)
    cells = locate(slots, columns, x)
    counts = count_classes(cells, y, len(slots.upper), schema.n_classes)
    stand_in = count_missing_as_mode(slots.first, counts)
    log_likelihood = np.log(likelihoods(slots.first, counts, PSEUDO_COUNT)).take(stand_in, axis=0)

    widths = slots.first[columns + 1] - slots.first[columns] - 1
    families = Families(np.empty((len(columns), 0), np.int64), widths, _NO_TALLY, _NO_TALLY)
    if options.max_parents > 1:
        codes = _codes(slots, columns, stand_in, cells)
        parents = search_parents(codes, widths, y, schema.n_classes, options.max_parents - 1)
        families = count_families(codes, widths, parents, y, schema.n_classes)
        for column in columns[children(parents)]:
            log_likelihood[slots.first[column] : slots.first[column + 1]] = 0
    log_prior = np.log(class_prior(y, schema.n_classes, PSEUDO_COUNT))
    return Model(slots, columns, stand_in, log_prior, log_likelihood, families)


def predict(model: Model, x: Floats) -> Floats:
    cells = locate(model.slots, model.columns, x)
    logs = add_up(model.log_prior, model.log_likelihood, cells)
    if model.families.parents.size:
        codes = _codes(model.slots, model.columns, model.stand_in, cells)
        add_log_likelihoods(model.families, codes, logs)
    return posterior(logs)


def complexity(model: Model) -> int:
    n_classes, widths = len(model.log_prior), model.families.widths.tolist()
    free = sum(
        (width - 1) * math.prod(widths[parent] for parent in parents if parent != NO_PARENT)
        for width, parents in zip(widths, model.families.parents.tolist(), strict=True)
    )
    return n_classes - 1 + n_classes * free


def _codes(slots: Slots, columns: Ints, stand_in: Ints, cells: Cells) -> Ints:
    return stand_in[cells] - slots.first[columns, None]
