"""The protocol for a user's table: the paper's, but for the keys that the table has a say in."""

from collections.abc import Collection
from dataclasses import replace

from fewfit.datasets.table import Table
from fewfit.errors import InputError
from fewfit.protocol.resampling import TooManyFolds
from fewfit.protocol.splits import make_splits
from fewfit.remedies import option
from fewfit.specs import Protocol

LARGE_TABLE = 20_000  # rows
LARGE_TABLE_LIMITS = {"max_size": 8_192, "max_test": 2_000}
GROUPING_FINDINGS = ("copies", "near copies", "shared text", "subjects")


def suited_protocol(
    table: Table, protocol: Protocol, chosen: Collection[str]
) -> tuple[Protocol, list[str]]:
    """The protocol to use, and a note on each limit or lower number of folds.

    The keys that the user has `chosen` stay. Where no split is possible, an `InputError` gives
    the cause, and the caller adds the place.
    """
    notes = []
    if not protocol.is_prequential:
        if "sizes" not in chosen:
            protocol = replace(protocol, sizes="powers+full")
        fixed = {*chosen, "max_size"} if isinstance(protocol.sizes, list) else chosen
        limits = {key: value for key, value in LARGE_TABLE_LIMITS.items() if key not in fixed}
        if len(table.y) > LARGE_TABLE and limits:
            protocol = replace(protocol, **limits)  # type: ignore[arg-type]
            settings = " and ".join(f"{key} is {value:,}" for key, value in limits.items())
            others = " or ".join(option(key, "N") for key in limits)
            notes.append(f"The table is large, so {settings}. The protocol's {others} sets others.")

    error = _obstacle(table, protocol)
    if isinstance(error, TooManyFolds) and "folds" not in chosen:
        notes.append(f"{error.cause[0].upper()}{error.cause[1:]}. Using {error.works} folds.")
        protocol = replace(protocol, folds=error.works)
        error = _obstacle(table, protocol)
    if error:
        raise InputError(" ".join([str(error), *_why_grouped(table, protocol)]))
    return protocol, notes


def _obstacle(table: Table, protocol: Protocol) -> InputError | None:
    try:
        make_splits(table, replace(protocol, repeats=1))
    except InputError as error:
        return error
    return None


def _why_grouped(table: Table, protocol: Protocol) -> list[str]:
    """Where the groups are in the way: what fewfit took them from, and how to do without."""
    if table.groups is None:
        return []
    if without := _obstacle(replace(table, groups=None), protocol):
        # A class may be too rare for these folds, while the groups rule out the fewer ones too.
        if not isinstance(without, TooManyFolds):
            return []
        if not _obstacle(table, replace(protocol, folds=without.works)):
            return []
    found = (each for each in table.findings if each["kind"] in GROUPING_FINDINGS)
    return [each[key] for each in found for key in ("seen", "remedy") if each[key]]
