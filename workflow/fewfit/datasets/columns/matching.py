"""Finding a new file's texts among the values that a nominal column had in training."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fewfit.arrays import Bools, Floats, Ints
from fewfit.datasets.columns.choices import Reading
from fewfit.datasets.columns.nominals import among, places_in, value_keys
from fewfit.datasets.sheets.cells import DASHES, MISSING, Cells, fold, tidy
from fewfit.datasets.sheets.quoting import HIDDEN, counted, is_hidden, quoted

TRUTHS = (*(("false", "true"), ("no", "yes"), ("0", "1"), ("0.0", "1.0"), ("f", "t"), ("n", "y")),)
WRITTEN, KEY, BARE = range(3)  # the forms by which a text is matched, in turn
_TRUTHS = pa.array([word for pair in TRUTHS for word in pair])


def match_values(
    cells: Cells, values: tuple[str, ...], rule: Reading, notes: list[str]
) -> tuple[Floats, Bools]:
    """Each row's place among the values, and which texts are none of them nor a gap."""
    known = pa.array(values, pa.string())
    new, old = _forms(cells.texts, rule), _forms(known, rule)
    if any(map(is_hidden, values)):
        stored = [_stored(each) for each in values]
        new = [_digests(texts) for texts in new]
        old = [
            pa.array(
                own[form] if own else digest for own, digest in zip(stored, plain, strict=True)
            )
            for form, plain in enumerate(_digests(texts).to_pylist() for texts in old)
        ]
    places = places_in(new[WRITTEN], old[WRITTEN])
    places = np.where(places >= 0, places, places_in(new[KEY], old[KEY]))
    gaps = among(cells.folded, [*MISSING, *DASHES]) | among(cells.texts, rule.get("missing", []))
    if ((places < 0) & ~gaps).any():
        others = _respelt(cells, known, gaps, rule, (new[BARE], old[BARE]))
        found = (places < 0) & ~gaps & (others >= 0)
        places = np.where(found, others, places)
        if found.any():
            note_respelt(cells, found, values[places[found][0]], notes)
    unseen = (places < 0) & ~gaps
    if rule.get("pooled"):
        places[unseen] = len(known) - 1
    return np.where(places < 0, np.nan, places)[cells.codes], unseen & (places < 0)


def hidden(values: tuple[str, ...], chosen: Bools, rule: Reading) -> tuple[str, ...]:
    """With digests in place of the chosen values. A new cell still matches them as before."""
    known = pa.array(values, pa.string())
    digests = zip(*(_digests(texts).to_pylist() for texts in _forms(known, rule)), strict=True)
    hides = chosen & (truths(known) < 0) & ~np.array([*map(is_hidden, values)], bool)
    return tuple(
        HIDDEN + " ".join(own) if hide else value
        for value, own, hide in zip(values, digests, hides, strict=True)
    )


def _forms(texts: pa.Array, rule: Reading) -> list[pa.Array]:
    keys = value_keys(tidy(texts), rule.get("as_written", True), rule.get("exact", False))
    return [texts, keys, _without_zeros(texts)]


def _digests(texts: pa.Array) -> pa.Array:
    hashes = pd.util.hash_array(texts.to_numpy(zero_copy_only=False), categorize=False)
    return pa.array(hashes).cast(pa.string())


def _stored(value: str) -> list[str]:
    return value.removeprefix(HIDDEN).split() if is_hidden(value) else []


def truths(texts: pa.Array) -> Ints:
    """1 for each way to write true, 0 for false, and -1 for any other text."""
    places = places_in(fold(texts), _TRUTHS)
    return np.where(places < 0, -1, places % 2)


def note_respelt(cells: Cells, found: Bools, first: str, notes: list[str]) -> None:
    notes.append(
        f"Column {quoted(cells.name)}: {counted(cells.rows_with(found), 'cell')} written "
        f"otherwise than in training, such as {cells.example(found)}, which was taken for "
        f"{quoted(first)}."
    )


def _respelt(
    cells: Cells, known: pa.Array, gaps: Bools, rule: Reading, bare: tuple[pa.Array, pa.Array]
) -> Ints:
    """The value that another program has written in its own way: 1 for True, 2139 for 02139."""
    old, new = truths(known), truths(cells.texts)
    # Beside a 2, a 1 need not mean true.
    if (old >= 0).all() and (new >= 0)[~gaps].all():
        return _only_match(pa.array(new), pa.array(old))
    if rule.get("exact") and cells.match(r"^0\d|\.\d+0$").any():
        return np.full(len(new), -1)  # this file has kept its zeros, so they tell codes apart
    return _only_match(*bare)


def _only_match(keys: pa.Array, known: pa.Array) -> Ints:
    """Each key's place among the known ones, or -1 if it has none or several."""
    first, from_end = places_in(keys, known), places_in(keys, known[::-1])
    return np.where(first + from_end == len(known) - 1, first, -1)


def _without_zeros(texts: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(texts, r"^0*(\d+?)(?:(\.\d*[1-9])0*|\.0*)?$", r"\1\2")
