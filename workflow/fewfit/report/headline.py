"""The few large figures that a lay reader knows, for a study's page and a model's alike."""

import math
from collections.abc import Mapping, Sequence

from fewfit.datasets.sheets.quoting import quoted
from fewfit.metrics.intervals import Score
from fewfit.report.blocks import Figure
from fewfit.report.wording import scale_of, share, shares_between


def headline_figures(
    scores: Mapping[str, Score],
    classes: Sequence[str],
    positive: int,
    leading: str,
    guessing: Mapping[str, float],
) -> list[Figure]:
    """`guessing` has what a blind guess scores, by metric, where that is known."""
    known = {name: each for name, each in scores.items() if math.isfinite(each.mean)}
    figures = []
    if right := known.get("accuracy"):
        notes = [shares_between(right.low, right.high, "Probably {}.")]
        if "accuracy" in guessing:
            notes.append(f"Always saying the commonest class gets {share(guessing['accuracy'])}.")
        figures.append(Figure(share(right.mean), "of the rows are right", " ".join(notes).strip()))
    if len(classes) == 2 and (found := known.get("recall")):
        note = shares_between(1 - found.high, 1 - found.low, "Probably {}.")
        meaning = f"of the {quoted(classes[positive])} rows are missed"
        figures.append(Figure(share(1 - found.mean), meaning, note))
    if leading != "accuracy" and (lead := known.get(leading)):
        scale = scale_of(leading)
        notes = [f"Probably {scale.between(lead.low, lead.high)}."] * math.isfinite(lead.low)
        if leading in guessing:
            notes.append(f"Guessing scores {scale.score(guessing[leading])}.")
        meaning = "AUC: how well it ranks rows" if leading == "auc" else scale.label
        figures.append(Figure(scale.score(lead.mean), meaning, " ".join(notes)))
    return figures
