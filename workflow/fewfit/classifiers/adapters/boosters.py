"""What CatBoost, LightGBM and XGBoost need beyond scikit-learn's contract.

Such an estimator may sit anywhere in a Pipeline, an ensemble or a search. So its class is swapped
for a subclass that adapts the rows as they arrive, and the steps before it see nothing of that.
"""

import inspect
import re
from collections.abc import Callable
from copy import deepcopy
from functools import cache, wraps
from typing import Any

from sklearn.base import ClassifierMixin, clone

from fewfit.classifiers.adapters.parts import possible_parts

# LightGBM takes a space, but turns it into _ and then refuses two names that are equal.
_REJECTED_IN_NAMES = {"lightgbm": r'[\[\]{}",:\s\0]', "xgboost": r"[\[\]<\0]"}
_LIBRARIES = ("catboost", *_REJECTED_IN_NAMES)
_PREDICTING = ("predict", "predict_proba", "predict_log_proba", "decision_function")
_COLUMN_KINDS = ("cat_features", "text_features", "embedding_features")
_GAP = ""  # CatBoost refuses NaN among nominal values. No value of a file is empty.

Method = Callable[..., Any]


def unfitted(estimator: Any) -> Any:
    """A fresh copy, with every booster in it adapted. The original is left as it is."""
    if any(_library(type(part)) for part in possible_parts(estimator)):
        estimator = deepcopy(estimator)
        for part in possible_parts(estimator):
            kind: type = type(part)
            if _library(kind) and not hasattr(part, "_unadapted"):
                part.__class__ = _adapted(kind)
    return deepcopy(clone(estimator, safe=False))  # clone() keeps a frozen estimator as it is


def unset_params(part: Any) -> list[str]:
    """The params that an estimator takes though `get_params` omits them, as CatBoost's does."""
    if _library(type(part)) != "catboost":
        return []
    return sorted(inspect.signature(type(part)).parameters.keys() - part.get_params().keys())


def prepare_catboost(estimator: Any) -> list[Any]:
    """Give each CatBoost in it one thread, no files and no output. Return those with no seed."""
    unseeded = []
    for part in possible_parts(estimator):
        if _library(type(part)) != "catboost" or part.is_fitted():
            continue
        given = {name for name, value in part.get_params().items() if value is not None}
        part.set_params(thread_count=1)
        if not given & {"allow_writing_files", "train_dir", "save_snapshot"}:
            part.set_params(allow_writing_files=False)
        if not given & {"logging_level", "silent", "verbose", "verbose_eval"}:
            part.set_params(logging_level="Silent")
        if not given & {"random_seed", "random_state"}:
            unseeded.append(part)
    return unseeded


def _home(kind: type) -> str:
    return kind.__module__.partition(".")[0]


def _library(kind: type) -> str | None:
    return next((home for home in map(_home, kind.__mro__) if home in _LIBRARIES), None)


@cache
def _adapted(kind: type) -> type:
    members: dict[str, Any] = {"_unadapted": kind, "__reduce_ex__": _reduce}
    if _home(kind) not in _LIBRARIES:
        # A user's subclass gets the rows as they are, and they are adapted when it hands them on.
        base = next(each for each in kind.__mro__ if _home(each) in _LIBRARIES)
        return type(kind.__name__, (kind, _adapted(base)), members)
    methods = {name: getattr(kind, name) for name in ("fit", *_PREDICTING) if hasattr(kind, name)}
    if _home(kind) == "catboost":
        members["__sklearn_clone__"] = _clone_catboost
        members["fit"] = _catboost_fit(methods.pop("fit"))
        members |= {name: _catboost_predict(method) for name, method in methods.items()}
        if kind.__name__ == "CatBoostClassifier":
            members["score"] = ClassifierMixin.score  # its own accuracy goes round `predict`
    else:
        rejected = _REJECTED_IN_NAMES[_home(kind)]
        members |= {name: _renaming(method, rejected) for name, method in methods.items()}
    return type(kind.__name__, (kind,), members)


def _reduce(self: Any, protocol: int) -> tuple[Any, ...]:
    """Pickle finds a class by its name, which a subclass made here does not have."""
    return blank, (self._unadapted,), self.__getstate__()


def blank(kind: type) -> Any:
    """An adapted estimator for pickle to fill. Saved models name this function."""
    return object.__new__(_adapted(kind))


def _renaming(method: Method, rejected: str) -> Method:
    @wraps(method)
    def renaming(self: Any, X: Any, *args: Any, **keywords: Any) -> Any:
        if hasattr(X, "set_axis") and hasattr(X, "columns"):
            names = _substitutes(list(X.columns), rejected)
            X = X if names == list(X.columns) else X.set_axis(names, axis=1)
        return method(self, X, *args, **keywords)

    return renaming


def _substitutes(names: list[Any], rejected: str) -> list[Any]:
    """Each rejected character becomes _, and more are added until the name is unlike any other."""
    taken = set(names)
    result = []
    for name in names:
        if isinstance(name, str) and re.search(rejected, name):
            name = re.sub(rejected, "_", name)
            while name in taken:
                name += "_"
            taken.add(name)
        result.append(name)
    return result


def _clone_catboost(self: Any) -> Any:
    """clone() refuses a CatBoost that was given a list, since `get_params` copies it."""
    return type(self)(**self.get_params())


def _catboost_fit(method: Method) -> Method:
    @wraps(method)
    def fit(self: Any, X: Any, y: Any = None, *args: Any, **keywords: Any) -> Any:
        from catboost import Pool

        nominal = _nominal_places(X)
        rows = _without_gaps(X, nominal)
        if y is None or args or keywords.keys() & {"baseline", "graph"}:  # a subclass's own call
            return method(self, rows, y, *args, **keywords)
        params = self.get_params()
        kinds = {name: keywords.pop(name, params.get(name)) for name in _COLUMN_KINDS}
        if nominal and kinds["cat_features"] is None:
            texts = list(kinds["text_features"] or ())
            kinds["cat_features"] = [
                place for place in nominal if not (place in texts or rows.columns[place] in texts)
            ]
        # Left to itself, it reads the rows on every core, whatever its thread_count is.
        pool = Pool(rows, y, weight=keywords.pop("sample_weight", None), thread_count=1, **kinds)
        return method(self, pool, **keywords)

    return fit


def _catboost_predict(method: Method) -> Method:
    @wraps(method)
    def predict(self: Any, X: Any, *args: Any, **keywords: Any) -> Any:
        nominal = [*self.get_cat_feature_indices(), *self.get_text_feature_indices()]
        # These methods have a thread_count of their own, which is every core by default.
        return method(self, _without_gaps(X, nominal), *args, **{"thread_count": 1} | keywords)

    return predict


def _may_hold_words(rows: Any) -> bool:
    """A DataFrame, or the array of objects that a ColumnTransformer makes of one."""
    return hasattr(rows, "iloc") or getattr(rows, "dtype", None) == "object"


def _nominal_places(rows: Any) -> list[int]:
    if not _may_hold_words(rows):
        return []
    import pandas as pd

    kinds = (pd.api.types.infer_dtype(cells) for _, cells in pd.DataFrame(rows).items())
    return [place for place, kind in enumerate(kinds) if kind in ("categorical", "string")]


def _without_gaps(rows: Any, places: list[int]) -> Any:
    if not (places and _may_hold_words(rows)):
        return rows
    import pandas as pd

    frame = pd.DataFrame(rows).copy()
    for place in places:
        frame.isetitem(place, frame.iloc[:, place].astype(object).fillna(_GAP))
    return frame
