"""What every public call shares: how it takes a table and its keys."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from fewfit.datasets.rounds.class_list import class_list
from fewfit.errors import InputError, did_you_mean
from fewfit.remedies import LISTS, option
from fewfit.specs import COLUMN_KEYS, DatasetSpec
from fewfit.study.names import name_from_file
from fewfit.text.place import anchored

if TYPE_CHECKING:
    import pandas as pd

Data: TypeAlias = "str | os.PathLike[str] | pd.DataFrame"
FRAME = "data"  # the name of a table that is no file


def is_path(data: object) -> bool:
    return isinstance(data, str | os.PathLike)


def refuse_unknown(keys: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    for key in sorted(set(keys) - set(known))[:1]:
        raise InputError(f'unknown keyword "{key}".{did_you_mean(key, known)}')


def dataset_of(data: Any, keys: dict[str, Any]) -> DatasetSpec:
    """The data set that a path or a DataFrame is, with these keys. Nothing is read yet."""
    refuse_unknown(keys, COLUMN_KEYS)
    path = Path(data).expanduser().absolute() if is_path(data) else None
    if path and not path.is_file():
        raise InputError(f"{data}: there is no such file.")
    if not path and not (hasattr(data, "iloc") and data.ndim == 2):
        raise InputError(f"data: should be a path or a DataFrame, not {type(data).__name__}.")
    given = {key: as_key(key, value) for key, value in keys.items() if value is not None}
    given = {key: value for key, value in given.items() if value != "" or key == "target"}
    if "target" not in given:
        name = path.name if path else FRAME
        raise InputError(f"{name}: say which column to predict, with {option('target', 'COLUMN')}.")
    for key in [] if path else sorted(given.keys() & {"sheet", "encoding"}):
        raise InputError(f"{option(key)} is for a file, and not for a DataFrame.")
    if given.get("copies") not in (None, "together", "apart"):
        raise InputError(f"copies: should be 'together' or 'apart', not {given['copies']!r}.")
    if "text_model" in given:
        given["text_model"] = anchored(given["text_model"], Path.cwd())
    if "labels" in given:
        given["labels"] = str(Path(given["labels"]).expanduser().absolute())
    return (
        DatasetSpec(name_from_file(path), str(path), **given)
        if path
        else DatasetSpec(FRAME, **given)
    )


def as_key(key: str, value: Any) -> Any:
    if key == "classes":
        return class_list(value, Path.cwd())
    is_several = isinstance(value, Iterable) and not isinstance(value, str)
    if key in LISTS:  # their order changes nothing, and so must cause no rerun
        return sorted(set(map(_text, value if is_several else [value])))
    if is_several:
        raise InputError(f"{key}: should be one name, not a {type(value).__name__}.")
    return _text(value)


def _text(value: Any) -> str:
    if isinstance(value, str):
        return str(value)
    from fewfit.datasets.formats.frame import as_text  # with pandas, which the commands put off

    return as_text(value)
