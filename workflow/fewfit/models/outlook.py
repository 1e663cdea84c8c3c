"""What a model says of some rows, and what to expect of acting on it.

Each part is worked out when it is first asked for, and imports what it needs then. So a plain
prediction pays for no count, and for neither pandas nor scipy.
"""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from fewfit.arrays import Bools, Floats, Ints
from fewfit.datasets.encoded import Encoded
from fewfit.models.cautions import cautions_on
from fewfit.models.familiar import as_known_for
from fewfit.models.model import TrainedModel
from fewfit.models.predictions import Predictions
from fewfit.models.request import Request
from fewfit.models.routing import Routing
from fewfit.models.thresholds import Outcome, Range, thresholds_of

if TYPE_CHECKING:
    from fewfit.datasets.new_rows import NewRows
    from fewfit.models.labelled import WithLabels
    from fewfit.models.true_odds import FileOdds, TrueOdds


class Hits(NamedTuple):
    """The rows of the sought class to expect on a list."""

    mean: float
    low: float
    high: float
    among: int  # the listed rows that the model can judge
    at_random: Range | None  # among as many picked at random, unless that is all of them
    if_same_share: Range  # if the class is known to be as common as in training


class Cost(NamedTuple):
    mean: float
    low: float
    high: float
    rows: int  # that the model can judge
    flagged: int
    of_flagging_all: float
    of_flagging_none: float


