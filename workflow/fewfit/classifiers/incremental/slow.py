"""The slow member of FewFit-Stream: FewFit on a long window, cut short when the world changes."""

from fewfit.classifiers.incremental.windowed import GROWTH, Windowed
from fewfit.classifiers.learner import Learner
from fewfit.schema import Schema

# Page's (1954) test: losses add up where they pass the usual by the slack, until the alarm.
SLACK, ALARM = 0.1, 12.0
USUAL_OVER = 1024  # rows
# A stream that has changed once is refitted less often, since the quick members lead there.
GROWTH_AFTER_CHANGE = 0.6
DOUBLING_FROM = 16_384  # rows times classes: a dearer fit waits longer, and this one until twice
CHEAP = 2_048  # the same, for a fit that every new class is worth


class Slow(Windowed):
    _excess: float
    _since_well: int

    def __init__(self, learner: Learner, window: int, schema: Schema, seed: int) -> None:
        super().__init__(learner, window, schema, seed)
        self.changes = self._since_new_class = 0
        self._watch_anew()

    def judge(self, loss: float, label: int) -> None:
        """Before it learns a row: the probability that it had given to the wrong classes."""
        if label not in self._met:
            self._watch_anew()
        self._since_new_class += 1
        self._judged += 1
        self._usual += (loss - self._usual) / min(self._judged, USUAL_OVER)
        self._excess = max(self._excess + loss - self._usual - SLACK, 0)
        self._since_well = self._since_well + 1 if self._excess else 0
        if self._excess > ALARM:
            while len(self._examples) >= self._since_well:
                self._examples.popleft()
            self.changes, self._wait = self.changes + 1, 0
            self._watch_anew()

    def _watch_anew(self) -> None:
        self._judged, self._usual, self._excess, self._since_well = 0, 0.0, 0.0, 0

    def _meet_a_class(self) -> None:
        """While classes still keep coming, the quick members stand in until the next fit."""
        rows = len(self._examples)
        if rows * self._schema.n_classes <= CHEAP or 2 * self._since_new_class > rows:
            self._wait = 0
        self._since_new_class = 0

    def _growth(self) -> float:
        by_cost = min(len(self._examples) * self._schema.n_classes / DOUBLING_FROM, 1)
        return max(by_cost, GROWTH_AFTER_CHANGE if self.changes else GROWTH)
