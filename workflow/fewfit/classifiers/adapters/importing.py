"""From "package.Class" or "file.py:Name", with params, to an estimator."""

import inspect
import sys
import traceback
import warnings
from difflib import get_close_matches
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from fewfit.classifiers.adapters.boosters import unfitted, unset_params
from fewfit.errors import InputError, did_you_mean
from fewfit.files import path_digest

FILE_MODULE = "_fewfit_file_"  # and then the digest of its path
_LOADED_SOURCES: dict[str, bytes] = {}


def make_estimator(reference: str, params: dict[str, Any]) -> Any:
    """Build what `reference` names: a class, a function that returns an estimator, or one."""
    with warnings.catch_warnings(action="ignore"):
        found = import_reference(reference)
        try:
            return _construct(found, params)
        except InputError as error:
            raise InputError(f"{reference} {error}") from None
        except Exception as error:
            raise InputError(f"{reference} cannot be built: {cause_in(error, reference)}") from None


def import_reference(reference: str) -> Any:
    place, _, name = reference.rpartition(":" if ":" in reference else ".")
    if not place or reference.endswith(".py"):
        raise InputError(f'estimator "{reference}" should read package.Class or file.py:Name.')
    is_file = place.endswith(".py")
    if is_file and not Path(place).is_file():
        raise InputError(f"{place}: no such file.")
    try:
        module = _import_file(Path(place).resolve()) if is_file else import_module(place)
    except (Exception, SystemExit) as error:
        raise InputError(f"{place} cannot be imported: {cause_in(error, reference)}") from None
    try:
        return getattr(module, name)
    except (AttributeError, ImportError):
        public = (known for known in dir(module) if not known.startswith("_"))
        raise InputError(f'{place} has no "{name}".{did_you_mean(name, public)}') from None


def one_line(error: BaseException, limit: int = 300) -> str:
    text = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")
    return text if len(text) <= limit else text[: limit - 3] + "..."


def _import_file(path: Path) -> ModuleType:
    # Named after its whole path, so that a file called random.py replaces nothing.
    name = FILE_MODULE + path_digest(path)
    source = path.read_bytes()
    if _LOADED_SOURCES.get(name) != source:
        if str(path.parent) not in sys.path:
            sys.path.insert(0, str(path.parent))  # for its siblings, as if it were run
        spec = spec_from_file_location(name, path)
        assert spec is not None
        module = sys.modules[name] = module_from_spec(spec)
        # Cached bytecode misses an edit made within a second that keeps a file's length.
        before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        try:
            exec(compile(source, path, "exec"), vars(module))
        finally:
            sys.dont_write_bytecode = before
        _LOADED_SOURCES[name] = source
    return sys.modules[name]


def cause_in(error: BaseException, reference: str) -> str:
    """The error, and its line if it arose in the user's file."""
    file = Path(reference.rpartition(":")[0]).name
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if Path(frame.filename).name == file]
    return one_line(error) + (f" (line {lines[-1]})" if lines else "")


def _construct(found: Any, params: dict[str, Any]) -> Any:
    named: list[str] = []
    arguments: dict[str, Any] = {}
    if inspect.isclass(found) or (callable(found) and not hasattr(found, "fit")):
        accepted = inspect.signature(found).parameters.values()
        named = [each.name for each in accepted if each.kind is not each.VAR_KEYWORD]
        takes_any = len(named) < len(accepted)
        arguments = {
            name: value
            for name, value in params.items()
            if name in named or (takes_any and "__" not in name)
        }
        if takes_any and inspect.isclass(found):
            _refuse_near_misses(found, arguments, named)
        estimator = found(**arguments)
    else:
        estimator = found if hasattr(found, "learn_one") else unfitted(found)

    if not (hasattr(estimator, "fit") or hasattr(estimator, "learn_one")):
        raise InputError(f"gives a {type(estimator).__name__}, which has no fit method.")
    for name in sorted(params.keys() - arguments.keys()):  # a step comes before its own params
        known = _param_names(estimator)
        if name not in known:
            raise InputError(f'has no param "{name}".{did_you_mean(name, [*known, *named])}')
        estimator.set_params(**{name: params[name]})
    return estimator


def _param_names(estimator: Any) -> list[str]:
    params = estimator.get_params(deep=True) if hasattr(estimator, "get_params") else {}
    nested = (f"{step}__{name}" for step, part in params.items() for name in unset_params(part))
    return [*params, *unset_params(estimator), *nested]


def _refuse_near_misses(kind: type, arguments: dict[str, Any], named: list[str]) -> None:
    """XGBoost and LightGBM take any keyword, and would pass over a misspelt one."""
    known = set(named)
    for base in kind.__mro__[1:-1]:
        if inspect.isfunction(constructor := vars(base).get("__init__")):
            known |= set(inspect.signature(constructor).parameters)
    for name in sorted(arguments.keys() - known):
        if nearest := get_close_matches(name, known, n=1, cutoff=0.87):
            raise InputError(f'has no param "{name}". Did you mean "{nearest[0]}"?')
