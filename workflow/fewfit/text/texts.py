"""The different texts of one column. A row holds its text's place among them, or NaN."""

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.text.sentence_model import SentenceModel
from fewfit.text.terms import Terms, terms_of
from fewfit.text.vectors import Embedded, embed

_SPARSE = ("data", "indices", "indptr")


@dataclass(frozen=True, eq=False, repr=False)
class Texts:
    """Terms and vectors are made when they are first needed, and once."""

    strings: tuple[str, ...] = ()
    model: SentenceModel | None = None
    passing: bool = False  # rows to predict, whose vectors are not worth keeping
    # The classes in words, as a study embedded them. Its later jobs may be far from the model.
    names: "Texts | None" = None

    def __repr__(self) -> str:
        content = json.dumps([self.strings, self.model and self.model.identity])
        return f"Texts({hashlib.sha256(content.encode()).hexdigest()})"

    @cached_property
    def terms(self) -> Terms:
        return terms_of(self.strings)

    @cached_property
    def embedded(self) -> Embedded:
        assert self.model is not None
        return embed(self.model, self.strings, keep=not self.passing)

    def places(self, codes: Floats) -> Ints:
        """The rows of `terms` and `embedded` for these cells. Their last row is for a gap."""
        return np.where(np.isnan(codes), len(self.strings), codes).astype(np.int64)

    def cells(self, codes: Floats) -> list[str]:
        """The texts of these cells, and "" for a gap."""
        strings = (*self.strings, "")
        return [strings[place] for place in self.places(codes).tolist()]

    def like(self, strings: Iterable[str]) -> "Texts":
        """Other texts, to be read in the same way."""
        return replace(self, strings=tuple(strings))

    def of_classes(self, names: tuple[str, ...]) -> "Texts":
        """The classes in words, read in the same way. The model is run only if it must be."""
        if self.names and self.names.strings == names:
            return self.names
        if self.model and not any(names):
            (vectors, cut), gaps = self.embedded, [-1] * (len(names) + 1)
            return Texts(names, self.model).knowing(embedded=Embedded(vectors[gaps], cut[gaps]))
        return _passing(names, self.model)

    def read_by(self, model: SentenceModel) -> "Texts":
        known = {"terms": self.terms} if "terms" in vars(self) else {}
        return replace(self, model=model, names=None).knowing(**known)

    def knowing(self, **made: Any) -> "Texts":
        """These texts, with `terms` or `embedded` as they were made before."""
        vars(self).update(made)
        return self

    def arrays(self) -> dict[str, Any]:
        """All that is made of the texts, for `restore`."""
        hashes, strengths = self.terms
        sparse = {name: getattr(strengths, name) for name in _SPARSE}
        made = {"hashes": hashes, **sparse, **(self.embedded._asdict() if self.model else {})}
        of_names = self.names.arrays() if self.names else {}
        return made | {f"names_{key}": array for key, array in of_names.items()}

    def restore(self, array: Callable[[str], Any]) -> None:
        from scipy.sparse import csr_array

        hashes = array("hashes")
        shape = len(self.strings) + 1, len(hashes)
        self.knowing(terms=Terms(hashes, csr_array(tuple(map(array, _SPARSE)), shape=shape)))
        if self.model:
            self.knowing(embedded=Embedded(*map(array, Embedded._fields)))
        if self.names:
            self.names.restore(lambda key: array(f"names_{key}"))


@lru_cache(maxsize=4)  # the folds of one table share them
def _passing(strings: tuple[str, ...], model: SentenceModel | None) -> Texts:
    return Texts(strings, model, passing=True)
