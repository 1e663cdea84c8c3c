"""Running a sentence model with onnxruntime. No text leaves the machine."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from fewfit.arrays import Floats
from fewfit.errors import InputError
from fewfit.text.sentence_model import SentenceModel

TOKENS_AT_ONCE = 2_048
TEXTS_AT_ONCE = 2_048
_POOL = {
    "mean": lambda tokens: tokens.mean(axis=1),
    "max": lambda tokens: tokens.max(axis=1),
    "cls": lambda tokens: tokens[:, 0],
    "last": lambda tokens: tokens[:, -1],
}


class Encoder:
    def __init__(self, model: SentenceModel, threads: int) -> None:
        network, tokenizer, *_ = model.files()
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it reads this as it is imported
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = threads, 4
        self._model = model
        try:
            self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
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
        from tokenizers import Truncation

        # Half a pair of surrogates is no character, and the tokenizer refuses it.
        texts = [text.strip().encode(errors="replace").decode() for text in texts]
        texts = [text.lower() for text in texts] if self._model.lower_case else texts
        encoded = self._tokenizer.encode_batch(texts, padding=None, truncation=Truncation(most))
        return [list(each.ids) for each in encoded]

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
            tokens = self._session.run(None, {name: offered[name] for name in wanted})[0]
        except Exception as error:
            raise self._failure(error) from None
        if tokens.shape[:-1] != ids.shape:
            raise self._failure("it gives no vector for each token, so it is no sentence model")
        vectors = _POOL[self._model.pooling](tokens.astype(np.float32))
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)

    def _failure(self, cause: object) -> InputError:
        line = " ".join(str(cause).split()).rstrip(".")[:300]
        return InputError(f"the sentence model {self._model.name} cannot be run: {line}.")


@lru_cache(maxsize=1)
def encoder_of(model: SentenceModel, threads: int = 0) -> Encoder:
    """With 0 threads it takes every core."""
    return Encoder(model, threads)
