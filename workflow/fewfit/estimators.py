"""fewfit's classifiers as scikit-learn estimators.

An algorithm's class takes the `Options` of its module as keyword parameters, and `random_state`.
All take `text`, which names the columns to read as text, and `text_model`, a sentence model.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import numpy as np
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import check_is_fitted

from fewfit.classifiers.as_estimator import LearnerAsEstimator, RefusalWarning, Wrapping
from fewfit.classifiers.build import build, from_algorithm, from_estimator
from fewfit.classifiers.learner import Learner, algorithm_module
from fewfit.specs import ClassifierSpec
from fewfit.study.options import check_options

__all__ = [
    "C45",
    "CART",
    "VFI",
    "ADTree",
    "BayesNet",
    "Configured",
    "DiscreteBayes",
    "FewFit",
    "Forest",
    "GaussianBayes",
    "KhiopsBayes",
    "Logistic",
    "Preprocessed",
    "RefusalWarning",
    "from_spec",
]

_SHARED = ("random_state", "text", "text_model")  # the parameters that are no algorithm's options


class _BuiltIn(LearnerAsEstimator):
    _algorithm: ClassVar[str]
    complexity_unit: ClassVar[str]

    if TYPE_CHECKING:

        def __init__(self, **options: Any) -> None: ...

    def complexity(self) -> float:
        """The size of the fitted model, in `complexity_unit`; 0 after a refusal."""
        check_is_fitted(self)
        return self.model_.complexity() if self.model_ else 0.0

    def _learner(self) -> Learner:
        params = self.get_params(deep=False)
        for name in _SHARED:
            del params[name]
        for name, value in params.items():
            if isinstance(value, np.generic):  # as in a grid made with numpy
                params[name] = value.item()
        return from_algorithm(self._algorithm, check_options(self._algorithm, params))


_Class = TypeVar("_Class", bound=type[_BuiltIn])
_CLASSES: dict[str, type[_BuiltIn]] = {}


def _algorithm(name: str) -> Callable[[_Class], _Class]:
    """Give a class the constructor that scikit-learn expects, from the algorithm's `Options`."""

    def decorate(cls: _Class) -> _Class:
        options = algorithm_module(name).Options()
        defaults = {option.name: getattr(options, option.name) for option in fields(options)}
        defaults |= dict.fromkeys(_SHARED)
        cls.__annotations__ = dict.fromkeys(defaults, Any)
        for parameter, default in defaults.items():
            setattr(cls, parameter, default)
        cls._algorithm = name
        cls.complexity_unit = algorithm_module(name).COMPLEXITY_UNIT
        _CLASSES[name] = dataclass(cls, eq=False, repr=False, kw_only=True)
        return cls

    return decorate


@_algorithm("adtree")
class ADTree(_BuiltIn):
    """Alternating decision tree (W-ADT). More than two classes go one against the rest."""


@_algorithm("bayes_net")
class BayesNet(_BuiltIn):
    """Bayes network with K2 search (W-BN)."""


@_algorithm("c45")
class C45(_BuiltIn):
    """C4.5 decision tree (W-J48)."""


@_algorithm("cart")
class CART(_BuiltIn):
    """CART decision tree with cost-complexity pruning (W-SCart)."""


@_algorithm("discrete_bayes")
class DiscreteBayes(_BuiltIn):
    """Naive Bayes with supervised discretisation (W-NB-S)."""


@_algorithm("blend")
class FewFit(_BuiltIn):
    """fewfit's own classifier for few examples."""


@_algorithm("forest")
class Forest(_BuiltIn):
    """Random forest (W-RF10 and W-RF40)."""


@_algorithm("gaussian_bayes")
class GaussianBayes(_BuiltIn):
    """Naive Bayes with normal densities (W-NB-NS)."""


@_algorithm("khiops_bayes")
class KhiopsBayes(_BuiltIn):
    """Naive Bayes, plain or selective, on binned columns (the NB and SNB classifiers)."""


@_algorithm("logistic")
class Logistic(_BuiltIn):
    """Ridge logistic regression (W-Log100)."""


@_algorithm("vfi")
class VFI(_BuiltIn):
    """Voting feature intervals (W-VFI and W-VFI-N)."""


class Preprocessed(Wrapping):
    """A scikit-learn estimator as a study runs it: behind the default preprocessing, and seeded."""

    def __init__(
        self,
        estimator: Any,
        *,
        preprocess: bool = True,
        random_state: Any = None,
        text: Any = None,
        text_model: Any = None,
    ):
        self.estimator = estimator
        self.preprocess = preprocess
        self.random_state = random_state
        self.text = text
        self.text_model = text_model

    def _learner(self) -> Learner:
        return from_estimator(self.estimator, self.preprocess)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if hasattr(self.estimator, "__sklearn_tags__"):
            own = get_tags(self.estimator).classifier_tags
            tags.classifier_tags.poor_score = bool(own and own.poor_score)
        return tags


class Configured(Wrapping):
    """Any classifier of a study's configuration: tuned, switching, or wrapped for many classes."""

    def __init__(
        self,
        spec: ClassifierSpec,
        *,
        random_state: Any = None,
        text: Any = None,
        text_model: Any = None,
    ):
        self.spec = spec
        self.random_state = random_state
        self.text = text
        self.text_model = text_model

    def _learner(self) -> Learner:
        return build(self.spec)


def from_spec(spec: ClassifierSpec) -> LearnerAsEstimator:
    """The unfitted estimator of a classifier's definition."""
    if spec.early or spec.tune or spec.multiclass:
        return Configured(spec)
    if spec.algorithm:
        return _CLASSES[spec.algorithm](**check_options(spec.algorithm, spec.params))
    from fewfit.classifiers.adapters.importing import make_estimator

    return Preprocessed(
        make_estimator(str(spec.estimator), spec.params), preprocess=spec.preprocess
    )
