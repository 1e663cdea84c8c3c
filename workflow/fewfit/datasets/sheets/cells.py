"""One column as its distinct texts, so that each is examined once however many rows hold it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fewfit.arrays import Bools, Floats, Ints
from fewfit.datasets.sheets.quoting import quoted

# What a typed file says of a column: a kind, or the values of a nominal one.
Declared: TypeAlias = Literal["numeric", "date"] | tuple[str, ...] | None

MISSING = (
    *("", "?", "na", "n/a", "n.a.", "n.a", "nan", "null", "<na>", "nat", "\\n", "(null)"),
    *("(blank)", "#n/a", "#na", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"),
)
DASHES = ("-", "--", "---", "–", "—", ".", "..", "...")
# Among words these may be values, as in none, mild and severe. Among numbers they cannot be.
NO_NUMBER = (
    *("none", "nil", "missing", "unknown", "undefined", "not available", "not applicable"),
    *("nd", "n.d.", "n/d", "tbd", "*", "??", "-nan"),
)
_GAPS = pa.array([*MISSING, *DASHES, *NO_NUMBER])
_INVISIBLE = r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\x{ad}\x{200b}\x{200e}\x{200f}\x{feff}]"


@dataclass(frozen=True)
class Cells:
    name: str
    texts: pa.Array  # tidied, in order of first appearance; tidying may make two of them equal
    codes: Ints  # each row's place in `texts`
    row_numbers: Ints
    declared: Declared = None
    # The columns that it was made with, and where its texts are among theirs.
    _among: "list[tuple[_Batch, slice]]" = field(
        default_factory=list, init=False, compare=False, repr=False
    )

    @classmethod
    def of(
        cls, name: str, column: pa.ChunkedArray, row_numbers: Ints, declared: Declared = None
    ) -> "Cells":
        codes, texts = _distinct(column)
        return cls(
            name,
            texts if isinstance(declared, tuple) else tidy(texts),
            codes,
            row_numbers,
            declared,
        )

    @classmethod
    def together(
        cls, columns: Sequence[tuple[str, pa.ChunkedArray, Declared]], row_numbers: Ints
    ) -> list["Cells"]:
        """Of short columns, which then share the work of `of_each`."""
        parts = [_distinct(column) for _, column, _ in columns]
        texts = tidy(pa.concat_arrays([own for _, own in parts]))
        batch, found, end = _Batch(cls("", texts, row_numbers[:0], row_numbers[:0]), {}), [], 0
        for (name, _, declared), (codes, own) in zip(columns, parts, strict=True):
            part = slice(end, end := end + len(own))
            is_exact = isinstance(declared, tuple)
            found.append(cls(name, own if is_exact else texts[part], codes, row_numbers, declared))
            if not is_exact:
                found[-1]._among.append((batch, part))
        return found

    def of_each(self, work: Callable[..., Any], *arguments: str | bool) -> Any:
        """`work(cells, *arguments)`, whose entry for a text must rest on that text alone.

        Starting on an array costs Arrow as much as a thousand texts do, so a batch does it once.
        """
        if not self._among:
            return work(self, *arguments)
        ((batch, part),), key = self._among, (work, *arguments)
        if key not in batch.done:
            batch.done[key] = work(batch.cells, *arguments)
        return batch.done[key][part]

    def match(self, pattern: str) -> Bools:
        return self.of_each(_match, pattern)

    def match_folded(self, pattern: str) -> Bools:
        return self.of_each(_match_folded, pattern)

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.texts))

    @cached_property
    def folded(self) -> pa.Array:
        return self.of_each(_folded)

    @cached_property
    def filled(self) -> Bools:
        """The texts that are no spelling of a missing number or date."""
        return self.of_each(_filled)

    def rows_with(self, chosen: Bools) -> int:
        return int(self.counts.dot(chosen))

    def example(self, chosen: Bools) -> str:
        """The first of the chosen texts, and where it is."""
        row = int(chosen[self.codes].argmax())
        return f"{quoted(self.texts[int(self.codes[row])].as_py())} in row {self.row_numbers[row]}"


class _Batch(NamedTuple):
    cells: Cells  # the texts of all its columns, and no rows
    done: dict[tuple[Any, ...], Any]


def _distinct(column: pa.ChunkedArray) -> tuple[Ints, pa.Array]:
    whole = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    if pa.types.is_dictionary(whole.type):
        codes, used = pd.factorize(whole.indices.cast(pa.int64()).fill_null(-1).to_numpy())
        texts = whole.dictionary.take(pa.array(used, mask=used < 0))
    else:
        encoded = whole.dictionary_encode(null_encoding="encode")
        codes, texts = encoded.indices.to_numpy(), encoded.dictionary
    texts = texts if texts.type == pa.string() else texts.cast(pa.string())
    return codes, texts.fill_null("") if texts.null_count else texts


def _match(cells: Cells, pattern: str) -> Bools:
    return matches(cells.texts, pattern)


def _match_folded(cells: Cells, pattern: str) -> Bools:
    return matches(cells.folded, pattern)


def _folded(cells: Cells) -> pa.Array:
    return fold(cells.texts)


def _filled(cells: Cells) -> Bools:
    return ~mask(pc.is_in(cells.folded, _GAPS))


def fills(cells: Cells, read: Bools) -> bool:
    """Whether the texts that were read make the column, so that the others are slips."""
    strays = cells.filled & ~read
    n_read, n_strays = cells.rows_with(read), cells.rows_with(strays)
    if n_strays <= (n_read + n_strays) / 50 or (n_strays == 1 and n_read >= 9):
        return n_read > 0
    # With few distinct numbers, as in 0, 1, 2 and "3+", the others are values in their own right.
    return read.sum() > 10 and (
        n_strays <= n_read / 9 or (strays.sum() <= 3 and n_strays <= n_read)
    )


def tidy(texts: pa.Array) -> pa.Array:
    """Without the differences that nobody can see: spaces, controls, the encoding of accents."""
    if matches(texts, r'[^ -~]|  |^="').any():
        texts = pc.replace_substring_regex(texts, _INVISIBLE, "")
        texts = pc.replace_substring_regex(texts, r"[\s\v\p{Z}]+", " ")
        texts = pc.replace_substring_regex(texts, r'^="([^"]*)"$', r"\1")  # Excel's guard for 007
        texts = _normalised(texts, "NFC")
    return pc.utf8_trim_whitespace(texts)


def fold(texts: pa.Array) -> pa.Array:
    """In lower case, with full-width and other compatibility characters made plain."""
    if mask(pc.string_is_ascii(texts)).all():
        return pc.ascii_lower(texts)
    texts = pc.replace_substring_regex(texts, "[⁰¹²³⁴-⁹]+", r"^\0")  # or else 10³ becomes 103
    return pc.utf8_lower(_normalised(texts, "NFKC"))


def _normalised(texts: pa.Array, form: Literal["NFC", "NFKC"]) -> pa.Array:
    """pyarrow before 26 takes accents apart where it should join them."""
    return pa.array([text and normalize(form, text) for text in texts.to_pylist()], texts.type)


def matches(texts: pa.Array, pattern: str) -> Bools:
    return mask(pc.match_substring_regex(texts, pattern))


def mask(flags: pa.Array) -> Bools:
    return flags.to_numpy(zero_copy_only=False)


def floats(texts: pa.Array) -> Floats:
    return texts.cast(pa.float64()).to_numpy(zero_copy_only=False)
