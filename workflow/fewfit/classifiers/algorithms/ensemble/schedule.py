"""How much each of FewFit's members counts, given the size of the draw and its traits.

The logarithm of a weight is linear in the traits, with coefficients that change with the size.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats
from fewfit.classifiers.algorithms.ensemble.weights import COEFFICIENTS, USUAL_TRAITS


class Weights(NamedTuple):
    # Between the classes that the draw holds.
    prior: float = 0.0
    rare_numbers: float = 0.0
    rare_values: float = 0.0
    rare_large: float = 0.0
    bayes: float = 0.0
    ridge: float = 0.0
    linear: float = 0.0
    nearest: float = 0.0
    kernel: float = 0.0
    curved: float = 0.0
    trees: float = 0.0
    boosted: float = 0.0
    ovals: float = 0.0
    shape: float = 0.0
    # For the classes that it lacks. The last is a constant, and may be negative.
    odd_numbers: float = 0.0
    odd_values: float = 0.0
    large: float = 0.0
    distant: float = 0.0
    unseen: float = 0.0


FOR_UNSEEN = ("odd_numbers", "odd_values", "large", "distant", "unseen")
BETWEEN_SEEN = tuple(name for name in Weights._fields if name not in FOR_UNSEEN)
# The sizes at which the coefficients are given: the constant's, and each trait's.
SIZES, TRAIT_SIZES = (2, 8, 32, 128, 512, 4096), (4, 32, 256)
MOST_UNUSUAL = 3.0  # standard deviations of a trait, beyond which nothing was learnt
# A member fades from the first size to the second, past which it adds too little for its time.
FADING = {
    "trees": (4, 2),
    "ovals": (8, 4),
    "ridge": (32, 16),
    "boosted": (128, 64),
    "nearest": (64, 128),
    "distant": (64, 128),
    "unseen": (64, 128),  # which offsets the mean of `distant`
    "kernel": (256, 512),
}
_COEFFICIENTS = np.array([COEFFICIENTS[name] for name in Weights._fields])


@lru_cache(maxsize=1024)
def by_size(n_rows: int) -> tuple[Floats, Floats, Floats]:
    """The share of each of SIZES, and of each of TRAIT_SIZES; and how present each member is."""
    size = math.log(n_rows)
    constant, traits = (
        np.array([np.interp(size, np.log(sizes), unit) for unit in np.eye(len(sizes))])
        for sizes in (SIZES, TRAIT_SIZES)
    )
    present = {
        name: math.log(n_rows / gone) / math.log(whole / gone)
        for name, (whole, gone) in FADING.items()
    }
    return constant, traits, np.clip([present.get(name, 1) for name in Weights._fields], 0, 1)


def basis(n_rows: int, traits: Sequence[float], usual: Sequence[Sequence[float]]) -> Floats:
    """What the coefficients are multiplied by. `usual` has the traits' means, and their spreads."""
    constant, of_traits, _ = by_size(n_rows)
    standard = (np.subtract(traits, usual[0]) / usual[1]).clip(-MOST_UNUSUAL, MOST_UNUSUAL)
    return np.concatenate([constant, (standard[:, None] * of_traits).ravel()])


def from_sums(sums: Floats) -> Floats:
    """Weights [..., member] from the products of the coefficients and a basis."""
    weights = np.exp(sums)
    weights[..., -1] = sums[..., -1]
    return weights


def weights_for(n_rows: int, traits: Sequence[float]) -> Weights:
    weights = from_sums(_COEFFICIENTS @ basis(n_rows, traits, USUAL_TRAITS))
    return Weights(*(weights * by_size(n_rows)[2]).tolist())
