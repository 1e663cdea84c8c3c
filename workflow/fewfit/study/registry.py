"""From the names, groups and definitions under `classifiers` to one spec for each."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from fewfit.classifiers.names import ALGORITHMS, STREAM_ALGORITHMS
from fewfit.errors import InputError, did_you_mean
from fewfit.locations import read_resources
from fewfit.specs import ClassifierSpec
from fewfit.strategies.names import STRATEGIES
from fewfit.study.keys import ClassifierKeys, validate
from fewfit.study.names import distinct, place_of
from fewfit.study.options import check_options

OWN_LEAVES = ("majority", "bayes", "adaptive")  # a Hoeffding tree's, which need no classifier


@cache
def _registry() -> dict[str, Any]:
    return read_resources("classifiers.yaml", "classic.yaml")


def groups() -> dict[str, list[str]]:
    listed = _registry()["groups"]
    return {
        group: [name for member in members for name in listed.get(member, [member])]
        for group, members in listed.items()
    }


def classifier_names() -> list[str]:
    return list(_registry()["classifiers"])


def classifier_spec(name: str) -> ClassifierSpec:
    """The classifier that is registered under a name."""
    entries = _registry()["classifiers"]
    if name not in entries:
        hint = did_you_mean(name, [*entries, *groups()]) or " `fewfit list` shows them all."
        raise InputError(f'no classifier is named "{name}".{hint}')
    leaves = entries[name].get("leaves")
    return ClassifierSpec(
        name=name, **entries[name] | {"leaves": leaves and classifier_spec(leaves)}
    )


def resolve_classifiers(entries: list[Any], start: Path) -> list[ClassifierSpec]:
    definitions = {
        position: validate(ClassifierKeys, entry, place_of("classifiers", position, entry))
        for position, entry in enumerate(entries)
        if isinstance(entry, dict)
    }
    resolver = _Resolver({keys.name: keys for keys in definitions.values()}, start)
    specs = []
    for position, entry in enumerate(entries):
        try:
            if position in definitions:
                specs.append(resolver.define(definitions[position]))
            elif str(entry) in groups():
                specs.extend(map(classifier_spec, groups()[entry]))
            else:
                specs.append(resolver.find(str(entry)))
        except InputError as error:
            raise InputError(f"{place_of('classifiers', position, entry)}: {error}") from None
    return distinct("classifiers", specs)


class _Resolver:
    """Follows `base`, `early`, `late` and `leaves`, which may name the user's other definitions."""

    def __init__(self, definitions: dict[str, ClassifierKeys], start: Path) -> None:
        self._definitions = definitions
        self._start = start
        self._underway: list[str] = []

    def find(self, name: str) -> ClassifierSpec:
        if name in classifier_names():
            return classifier_spec(name)
        if name in self._definitions:
            return self.define(self._definitions[name])
        if hint := did_you_mean(name, [*self._definitions, *classifier_names(), *groups()]):
            raise InputError(f'no classifier is named "{name}".{hint}')
        return classifier_spec(name)

    def define(self, keys: ClassifierKeys) -> ClassifierSpec:
        if keys.name in self._underway:
            raise InputError(f"{' -> '.join([*self._underway, keys.name])} goes in a circle.")
        # These names carry meaning: results are set beside the paper's, and advice prefers FewFit.
        if keys.name in groups()["default"]:
            raise InputError(f'"{keys.name}" is a built-in classifier. Choose another name.')
        self._underway.append(keys.name)
        origin = self._with_leaves(self._origin(keys), keys)
        self._underway.pop()

        given = keys.model_dump(exclude_unset=True, exclude={*_ORIGINS, *_FOLLOWED})
        given["params"] = origin.params | keys.params
        # A value that the user fixes is no longer searched for.
        inherited = {name: grid for name, grid in origin.tune.items() if name not in keys.params}
        given["tune"] = inherited | keys.tune
        if "query" in given:
            given["query"] = keys.query and self._strategy(keys.query)
            given["query_params"] = keys.query_params
        else:
            given["query_params"] = origin.query_params | keys.query_params
        return _checked(replace(origin, **{"description": "", **given}))

    def _with_leaves(self, origin: ClassifierSpec, keys: ClassifierKeys) -> ClassifierSpec:
        if keys.leaves is None:
            return replace(origin, leaves=None) if "leaves" in keys.params else origin
        if origin.algorithm != "hoeffding":
            raise InputError("leaves is for a Hoeffding tree, such as base: Hoeffding-Adaptive.")
        if keys.leaves in OWN_LEAVES:
            return replace(origin, leaves=None, params=origin.params | {"leaves": keys.leaves})
        if (leaves := self.find(keys.leaves)).query:
            raise InputError(f'leaves: "{leaves.name}" chooses its rows, which a leaf cannot.')
        return replace(origin, leaves=leaves)

    def _origin(self, keys: ClassifierKeys) -> ClassifierSpec:
        switch = (keys.early, keys.late, keys.switch_after)
        if any(switch) and not all(switch):
            raise InputError("early, late and switch_after go together.")
        if sum(getattr(keys, origin) is not None for origin in _ORIGINS) != 1:
            raise InputError("give exactly one of base, estimator, algorithm and early.")
        if keys.base is not None:
            return self.find(keys.base)
        if keys.estimator is not None:
            like = "like sklearn.svm.SVC or models/mine.py:Mine"
            reference = self._anchored("estimator", keys.estimator, like)
            return ClassifierSpec(keys.name, estimator=reference)
        if keys.algorithm is not None:
            if keys.algorithm not in (known := ALGORITHMS | STREAM_ALGORITHMS):
                hint = did_you_mean(keys.algorithm, known)
                raise InputError(f'no algorithm is named "{keys.algorithm}".{hint}')
            return ClassifierSpec(keys.name, algorithm=keys.algorithm)
        early, late = self.find(str(keys.early)), self.find(str(keys.late))
        if early.unlabelled or late.unlabelled:
            raise InputError("a part of a switch cannot learn from unlabelled rows.")
        if early.query or late.query:
            raise InputError("query belongs to the switch itself, not to its early or late part.")
        if any(part.window or part.algorithm in STREAM_ALGORITHMS for part in (early, late)):
            raise InputError("a switch is between batch classifiers, and has the window itself.")
        limits = [part.timeout for part in (early, late) if part.timeout]
        return ClassifierSpec(
            keys.name,
            early=early,
            late=late,
            switch_after=keys.switch_after,
            timeout=max(limits, default=None),
        )

    def _strategy(self, query: str) -> str:
        if query in STRATEGIES:
            return query
        if "." not in query and (hint := did_you_mean(query, STRATEGIES)):
            raise InputError(f'query: no strategy is named "{query}".{hint}')
        like = f"one of {', '.join(STRATEGIES)}, or like strategies/mine.py:Mine"
        return self._anchored("query", query, like)

    def _anchored(self, key: str, reference: str, expected: str) -> str:
        file, _, name = reference.rpartition(":")
        if file.endswith(".py") and name.isidentifier():
            path = (self._start / Path(file).expanduser()).resolve()
            if not path.is_file():
                raise InputError(f"{key}: there is no file {path}.")
            return f"{path}:{name}"
        parts = reference.replace(":", ".").split(".")
        if len(parts) < 2 or parts[-1] == "py" or not all(map(str.isidentifier, parts)):
            raise InputError(f"{key}: should be {expected}, not {reference!r}.")
        return ".".join(parts)


_ORIGINS = ("base", "estimator", "algorithm", "early")
_FOLLOWED = ("late", "switch_after", "leaves")


def _checked(spec: ClassifierSpec) -> ClassifierSpec:
    if spec.early and (spec.params or spec.tune):
        raise InputError("params and tune belong to the early or the late classifier itself.")
    if not spec.preprocess and not spec.estimator:
        raise InputError("preprocess is for scikit-learn estimators; a built-in needs none.")
    if spec.query_params and not spec.own_query:
        raise InputError("query_params is for a strategy that query names by its class.")
    if spec.unlabelled and (spec.algorithm != "blend" or spec.multiclass):
        raise InputError(
            "unlabelled is for FewFit, since no other classifier learns from such rows."
        )
    if spec.algorithm in STREAM_ALGORITHMS and (spec.tune or spec.multiclass or spec.window):
        raise InputError("tune, multiclass and window are for batch classifiers. See its params.")
    if spec.algorithm is None:
        return spec
    tune = {
        name: [check_options(spec.algorithm, {name: value})[name] for value in grid]
        for name, grid in spec.tune.items()
    }
    return replace(spec, params=check_options(spec.algorithm, spec.params), tune=tune)
