"""Naive Bayes on columns that are discretised by Fayyad and Irani's rule.

Dougherty, Kohavi and Sahami (1995), "Supervised and unsupervised discretization of continuous
features". As in Weka, one is added to every count, and a missing value is skipped.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.bayes.frequencies import (
    class_prior,
    free_parameters,
    likelihoods,
)
from fewfit.classifiers.algorithms.binning.mdl import mdl_slots
from fewfit.classifiers.algorithms.binning.slots import (
    Slots,
    add_up,
    count_classes,
    divided_columns,
    locate,
)
from fewfit.classifiers.algorithms.shared.posterior import posterior
from fewfit.schema import Schema

COMPLEXITY_UNIT = "parameters"


@dataclass(frozen=True)
class Options:
    pass


class Model(NamedTuple):
    slots: Slots
    columns: Ints  # those that have a say
    log_prior: Floats
    log_likelihood: Floats  # [slot, class]


def fit(x: Floats, y: Ints, schema: Schema, options: Options, seed: int) -> Model:
    slots = mdl_slots(x, y, schema)
    columns = divided_columns(slots)
    counts = count_classes(locate(slots, columns, x), y, len(slots.upper), schema.n_classes)
    prior = class_prior(y, schema.n_classes, 1.0)
    return Model(slots, columns, np.log(prior), np.log(likelihoods(slots.first, counts, 1.0)))


def predict(model: Model, x: Floats) -> Floats:
    cells = locate(model.slots, model.columns, x)
    return posterior(add_up(model.log_prior, model.log_likelihood, cells))


def complexity(model: Model) -> int:
    return free_parameters(model.slots.first, len(model.log_prior))
