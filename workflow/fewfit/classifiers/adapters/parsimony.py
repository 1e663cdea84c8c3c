"""The size of a fitted scikit-learn estimator, for the kinds whose size can be read."""

from collections.abc import Callable
from typing import Any

import numpy as np


def _weights(model: Any) -> float:
    return int(np.count_nonzero(model.coef_)) + np.size(model.intercept_)


def _tree_nodes(model: Any) -> float:
    return sum(tree.tree_.node_count for tree in np.ravel(model.estimators_))


def _support(model: Any) -> float:
    return model.support_vectors_.size + model.dual_coef_.size + model.intercept_.size


# By the name of the class or of a base, so that nothing has to be imported to tell.
_MEASURES: dict[str, tuple[str, Callable[[Any], float]]] = {
    "DecisionTreeClassifier": ("nodes", lambda model: model.tree_.node_count),
    "DummyClassifier": ("parameters", lambda model: model.n_classes_),
    "ExtraTreesClassifier": ("nodes", _tree_nodes),
    "GaussianNB": ("parameters", lambda model: 2 * model.theta_.size + len(model.classes_)),
    "GradientBoostingClassifier": ("nodes", _tree_nodes),
    "KNeighborsClassifier": ("parameters", lambda m: m.n_samples_fit_ * m.n_features_in_),
    "LinearDiscriminantAnalysis": ("parameters", _weights),
    "LinearSVC": ("parameters", _weights),
    "LogisticRegression": ("parameters", _weights),
    "MLPClassifier": ("parameters", lambda m: sum(map(np.size, m.coefs_ + m.intercepts_))),
    "NuSVC": ("parameters", _support),
    "Perceptron": ("parameters", _weights),
    "RandomForestClassifier": ("nodes", _tree_nodes),
    "RidgeClassifier": ("parameters", _weights),
    "SGDClassifier": ("parameters", _weights),
    "SVC": ("parameters", _support),
}


def unit_of(estimator: Any) -> str:
    return _measure(_last_step(estimator))[0]


def size_of(fitted: Any) -> float:
    model = _last_step(fitted)
    try:
        return float(_measure(model)[1](model))
    except (AttributeError, TypeError, ValueError):  # a subclass or a namesake of another make
        return np.nan


def _last_step(estimator: Any) -> Any:
    while type(estimator).__name__ == "Pipeline":
        estimator = estimator.steps[-1][1]
    return estimator


def _measure(model: Any) -> tuple[str, Callable[[Any], float]]:
    if hasattr(model, "complexity_unit"):
        return model.complexity_unit, lambda fitted: fitted.complexity()
    known = (_MEASURES[base.__name__] for base in type(model).__mro__ if base.__name__ in _MEASURES)
    return next(known, ("", lambda _: np.nan))
