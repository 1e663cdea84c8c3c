"""From a wanted recall to a threshold, by the scores of rows that were held out in training."""

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.errors import InputError
from fewfit.labelling.estimate import WholeTable, interval
from fewfit.metrics.intervals import wilson
from fewfit.models.model import HeldOut


def threshold_for_recall(held_out: HeldOut, recall: float, groups: Ints | None = None) -> float:
    """The highest threshold at which the recall to expect on new rows is at least `recall`.

    A new positive row is as likely to fall in any of the n + 1 gaps that the n held-out ones
    leave. So the k-th lowest score misses k / (n + 1) of them, and not (k - 1) / n. With `groups`,
    n counts those, and a group's rows share its weight.
    """
    scores, weights = held_out.scores[held_out.is_positive], _weights(held_out, groups)
    if not len(scores):
        raise InputError(
            "--recall needs cross-validated scores, and this model had too few rows or groups of "
            "each class to get any. Give --threshold instead."
        )
    order = np.argsort(scores, kind="stable")
    missed = np.cumsum(weights[order]) - weights[order]
    allowed = missed + 1 <= (1 - recall) * (weights.sum() + 1) + 1e-9
    return float(scores[order][max(allowed.sum() - 1, 0)])


def highest_recall(held_out: HeldOut, groups: Ints | None = None) -> float:
    """The most that this many positive rows, or groups, can vouch for."""
    cases = round(_weights(held_out, groups).sum())
    return cases / (cases + 1)


def outcome_at(
    held_out: HeldOut, threshold: float, groups: Ints | None = None, same_share: bool = True
) -> list[str]:
    """What a threshold did in cross-validation, and what to expect of it, as sentences.

    Its precision holds only for new rows with the `same_share` of the class.
    """
    flagged, positive = held_out.scores >= threshold, held_out.is_positive
    if not positive.any():
        return []
    found = int((flagged & positive).sum())
    precision = (
        f", with a precision of {found / flagged.sum():.0%}" if flagged.any() and same_share else ""
    )
    weights = _weights(held_out, groups)
    cases = round(weights.sum())
    low, high = wilson(float(weights @ flagged[positive]) / cases, cases)
    few = f"Those rows are {cases:,} group{'s' * (cases > 1)}. " if cases < len(weights) else ""
    return [
        f"In cross-validation it found {found:,} of {positive.sum():,} such rows "
        f"(a recall of {found / positive.sum():.0%}){precision}.",
        f"{few}On new rows like these, expect a recall of {low:.0%} to {high:.0%} (95% interval).",
    ]


def _weights(held_out: HeldOut, groups: Ints | None) -> Floats:
    """Of each positive row, so that each group counts once."""
    if groups is None:
        return np.ones(int(held_out.is_positive.sum()))
    _, group, sizes = np.unique(
        groups[held_out.is_positive], return_inverse=True, return_counts=True
    )
    return 1 / sizes[group]


def threshold_on_whole_table(whole: WholeTable, recall: float) -> float:
    """As `threshold_for_recall`, for a model whose rows were chosen and so are no sample."""
    enough = _recalls(whole).mean(axis=0) >= recall - 1e-6
    return float(whole.scores[enough.sum() - 1]) if enough[1:].any() else 0.0


def outcome_on_whole_table(whole: WholeTable, threshold: float, same_share: bool) -> list[str]:
    # A threshold inside a slice flags a part of it.
    def above(totals: Floats) -> float:
        return float(np.interp(threshold, [*whole.scores, 1], [*totals, 0]))

    recalls = np.array([above(each) for each in _recalls(whole)])
    recall, low, high = interval(recalls, perfect=1, worst=0)
    flagged, found = (
        above(_from_the_top(each)) for each in (whole.shares, whole.positives.mean(axis=0))
    )
    precision = f", with a precision of about {min(found / flagged, 1):.0%}" if flagged else ""
    return [
        f"On the whole table it should flag {flagged:.0%} of the rows{precision}." * same_share,
        f"Expect a recall of about {recall:.0%} there: {low:.0%} to {high:.0%} (95% interval). "
        "That allows for how the labelled rows were chosen.",
    ]


def trade_off(
    held_out: HeldOut, whole: WholeTable | None
) -> tuple[Floats, Floats, Floats, Floats] | None:
    """Thresholds from the highest down, and at each the share flagged, recall and precision."""
    if whole:
        scores, rows, found = (
            whole.scores,
            whole.shares,
            whole.positives.mean(axis=0, dtype=np.float64),
        )
    else:
        scores, level = np.unique(held_out.scores, return_inverse=True)
        rows, found = (
            np.bincount(level).astype(np.float64),
            np.bincount(level, held_out.is_positive),
        )
    if not found.any():
        return None
    flagged, hits = rows[::-1].cumsum(), found[::-1].cumsum()
    return scores[::-1], flagged / flagged[-1], hits / hits[-1], hits / np.maximum(flagged, 1e-12)


def _recalls(whole: WholeTable) -> Floats:
    """[draw, slice], with the threshold at the slice's lowest score."""
    found = _from_the_top(whole.positives.astype(np.float64))
    return found / found[:, :1]


def _from_the_top(shares: Floats) -> Floats:
    return shares[..., ::-1].cumsum(axis=-1)[..., ::-1]
