"""The rows that one classifier is trained on, and how alike its draws are."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any

import numpy as np

from fewfit.arrays import Ints
from fewfit.classifiers.learner import Learner
from fewfit.datasets.table import Table
from fewfit.protocol.splits import Split, Splits
from fewfit.specs import ClassifierSpec, Protocol

# The draws that are compared with each other.
KEPT_FOLDS, KEPT_REPEATS = 10, 2


def splits_of(
    spec: ClassifierSpec,
    learner: Learner,
    table: Table,
    splits: Splits,
    protocol: Protocol,
    largest: int | None = None,
) -> Splits:
    # Each is imported here, to be in no other classifier's fingerprint.
    if spec.query:
        from fewfit.protocol.chosen import chosen_splits

        splits = chosen_splits(spec, learner, table, splits, protocol, largest or splits.sizes[-1])
    if spec.unlabelled:
        from fewfit.protocol.unlabelled import with_unlabelled

        splits = with_unlabelled(table, splits, protocol)
    return splits


def kept_draws(splits: Splits, among: Iterable[Split]) -> Ints:
    """The draws that `describe_draws` needs, end to end."""
    return np.concatenate([np.empty(0, np.int64), *map(splits.draw, _kept(among))])


def describe_draws(splits: Splits, kept: Ints, table: Table) -> dict[str, Any]:
    """At each size, the share of its rows that a draw has in common with another.

    `within` is for two draws of one fold, and `across` for draws of two folds. Each is None where
    the protocol has no such pair. `found` is the mean share of its fold's positive rows that a draw
    holds, and `found_std` the standard deviation of that.
    """
    listed = _kept(splits)
    draws = dict(zip(listed, np.split(kept, np.cumsum([s.size for s in listed])[:-1]), strict=True))
    shares: dict[str, Any] = {"within": [], "across": [], "found": [], "found_std": []}
    positives = splits.train_counts[:, table.positive].clip(min=1)
    for size in splits.sizes:
        own = [split for split in listed if split.size == size]
        found = [(table.y[draws[s]] == table.positive).sum() / positives[s.fold] for s in own]
        shares["found"].append(float(np.mean(found)))
        shares["found_std"].append(float(np.std(found)))
        pairs = list(combinations(own, 2))
        for kind, same_fold in ("within", True), ("across", False):
            common = [
                np.isin(draws[one], draws[other], kind="table").mean()
                for one, other in pairs
                if (one.fold == other.fold) == same_fold
            ]
            shares[kind].append(float(np.mean(common)) if common else None)
    return shares


def _kept(splits: Iterable[Split]) -> list[Split]:
    return [each for each in splits if each.fold < KEPT_FOLDS and each.repeat < KEPT_REPEATS]
