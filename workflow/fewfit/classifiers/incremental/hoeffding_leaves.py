"""The leaves of a Hoeffding tree: what they count, and how they predict."""

from collections import deque
from contextlib import suppress

import numpy as np

from fewfit.arrays import Floats
from fewfit.classifiers.incremental.shapes import grown
from fewfit.classifiers.incremental.tally import Tally
from fewfit.classifiers.incremental.windowed import WINDOW, Example, as_arrays
from fewfit.classifiers.learner import Incremental
from fewfit.errors import Refusal
from fewfit.schema import Schema


class MajorityLeaf:
    def __init__(self, schema: Schema, inherited: Floats) -> None:
        self.schema, self.tally = schema, Tally(schema)
        self.counts = inherited.copy()  # its own rows by class, and its share of its parent's
        self.since_tried = 0
        self.examples: deque[Example] = deque(maxlen=WINDOW)  # kept only by a ModelLeaf

    def learn(self, row: Floats, label: int) -> None:
        self.tally.add(row, label)
        self.counts[label] += 1
        self.since_tried += 1

    def predict(self, row: Floats) -> Floats:
        total = self.counts.sum()
        return self.counts / total if total else np.full(len(self.counts), 1 / len(self.counts))

    def widen(self, schema: Schema) -> None:
        self.schema, self.counts = schema, grown(self.counts, (schema.n_classes,))
        self.tally.widen(schema)


class BayesLeaf(MajorityLeaf):
    def predict(self, row: Floats) -> Floats:
        return self.tally.posterior(row, self.counts) if self.counts.any() else super().predict(row)


class AdaptiveLeaf(BayesLeaf):
    """Naive Bayes, unless the majority has been right more often (Holmes et al. 2005)."""

    bayes_lead = 0

    def learn(self, row: Floats, label: int) -> None:
        by_bayes, by_majority = super().predict(row).argmax(), self.counts.argmax()
        self.bayes_lead += int(by_bayes == label) - int(by_majority == label)
        super().learn(row, label)

    def predict(self, row: Floats) -> Floats:
        return super().predict(row) if self.bayes_lead >= 0 else MajorityLeaf.predict(self, row)


class ModelLeaf(MajorityLeaf):
    """Any classifier, which starts from those of its parent's latest rows that fall here."""

    def __init__(
        self, schema: Schema, inherited: Floats, model: Incremental, examples: list[Example]
    ) -> None:
        super().__init__(schema, inherited)
        self.model = model
        self.examples.extend(examples)
        if examples:
            model.learn(*as_arrays(examples, len(schema.columns)))

    def learn(self, row: Floats, label: int) -> None:
        super().learn(row, label)
        self.examples.append((row.copy(), label))
        self.model.learn(row[None], np.array([label]))

    def predict(self, row: Floats) -> Floats:
        # Many classifiers refuse a leaf of one class, which is just what a tree tries to grow.
        with suppress(Refusal):
            if self.examples:
                return self.model.predict(row[None]).probabilities[0]
        return super().predict(row)

    def widen(self, schema: Schema) -> None:
        super().widen(schema)
        self.model.widen(schema)