class RowsOutlook:
    """A count, a cost or a recall is None where it was not asked for, or cannot be known."""

    def __init__(self, model: TrainedModel, rows: Encoded, request: Request) -> None:
        self.model, self.rows, self.request = as_known_for(model, rows), rows, request
        self.sought = request.sought_class(model)
        self._places = np.arange(len(rows.x))  # of the rows that are scored
        if self.with_labels:
            self._places = np.flatnonzero(~self.with_labels.rows)
        self._predicted, self._probabilities = self.model.predict(rows, self._places)
        self._cautions = cautions_on(self.model, rows)

    @cached_property
    def with_labels(self) -> "WithLabels | None":
        """The rows that are passed over, if only unlabelled ones are asked for."""
        if not self.request.unlabelled:
            return None
        from fewfit.models.labelled import rows_with_labels

        return rows_with_labels(self.model, self._read)

    @cached_property
    def predictions(self) -> Predictions:
        places, predicted = self._places[self._listed], self.predicted
        cautions = self.cautions
        reasons: list[list[str]] = [[]] * len(places)
        if self.request.reasons and not self.model.distrust:
            from fewfit.models.reasons import reasons_for

            # On a list, the reasons say why a row is there.
            towards = np.full(len(places), self.sought) if self.request.top else predicted
            found = reasons_for(self.model, self._read, places, towards, self.request.reasons)
            reasons = [
                [] if row in cautions else why for row, why in zip(places, found, strict=True)
            ]
        answers = predicted, self._probabilities[self._listed], reasons, self.request.reasons or 0
        routes = self.routing.is_automatic if self.routing else None
        return Predictions(self.rows, places, self.model.schema.classes, *answers, cautions, routes)

    @cached_property
    def routing(self) -> Routing | None:
        if not self.request.accuracy:
            return None
        answers = self.predicted, self._probabilities[self._listed]
        places = self._places[self._listed]
        return Routing(self.model, self.rows, places, answers, self.request.accuracy)

    @cached_property
    def predicted(self) -> Ints:
        """Each listed row's place among the classes."""
        if self.threshold is None:
            return self._predicted[self._listed]
        positive = self.model.positive
        is_flagged = self._probabilities[self._listed, positive] >= self.threshold
        return np.where(is_flagged, positive, 1 - positive)

    @cached_property
    def cautions(self) -> dict[int, str]:
        """Why it cannot judge a listed row, by that row's place."""
        doubtful = self._places[self._listed][~self._judged[self._listed]]
        return {row: self._cautions[row] for row in doubtful.tolist()}

    @cached_property
    def threshold(self) -> float | None:
        """Infinite if no row is worth flagging at the costs."""
        recall, costs = self.request.recall, self.request.costs
        if costs:
            from fewfit.models.true_odds import AS_THEY_ARE

            return (self.file_odds.odds if self.file_odds else AS_THEY_ARE).threshold_for(*costs)
        if recall is None:
            return self.request.threshold
        if self._segment:
            return self._segment.threshold_for_recall(self._scores, recall)
        return thresholds_of(self.model).threshold_for(recall)

    @cached_property
    def recall(self) -> Range | None:
        if self.threshold is None or np.isinf(self.threshold) or self.model.summary.warnings:
            return None
        if self._segment:
            return self._segment.recall_of(self._scores, self.threshold)
        return self.in_training.recall if self.in_training else None

    @cached_property
    def in_training(self) -> Outcome | None:
        """What the threshold did there, if that holds for these rows."""
        if self.threshold is None or self._segment or self.model.summary.warnings:
            return None
        return thresholds_of(self.model).outcome_at(self.threshold)

    @cached_property
    def cost(self) -> Cost | None:
        costs, scores = self.request.costs, self._scores
        if not costs or not self.file_odds or self.model.distrust or not len(scores):
            return None
        odds, flagged = self.file_odds.odds, scores >= cast(float, self.threshold)
        every, none = (odds.cost_of(scores, each, costs).mean for each in (True, False))
        own = odds.cost_of(scores, flagged, costs)
        return Cost(*own, len(scores), int(flagged.sum()), every, none)

    @cached_property
    def hits(self) -> Hits | None:
        top = self._listed[self._judged[self._listed]]
        if not self.request.top or not len(top) or not self.file_odds or self.model.distrust:
            return None
        scores, part = self._probabilities[:, self.counted_class], len(top) / self._judged.sum()

        def hits(odds: "TrueOdds", rows: Ints | Bools, share: float = 1) -> Range:
            mean, low, high = (float(share * each) for each in odds.hits_among(scores[rows]))
            if self.sought == self.counted_class:
                return Range(mean, low, high)
            return Range(len(top) - mean, len(top) - high, len(top) - low)

        odds, unmoved = self.file_odds.odds, self.file_odds.unmoved
        at_random = hits(odds, self._judged, part) if part < 1 else None
        return Hits(*hits(odds, top), len(top), at_random, hits(unmoved or odds, top))

    @property
    def counted_class(self) -> int:
        """The class that `file_odds` are about."""
        return self.model.positive if self.model.schema.n_classes == 2 else self.sought

    @cached_property
    def file_odds(self) -> "FileOdds | None":
        if not (self.request.top or self.request.cuts):
            return None
        from fewfit.models.true_odds import odds_in

        label, judged = self.counted_class, self._judged
        scores = self._probabilities[judged, label]
        return odds_in(self.model, self._read, self._places[judged], scores, label)

    @property
    def _segment(self) -> "TrueOdds | None":
        """The positive rows of a segment score otherwise than the held-out ones did."""
        return self.file_odds.odds if self.file_odds and self.file_odds.picked_by else None

    @cached_property
    def _listed(self) -> Ints:
        """Among the scored rows, those that are written, in their order."""
        if not self.request.top:
            return np.arange(len(self._places))
        return np.argsort(-self._probabilities[:, self.sought], kind="stable")[: self.request.top]

    @cached_property
    def _judged(self) -> Bools:
        judged = np.ones(len(self.rows.x), bool)
        judged[[*self._cautions]] = False
        return judged[self._places]

    @property
    def _scores(self) -> Floats:
        return self._probabilities[self._judged, self.model.positive]

    @property
    def _read(self) -> "NewRows":
        """Only a plain prediction comes without the rows' cells."""
        return cast("NewRows", self.rows)
