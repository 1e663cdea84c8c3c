"""What is said of labels that seem wrong."""

from fewfit.arrays import Floats
from fewfit.datasets.sheets.quoting import counted
from fewfit.labelling.doubts import Doubts, WrongLabels, against_true_labels
from fewfit.report.wording import count, scale_of, share

AT_RANDOM = (
    "That assumes that mistakes fall at random. A mistake that is always made in the same way "
    "cannot be seen, and a right label that no column explains looks wrong."
)
REVIEW = "`fewfit review`, or `fewfit.review` in Python, lists the labels to look at again."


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
    found: WrongLabels, labels: int, metric: str, score: float, shares: Floats | None
) -> list[str]:
    """What follows a score. Without the classes' `shares`, it is not corrected."""
    scale = scale_of(metric)
    effect = (
        f"So this score is too {'low' if scale.sign > 0 else 'high'}: a right answer counts as a "
        "mistake where the label is wrong."
    )
    if shares is not None and (
        true := against_true_labels(metric, score, found.wrong / labels, shares)
    ):
        about = "over 99%" if true > 0.99 else f"about {share(true)}"
        effect += f" Against true labels, its {scale.label} may be {about}."
    return [f"{_how_many(found, labels)} {effect}", f"{AT_RANDOM} {REVIEW}"]


def _how_many(found: Doubts | WrongLabels, labels: int) -> str:
    return (
        f"About {count(found.wrong)} of the {counted(labels, 'label')} "
        f"{'seems' if found.wrong == 1 else 'seem'} wrong (95% interval: {count(found.low)} to "
        f"{count(found.high)})."
    )
