"""What is known of a model, and whether counts, costs and reasons may rest on it."""

from fewfit.metrics.intervals import Score
from fewfit.models.evaluation import expected_scores
from fewfit.models.model import Model
from fewfit.report.wording import VOID, new_and_known

NO_SCORE = "It has no score: it had too few rows or groups of each class to hold any out."


def warnings_on(model: Model) -> tuple[str, ...]:
    """What voids its score."""
    return model.summary.warnings if model.summary else ()


def distrust(model: Model) -> str:
    """Why it is not known to be better than guessing; or nothing, if it is."""
    if warnings_on(model):
        return "a warning voids this model's score"
    if not (scores := expected_scores(model)):
        return "this model had too few rows to measure how good it is" * bool(model.summary)
    return "this model cannot be told from guessing" * (scores["auc"].low <= 0.5)


def standing_warnings(model: Model) -> list[str]:
    """What any use of it must be told."""
    if warnings := warnings_on(model):
        return [f"Warning from its training: {each}" for each in warnings]
    return [f"Warning: {why}."] if (why := distrust(model)) else []


def how_good(model: Model) -> list[str]:
    """The cautious score comes first."""
    if warnings_on(model):
        return [VOID]
    if not (scores := expected_scores(model)):
        return [NO_SCORE] * bool(model.summary)
    familiar = model.summary and model.summary.familiar
    new, known = new_and_known(familiar.columns, familiar.words) if familiar else ("", "")
    verdict = f"It should get about {scores['accuracy'].mean:.0%} of the rows right."
    if scores["auc"].low <= 0.5:
        verdict = f"So{' there' * bool(familiar)} it cannot be told from guessing."
    said = [f"Its AUC is {_with_interval(scores['auc'])}{f' on rows {new}' * bool(new)}. {verdict}"]
    if familiar:
        auc = next(each for each in familiar.scores if each.metric == "auc")
        said.append(f"On rows {known}, its AUC is {_with_interval(auc)}.")
    return said


def _with_interval(score: Score) -> str:
    return f"{score.mean:.1%} (95% interval: {score.low:.1%} to {score.high:.1%})"
