"""What to expect of a model's predictions, in sentences."""

import math
from collections.abc import Iterator

from fewfit.datasets.sheets.quoting import counted, listed, quoted
from fewfit.models.outlook import RowsOutlook
from fewfit.models.thresholds import Outcome
from fewfit.report.model.standing import standing_warnings
from fewfit.report.wording import brief, count, share

MUCH_WIDER = 1.3  # a range that is, is worth a second one


def outlook_sentences(outlook: RowsOutlook) -> list[str]:
    parts = _on_rows, _on_shares, _on_threshold, _on_cost, _on_hits, _on_reasons, _on_cautions
    return [sentence for part in parts for sentence in part(outlook) if sentence]


def outlook_warnings(outlook: RowsOutlook) -> list[str]:
    """Those that must reach even someone who asks for the predictions alone."""
    said = [*outlook.rows.notes, *standing_warnings(outlook.model)]
    if outlook.with_labels and not outlook.with_labels.knows_rounds:
        said.append(
            "Rows that were labelled in rounds are scored too: many rows are equal, so they can be "
            "recognised only in the table as `fewfit next` read it, in the same order."
        )
    return said


def doubts_on_decisions(outlook: RowsOutlook) -> list[str]:
    """The same for what the predictions may not live up to."""
    return [*_on_too_few(outlook), *_on_cautions(outlook)]


def _on_rows(outlook: RowsOutlook) -> Iterator[str]:
    yield from outlook_warnings(outlook)
    if not (found := outlook.with_labels):
        return
    if found.rows.any():
        yield f"Passed over {counted(int(found.rows.sum()), 'row')} with a label."
    elif not found.has_target:
        yield f"The file has no column {quoted(outlook.model.target)}, so every row is scored."
    if found.rows.all():
        yield "Every row has a label, so there is none to score."


def _on_shares(outlook: RowsOutlook) -> Iterator[str]:
    if not (odds := outlook.file_odds) or outlook.model.distrust:
        return
    if odds.moved_to:
        mean, low, high = map(share, odds.moved_to)
        name = quoted(outlook.model.schema.classes[outlook.counted_class])
        yield (
            f"By their scores, about {mean} of these rows are {name} ({low} to {high}), against "
            f"{share(odds.before)} in training. Counts and costs allow for that. The "
            "probabilities in the file do not."
        )
    if odds.picked_by:
        yield (
            f"These rows differ from the training table in {listed(odds.picked_by, 3)}, as a "
            "segment of it would. Counts and costs assume that the same cells still mean the same."
        )


def _on_threshold(outlook: RowsOutlook) -> Iterator[str]:
    if outlook.threshold is None:
        return
    if math.isinf(outlook.threshold):
        yield f"At these costs no row is worth flagging as {_positive(outlook)}."
        return
    yield f"A row is {_positive(outlook)} from a probability of {outlook.threshold:.4g} up."
    if outcome := outlook.in_training:
        same_share = not (outlook.file_odds and outlook.file_odds.moved_to)
        yield from (_held_out if outcome.positives else _whole_table)(outcome, same_share)
        yield from _on_too_few(outlook)
    elif outlook.recall:
        mean, low, high = map(share, outlook.recall)
        yield f"Expect a recall of about {mean} in this file ({low} to {high}, a 95% range)."


def _held_out(outcome: Outcome, same_share: bool) -> Iterator[str]:
    """Its precision holds only for new rows with the `same_share` of the class."""
    mean, low, high = outcome.recall
    precision = f", with a precision of {outcome.precision:.0%}"
    yield (
        f"In cross-validation it found {outcome.found:,} of {outcome.positives:,} such rows "
        f"(a recall of {mean:.0%}){precision * (same_share and outcome.flagged > 0)}."
    )
    few = f"Those rows are {counted(outcome.cases, 'group')}. " * (
        outcome.cases < outcome.positives
    )
    yield f"{few}On new rows like these, expect a recall of {low:.0%} to {high:.0%} (95% interval)."


