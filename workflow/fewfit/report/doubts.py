"""What is said of labels that seem wrong."""

import math
from collections.abc import Iterable

from fewfit.arrays import Floats
from fewfit.datasets.sheets.quoting import counted
from fewfit.labelling.doubts import Doubts, WrongLabels, against_true_labels
from fewfit.metrics.intervals import Score
from fewfit.report.wording import count, scale_of

AT_RANDOM = (
    "That assumes that mistakes fall at random. A mistake that is always made in the same way "
    "cannot be seen, and a right label that no column explains looks wrong."
)
REVIEW = "To see which labels to check, use fewfit review, or fewfit.review() in Python."


def doubt_sentences(doubts: Doubts, labels: int) -> list[str]:
    if not len(doubts.order):
        return ["No label can be judged: there are too few rows or groups of each class."]
    if not doubts.wrong:
        return [
            f"Of the {counted(labels, 'label')}, none can be told to be wrong: the most doubtful "
            "may simply be hard rows.",
            "Some may be wrong all the same. Mistakes show only where they fall at random, and on "
            "rows that a model is sure of.",
        ]
    return [_how_many(doubts, labels), AT_RANDOM]


def too_low_sentences(
    found: WrongLabels | None, counts: Floats, scores: Iterable[Score]
) -> list[str]:
    """What follows a score. Of `scores`, the first that can be corrected is."""
    if found is None:
        return []
    said = [
        _how_many(found, round(counts.sum())),
        "So the score understates how good the classifier is: where a label is wrong, the right "
        "answer counts as a mistake.",
    ]
    corrected = (against_true_labels(each, found, counts) for each in scores)
    if true := next(filter(None, corrected), None):
        would = f"be about {true.mean:.0%} ({true.low:.0%} to {true.high:.0%})"
        if true.mean > 0.99:  # the correction has overshot, or nearly
            would = f"probably be over {math.floor(100 * true.low)}%"
        said.append(f"Against true labels, its {scale_of(true.metric).label} would {would}.")
    return [" ".join(said), f"{AT_RANDOM} {REVIEW}"]


def _how_many(found: Doubts | WrongLabels, labels: int) -> str:
    return (
        f"About {count(found.wrong)} of the {counted(labels, 'label')} "
        f"{'seems' if found.wrong == 1 else 'seem'} wrong (95% interval: {count(found.low)} to "
        f"{count(found.high)})."
    )
