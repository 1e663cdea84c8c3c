"""Which rows `fewfit predict` flags or lists, and what it says of that."""

from argparse import Namespace

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.cli.output import tell
from fewfit.datasets.columns.roles import class_named
from fewfit.datasets.new_rows import NewRows
from fewfit.datasets.sheets.quoting import counted, listed, quoted
from fewfit.errors import InputError
from fewfit.models.decisions import AS_THEY_ARE, Worth, worth_of
from fewfit.models.labelled import NO_LABEL, labelled_in_rounds, labels_of
from fewfit.models.model import Model
from fewfit.models.reasons import reasons_for
from fewfit.models.thresholds import (
    highest_recall,
    outcome_at,
    outcome_on_whole_table,
    threshold_for_recall,
    threshold_on_whole_table,
)
from fewfit.report.wording import brief, count


def threshold_of(model: Model, arguments: Namespace) -> float | None:
    threshold, recall, costs = arguments.threshold, arguments.recall, arguments.costs
    if threshold is None and recall is None and costs is None:
        return None
    if model.schema.n_classes != 2:
        flags = "--costs is" if costs else "--threshold and --recall are"
        raise InputError(
            f"{flags} for two classes, and this model has {model.schema.n_classes}. "
            f"Leave {'it' if costs else 'them'} out to get the model's own choice."
        )
    held_out, groups, whole = model.held_out, model.held_out_groups, model.whole_table
    if costs:
        threshold = _worth(model, "the threshold and its cost").threshold_for(*costs)
    elif recall is not None and whole:
        threshold = threshold_on_whole_table(whole, recall)
    elif recall is not None:
        threshold = threshold_for_recall(held_out, recall, groups)
    positive = model.schema.classes[model.positive]
    if np.isinf(threshold):
        tell(f'At these costs no row is worth flagging as "{positive}".')
        return threshold
    tell(
        f'A row is "{positive}" from a probability of {threshold:.4g} up.',
        *(
            outcome_on_whole_table(whole, threshold)
            if whole
            else outcome_at(held_out, threshold, groups)
        ),
    )
    if recall is not None and not whole and recall > (most := highest_recall(held_out, groups)):
        cases = "rows" if groups is None else "groups"
        tell(
            f'So few "{positive}" {cases} cannot vouch for a recall above {most:.1%} on new rows. '
            f"These labels cannot tell yet whether {recall:.0%} is met."
        )
    return threshold


def tell_costs(model: Model, scores: Floats, threshold: float, costs: tuple[float, float]) -> None:
    chances, flagged = (worth_of(model) or AS_THEY_ARE).chances(scores), scores >= threshold
    if_flagged, if_passed = costs[0] * (1 - chances), costs[1] * chances
    own = np.where(flagged, if_flagged, if_passed).sum()
    tell(
        f"Expected cost on {counted(len(scores), 'row')}: {brief(own)} by flagging "
        f"{flagged.sum():,}, "
        f"against {brief(if_flagged.sum())} for flagging all and {brief(if_passed.sum())} for "
        "flagging none."
    )


def unlabelled_rows(model: Model, rows: NewRows) -> Ints:
    labels, in_rounds = labels_of(model, rows), labelled_in_rounds(model, rows)
    if in_rounds is None:
        tell(
            "Rows that were labelled in rounds are scored too: many rows are equal, so they can be "
            "recognised only in the table as `fewfit next` read it, in the same order."
        )
        in_rounds = np.zeros(len(rows.x), bool)
    has_label = in_rounds if labels is None else in_rounds | (labels.y != NO_LABEL)
    if has_label.any():
        tell(f"Passed over {counted(int(has_label.sum()), 'row')} with a label.")
    elif labels is None:
        tell(f"The file has no column {quoted(model.target)}, so every row is scored.")
    return np.flatnonzero(~has_label)


def sought_class(model: Model, arguments: Namespace) -> int:
    """The class that --top ranks by."""
    classes = model.schema.classes
    if arguments.positive is None:
        if arguments.top and len(classes) > 2:
            raise InputError(f"--top needs --positive, to rank by one of {listed(classes)}.")
        return model.positive
    if not arguments.top:
        raise InputError("--positive goes with --top. A model's positive class is set by `fit`.")
    if (name := class_named(arguments.positive, classes)) not in classes:
        raise InputError(
            f"--positive: no class is named {quoted(name)}. They are {listed(classes)}."
        )
    return classes.index(name)


def tell_hits(model: Model, sought: int, every: Floats, top: Ints) -> None:
    """`every` has the probabilities of all the rows that were ranked."""
    worth, is_two = _worth(model, "the count"), model.schema.n_classes == 2
    scores = every[:, model.positive if is_two else sought]
    hits, low, high = worth.hits_among(scores[top])
    usual = worth.chances(scores).mean() * len(top)
    if is_two and sought != model.positive:
        hits, low, high, usual = (len(top) - each for each in (hits, high, low, usual))
    said = (
        f"Expect about {brief(hits)} of the {len(top):,} to be "
        f"{quoted(model.schema.classes[sought])}"
    )
    spread = "" if worth is AS_THEY_ARE else f" ({count(low)} to {count(high)}, a 95% range)"
    at_random = f", against {brief(usual)} among as many picked at random" * (len(top) < len(every))
    tell(f"{said}{spread}{at_random}.")


def reasons(
    model: Model, rows: NewRows, chosen: Ints, predicted: Ints, sought: int, arguments: Namespace
) -> list[list[str]]:
    if not arguments.reasons:
        return []
    if not model.summary:
        tell(
            f"This model is from an earlier release, so its reasons rest on {len(model.probe.x)} "
            "made-up rows and are rougher. Fit it again for better ones."
        )
    if arguments.top and (predicted != sought).any():
        name = quoted(model.schema.classes[sought])
        tell(
            f"The reasons say why a row is on the list, so all are for {name}, whatever is "
            "predicted."
        )
        predicted = np.full(len(chosen), sought)
    return reasons_for(model, rows, chosen, predicted, arguments.reasons)


def _worth(model: Model, what: str) -> Worth:
    if not (worth := worth_of(model)):
        tell(
            f"This model has no held-out scores to check its probabilities by, so {what} may be "
            "off."
        )
    return worth or AS_THEY_ARE
