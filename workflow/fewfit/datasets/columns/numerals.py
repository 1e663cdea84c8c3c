"""Numbers as people write them: 1,234.5 and 1.234,5, (12), 12 %, $12 and 12 kg."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fewfit.arrays import Bools, Floats
from fewfit.datasets.sheets.cells import Cells, floats, mask, matches

PLAIN = r"^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$"
WITH_POINT = (
    PLAIN + r"|^[-+]?([1-9]\d{0,2}([, '’]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?$"  # or 1,23,456
)
WITH_COMMA = r"^[-+]?((\d+|\d*,\d+)(e[-+]?\d+)?|[1-9]\d{0,2}([. '’]\d{3})+(,\d+)?)$"
INFINITY = r"^[-+−]?(inf|infinity|∞)$"
SYMBOL = r"(?:r|us)\$|[\p{Sc}%]"
UNIT = re.compile(r"[-+−]?[\d.,' ]*\d ?([^\W\d][^\d]{0,15}|°[cf]?)")


@dataclass(frozen=True)
class Numerals:
    """Each text of a column as a number under either decimal mark, or NaN where it is none."""

    with_point: Floats
    with_comma: Floats
    strays: Bools  # neither a number nor missing
    infinite: Bools
    unit: str = ""
    symbols: list[str] = field(default_factory=list)  # "" stands for numbers without one
    bounded: Bools | None = None  # texts such as <3, once bounds.py has read them

    @cached_property
    def read(self) -> Bools:
        return ~(np.isnan(self.with_point) & np.isnan(self.with_comma))

    @property
    def doubtful(self) -> Bools:
        """Texts such as 1,234, which are a number under both marks but not the same one."""
        return (self.with_point < self.with_comma) | (self.with_point > self.with_comma)

    @property
    def proofs(self) -> dict[str, Bools]:
        """For each decimal mark, the texts that are a number only under it."""
        point, comma = ~np.isnan(self.with_point), ~np.isnan(self.with_comma)
        return {".": point > comma, ",": comma > point}

    def values(self, mark: str | None) -> Floats:
        first, second = self.with_point, self.with_comma
        if mark == ",":
            first, second = second, first
        return np.where(np.isnan(first), second, first)


def read_numerals(cells: Cells, unit: str | None = None) -> Numerals:
    """`unit` is a word that may follow each number; by default, the one that follows them all."""
    all_plain = not (cells.filled & ~cells.match_folded(PLAIN)).any()
    scale: Floats | float = 1.0
    symbols: list[str] = []
    infinite = np.zeros(len(cells.texts), bool) if all_plain else cells.match_folded(INFINITY)
    if cells.declared == "numeric":
        with_point, with_comma = cells.of_each(_plain), np.full(len(cells.texts), np.nan)
    elif all_plain:
        with_point, with_comma = cells.of_each(_plain), cells.of_each(_plain_by_comma)
    else:
        unit = _shared_unit(cells) if unit is None else unit
        with_point, with_comma = cells.of_each(_by_either_mark, unit).T
        scale = np.where(cells.match_folded("%"), 100.0, 1.0)

    infinite = infinite | np.isinf(with_point) | np.isinf(with_comma)
    if infinite.any() or not all_plain:
        with_point, with_comma = (
            np.where(infinite, np.nan, values / scale) for values in (with_point, with_comma)
        )
    read = ~(np.isnan(with_point) & np.isnan(with_comma))
    if not all_plain and read.any():
        symbols = _symbols(cells.folded.filter(read & (with_point != 0)))
    strays = cells.filled & ~read & ~infinite
    return Numerals(with_point, with_comma, strays, infinite, unit or "", symbols)


def _plain(cells: Cells) -> Floats:
    return _convert(cells.folded, cells.match_folded(PLAIN))


def _plain_by_comma(cells: Cells) -> Floats:
    return _by_comma(cells.folded)


def _by_either_mark(cells: Cells, unit: str) -> Floats:
    """[text, (point, comma)]."""
    texts = _bare(cells.folded, unit)
    return np.column_stack(
        [_convert(texts, matches(texts, WITH_POINT), "[, '’]"), _by_comma(texts)]
    )


def _by_comma(texts: pa.Array) -> Floats:
    return _convert(texts, matches(texts, WITH_COMMA), "[. '’]")


def _convert(texts: pa.Array, valid: Bools, grouping: str = "") -> Floats:
    values = np.full(len(texts), np.nan)
    if valid.any():
        texts = texts.filter(valid)
        if grouping:
            texts = pc.replace_substring(pc.replace_substring_regex(texts, grouping, ""), ",", ".")
        values[valid] = floats(texts)
    return values


def _shared_unit(cells: Cells) -> str:
    texts = cells.folded.filter(cells.filled)
    found = UNIT.fullmatch(texts[0].as_py())
    shared = found and len(texts) > 1 and mask(pc.ends_with(texts, found[1])).all()
    return found[1] if found and shared else ""


def _bare(texts: pa.Array, unit: str) -> pa.Array:
    """Without a unit or symbol, and with a plain minus in front of a negative number."""
    if not matches(texts, r"[^\d.,-]|-$").any():
        return texts
    if unit:
        texts = pc.replace_substring_regex(texts, rf" ?\Q{unit}\E$", "")
    for pattern, replacement in (
        ("[−–]", "-"),
        (rf"^([-+(]?) ?(?:{SYMBOL}) ?", r"\1"),
        (rf" ?(?:{SYMBOL})([-)]?)$", r"\1"),
        (r"^(?:\((.*\d)\)|(.*\d)-|- (.*))$", r"-\1\2\3"),
    ):
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    return texts


def _symbols(texts: pa.Array) -> list[str]:
    found = pc.extract_regex(texts, f"(?P<symbol>{SYMBOL})")
    return sorted(pc.unique(pc.struct_field(found, "symbol").fill_null("")).to_pylist())
