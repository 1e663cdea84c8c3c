"""What is said of a model that has learnt from many wrong labels."""

from fewfit.models.model import TrainedModel
from fewfit.report.doubts import too_low_sentences


def wrong_label_sentences(model: TrainedModel) -> list[str]:
    """Nothing, unless it has a score."""
    summary, scores = model.summary, model.training_scores
    if not scores:
        return []
    # The score of chosen rows is for the whole table, and no plain share of the labels.
    quoted = [] if summary.confusion is None else [scores["auc"], scores["accuracy"]]
    return too_low_sentences(summary.wrong_labels, summary.class_shares * model.rows, quoted)
