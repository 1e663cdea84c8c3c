"""From a classifier's definition to what starts a fresh incremental model of it.

As in build.py, the parts are imported where they are used, and named for the fingerprint elsewhere.
"""

from functools import partial
from typing import Any

from fewfit.classifiers.build import build, from_algorithm, from_estimator
from fewfit.classifiers.incremental.windowed import WINDOW, Windowed
from fewfit.classifiers.learner import Start, algorithm_module
from fewfit.classifiers.names import STREAM_ALGORITHMS
from fewfit.errors import InputError
from fewfit.specs import ClassifierSpec


def starter(spec: ClassifierSpec) -> Start:
    """Or an `InputError` that names the classifier."""
    if spec.algorithm in STREAM_ALGORITHMS:
        module = algorithm_module(spec.algorithm)
        parts: dict[str, Any] = {"in_leaves": starter(spec.leaves)} if spec.leaves else {}
        if spec.algorithm == "stream_blend":
            parts["batch"] = from_algorithm("blend", {})
        return partial(module.Model, options=module.Options(**spec.params), **parts)
    if spec.estimator and not (spec.window or spec.tune or spec.multiclass):
        from fewfit.classifiers.adapters.importing import make_estimator

        try:
            return starter_of(make_estimator(spec.estimator, spec.params), spec.preprocess)
        except InputError as error:
            raise InputError(f'classifier "{spec.name}": {error}') from None
    return partial(Windowed, build(spec), spec.window or WINDOW)


def starter_of(estimator: Any, preprocess: bool = True) -> Start:
    """For an instance, which is left unchanged."""
    if hasattr(estimator, "learn_one") and not isinstance(estimator, type):
        from fewfit.classifiers.adapters.learn_one import LearnOne

        if not hasattr(estimator, "predict_one") or _is_rivers_regressor(estimator):
            raise InputError(f"{type(estimator).__name__} is not a classifier.")
        return partial(LearnOne, estimator, preprocess)
    if hasattr(estimator, "partial_fit"):
        from fewfit.classifiers.adapters.estimator import External
        from fewfit.classifiers.adapters.partial_fit import PartialFit

        return partial(PartialFit, External(estimator), preprocess)
    return partial(Windowed, from_estimator(estimator, preprocess), WINDOW)


def _is_rivers_regressor(estimator: Any) -> bool:
    """Or its clusterer: both have `predict_one`, and every classifier of river's has more."""
    return hasattr(estimator, "_get_params") and not hasattr(estimator, "predict_proba_one")
