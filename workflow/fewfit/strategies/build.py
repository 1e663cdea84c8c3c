"""From a classifier's definition to its strategy."""

from importlib import import_module

from fewfit.specs import ClassifierSpec
from fewfit.strategies.names import STRATEGIES, home_of
from fewfit.strategies.question import Strategy


def build_strategy(spec: ClassifierSpec, seed: int) -> Strategy:
    """A strategy for one pool, which it may remember from one batch to the next."""
    module, name = home_of(str(spec.query))
    found = getattr(import_module(module), name)
    return found if spec.query in STRATEGIES else found(spec, seed)