def _whole_table(outcome: Outcome, same_share: bool) -> Iterator[str]:
    mean, low, high = outcome.recall
    precision = f", with a precision of about {outcome.precision:.0%}" * (outcome.flagged > 0)
    if same_share:
        yield f"On the whole table it should flag {outcome.flagged:.0%} of the rows{precision}."
    yield (
        f"Expect a recall of about {mean:.0%} there: {low:.0%} to {high:.0%} (95% interval). "
        "That allows for how the labelled rows were chosen."
    )


def _on_too_few(outlook: RowsOutlook) -> Iterator[str]:
    recall = outlook.request.recall
    if recall is None or not (outcome := outlook.in_training) or not outcome.cases:
        return
    if recall > (most := outcome.cases / (outcome.cases + 1)):
        cases = "rows" if outlook.model.held_out_groups is None else "groups"
        yield (
            f"So few {_positive(outlook)} {cases} cannot vouch for a recall above {most:.1%} on "
            f"new rows. These labels cannot tell yet whether {recall:.0%} is met."
        )


def _on_cost(outlook: RowsOutlook) -> Iterator[str]:
    if cost := outlook.cost:
        yield (
            f"Expected cost on {counted(cost.rows, 'row')}: {brief(cost.mean)} by flagging "
            f"{cost.flagged:,}, against {brief(cost.of_flagging_all)} for flagging all and "
            f"{brief(cost.of_flagging_none)} for flagging none. The first may be from "
            f"{brief(cost.low)} to {brief(cost.high)} (a 95% range)."
        )
    elif outlook.request.costs:
        yield f"No cost is given, since {_why_not(outlook)}."


def _on_hits(outlook: RowsOutlook) -> Iterator[str]:
    if not outlook.request.top or not len(outlook.predicted):
        return
    if not (hits := outlook.hits):
        yield f"No count is given, since {_why_not(outlook)}."
        return
    among = f"the {hits.among:,}" + " that it can judge" * (hits.among < len(outlook.predicted))
    at_random = ""
    if hits.at_random:
        mean, low, high = map(brief, hits.at_random)
        at_random = f", against {mean} ({low} to {high}) among as many picked at random"
    yield (
        f"Expect about {brief(hits.mean)} of {among} to be {_sought(outlook)} "
        f"({count(hits.low)} to {count(hits.high)}, a 95% range){at_random}."
    )
    _, least, most = hits.if_same_share
    if hits.high - hits.low > MUCH_WIDER * (most - least):
        yield (
            "That allows for this file having another share of such rows than the training table. "
            f"If you know that its share is the same, expect {count(least)} to {count(most)}."
        )


def _why_not(outlook: RowsOutlook) -> str:
    if outlook.model.distrust:
        return outlook.model.distrust
    if len(outlook.cautions) == len(outlook.predicted):
        return "it can judge none of these rows"
    return "this model has no held-out scores of such rows"


def _on_reasons(outlook: RowsOutlook) -> Iterator[str]:
    model = outlook.model
    if not outlook.request.reasons:
        return
    if model.distrust:
        yield f"No reasons are given, since {model.distrust}."
        return
    if not model.summary.spread:
        yield (
            f"This model is from an earlier release, so its reasons rest on {len(model.probe.x)} "
            "made-up rows and are rougher. Fit it again for better ones."
        )
    if outlook.request.top and (outlook.predicted != outlook.sought).any():
        yield (
            f"The reasons say why a row is on the list, so all are for {_sought(outlook)}, "
            "whatever is predicted."
        )


def _on_cautions(outlook: RowsOutlook) -> Iterator[str]:
    if cautions := outlook.cautions:
        row, why = min(cautions.items())
        yield (
            f"The model cannot judge {counted(len(cautions), 'row')}, such as row "
            f'{outlook.rows.row_numbers[row]}: {why}. The column "caution" marks them.'
        )


def _positive(outlook: RowsOutlook) -> str:
    return quoted(outlook.model.schema.classes[outlook.model.positive])


def _sought(outlook: RowsOutlook) -> str:
    return quoted(outlook.model.schema.classes[outlook.sought])
