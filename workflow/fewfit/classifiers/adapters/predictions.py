"""From what a fitted scikit-learn estimator answers to probabilities and a ranking."""

from typing import Any

import numpy as np
from scipy.special import expit, softmax
from sklearn.pipeline import Pipeline

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.learner import Prediction
from fewfit.errors import Refusal

# For two classes, their probability is the logistic of their margin, so one call gives both.
LOGISTIC_OF_MARGIN = frozenset(
    {
        "AdaBoostClassifier",
        "GradientBoostingClassifier",
        "HistGradientBoostingClassifier",
        "LinearDiscriminantAnalysis",
        "LogisticRegression",
        "LogisticRegressionCV",
        "QuadraticDiscriminantAnalysis",
    }
)


def predict_aligned(estimator: Any, x: Any, seen: Ints, n_classes: int) -> Prediction:
    """Predict with an estimator whose labels 0, 1 ... stood for the classes `seen`."""
    while type(estimator) is Pipeline:  # transform once, though the last step may answer twice
        for _, step in estimator.steps[:-1]:
            x = x if step is None or isinstance(step, str) else step.transform(x)
        estimator = estimator.steps[-1][1]
    probabilities, ranking, _ = _answers(estimator, x, len(seen), n_classes)

    if len(seen) == 1 and probabilities.shape[1] == 2:
        # Taught one class, it still answers for two: the second is any other.
        is_other = np.arange(n_classes) != seen[0]
        columns = is_other.astype(np.int64)
        sharers = np.where(is_other, n_classes - 1, 1)
        return Prediction(probabilities[:, columns] / sharers, ranking[:, columns])
    labels = _labels(estimator, seen)
    if labels.tolist() == list(range(n_classes)):
        return Prediction(probabilities, ranking)
    aligned = np.zeros((2, len(probabilities), n_classes))
    aligned[0][:, labels], aligned[1][:, labels] = probabilities, ranking
    return Prediction(*aligned)


def own_choices(estimator: Any, x: Any, seen: Ints, n_classes: int) -> Floats:
    """1 for the class that the estimator's `predict` gives each row, and 0 for the others."""
    chosen = _hard_labels(estimator, x, len(seen))
    choices = np.zeros((len(chosen), n_classes))
    choices[:, _labels(estimator, seen)] = chosen
    return choices


def _labels(estimator: Any, seen: Ints) -> Ints:
    """The class of each column of its answers."""
    return seen[np.asarray(getattr(estimator, "classes_", range(len(seen))), dtype=np.int64)]


def _answers(estimator: Any, x: Any, n_seen: int, n_classes: int) -> Prediction:
    """One column for each of the estimator's classes."""
    has_probabilities = hasattr(estimator, "predict_proba")
    if hasattr(estimator, "decision_function") and (n_classes == 2 or not has_probabilities):
        margin = _margin(estimator, x, n_seen)
        if has_probabilities and not _is_logistic(estimator):
            probabilities = _probabilities(estimator, x, n_seen)
            same_classes = margin.shape == probabilities.shape
            return Prediction(probabilities, margin if same_classes else probabilities)
        return Prediction(expit(margin) if margin.shape[1] == 2 else softmax(margin, 1), margin)
    if has_probabilities:
        probabilities = _probabilities(estimator, x, n_seen)
    else:
        probabilities = _hard_labels(estimator, x, n_seen)
    return Prediction(probabilities, probabilities)


def _is_logistic(estimator: Any) -> bool:
    kind = type(estimator)
    return (
        kind.__name__ in LOGISTIC_OF_MARGIN
        and kind.__module__.startswith("sklearn.")
        and getattr(estimator, "loss", None) != "exponential"
    )


def _margin(estimator: Any, x: Any, n_seen: int) -> Floats:
    if getattr(estimator, "decision_function_shape", None) == "ovo":
        estimator.decision_function_shape = "ovr"  # three pairs would pass for three classes
    margin = _finite(estimator.decision_function(x), "decision_function")
    if margin.shape[1:] == (2,):
        margin = margin[:, 1] - margin[:, 0]
    if margin.ndim == 1 or (n_seen == 2 and margin.shape[1:] == (1,)):
        margin = np.column_stack([-margin, margin])
    return _checked_shape(margin, x, n_seen, "decision_function")


def _probabilities(estimator: Any, x: Any, n_seen: int) -> Floats:
    probabilities = _finite(estimator.predict_proba(x), "predict_proba")
    _checked_shape(probabilities, x, n_seen, "predict_proba")
    totals = probabilities @ np.ones(probabilities.shape[1])  # sum() is slow on short rows
    if probabilities.min() < 0 or np.abs(totals - 1).max() > 1e-3:
        raise Refusal("bad scores", "predict_proba gave rows that are not probabilities")
    return probabilities


def _hard_labels(estimator: Any, x: Any, n_seen: int) -> Floats:
    labels = _finite(estimator.predict(x), "predict").reshape(-1, 1)
    chosen = labels == np.asarray(getattr(estimator, "classes_", range(n_seen)))
    if not chosen.any(axis=1).all():
        raise Refusal("bad scores", "predict gave a label that it was not trained on")
    return _checked_shape(chosen.astype(np.float64), x, n_seen, "predict")


def _finite(answer: Any, method: str) -> Floats:
    scores = np.array(answer, dtype=np.float64, order="C")  # it may reuse its own array
    if not np.isfinite(scores).all():
        raise Refusal("bad scores", f"{method} gave scores that are not finite")
    return scores


def _checked_shape(scores: Floats, x: Any, n_seen: int, method: str) -> Floats:
    rows = x.shape[0] if hasattr(x, "shape") else len(x)
    if scores.shape not in ((rows, n_seen), (rows, max(n_seen, 2))):
        raise Refusal(
            "bad scores", f"{method} gave the shape {scores.shape}, and not {(rows, n_seen)}"
        )
    return scores
