"""FewFit-Stream: FewFit on a long window, corrected by members that know the recent past.

See docs/method/streams.md.
"""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from annotated_types import Ge

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.incremental.awaited import Awaited
from fewfit.classifiers.incremental.mixer import Mixer
from fewfit.classifiers.incremental.recent import Recent
from fewfit.classifiers.incremental.shapes import plainly
from fewfit.classifiers.incremental.slow import Slow
from fewfit.classifiers.learner import Incremental, Learner, Prediction
from fewfit.schema import Schema

COMPLEXITY_UNIT = "parameters"


@dataclass(frozen=True)
class Options:
    window: Annotated[int, Ge(2)] = 4096


class Said(NamedTuple):
    """Of one row, when it was predicted."""

    slow: Floats
    scores: Floats
    answers: Floats
    changes: int


class Model(Incremental):
    def __init__(self, schema: Schema, seed: int, options: Options, batch: Learner) -> None:
        self._slow = Slow(batch, options.window, schema, seed)
        self._recent, self._mixer, self._classes = Recent(schema), Mixer(), schema.n_classes
        # The members are judged by what they said then. Where labels come late, asking them again
        # would credit them with labels that they did not have in time.
        self._awaited: Awaited[Said] = Awaited()

    def learn(self, x: Floats, y: Ints) -> None:
        for place, label in enumerate(y.tolist()):
            row = x[place]
            said = self._awaited.take(row.tobytes())
            if said and len(said.slow) < self._classes:  # it knew nothing of the newest class
                said = None
            can_judge = said is not None or not self._awaited.are_late
            said = said or self._say(row)
            if can_judge:
                self._mixer.learn(said.scores, said.answers, label)
            self._recent.learn(row, label, said.slow)
            if said.changes == self._slow.changes:
                self._slow.judge(1 - said.slow.item(label), label)
            self._slow.learn(x[place : place + 1], y[place : place + 1])

    def predict(self, x: Floats) -> Prediction:
        probabilities = np.empty((len(x), self._classes))
        for place in range(len(x)):
            said = self._say(x[place])
            self._awaited.add(x[place].tobytes(), said)
            probabilities[place] = said.answers[-1]
        return plainly(probabilities)

    def widen(self, schema: Schema) -> None:
        self._classes = schema.n_classes
        self._slow.widen(schema)
        self._recent.widen(schema)

    def complexity(self) -> float:
        return self._slow.complexity()

    def _say(self, row: Floats) -> Said:
        slow = self._slow.predict(row[None]).probabilities[0]
        scores = self._recent.scores(row, slow)
        return Said(slow, scores, self._mixer.answers(scores), self._slow.changes)
