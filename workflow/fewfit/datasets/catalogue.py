"""The data sets of resources/datasets.yaml and wide.yaml. The Snakefile needs this to be light."""

from functools import cache
from typing import TYPE_CHECKING, Any

from fewfit.errors import InputError, did_you_mean
from fewfit.locations import read_resources
from fewfit.specs import DatasetSpec

if TYPE_CHECKING:
    import pandas as pd

    from fewfit.datasets.table import Table

_DIGEST = "fewfit"


@cache
def _catalogue() -> dict[str, Any]:
    return read_resources("datasets.yaml", "wide.yaml")


def entries() -> dict[str, dict[str, Any]]:
    return _catalogue()["datasets"]


def groups() -> dict[str, list[str]]:
    return _catalogue()["groups"]


def load(name: str, mirror: str | None = None) -> "Table":
    """Read a data set of the catalogue, after downloading its files if they are not kept."""
    from fewfit.datasets.download import fetch
    from fewfit.datasets.prepare import prepare

    if name not in entries():
        raise InputError(f'There is no data set named "{name}".{did_you_mean(name, entries())}')
    entry = entries()[name]
    downloads = [fetch(file, mirror) for file in entry.get("files", [])]
    return prepare(DatasetSpec(name, entry=entry), downloads)


def load_frame(name: str, mirror: str | None = None) -> "tuple[pd.DataFrame, pd.Series]":
    """The same as a frame and its labels, in which nominal columns are categories."""
    from fewfit.datasets.from_frame import frame_from_table

    frame, labels = frame_from_table(load(name, mirror))
    frame.attrs[_DIGEST] = _digest(frame, labels)
    return frame, labels


def is_built_in(frame: "pd.DataFrame", labels: "pd.Series") -> bool:
    """Whether `load_frame` gave these, and they are unchanged."""
    return _DIGEST in frame.attrs and frame.attrs[_DIGEST] == _digest(frame, labels)


def _digest(frame: "pd.DataFrame", labels: "pd.Series") -> str:
    from pandas.util import hash_pandas_object

    return str([hash_pandas_object(each).sum() for each in (frame, labels)])
