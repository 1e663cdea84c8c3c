"""An estimator as a definition: a job or a saved model must be able to build it again."""

import json
import sys
from typing import Any

from fewfit.errors import InputError


def definition_of(entry: Any) -> Any:
    """Of an estimator, or a `(name, estimator)` pair. A name or a definition stays as it is."""
    if isinstance(entry, str | dict):
        return entry
    name, estimator = entry if isinstance(entry, tuple) else (type(entry).__name__, entry)
    kind = type(estimator)
    if not hasattr(estimator, "get_params"):
        raise InputError(f"{name}: should be a name, a definition or a scikit-learn estimator.")
    try:
        params = json.loads(
            json.dumps(_changed_params(estimator), allow_nan=False, default=_number)
        )
    except (TypeError, ValueError):
        params = None
    if params is None or kind.__module__ == "__main__":
        raise InputError(
            f"{name} cannot be built again from its class's name and plain values. Write a "
            "function that returns it in a file, and give "
            "{'name': 'Mine', 'estimator': 'mine.py:make'}. "
            "fewfit.learning_curves takes any estimator as it is."
        )
    return {"name": name, "estimator": f"{_public_module(kind)}.{kind.__name__}", "params": params}


def _changed_params(estimator: Any) -> dict[str, Any]:
    usual = type(estimator)().get_params(deep=False)
    params = estimator.get_params(deep=False).items()
    return {key: value for key, value in params if repr(value) != repr(usual.get(key))}


def _number(value: Any) -> Any:
    if getattr(value, "shape", None) != ():
        raise TypeError
    return value.item()


def _public_module(kind: type) -> str:
    """sklearn.svm for SVC, which is written in sklearn.svm._classes."""
    parts = kind.__module__.split(".")
    names = (".".join(parts[:end]) for end in range(1, len(parts)))
    holders = (name for name in names if getattr(sys.modules[name], kind.__name__, None) is kind)
    return next(holders, kind.__module__)
