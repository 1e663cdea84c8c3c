"""A nominal column: which texts are one value, and which are no value."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fewfit.arrays import Bools, Floats, Ints
from fewfit.datasets.sheets.cells import DASHES, MISSING, Cells, fold, mask
from fewfit.datasets.sheets.quoting import listed, quoted
from fewfit.remedies import option

BOOLEANS = pa.array(["true", "false", "yes", "no", "0", "1", "none"])
NEEDLESS_DECIMALS = r"^([-+]?\d+)(?:(?:[.,]00?|\.0{4,})(?:[eE]\+?0+)?|(\.\d{3})e0)$"


@dataclass(frozen=True)
class Nominal:
    values: pa.Array  # each in its most common spelling, in declared or first-seen order
    codes: Ints  # each row's place in `values`, or -1
    missing: list[str]  # the texts that were taken for missing
    merged: list[str]  # the spellings that were taken for another

    def as_floats(self) -> Floats:
        return np.where(self.codes < 0, np.nan, self.codes)


def read_nominal(cells: Cells, as_written: bool = False, exact: bool = False) -> Nominal:
    """`as_written` keeps spellings apart, and leaves only a blank and ? as missing.

    `exact` is for codes, among which 250, 250.0 and 250.00 are three values.
    """
    if isinstance(cells.declared, tuple):
        values = pa.array(cells.declared, pa.string())
        return Nominal(values, places_in(cells.texts, values)[cells.codes], [], [])
    gaps = among(cells.texts, ["", "?"]) if as_written else _gaps(cells)
    texts = cells.of_each(_spelt_cells, exact)
    keys = cells.of_each(_keys_of_cells, as_written, exact).dictionary_encode().indices.to_numpy()
    places = np.full(len(texts), -1)
    places[~gaps] = pd.factorize(keys[~gaps])[0]

    by_use = np.flatnonzero(~gaps)[np.argsort(-cells.counts[~gaps], kind="stable")]
    values = texts.take(by_use[np.unique(places[by_use], return_index=True)[1]])
    others = texts.filter(~gaps & (places_in(texts, values) < 0))
    missing = [text for text in pc.unique(cells.texts.filter(gaps)).to_pylist() if text]
    return Nominal(values, places[cells.codes], missing, pc.unique(others)[:100].to_pylist())


def value_keys(texts: pa.Array, as_written: bool, exact: bool = False) -> pa.Array:
    """Equal for the spellings of one value: Yes, YES and "yes."; 1 and 1.0."""
    texts = _spelt(texts, exact)
    return texts if as_written else pc.replace_substring_regex(fold(texts), r"([^.])\.$", r"\1")


def note_merged(cells: Cells, nominal: Nominal, notes: list[str]) -> None:
    if nominal.merged:
        notes.append(
            f"Column {quoted(cells.name)}: {listed(nominal.merged)} counted as another spelling of "
            f"a value. To keep spellings apart, add {option('nominal', cells.name)}."
        )


def places_in(texts: pa.Array, values: pa.Array) -> Ints:
    return pc.index_in(texts, values).fill_null(-1).to_numpy().astype(np.int64)


def among(texts: pa.Array, choices: list[str] | tuple[str, ...]) -> Bools:
    return mask(pc.is_in(texts, pa.array(choices, pa.string())))


def _spelt_cells(cells: Cells, exact: bool) -> pa.Array:
    return _spelt(cells.texts, exact)


def _keys_of_cells(cells: Cells, as_written: bool, exact: bool) -> pa.Array:
    return value_keys(cells.of_each(_spelt_cells, exact), as_written, exact)


def _spelt(texts: pa.Array, exact: bool) -> pa.Array:
    if exact:  # the reader of workbooks adds e0 to some numbers
        return pc.replace_substring_regex(texts, r"^([-+]?\d+\.\d{3})e0$", r"\1")
    return pc.replace_substring_regex(texts, NEEDLESS_DECIMALS, r"\1\2")


def _gaps(cells: Cells) -> Bools:
    """The usual spellings of a missing value, but for those that the other values explain."""
    if cells.filled.all():
        return ~cells.filled
    gaps = among(cells.folded, MISSING)
    if not cells.match(r"^\++$").any():  # beside + a dash is a minus
        gaps = gaps | among(cells.folded, DASHES)
    if mask(pc.is_in(cells.folded, BOOLEANS))[~gaps].all() and cells.filled.sum() > 1:
        gaps = gaps | among(cells.folded, ["none"])
    if (~gaps).sum() >= 3 and cells.match("^[A-Z]{2}$")[~gaps].all():
        gaps = gaps & ~among(cells.texts, ["NA"])  # Namibia, or North America
    return gaps
