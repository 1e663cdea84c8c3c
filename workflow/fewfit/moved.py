"""The old names of modules whose classes lie in users' pickled estimators and saved models.

Python comes here only for a module that it has not found, and gets the one at the new place.
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# By package and old name. A place that starts with a dot lies inside that package.
MOVED = {
    "fewfit.classifiers": {
        "external": ".adapters.estimator",
        "preprocessing": ".adapters.preprocessing",
        "raw_frame": ".adapters.raw_frame",
    },
    "fewfit.classifiers.algorithms": {
        "adtree": ".trees.adtree",
        "bayes_net": ".bayes.network",
        "blend_boosting": ".ensemble.boosting",
        "blend_cells": ".ensemble.cells",
        "blend_kernel": ".ensemble.kernel",
        "blend_members": ".ensemble.members",
        "blend_trees": ".ensemble.trees",
        "discrete_bayes": ".bayes.discrete",
        "gaussian_bayes": ".bayes.gaussian",
        "k2": ".bayes.k2",
        "khiops_bayes": ".bayes.khiops",
        "logistic": ".linear.logistic",
        "slots": ".binning.slots",
        "tree": ".trees.nodes",
        "vfi": ".bayes.vfi",
    },
    "fewfit.study": {
        "values": "fewfit.specs",
    },
}


class MovedModules:
    """A finder for `sys.meta_path`, and the loader of what it finds."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        package, _, old = name.rpartition(".")
        return ModuleSpec(name, self) if old in MOVED.get(package, ()) else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, stand_in: ModuleType) -> None:
        package, _, old = stand_in.__name__.rpartition(".")
        sys.modules[stand_in.__name__] = import_module(MOVED[package][old], package)
