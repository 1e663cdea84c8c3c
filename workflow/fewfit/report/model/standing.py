"""How good a model is, and what any use of it must be told."""

from fewfit.metrics.definitions import METRICS
from fewfit.metrics.intervals import Score
from fewfit.models.model import TrainedModel
from fewfit.report.wording import VOID, new_and_known, scale_of, share

OLDER = "this model is from an earlier release, and lacks what that needs. Fit it again to get it."
NO_LABELS = "It knows only the names of its classes. A score takes some labelled rows."
NO_SCORE = "It has no score: it had too few rows or groups of each class to hold any out."


def standing_warnings(model: TrainedModel) -> list[str]:
    """What any use of it must be told."""
    if warnings := model.summary.warnings:
        return [f"Warning from its training: {each}" for each in warnings]
    return [f"Warning: {why}."] if (why := model.distrust) else []


def how_good(model: TrainedModel) -> list[str]:
    """The cautious score comes first."""
    if model.summary.warnings:
        return [VOID]
    if not (scores := model.training_scores):
        return [NO_SCORE if model.rows else NO_LABELS] * bool(model.summary.spread)
    familiar = model.summary.familiar
    new, known = new_and_known(familiar.columns, familiar.words) if familiar else ("", "")
    where, is_guess = f" on rows {new}" * bool(new), scores["auc"].low <= 0.5
    lead = leading_metric(model)
    said = f"Its {METRICS[lead].label} is {_with_interval(scores[lead])}{where}."
    if lead != "auc":
        said += f" Its AUC is {_with_interval(scores['auc'])}."
    if is_guess:
        said += f" So{' there' * bool(familiar)} it cannot be told from guessing."
    elif lead == "auc":
        said += f" It should get about {share(scores['accuracy'].mean)} of the rows right."
    if not familiar:
        return [said]
    second = next(each for each in familiar.scores if each.metric == lead)
    return [said, f"On rows {known}, its {METRICS[lead].label} is {_with_interval(second)}."]


def leading_metric(model: TrainedModel) -> str:
    """With many classes, an AUC of 93% is read as "93% right", where that may be 60%."""
    return "auc" if model.schema.n_classes == 2 else "accuracy"


def _with_interval(score: Score) -> str:
    mean, low, high = map(scale_of(score.metric).score, score[1:])
    return f"{mean} (95% interval: {low} to {high})"
