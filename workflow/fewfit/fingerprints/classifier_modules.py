"""The modules that a classifier's scores depend on. The Snakefile asks, so numpy stays out."""

from fewfit.classifiers.names import ALGORITHMS, module_of
from fewfit.locations import PACKAGE
from fewfit.sources import file_of
from fewfit.specs import ClassifierSpec
from fewfit.strategies.names import home_of

_CLASSIFIERS = "fewfit.classifiers"
_ADAPTERS = "fewfit.classifiers.adapters"
# What classifiers and strategies load for a table with text.
TEXT_MODULES = [
    f"{_CLASSIFIERS}.text.summarised",
    f"{_CLASSIFIERS}.text.guided",
    "fewfit.strategies.text_points",
]


def modules_of(spec: ClassifierSpec) -> list[str]:
    """What `build` loads for this classifier. Their top-level imports count as well."""
    modules = {f"{_CLASSIFIERS}.build"}
    if spec.algorithm:
        modules.add(module_of(spec.algorithm))
    if spec.estimator:
        modules |= {f"{_ADAPTERS}.estimator", *_own_modules(spec.estimator)}
        if not spec.preprocess:
            modules.add(f"{_ADAPTERS}.raw_frame")
    if spec.algorithm == "stream_blend":
        modules.add(module_of("blend"))
    if spec.leaves:
        modules |= {*modules_of(spec.leaves)}
    if spec.tune:
        modules.add(f"{_CLASSIFIERS}.tuning")
    if spec.query:
        modules |= {"fewfit.protocol.chosen", home_of(spec.query)[0]}
    if spec.unlabelled:
        modules.add("fewfit.protocol.unlabelled")
    if spec.early and spec.late:
        modules |= {f"{_CLASSIFIERS}.switch", *modules_of(spec.early), *modules_of(spec.late)}
    return sorted(modules)


def stream_modules_of(spec: ClassifierSpec) -> list[str]:
    """What a prequential study loads besides."""
    adapters = [f"{_ADAPTERS}.learn_one", f"{_ADAPTERS}.partial_fit"] * spec.runs_estimator
    return ["fewfit.protocol.prequential", f"{_CLASSIFIERS}.start", *adapters]


def modules_of_every_classifier() -> set[str]:
    """What a user's code can reach once it imports fewfit, as by `fewfit.classifier`."""
    files = (PACKAGE / "classifiers").rglob("[!_]*.py")
    places = (path.relative_to(PACKAGE).with_suffix("").parts for path in files)
    return {"fewfit.estimators", *(".".join(("fewfit", *parts)) for parts in places)}


def _own_modules(reference: str) -> list[str]:
    """The modules behind an estimator that this package defines."""
    module = reference.rpartition(".")[0]
    if module == "fewfit.estimators":
        return [module, *map(module_of, ALGORITHMS)]
    return [module] if module.startswith("fewfit.") and file_of(module).is_file() else []
