"""Opening the model that a command names.

Compiled code follows the positions in a model's arrays, and these come from a file. So it is
compiled again with a check on every index, unless this user's own `fewfit fit` wrote that file.
"""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from fewfit.files import cache_folder, sha256
from fewfit.models.archive import load_untried
from fewfit.models.model import Model
from fewfit.study.own_code import allow_imports_from


def mark_as_made_here(model: Path) -> None:
    with suppress(OSError):
        _mark(model).touch()


def opened_model(arguments: Namespace) -> Model:
    model, try_out = untried_model(arguments)
    try_out()
    return model


def untried_model(arguments: Namespace) -> tuple[Model, Callable[[], None]]:
    if "numba" not in sys.modules and not _was_made_here(Path(arguments.model)):
        os.environ["NUMBA_BOUNDSCHECK"] = "1"
    if arguments.trust:
        allow_imports_from(Path.cwd())
    return load_untried(arguments.model, arguments.trust, arguments.text_model)


def _was_made_here(model: Path) -> bool:
    with suppress(OSError):
        return model.is_file() and _mark(model).exists()
    return False


def _mark(model: Path) -> Path:
    return cache_folder("models") / sha256(model)
