"""Which rows `fewfit predict` flags or lists, and what it says of that."""

from argparse import Namespace

import numpy as np

from fewfit.arrays import Bools, Floats, Ints
from fewfit.cli.output import tell
from fewfit.datasets.columns.roles import class_named
from fewfit.datasets.new_rows import NewRows
from fewfit.datasets.sheets.quoting import counted, listed, quoted
from fewfit.errors import InputError
from fewfit.models.decisions import AS_THEY_ARE, Outlook, outlook_in
from fewfit.models.labelled import NO_LABEL, labelled_in_rounds, labels_of
from fewfit.models.model import TrainedModel
from fewfit.models.reasons import reasons_for
from fewfit.models.standing import distrust, warnings_on
from fewfit.models.thresholds import (
    highest_recall,
    outcome_at,
    outcome_on_whole_table,
    threshold_for_recall,
    threshold_on_whole_table,
)
from fewfit.report.wording import brief, count, share

MUCH_WIDER = 1.3  # a range that is, is worth a second one


def check_threshold(model: TrainedModel, arguments: Namespace) -> None:
    recall, costs = arguments.recall, arguments.costs
    if arguments.threshold is None and recall is None and costs is None:
        return
    if model.schema.n_classes != 2:
        flags = "--costs is" if costs else "--threshold and --recall are"
        raise InputError(
            f"{flags} for two classes, and this model has {model.schema.n_classes}. "
            f"Leave {'it' if costs else 'them'} out to get the model's own choice."
        )
    if arguments.threshold is None and (warnings := warnings_on(model)):
        raise InputError(
            f"{'--costs' if costs else '--recall'} rests on this model's score, which a warning "
            f"voids. {warnings[0]} Fit it again so, or give --threshold."
        )


def outlook_of(
    model: TrainedModel, rows: NewRows, judged: Ints, probabilities: Floats, sought: int
) -> Outlook | None:
    """For these rows of the file."""
    is_two = model.schema.n_classes == 2
    label = model.positive if is_two else sought
    outlook = outlook_in(model, rows, judged, probabilities[:, label], label)
    if outlook and outlook.moved_to and not distrust(model):
        _, mean, low, high = outlook.moved_to
        tell(
            f"By their scores, about {share(mean)} of these rows are "
            f"{quoted(model.schema.classes[label])} ({share(low)} to {share(high)}), against "
            f"{share(outlook.before)} in training. Counts and costs allow for that. The "
            "probabilities in the file do not."
        )
    if outlook and outlook.picked_by and not distrust(model):
        tell(
            f"These rows differ from the training table in {listed(outlook.picked_by, 3)}, as a "
            "segment of it would. Counts and costs assume that the same cells still mean the same."
        )
    return outlook


def threshold_of(
    model: TrainedModel, outlook: Outlook | None, scores: Floats, arguments: Namespace
) -> float | None:
    threshold, recall, costs = arguments.threshold, arguments.recall, arguments.costs
    if threshold is None and recall is None and costs is None:
        return None
    held_out, groups, whole = model.held_out, model.held_out_groups, model.whole_table
    # The positive rows of a segment score otherwise than the held-out ones did.
    segment = outlook.worth if outlook and outlook.picked_by else None
    if costs:
        threshold = (outlook.worth if outlook else AS_THEY_ARE).threshold_for(*costs)
    elif recall is not None and segment:
        threshold = segment.threshold_for_recall(scores, recall)
    elif recall is not None and whole:
        threshold = threshold_on_whole_table(whole, recall)
    elif recall is not None:
        threshold = threshold_for_recall(held_out, recall, groups)
    positive = model.schema.classes[model.positive]
    if np.isinf(threshold):
        tell(f'At these costs no row is worth flagging as "{positive}".')
        return threshold
    tell(f'A row is "{positive}" from a probability of {threshold:.4g} up.')
    if warnings_on(model):
        return threshold
    if segment:
        mean, low, high = map(share, segment.recall_of(scores, threshold))
        tell(f"Expect a recall of about {mean} in this file ({low} to {high}, a 95% range).")
        return threshold
    same_share = not (outlook and outlook.moved_to)
    tell(
        *outcome_on_whole_table(whole, threshold, same_share)
        if whole
        else outcome_at(held_out, threshold, groups, same_share)
    )
    if recall is not None and not whole and recall > (most := highest_recall(held_out, groups)):
        cases = "rows" if groups is None else "groups"
        tell(
            f'So few "{positive}" {cases} cannot vouch for a recall above {most:.1%} on new rows. '
            f"These labels cannot tell yet whether {recall:.0%} is met."
        )
    return threshold


