"""A labelling job in plain sentences, for `fewfit next` and for the answer of a study."""

from fewfit.analysis.chosen_forecast import FAST_STEP, MOST_DOUBLINGS, SLOW_STEP, Progress
from fewfit.datasets.sheets.quoting import counted, joined
from fewfit.labelling.stopping import (
    FEWEST_ASKED,
    FEWEST_OF_A_CLASS,
    FEWEST_ROWS,
    assured,
    is_reached,
)
from fewfit.remedies import Remark, option
from fewfit.report.wording import count, roughly, scale_of
from fewfit.text.place import SUGGESTED

FEWEST_TO_GIVE_UP = 100
SPARSE = 0.1  # the share of the labels in scarce classes, from which the estimate suffers
PICKED_OVER = 0.2  # the share of the rows with a label, from which the rest are clearly easier


def score_sentences(now: Progress, whose: str) -> list[str]:
    scale = scale_of(now.metric)
    rows = f"the {count(now.left)} unlabelled" if now.left else f"all {count(now.rows)}"
    said = [
        f"On {rows} rows, {whose} {scale.label} is about {scale.score(now.mean)}: "
        f"probably between {scale.score(now.low)} and {scale.score(now.high)} (a 95% interval)."
    ]
    if not now.asked:
        said.append(
            "That takes the table's own labels for a random sample. If they were picked by hand, "
            "it may be far off until a round is filled in."
        )
    if now.left and now.asked >= PICKED_OVER * now.rows:
        said.append("Many of the hard rows have a label by now, so on new rows it may do worse.")
    if _is_sparse(now):
        said.append(
            "Many of the classes have only a few labels yet, so this may be off by more than its "
            "interval. Accuracy does not have that problem."
        )
    return said


def _is_sparse(now: Progress) -> bool:
    """Most metrics count each class alike, even one that has hardly been seen."""
    is_by_row = now.metric in ("accuracy", "error")
    return not is_by_row and now.scarce >= max(FEWEST_OF_A_CLASS, SPARSE * now.labels)


def gain_sentences(now: Progress, next_round: int = 0) -> list[str]:
    """What the next round should bring, and what twice the labels should."""
    scale = scale_of(now.metric)

    def expected(labels: int) -> str:
        gain = now.gain(labels)
        return "no change" if scale.is_nil(gain) else f"about {scale.gain(gain, scale.points)}"

    if _is_sparse(now):
        return ["More than can be forecast, while so many classes have so few labels."]
    said = []
    if 0 < next_round < now.labels or (next_round and 2 * now.labels > now.rows):
        said.append(
            f"With {counted(next_round, 'more label')}, expect {expected(now.labels + next_round)}."
        )
    if (twice := 2 * now.labels) <= now.rows:
        slow, fast = (scale.gain(now.gain(twice, step)) for step in (SLOW_STEP, FAST_STEP))
        spread = "" if slow == fast else f" (9 times in 10, from {slow} to {fast})"
        said.append(f"With {count(now.labels)} more labels, expect {expected(twice)}{spread}.")
    if now.is_better(now.chance, now.worst):
        said.append(
            "That holds only if the columns tell the classes apart, and so far the score is not "
            f"clearly better than guessing ({scale.score(now.chance)})."
        )
    return said or ["Most of the table is labelled, so the rest would change little."]


def target_sentence(now: Progress, target: float) -> str:
    """Whether to stop."""
    yours = f"your target of {scale_of(now.metric).score(target)}"
    if is_reached(now, target):
        return f"You can stop: {yours} is reached, even at the worse end of the interval."
    if now.is_better(assured(now), target):
        return f"Go on: {yours} looks reached, but that takes {_lacking(now)} to trust."
    if now.is_better(now.worst, target):
        return (
            f"Go on: {yours} looks reached, but only just. Each round gives luck another chance, "
            "so the interval must clear the target by a little more."
        )
    if now.is_better(now.mean, target):
        return f"Go on: {yours} may be reached, but more labels must narrow the interval to tell."
    if not _is_sparse(now) and (needed := now.labels_for(target)):
        more = roughly(needed - now.labels)
        return f"Go on: {yours} should take about {more} more labels, and then some to confirm it."
    if now.is_better(now.best, target) or now.labels < FEWEST_TO_GIVE_UP or _is_sparse(now):
        return f"Go on: it is too early to tell whether {yours} can be reached."
    most = count(min(now.rows, now.labels << MOST_DOUBLINGS))
    remedy = "Other columns may help more than more labels."
    if now.lacks_text_model:
        remedy = f"A sentence model may help more: add {option('text_model', SUGGESTED)}."
    return Remark(
        f"Think again: {yours} is not reached, and is unlikely to be with {most} labels. {remedy}"
    )


def _lacking(now: Progress) -> str:
    """The conditions for a stop that are not met."""
    rarer = "of the rarer class" if now.classes == 2 else "outside the commonest class"
    conditions = [
        (now.labels, FEWEST_ROWS, "labels"),
        (now.rarer, FEWEST_OF_A_CLASS, f"labels {rarer}"),
        (now.asked, FEWEST_ASKED, "labels from rounds"),
    ]
    return joined([f"{least} {what}" for have, least, what in conditions if have < least])
