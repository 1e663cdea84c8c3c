"""A sentence model's vectors. The user's cache keeps them, by the model and the text's digest."""

import hashlib
import uuid
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TextIO
from zipfile import BadZipFile

import numpy as np

from fewfit.arrays import Bools, Floats
from fewfit.files import atomic, cache_folder
from fewfit.text.sentence_model import SentenceModel

KEPT_TOGETHER = 4_096  # texts in a file, which is all that an interrupted run loses
FEWEST_KEPT = 32  # fewer are embedded again sooner than a file is found


class Embedded(NamedTuple):
    """Each has a row for each text, and then one for a gap."""

    vectors: Floats  # of length 1; zeros for the gap
    cut: Bools  # the text was longer than the model reads


def embed(
    model: SentenceModel,
    texts: Sequence[str],
    keep: bool = True,
    threads: int = 0,
    terminal: TextIO | None = None,
) -> Embedded:
    from fewfit.progress import progress_bar, working
    from fewfit.text.encoder import encoder_of

    encoder = encoder_of(model, threads)
    shape = len(texts) + 1, encoder.width
    result = Embedded(np.zeros(shape, np.float32), np.zeros(shape[0], bool))
    folder = cache_folder("vectors") / model.identity[:16] if keep else None
    keys = np.array([_key(text) for text in texts], dtype="S32")
    left = np.flatnonzero(~_recall(folder, keys, result)) if folder else np.arange(len(texts))
    # Passing texts come part by part, and their caller counts them.
    with (
        working("Embedding texts", terminal, unless=not keep),
        progress_bar(desc="Embedding texts", total=len(left) * keep) as bar,
    ):
        for start in range(0, len(left), KEPT_TOGETHER):
            rows = left[start : start + KEPT_TOGETHER]
            for places, vectors, cut in encoder.batches([texts[row] for row in rows]):
                result.vectors[rows[places]], result.cut[rows[places]] = vectors, cut
                bar.update(len(places))
            if folder and len(rows) >= FEWEST_KEPT:
                with atomic(folder / f"{uuid.uuid4().hex}.npz") as path, path.open("wb") as file:
                    np.savez(
                        file, keys=keys[rows], vectors=result.vectors[rows], cut=result.cut[rows]
                    )
    return result


def _key(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


def _recall(folder: Path, keys: np.ndarray, result: Embedded) -> Bools:
    """Fill in the vectors that were kept, and say which those are."""
    found, rows_by_key = np.zeros(len(keys), bool), {key: row for row, key in enumerate(keys)}
    for path in sorted(folder.glob("*.npz")):
        with (
            suppress(OSError, EOFError, BadZipFile),
            np.load(path) as kept,
        ):  # or they are made anew
            rows = np.array([rows_by_key.get(key, -1) for key in kept["keys"]])
            if (wanted := rows >= 0).any():
                result.vectors[rows[wanted]] = kept["vectors"][wanted]
                result.cut[rows[wanted]] = kept["cut"][wanted]
                found[rows[wanted]] = True
    return found
