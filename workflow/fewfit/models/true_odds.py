"""From a model's scores to how many rows are truly positive, and to the cheapest threshold.

Many classifiers are too sure or too timid, so the held-out rows first say what a score is worth.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from fewfit.arrays import Bools, Floats, Ints
from fewfit.datasets.checks.finding import sample
from fewfit.datasets.new_rows import NewRows
from fewfit.labelling.calibration import calibrate
from fewfit.labelling.estimate import WIDENING, WholeTable
from fewfit.metrics.intervals import Scored, design_effect
from fewfit.models.class_share import Levels, shift_of_share
from fewfit.models.labelled import groups_of, labelled_in_rounds, overlap_with_training
from fewfit.models.model import HeldOut, TrainedModel
from fewfit.models.shift import unexplained
from fewfit.models.thresholds import Range
from fewfit.schema import Schema

LEAST_PROBABILITY = 1e-6
EXPECTED_SLOPE, SLOPE_SPREAD = 1.0, 0.5
DRAWS = 400
LEVEL = 0.25
LEVELS = np.arange(-14, 14 + LEVEL, LEVEL)  # of log-odds
# No line is quite true, and the final model is none of the folds'. So the rivals are stretched and
# shifted by about this much at this many rows. tests/benchmarks/decisions/costs.py checks it.
STRETCH, SHIFT, AT_ROWS = 0.25, 0.2, 200


class TrueOdds(NamedTuple):
    """The true log-odds, as a line in the model's (Platt 1999): its best guess, then rivals."""

    slopes: Floats
    intercepts: Floats

    def chances(self, scores: Floats) -> Floats:
        return expit(self.slopes[0] * _log_odds(scores) + self.intercepts[0])

    def hits_among(self, scores: Floats) -> Range:
        """The positive rows to expect, and a 95% range that allows for the luck of these too."""
        return _with_range(self._hits(scores))

    def cost_of(self, scores: Floats, flagged: Bools | bool, costs: tuple[float, float]) -> Range:
        """The cost to expect, and a 95% range."""
        flagged = np.broadcast_to(flagged, len(scores))
        hits, missed = (self._hits(scores[rows]) for rows in (flagged, ~flagged))
        paid = costs[0] * (flagged.sum() - hits) + costs[1] * missed
        return _with_range(paid)

    def recall_of(self, scores: Floats, threshold: float) -> Range:
        found, missed = (
            self._hits(scores[rows]) for rows in (scores >= threshold, scores < threshold)
        )
        return _with_range(found / np.maximum(found + missed, 1e-12))

    def threshold_for_recall(self, scores: Floats, recall: float) -> float:
        ranked = np.sort(scores)[::-1]
        found = self.chances(ranked).cumsum()
        return float(ranked[min(np.searchsorted(found, recall * found[-1]), len(ranked) - 1)])

    def _hits(self, scores: Floats) -> Floats:
        """The best guess, and then each rival's draw."""
        levels, counts = np.unique(_log_odds(scores).round(2), return_counts=True)
        chances = expit(np.outer(self.slopes[1:], levels) + self.intercepts[1:, None])
        drawn = np.random.default_rng(len(scores)).binomial(counts, chances).sum(axis=1)
        return np.append(self.chances(scores).sum(), drawn)

    def threshold_for(self, false_alarm: float, miss: float) -> float:
        """The score from which flagging a row costs less than passing it (Elkan 2001)."""
        wanted = logit(false_alarm / (false_alarm + miss))
        if self.slopes[0] <= 0:  # the scores say nothing, so flag every row or none
            return 0.0 if self.intercepts[0] >= wanted else np.inf
        needed, reach = (wanted - self.intercepts[0]) / self.slopes[0], -logit(LEAST_PROBABILITY)
        return 0.0 if needed <= -reach else np.inf if needed > reach else float(expit(needed))


AS_THEY_ARE = TrueOdds(np.ones(DRAWS + 1), np.zeros(DRAWS + 1))


class FileOdds(NamedTuple):
    """What scores are worth in one file, and the sought class's share there and in training."""

    odds: TrueOdds
    moved_to: Range | None = None  # if it clearly differs
    before: float = np.nan
    picked_by: tuple[str, ...] = ()  # the columns by which the file's rows seem to have been picked
    unmoved: TrueOdds | None = None  # if the share has stayed, where nothing says that it has not


def odds_in(
    model: TrainedModel, rows: NewRows, judged: Ints, scores: Floats, label: int
) -> FileOdds | None:
    """For those rows of a file, which have these probabilities of that class."""
    known = labelled_in_rounds(model, rows)
    if model.whole_table and known is not None and known.sum() > model.rows / 2:
        # It is the table itself. The rounds took its likeliest rows, so the rest are poorer.
        part = model.whole_table if known[judged].any() else model.rows_left
        return FileOdds(_on_whole_table(part, model.rows)) if part else None
    overlap = overlap_with_training(model, rows)
    is_new = ~overlap.equal[judged] if overlap and overlap.is_telling else slice(None)
    cases = len(np.unique(groups_of(model, rows)[0][judged[is_new]]))
    return odds_on(
        model, label, scores[is_new], cases, rows.x[judged[is_new]], model.schema_of(rows)
    )


