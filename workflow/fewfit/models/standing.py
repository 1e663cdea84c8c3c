"""What is known of a model, and whether counts, costs and reasons may rest on it."""

from fewfit.models.evaluation import expected_scores
from fewfit.models.model import TrainedModel


def warnings_on(model: TrainedModel) -> tuple[str, ...]:
    """What voids its score."""
    return model.summary.warnings if model.summary else ()


def distrust(model: TrainedModel) -> str:
    """Why it is not known to be better than guessing; or nothing, if it is."""
    if warnings_on(model):
        return "a warning voids this model's score"
    if not (scores := expected_scores(model)):
        return "this model had too few rows to measure how good it is" * bool(model.summary)
    return "this model cannot be told from guessing" * (scores["auc"].low <= 0.5)
