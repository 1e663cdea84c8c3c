"""`fewfit predict`: read a new file as the training table was read, and write its predictions."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.cli.aside import aside
from fewfit.cli.opening import untried_model
from fewfit.cli.output import claim_output, tell
from fewfit.datasets.encoded import Encoded
from fewfit.datasets.sheets.quoting import counted
from fewfit.errors import InputError
from fewfit.files import atomic
from fewfit.models.cautions import cautions_on
from fewfit.models.familiar import as_known_for
from fewfit.models.model import Answers, TrainedModel
from fewfit.models.predictions import classes_at, write_predictions
from fewfit.ownership import is_as_written, mark_as_written
from fewfit.report.model.standing import standing_warnings

KIND = "predictions"  # of its output
_DECISION_FLAGS = ("threshold", "recall", "costs", "top", "positive", "reasons")
_SMALL_FILE = 10**7  # bytes, up to which importing takes longer than reading


class _Listing(NamedTuple):
    rows: Encoded
    predicted: Ints
    probabilities: Floats
    cautions: dict[int, str]
    chosen: Ints | None = None
    reasons: Sequence[Sequence[str]] = ()


def predict(arguments: Namespace) -> None:
    data = Path(arguments.data)
    stem = Path(data.name.removesuffix(".gz")).stem
    out = None if arguments.out == "-" else Path(arguments.out or f"{stem}-predictions.csv")
    if out:
        claim_output(out, [data, arguments.model], partial(is_as_written, KIND), arguments)
    model, try_out = untried_model(arguments)
    decides = arguments.unlabelled or any(vars(arguments)[f] is not None for f in _DECISION_FLAGS)
    is_small = data.is_file() and data.stat().st_size <= _SMALL_FILE
    if is_small and not decides and not model.schema.texts:
        file_flags = {"sheet": arguments.sheet, "encoding": arguments.encoding}
        with aside(lambda: model.read(data, **file_flags).without_sheet()) as wait:
            try_out()
            rows = wait()
        listing = _plain(model, rows, arguments)
    else:
        try_out()
        listing = _decided(model, data, arguments)
    if cautions := listing.cautions:
        row, why = min(cautions.items())
        tell(
            f"The model cannot judge {counted(len(cautions), 'row')}, such as row "
            f'{listing.rows.row_numbers[row]}: {why}. The column "caution" marks them.'
        )

    classes, predicted = model.schema.classes, listing.predicted
    answers = (
        *(listing.rows, classes, predicted, listing.probabilities),
        *(listing.chosen, listing.reasons, arguments.reasons or 0, cautions),
    )
    if out is None:
        write_predictions(sys.stdout, *answers)
        return
    with atomic(out) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        write_predictions(file, *answers)
    mark_as_written(KIND, out)
    counts = np.bincount(predicted, minlength=len(classes))
    shown = ", ".join(f'{count:,} "{name}"' for name, count in zip(classes, counts, strict=True))
    tell(
        f"Wrote {len(predicted):,} predictions to {out}"
        + (f": {shown}." if len(classes) <= 5 else ".")
    )


def _answers(
    model: TrainedModel, rows: Encoded, chosen: Ints | slice, arguments: Namespace
) -> Answers:
    try:
        return model.predict(rows, chosen)
    except IndexError:
        raise InputError(f"{arguments.model}: this model is damaged. Fit it again.") from None


def _plain(model: TrainedModel, rows: Encoded, arguments: Namespace) -> _Listing:
    tell(*rows.notes, *standing_warnings(as_known_for(model, rows)))
    return _Listing(rows, *_answers(model, rows, slice(None), arguments), cautions_on(model, rows))


def _decided(model: TrainedModel, data: Path, arguments: Namespace) -> _Listing:
    from fewfit.cli import cuts

    sought = cuts.sought_class(model, arguments)
    cuts.check_threshold(model, arguments)
    rows = model.read(data, sheet=arguments.sheet, encoding=arguments.encoding)
    model = as_known_for(model, rows)
    tell(*rows.notes, *standing_warnings(model))
    chosen = cuts.unlabelled_rows(model, rows) if arguments.unlabelled else np.arange(len(rows.x))
    if not len(chosen):
        tell("Every row has a label, so there is none to score.")
    predicted, probabilities = _answers(model, rows, chosen, arguments)
    cautions = cautions_on(model, rows)
    judged, outlook = ~np.isin(chosen, [*cautions]), None
    if any(vars(arguments)[flag] is not None for flag in ("top", "costs", "recall", "threshold")):
        outlook = cuts.outlook_of(model, rows, chosen[judged], probabilities[judged], sought)
    scores = probabilities[judged, model.positive]
    if (threshold := cuts.threshold_of(model, outlook, scores, arguments)) is not None:
        predicted = classes_at(probabilities, model.positive, threshold)
        if arguments.costs:
            cuts.tell_costs(model, outlook, probabilities[judged], threshold, arguments.costs)
    if arguments.top and len(chosen):
        top = np.argsort(-probabilities[:, sought], kind="stable")[: arguments.top]
        cuts.tell_hits(model, outlook, sought, probabilities, judged, top)
        chosen, predicted, probabilities = chosen[top], predicted[top], probabilities[top]
    cautions = {row: cautions[row] for row in chosen[np.isin(chosen, [*cautions])].tolist()}
    reasons = cuts.reasons(model, rows, chosen, predicted, sought, arguments)
    reasons = [[] if row in cautions else own for row, own in zip(chosen, reasons, strict=False)]
    return _Listing(rows, predicted, probabilities, cautions, chosen, reasons)
