"""From a wanted recall to a threshold, by the scores of rows that were held out in training."""

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.errors import InputError
from fewfit.models.model import HeldOut

_Z = 1.96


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


def outcome_at(held_out: HeldOut, threshold: float, groups: Ints | None = None) -> list[str]:
    """What a threshold did in cross-validation, and what to expect of it, as sentences."""
    flagged, positive = held_out.scores >= threshold, held_out.is_positive
    if not positive.any():
        return []
    found = int((flagged & positive).sum())
    precision = f", with a precision of {found / flagged.sum():.0%}" if flagged.any() else ""
    weights = _weights(held_out, groups)
    cases = round(weights.sum())
    low, high = _wilson(float(weights @ flagged[positive]) / cases, cases)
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


def _wilson(share: float, cases: int) -> tuple[float, float]:
    pull = _Z**2 / cases
    reach = np.sqrt(max(pull * share * (1 - share), 0) + pull**2 / 4)
    return max(0, (share + pull / 2 - reach) / (1 + pull)), (share + pull / 2 + reach) / (1 + pull)
