"""Which rows a model may answer by itself, and which it refers to a person."""

from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from fewfit.arrays import Bools, Floats, Ints
from fewfit.datasets.encoded import Encoded
from fewfit.datasets.text_columns import narrowed
from fewfit.labelling.automating import Span
from fewfit.labelling.track_record import confidences_of
from fewfit.metrics.intervals import design_effect, wilson
from fewfit.models.cautions import cautions_on
from fewfit.models.model import TrainedModel

# The cut is the same for every file, unless it would allow this many times the wanted mistakes.
HARDER = 1.1
FEWEST_ROWS = 30  # automatic ones, to show that a file is harder
ROWS_AT_ONCE = 2_000


class Routing:
    """Of the rows at these `places`, which the model has given these answers."""

    def __init__(
        self,
        model: TrainedModel,
        rows: Encoded,
        places: Ints,
        answers: tuple[Ints, Floats],
        wanted: float,
    ) -> None:
        record, reliability = model.summary.track_record, model.reliability
        assert record and reliability
        predicted, probabilities = answers
        self.is_strange = np.isin(places, [*cautions_on(model, rows)])
        for start in range(0, len(places), ROWS_AT_ONCE):
            part = slice(start, start + ROWS_AT_ONCE)
            own = narrowed(rows.x[places[part]], model.schema_of(rows))
            self.is_strange[part] |= record.are_strange(*own, predicted[part])
        confidences = confidences_of(probabilities, predicted) * ~self.is_strange
        self._reliability = reliability
        self.labels, self.usual = record.labels, reliability.promise(wanted)
        self.promise = self.usual
        if (taken := confidences >= self.usual.cut).sum() >= FEWEST_ROWS:
            trade = reliability.trade(confidences * taken)
            if 1 - trade.assured[-1] > HARDER * (1 - wanted):
                self.promise = reliability.promise(wanted, trade)
        self.is_automatic: Bools = confidences >= self.promise.cut
        self._confidences = confidences

    @property
    def share(self) -> Span:
        """Of these rows, that are automatic. Its interval is for further rows like them."""
        rows = max(len(self.is_automatic), 1)
        share = float(self.is_automatic.sum() / rows)
        return Span(share, *map(float, wilson(share, rows)))

    @cached_property
    def accuracy(self) -> Span | None:
        """To expect of the automatic ones."""
        if not self.is_automatic.any():
            return None
        trade = self._reliability.trade(self._confidences[self.is_automatic])
        return Span(*(float(each[-1]) for each in (trade.mean, trade.low, trade.high)))

    @cached_property
    def labels_needed(self) -> int | None:
        """To promise anything: 0 if it can, and None if no number would, on its record."""
        return self._reliability.labels_needed(self.usual.wanted)


class Check(NamedTuple):
    """A promise, on labelled rows that the model has not learnt from."""

    routing: Routing
    rows: int
    automatic: int
    right: int
    accuracy: Span | None

    @classmethod
    def of(cls, routing: Routing, is_right: Bools, groups: Ints) -> "Check":
        taken, accuracy = is_right[routing.is_automatic], None
        if len(taken):
            cases = len(taken) / design_effect(taken.astype(np.int64), groups[routing.is_automatic])
            accuracy = Span(float(taken.mean()), *map(float, wilson(taken.mean(), cases)))
        return cls(routing, len(is_right), len(taken), int(taken.sum()), accuracy)

    @property
    def verdict(self) -> Literal["kept", "broken", "unclear"]:
        wanted, found = self.routing.promise.wanted, self.accuracy
        if found and found.low >= wanted:
            return "kept"
        return "broken" if found and found.high < wanted else "unclear"
