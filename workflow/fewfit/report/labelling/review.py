"""A review in sentences."""

from fewfit.datasets.sheets.quoting import counted
from fewfit.labelling.reviewing import Review
from fewfit.report.doubts import doubt_sentences


def review_sentences(review: Review) -> list[str]:
    said = [
        f"There are different labels for {counted(review.disagreements, 'row')}, which come first."
    ]
    said *= bool(review.disagreements)
    if not (doubts := review.doubts):
        return [*said, "The labels are too few for a model to judge them."]
    return said + doubt_sentences(doubts, len(doubts.chance))
