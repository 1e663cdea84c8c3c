"""Running a sentence model with onnxruntime. No text leaves the machine."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from fewfit.arrays import Floats
from fewfit.errors import InputError
from fewfit.text.sentence_model import POOLED, SentenceModel

TOKENS_AT_ONCE = 2_048
TEXTS_AT_ONCE = 2_048
_POOL = {
    "mean": lambda tokens: tokens.mean(axis=1),
    "max": lambda tokens: tokens.max(axis=1),
    "cls": lambda tokens: tokens[:, 0],
    "last": lambda tokens: tokens[:, -1],
    POOLED: lambda vectors: vectors,
}


class Encoder:
    def __init__(self, model: SentenceModel, threads: int) -> None:
        network, tokenizer, *_ = model.files()
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it reads this as it is imported
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = threads, 4
        self._model, self._tokenizer = model, cache(partial(_tokenizer, tokenizer))
        try:
            self._tokenizer(model.length)
            self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        except Exception as error:  # neither library's errors share a narrower class
            raise self._failure(error) from None
        self.width = next(self.batches(["a"]))[1].shape[1]

    def batches(self, texts: Sequence[str]) -> Iterator[tuple[list[int], Floats, list[bool]]]:
        """Some of the texts' places, their vectors of length 1, and whether each text was cut."""
        for start in range(0, len(texts), TEXTS_AT_ONCE):
            part = texts[start : start + TEXTS_AT_ONCE]
            tokens = self._tokens(part, self._model.length)
            by_length = defaultdict(list)  # texts of one length need no padding
            for place, ids in enumerate(tokens):
                by_length[len(ids)].append(place)
            for length, places in by_length.items():
                step = max(1, TOKENS_AT_ONCE // max(length, 1))
                for some in (places[at : at + step] for at in range(0, len(places), step)):
                    vectors = self._vectors(np.array([tokens[place] for place in some], np.int64))
                    cut = self._are_cut([part[place] for place in some], length)
                    yield [start + place for place in some], vectors, cut

    def _tokens(self, texts: Sequence[str], most: int) -> list[list[int]]:
        # Half a pair of surrogates is no character, and the tokenizer refuses it.
        texts = [text.strip().encode(errors="replace").decode() for text in texts]
        texts = [text.lower() for text in texts] if self._model.lower_case else texts
        # One by one, since a batch starts threads, of which tokenizers 0 warns at every fork.
        return [self._tokenizer(most).encode(text).ids for text in texts]

    def _are_cut(self, texts: list[str], length: int) -> list[bool]:
        if length < self._model.length:
            return [False] * len(texts)
        return [len(ids) > length for ids in self._tokens(texts, length + 1)]

    def _vectors(self, ids: np.ndarray) -> Floats:
        offered = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.tile(np.arange(ids.shape[1]), (len(ids), 1)),
        }
        wanted = {each.name for each in self._session.get_inputs()} & offered.keys()
        try:
            output = self._session.get_outputs()[self._model.output].name
            (said,) = self._session.run([output], {name: offered[name] for name in wanted})
        except Exception as error:
            raise self._failure(error) from None
        unit, shape = (
            ("text", ids.shape[:1]) if self._model.pooling == POOLED else ("token", ids.shape)
        )
        if said.shape[:-1] != shape:
            raise self._failure(f"its output {output} holds no vector for each {unit}")
        vectors = _POOL[self._model.pooling](said.astype(np.float32))
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)

    def _failure(self, cause: object) -> InputError:
        line = " ".join(str(cause).split()).rstrip(".")[:300]
        return InputError(f"the sentence model {self._model.name} cannot be run: {line}.")


def _tokenizer(path: Path, most: int) -> Any:
    """It cuts a text to `most` tokens, and pads none. The file's settings mean the same to every
    release of tokenizers, where the calls differ."""
    from tokenizers import Tokenizer

    cut = {"direction": "Right", "max_length": most, "strategy": "LongestFirst", "stride": 0}
    settings = json.loads(path.read_bytes()) | {"truncation": cut, "padding": None}
    tokenizer = Tokenizer.from_str(json.dumps(settings))
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer  # from 1.0 on


@lru_cache(maxsize=4)  # a service may hold several models
def encoder_of(model: SentenceModel, threads: int = 0) -> Encoder:
    """With 0 threads it takes every core."""
    return Encoder(model, threads)
