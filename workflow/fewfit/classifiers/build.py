"""From a classifier's definition to a learner.

The optional parts are imported where they are used: scikit-learn costs more than most jobs do.
`fingerprints/classifier_modules.py` names them for the fingerprint.
"""

from itertools import product
from typing import Any

from fewfit.classifiers.learner import Algorithm, Learner, algorithm_module
from fewfit.classifiers.multiclass import Multiclass
from fewfit.classifiers.names import STREAM_ALGORITHMS
from fewfit.classifiers.text.reading import ReadingText
from fewfit.errors import InputError
from fewfit.specs import ClassifierSpec


def build(spec: ClassifierSpec) -> Learner:
    """The learner of a definition, or an `InputError` that names the classifier."""
    refuse_stream_learner(spec)
    if spec.early and spec.late and spec.switch_after is not None:
        from fewfit.classifiers.switch import Switch

        switch = Switch(build(spec.early), build(spec.late), spec.switch_after)
        return Multiclass(switch, spec.multiclass) if spec.multiclass else switch
    try:
        untuned = _with_params(spec, spec.params)
        if not spec.tune:
            return untuned
        from fewfit.classifiers.tuning import Tuned

        names = sorted(spec.tune)
        grid = product(*(spec.tune[name] for name in names))
        points = (dict(zip(names, values, strict=True)) for values in grid)
        return Tuned(untuned, [_with_params(spec, spec.params | point) for point in points])
    except InputError as error:
        raise InputError(f'classifier "{spec.name}": {error}') from None


def refuse_stream_learner(spec: ClassifierSpec) -> None:
    if spec.algorithm in STREAM_ALGORITHMS:
        raise InputError(
            f'"{spec.name}" learns one row at a time. Use it in a program, through fewfit.stream, '
            "which can be pickled. For a model of a fixed table, name a classifier such as FewFit."
        )


def from_algorithm(name: str, params: dict[str, Any]) -> Learner:
    learner = Algorithm(name, params)
    two_class = getattr(algorithm_module(name), "TWO_CLASS", False)
    inner: Learner = Multiclass(learner, "one-vs-rest") if two_class else learner
    return ReadingText(inner, weighs=name == "blend")


def from_estimator(estimator: Any, preprocess: bool = True) -> Learner:
    """The learner of an estimator instance, which is left unchanged."""
    # A subclass may have a `fit` of its own, so only fewfit's own classes take the short way.
    if type(estimator).__module__ == "fewfit.estimators":
        return estimator.learner()
    from fewfit.classifiers.adapters.estimator import External

    learner = External(estimator, preprocess)
    inner: Learner = Multiclass(learner, "one-vs-rest") if learner.two_class else learner
    return ReadingText(inner) if preprocess else inner


def complexity_unit(spec: ClassifierSpec) -> str:
    """What the classifier's complexity counts: parameters, nodes, columns, or "" if unknown."""
    if spec.early and spec.late:
        early, late = complexity_unit(spec.early), complexity_unit(spec.late)
        return early if early == late else ""
    if spec.algorithm:
        return algorithm_module(spec.algorithm).COMPLEXITY_UNIT
    from fewfit.classifiers.adapters.importing import make_estimator
    from fewfit.classifiers.adapters.parsimony import unit_of

    estimator = make_estimator(str(spec.estimator), spec.params)
    return "" if hasattr(estimator, "learn_one") else unit_of(estimator)


def _with_params(spec: ClassifierSpec, params: dict[str, Any]) -> Learner:
    if spec.algorithm:
        learner = from_algorithm(spec.algorithm, params)
    else:
        from fewfit.classifiers.adapters.importing import make_estimator

        learner = from_estimator(make_estimator(str(spec.estimator), params), spec.preprocess)
    if not spec.multiclass:
        return learner
    # A default wrapper inside does no harm: it is only ever given two classes.
    return Multiclass(learner, spec.multiclass)
