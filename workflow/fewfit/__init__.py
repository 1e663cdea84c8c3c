"""Which classifier to use with few labels, and how many labels you need."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from fewfit.moved import MovedModules

if TYPE_CHECKING:
    from fewfit.api.curves import classifier, learning_curves, next_rows
    from fewfit.api.job import LabellingJob
    from fewfit.api.model import Model, load
    from fewfit.api.review import review
    from fewfit.api.study import Results, run
    from fewfit.api.training import fit
    from fewfit.errors import InputError, Note
    from fewfit.report.figures.plot_curves import plot_curves
    from fewfit.streaming.model import stream

__version__ = "0.2.0"
__all__ = [
    "InputError",
    "LabellingJob",
    "Model",
    "Note",
    "Results",
    "classifier",
    "fit",
    "learning_curves",
    "load",
    "next_rows",
    "plot_curves",
    "review",
    "run",
    "stream",
]

sys.meta_path.append(MovedModules())

# Imported at first use: the Snakefile and every job import this package, and need none of them.
_HOMES = {
    **dict.fromkeys(["classifier", "learning_curves", "next_rows"], "fewfit.api.curves"),
    **dict.fromkeys(["Model", "load"], "fewfit.api.model"),
    **dict.fromkeys(["Results", "run"], "fewfit.api.study"),
    **dict.fromkeys(["InputError", "Note"], "fewfit.errors"),
    "LabellingJob": "fewfit.api.job",
    "fit": "fewfit.api.training",
    "plot_curves": "fewfit.report.figures.plot_curves",
    "review": "fewfit.api.review",
    "stream": "fewfit.streaming.model",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fewfit' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