def odds_on(
    model: TrainedModel, sought: int, scores: Floats, cases: float, x: Floats, schema: Schema
) -> FileOdds | None:
    """For a file whose rows `x` have these probabilities of the class `sought`.

    None if the model has no held-out scores of that class.
    """
    if model.whole_table:
        whole = model.whole_table
        line, positives = (
            _on_whole_table(whole, model.rows),
            whole.positives.mean(axis=0, dtype=np.float64),
        )
        # Chosen labels tell about as much of either class.
        known = model.rows / 4 / min(positives.sum(), 1 - positives.sum())
        sides = known * positives, known * (whole.shares - positives).clip(0)
        levels = Levels(_log_odds(whole.scores), *sides)
    elif (held_out := _held_out(model, sought)).is_positive.any():
        weight = 1 / _rows_per_case(model)
        line, y = _on_held_out(held_out, weight), held_out.is_positive
        levels = Levels(_log_odds(held_out.scores), np.where(y, weight, 0), np.where(y, 0, weight))
    else:
        return None

    def true_odds(odds: Floats) -> Floats:
        return line.slopes[0] * odds + line.intercepts[0]

    if not len(scores):
        return FileOdds(line)
    odds = _log_odds(scores[sample(np.arange(len(scores)))])
    shifts = shift_of_share(levels, odds, min(cases, len(odds)), true_odds, len(line.slopes) - 1)
    low, least, most, high = np.quantile(shifts[1:], [0.025, 0.1, 0.9, 0.975])
    shares = expit(logit(levels.share) + np.array([shifts[0], low, high]))
    # Scores move as well in a file that was picked by its cells, and there they mean what they did.
    spread, picked_by = model.summary.spread, None
    if spread and spread.by_class is not None:
        places = unexplained(spread, x, schema, sought, shares, cases)
        names = (model.schema.columns[place].name for place in places)
        picked_by = tuple(name for name in names if model.reading(name).get("kind") != "date")
    if picked_by:
        return FileOdds(line, None, levels.share, picked_by)
    if picked_by is None:  # it cannot tell, so its ranges cover both
        shifts[::2] = 0
    elif least <= 0 <= most:
        shifts[0] = 0
    moved_to = None if low <= 0 <= high or picked_by is None else Range(*shares.tolist())
    moved = TrueOdds(line.slopes, line.intercepts + shifts)
    return FileOdds(moved, moved_to, levels.share, unmoved=line if least <= 0 <= most else None)


def counts_by_class(scored: Scored) -> np.ndarray:
    """[class, level of its log-odds, whether the row is of it]: far smaller than the scores."""
    n_classes = scored.probabilities.shape[1]
    counts = np.zeros((n_classes, len(LEVELS), 2), np.int32)
    for label in range(n_classes):
        level = np.searchsorted(LEVELS + LEVEL / 2, _log_odds(scored.probabilities[:, label]))
        np.add.at(counts[label], (level, (scored.y == label).astype(np.int64)), 1)
    return counts


def _held_out(model: TrainedModel, sought: int) -> HeldOut:
    if model.summary.by_class is None:
        return model.held_out
    counts = model.summary.by_class[sought].ravel()
    scores, is_positive = np.repeat(expit(LEVELS), 2), np.tile([False, True], len(LEVELS))
    return HeldOut(scores.repeat(counts), is_positive.repeat(counts))


def _rows_per_case(model: TrainedModel) -> float:
    if model.held_out_groups is not None and len(model.held_out_groups):
        return design_effect(model.held_out.is_positive.astype(np.int64), model.held_out_groups)
    return model.summary.spread.rows_per_case if model.summary.spread else 1.0


def _on_held_out(held_out: HeldOut, weight: float) -> TrueOdds:
    odds, y = _log_odds(held_out.scores), held_out.is_positive.astype(np.int64)
    features = np.stack([0 * odds, odds], axis=1)[:, :, None]
    priors = np.array([EXPECTED_SLOPE]), np.array([SLOPE_SPREAD])
    fit = calibrate(features, y, [np.ones(len(y), bool)], *priors, weight)
    random = np.random.default_rng(0)
    slopes, first, second = np.vstack([fit.mode, fit.draws(DRAWS, random)]).T
    slopes, intercepts = _with_misfit(TrueOdds(slopes, second - first), weight * len(y), random)
    if slopes[0] <= 0:  # held-out scores of a useless model lean the wrong way
        intercepts += slopes * odds.mean()
        slopes = 0 * slopes
    return TrueOdds(slopes, intercepts)


def _with_misfit(line: TrueOdds, cases: float, random: np.random.Generator) -> TrueOdds:
    misfit = random.normal(0, (AT_ROWS / cases) ** 0.25, (2, len(line.slopes) - 1))
    stretch, shift = 1 + np.append(0, STRETCH * misfit[0]), np.append(0, SHIFT * misfit[1])
    return TrueOdds(stretch * line.slopes, stretch * line.intercepts + shift)


def _on_whole_table(whole: WholeTable, labels: int) -> TrueOdds:
    """A line through each draw's rates of positive rows, weighted as in a logistic regression."""
    filled = whole.shares > 0
    rates = np.vstack([whole.positives.mean(axis=0), whole.positives])[:, filled]
    rates = (rates / whole.shares[filled]).clip(1e-3, 1 - 1e-3)
    odds, weights = (
        _log_odds(whole.scores[filled]),
        whole.shares[filled] * rates[0] * (1 - rates[0]),
    )
    if len(odds) < 2 or not np.ptp(odds):
        return TrueOdds(np.zeros(len(rates)), logit(rates.mean(axis=1)))
    lines = np.polyfit(odds, logit(rates).T, 1, w=np.sqrt(weights))
    widened = lines[:, :1] + WIDENING * (lines - lines[:, :1])
    return _with_misfit(TrueOdds(*widened), labels, np.random.default_rng(0))


def _with_range(draws: Floats) -> Range:
    low, high = np.quantile(draws[1:], [0.025, 0.975], method="inverted_cdf")
    return Range(float(draws[0]), float(low), float(high))


def _log_odds(scores: Floats) -> Floats:
    return logit(np.clip(scores, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY))
