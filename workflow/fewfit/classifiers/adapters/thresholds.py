"""An estimator that turns its scores into a class at a threshold of its own."""

from typing import Any

from fewfit.classifiers.adapters.parts import possible_parts
from fewfit.datasets.table import Task
from fewfit.errors import did_you_mean
from fewfit.schema import Schema

_THRESHOLD_CLASSES = {"FixedThresholdClassifier", "TunedThresholdClassifierCV"}


def has_threshold(estimator: Any) -> bool:
    return any(map(_is_thresholded, possible_parts(estimator)))


def needs_swap(estimator: Any, schema: Schema) -> bool:
    """Whether two classes must change numbers. A threshold is about 1, so that is the positive."""
    # A frozen estimator has learnt what 0 and 1 stand for already.
    frozen = any(type(part).__name__ == "FrozenEstimator" for part in possible_parts(estimator))
    positive = schema.positive if isinstance(schema, Task) else 1
    return schema.n_classes == 2 and positive == 0 and not frozen


def number_pos_labels(estimator: Any, classes: list[str]) -> None:
    """Where `pos_label` names a class, put the number by which the estimator will know it."""
    for part in possible_parts(estimator):
        if _is_thresholded(part) and getattr(part, "pos_label", None) is not None:
            part.set_params(pos_label=_number(part.pos_label, classes))
    # A scorer has no public way to its keywords. Several parts may share one.
    scorers = (getattr(part, "scoring", None) for part in possible_parts(estimator))
    for scorer in {id(each): each for each in scorers}.values():
        keywords = getattr(scorer, "_kwargs", {})
        if keywords.get("pos_label") is not None:
            keywords["pos_label"] = _number(keywords["pos_label"], classes)


def _is_thresholded(part: Any) -> bool:
    kinds = type(part).__mro__
    if any(kind.__name__ in _THRESHOLD_CLASSES for kind in kinds):
        return True
    # Elsewhere in scikit-learn, as in SelfTrainingClassifier, the word means something else.
    foreign = not type(part).__module__.startswith("sklearn.")
    return foreign and hasattr(part, "predict") and "threshold" in part.get_params(deep=False)


def _number(label: Any, classes: list[str]) -> int:
    from fewfit.datasets.from_frame import as_text

    name = as_text(label)
    if name in classes:
        return classes.index(name)
    folded = [each.casefold() for each in classes]  # Python's True is a file's true or TRUE
    if name.casefold() in folded:
        return folded.index(name.casefold())
    if label in (0, 1):
        return int(label)
    raise ValueError(f'pos_label: no class is named "{name}".{did_you_mean(name, classes)}')
