"""Opening the model that a command names.

Compiled code follows the positions in a model's arrays, and these come from a file. So it is
compiled again with a check on every index, unless this user's own `fewfit fit` wrote that file.
"""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from fewfit.models.archive import load_untried
from fewfit.models.model import TrainedModel
from fewfit.ownership import is_as_written
from fewfit.study.own_code import allow_imports_from


def opened_model(arguments: Namespace) -> TrainedModel:
    model, try_out = untried_model(arguments)
    try_out()
    return model


def untried_model(arguments: Namespace) -> tuple[TrainedModel, Callable[[], None]]:
    if "numba" not in sys.modules and not is_as_written("models", Path(arguments.model)):
        os.environ["NUMBA_BOUNDSCHECK"] = "1"
    if arguments.trust:
        allow_imports_from(Path.cwd())
    return load_untried(arguments.model, arguments.trust, arguments.text_model)