def tell_costs(
    model: TrainedModel,
    outlook: Outlook | None,
    probabilities: Floats,
    threshold: float,
    costs: tuple[float, float],
) -> None:
    """`probabilities` are of the rows that the model can judge."""
    scores = probabilities[:, model.positive]
    if not _may_quote(model, outlook, "cost", len(scores)) or not outlook:
        return
    flagged = scores >= threshold
    own, low, high = outlook.worth.cost_of(scores, flagged, costs)
    every, none = (outlook.worth.cost_of(scores, each, costs)[0] for each in (True, False))
    tell(
        f"Expected cost on {counted(len(scores), 'row')}: {brief(own)} by flagging "
        f"{flagged.sum():,}, against {brief(every)} for flagging all and {brief(none)} for "
        f"flagging none. The first may be from {brief(low)} to {brief(high)} (a 95% range)."
    )


def unlabelled_rows(model: TrainedModel, rows: NewRows) -> Ints:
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


def sought_class(model: TrainedModel, arguments: Namespace) -> int:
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


def tell_hits(
    model: TrainedModel,
    outlook: Outlook | None,
    sought: int,
    every: Floats,
    judged: Bools,
    top: Ints,
) -> None:
    """`every` has the probabilities of all the rows that were ranked."""
    listed_rows, top = len(top), top[judged[top]]
    if not _may_quote(model, outlook, "count", len(top)) or not outlook:
        return
    label = model.positive if model.schema.n_classes == 2 else sought
    scores, part = every[:, label], len(top) / judged.sum()
    own = np.array(outlook.worth.hits_among(scores[top]))
    usual = part * np.array(outlook.worth.hits_among(scores[judged]))
    same = np.array((outlook.unmoved or outlook.worth).hits_among(scores[top]))
    if sought != label:
        own, usual, same = (len(top) - each[[0, 2, 1]] for each in (own, usual, same))
    among = f"the {len(top):,}" + " that it can judge" * (len(top) < listed_rows)
    at_random = (
        f", against {brief(usual[0])} ({brief(usual[1])} to {brief(usual[2])}) among as many "
        "picked at random"
    )
    tell(
        f"Expect about {brief(own[0])} of {among} to be {quoted(model.schema.classes[sought])} "
        f"({count(own[1])} to {count(own[2])}, a 95% range){at_random * bool(part < 1)}."
    )
    if own[2] - own[1] > MUCH_WIDER * (same[2] - same[1]):
        tell(
            "That allows for this file having another share of such rows than the training table. "
            f"If you know that its share is the same, expect {count(same[1])} to {count(same[2])}."
        )


def _may_quote(model: TrainedModel, outlook: Outlook | None, what: str, rows: int) -> bool:
    why = distrust(model) or (
        "it can judge none of these rows"
        if not rows
        else "this model has no held-out scores of such rows" * (outlook is None)
    )
    if why:
        tell(f"No {what} is given, since {why}.")
    return not why


def reasons(
    model: TrainedModel,
    rows: NewRows,
    chosen: Ints,
    predicted: Ints,
    sought: int,
    arguments: Namespace,
) -> list[list[str]]:
    if not arguments.reasons:
        return []
    if why := distrust(model):
        tell(f"No reasons are given, since {why}.")
        return [[] for _ in chosen]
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
