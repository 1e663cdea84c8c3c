"""The names that modules had in an earlier release, which pickles and programs still ask for.

Python comes here only for a module that it has not found, and gets the one at the new place.
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# By package and old name. A place that starts with a dot lies inside that package.
MOVED = {
    "fewfit": {
        "metric_table": "fewfit.metrics.definitions",
    },
    "fewfit.classifiers": {
        "compiled": "fewfit.jit.decorators",
        "external": ".adapters.estimator",
        "importing": ".adapters.importing",
        "machine_code": "fewfit.jit.numba_internals",
        "outputs": ".adapters.predictions",
        "parsimony": ".adapters.parsimony",
        "parts": "fewfit.fingerprints.classifier_modules",
        "preprocessing": ".adapters.preprocessing",
        "presented": ".as_estimator",
        "raw_frame": ".adapters.raw_frame",
    },
    "fewfit.classifiers.algorithms": {
        "adtree": ".trees.adtree",
        "adtree_columns": ".trees.adtree_columns",
        "adtree_search": ".trees.adtree_search",
        "bayes_net": ".bayes.network",
        "blend": ".ensemble.blend",
        "blend_bins": ".ensemble.bins",
        "blend_boosting": ".ensemble.boosting",
        "blend_cells": ".ensemble.cells",
        "blend_kernel": ".ensemble.kernel",
        "blend_members": ".ensemble.members",
        "blend_profiles": ".ensemble.profiles",
        "blend_ridge": ".ensemble.ridge",
        "blend_schedule": ".ensemble.schedule",
        "blend_softmax": ".ensemble.softmax",
        "blend_stacking": ".ensemble.stacking",
        "blend_terms": ".ensemble.terms",
        "blend_trees": ".ensemble.trees",
        "blend_weights": ".ensemble.weights",
        "c45": ".trees.c45",
        "cart": ".trees.cart",
        "chance": ".shared.random_numbers",
        "cost_complexity": ".trees.cost_complexity",
        "discrete_bayes": ".bayes.discrete",
        "entropy": ".shared.entropy",
        "equal_frequency": ".binning.unsupervised",
        "equal_width": ".binning.unsupervised",
        "forest": ".trees.forest",
        "frequencies": ".bayes.frequencies",
        "gain_ratio": ".trees.gain_ratio",
        "gaussian_bayes": ".bayes.gaussian",
        "gini": ".trees.gini",
        "growth": ".trees.growth",
        "information": ".trees.information",
        "k2": ".bayes.k2",
        "khiops_bayes": ".bayes.khiops",
        "log_factorials": ".binning.log_factorials",
        "logistic": ".linear.logistic",
        "logistic_loss": ".linear.loss",
        "mdl_discretisation": ".binning.mdl",
        "modes": ".shared.modes",
        "modl_discretisation": ".binning.modl",
        "modl_grouping": ".binning.modl_grouping",
        "posterior": ".shared.posterior",
        "quasi_newton": ".linear.quasi_newton",
        "ranks": ".shared.sorted_columns",
        "running_counts": ".binning.running_counts",
        "slots": ".binning.slots",
        "subset_averaging": ".bayes.subset_averaging",
        "sweep": ".trees.sweep",
        "tally": ".trees.tally",
        "tree": ".trees.nodes",
        "vfi": ".bayes.vfi",
    },
    "fewfit.datasets": {
        "arff_files": ".formats.arff",
        "cells": ".sheets.cells",
        "dates": ".columns.dates",
        "delimited": ".formats.delimited",
        "frames": ".from_frame",
        "identifiers": ".columns.identifiers",
        "layout": ".formats.header",
        "leaks": ".checks.leaks",
        "limits": ".sheets.limits",
        "nominals": ".columns.nominals",
        "numerals": ".columns.numerals",
        "parquet_files": ".formats.parquet",
        "quantities": ".columns.quantities",
        "roles": ".columns.roles",
        "sheet": ".sheets.sheet",
        "text_files": ".formats.text",
        "typed": ".from_sheet",
        "wording": ".sheets.quoting",
        "workbooks": ".formats.excel",
    },
    "fewfit.models": {
        "commands": "fewfit.cli.model_commands",
        "fit_command": "fewfit.cli.fit",
        "predict_command": "fewfit.cli.predict",
        "surroundings": "fewfit.cli.output",
    },
    "fewfit.pipeline": {
        "batches": "fewfit.protocol.batches",
        "changes": "fewfit.fingerprints.changes",
        "fingerprint": "fewfit.fingerprints.identity",
        "late_imports": "fewfit.fingerprints.late_imports",
        "requests": ".resources",
        "run": ".invocation",
        "user_code": "fewfit.fingerprints.user_code",
    },
    "fewfit.protocol": {
        "metrics": "fewfit.metrics.compute",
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
