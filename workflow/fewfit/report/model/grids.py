"""A model's scores, mistakes and calibration, as tables to read."""

from collections.abc import Iterable

import numpy as np

from fewfit.arrays import Ints
from fewfit.datasets.sheets.quoting import quoted
from fewfit.metrics.intervals import Score
from fewfit.models.calibration import Bin
from fewfit.models.model import TrainedModel
from fewfit.report.confusion import confusion_grid
from fewfit.report.text_table import ABSENT, Cell, Field, Grid, numbers, words
from fewfit.report.wording import count, scale_of, share


def scores_grid(scores: Iterable[Score], expected: dict[str, Score]) -> Grid:
    scores = list(scores)
    fields = [
        words("Metric", (scale_of(each.metric).title for each in scores)),
        *_score_fields("Score", scores),
    ]
    if expected:
        fields += _score_fields("In training", [expected[each.metric] for each in scores])
    return Grid("Scores", fields)


def _score_fields(heading: str, scores: list[Score]) -> list[Field]:
    means, spans = [], []
    for name, mean, low, high in scores:
        scale, known = scale_of(name), not np.isnan(mean)
        means.append(Cell(scale.score(mean) if known else ABSENT))
        spans.append(Cell(f"{scale.number(low)} to {scale.number(high)}" if known else ABSENT))
    return [Field(heading, means, numeric=True), Field("95% interval", spans, numeric=True)]


def confusion_parts(model: TrainedModel, counts: Ints) -> list[str | Grid]:
    return [confusion_grid(model.schema.classes, counts)]


def calibration_parts(model: TrainedModel, bins: list[Bin]) -> list[str | Grid]:
    is_two = model.schema.n_classes == 2
    outcome = quoted(model.schema.classes[model.positive]) if is_two else "right"
    fields = [
        words("Probability", (" to ".join(dict.fromkeys(map(share, each[:2]))) for each in bins)),
        numbers("Rows", (each.rows for each in bins), count),
        numbers("It said", (each.said for each in bins), share),
        numbers(f"Were {outcome}", (each.happened for each in bins), share),
        Field(
            "95% interval", [Cell(f"{share(b.low)} to {share(b.high)}") for b in bins], numeric=True
        ),
    ]
    said = "Its calibration is within luck: what it said agrees with what happened."
    if off := [each for each in bins if each.is_off]:
        worst = max(off, key=lambda each: abs(each.said - each.happened))
        said = (
            f"Its calibration is off: where it said {share(worst.said)}, {share(worst.happened)} "
            f"of the rows were {outcome}."
        )
    return [said, Grid("Calibration", fields)]
