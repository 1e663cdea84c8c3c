"""Which way each column that matters points: what the model says of real rows, value by value."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy.special

from fewfit.arrays import Bools, Floats, Ints
from fewfit.classifiers.learner import Fitted
from fewfit.datasets.checks.finding import sample
from fewfit.datasets.columns.ranges import shown_day, shown_in
from fewfit.datasets.private import rare_values, subjects_of
from fewfit.datasets.sheets.limits import FEWEST_SHARING
from fewfit.datasets.sheets.quoting import is_hidden
from fewfit.datasets.table import Table
from fewfit.explaining.importance import LEVEL, ROWS_AT_ONCE, Effect, Importance
from fewfit.explaining.words import plain_words
from fewfit.metrics.intervals import design_effect, wilson

MOST_COLUMNS, MOST_OF_A_GROUP, MOST_CLASSES = 8, 3, 3
MOST_VALUES, RANGES, MOST_WORDS = 10, 5, 6
MOST_ROWS = 10_000


class _Rows(NamedTuple):
    x: Floats
    said: Floats  # [row, class]
    seen: Floats | None  # the same, as 0 and 1
    subjects: Ints
    per_case: float  # how many rows are worth one independent case


class _Part(NamedTuple):
    kind: str
    value: str
    rows: Bools


def effects(
    folds: Sequence[tuple[Fitted, Ints]], table: Table, ranked: Sequence[Importance]
) -> list[Effect]:
    """Of the columns that clearly matter, in their order. Each is of five subjects or more.

    Each model comes with the rows that it is to score.
    """
    if not (places := _main_columns(table, ranked)):
        return []
    labelled, rare, found = _labelled(folds, table, subjects_of(table)), rare_values(table), []
    # Labels that were chosen for being hard are no sample of the table, but the other rows are.
    is_chosen = table.others is not None and len(table.others) >= len(labelled.x)
    usual = _unlabelled(folds[0][0], table) if is_chosen else labelled
    for place in places:
        if table.schema.columns[place].texts:
            found += _of_words(table, place, labelled)
        else:
            found += _of_values(table, place, usual, rare.get(place))
    return found


def _main_columns(table: Table, ranked: Sequence[Importance]) -> list[int]:
    places = {column.name: place for place, column in enumerate(table.schema.columns)}
    names: list[str] = []
    for each in ranked:
        if each.clear and len({*each.twins} & {*names}) < MOST_OF_A_GROUP:
            names.append(each.column)
    return [places[name] for name in names[:MOST_COLUMNS]]


def _labelled(folds: Sequence[tuple[Fitted, Ints]], table: Table, subjects: Ints | None) -> _Rows:
    said = np.full((len(table.y), table.schema.n_classes), np.nan)
    wanted = sample(np.unique(np.concatenate([test for _, test in folds])), MOST_ROWS)
    for fitted, test in folds:
        if len(new := np.intersect1d(test[np.isnan(said[test, 0])], wanted)):
            said[new] = fitted.predict(table.x[new]).probabilities
    y = table.y[wanted]
    return _Rows(
        table.x[wanted],
        said[wanted],
        np.eye(said.shape[1])[y],
        wanted if subjects is None else subjects[wanted],
        design_effect(y, None if table.groups is None else table.groups[wanted]),
    )


def _unlabelled(fitted: Fitted, table: Table) -> _Rows:
    assert table.others is not None
    x = table.others[sample(np.arange(len(table.others)), ROWS_AT_ONCE)]
    return _Rows(x, fitted.predict(x).probabilities, None, np.arange(len(x)), 1.0)


def _of_values(table: Table, place: int, rows: _Rows, rare: Bools | None) -> list[Effect]:
    column, cells = table.schema.columns[place], rows.x[:, place]
    if rare is None:
        reading = next((each for each in table.readings if each["name"] == column.name), {})
        parts = list(_of_numbers(cells, reading, rows))
    else:
        names = enumerate(column.values or ())
        shared = ((code, name) for code, name in names if not (rare[code] or is_hidden(name)))
        parts = [_Part("value", name, cells == code) for code, name in shared]
    parts = [each for each in parts if _are_many(rows, each.rows)]
    tried = len(parts) + int(np.isnan(cells).any())
    labels = _shown_classes(table, rows, [*(each.rows for each in parts), np.isnan(cells)])
    if rare is not None:
        telling = sorted(
            parts, key=lambda each: -max(abs(_lead(rows, each.rows, c)) for c in labels)
        )
        parts = sorted(telling[:MOST_VALUES], key=lambda e: -rows.said[e.rows, labels[0]].mean())
        rest = ~np.any([np.isnan(cells), *(each.rows for each in parts)], axis=0)
        parts.append(_Part("rest", str(len(np.unique(cells[rest]))), rest))
    parts.append(_Part("empty", "", np.isnan(cells)))
    least = -scipy.special.ndtri(LEVEL / 2 / max(tried * len(labels), 1))
    return [
        _effect(column.name, part, label, rows, least)
        for part in parts
        if _are_many(rows, part.rows)
        for label in labels
    ]


def _of_numbers(cells: Floats, reading: dict[str, Any], rows: _Rows) -> Iterator[_Part]:
    """Each number of a short scale, and otherwise ranges between round numbers."""
    known = cells[~np.isnan(cells)]
    values, show = np.unique(known), shown_in(reading)
    if len(values) <= RANGES + 1 and all(_are_many(rows, cells == each) for each in values):
        kind = "range" if len(values) > 2 else "value"
        yield from (_Part(kind, _in_full(show(each)), cells == each) for each in values)
        return
    if len(values) < 2:
        return
    edges = np.minimum(np.quantile(known, np.arange(1, RANGES) / RANGES), values[-2])
    gaps = np.diff(np.unique([values[0], *edges, values[-1]]))
    step = 10 ** np.floor(np.log10(gaps.min() / 2))
    is_day = show is shown_day
    step = max(step, 1) if is_day or not (values % 1).any() else step
    edges = np.unique(np.floor(edges / step + 1e-9) * step)
    names = [_in_full(show(edge)) for edge in edges]
    between = [f"{'after' if is_day else 'over'} {name}" for name in names]
    texts = [f"up to {names[0]}", *map("{}, up to {}".format, between, names[1:]), between[-1]]
    bins = np.searchsorted(edges + 1e-9 * step, np.floor(cells) if is_day else cells)
    for place, text in enumerate(texts):
        yield _Part("range", text, (bins == place) & ~np.isnan(cells))


def _in_full(number: str) -> str:
    """2,000,000 for 2e+06. A year keeps its four digits together."""
    return re.sub(r"^-?([\d.]+e\+0\d|\d{5,}\b)", lambda found: f"{float(found[0]):,.0f}", number)


def _shown_classes(table: Table, rows: _Rows, parts: list[Bools]) -> list[int]:
    if table.schema.n_classes == 2:
        return [table.positive]
    usual = rows.said.mean(axis=0)
    moved = np.sum([abs((rows.said[each] - usual).sum(axis=0)) for each in parts], axis=0)
    return np.sort(np.argsort(-moved, kind="stable")[:MOST_CLASSES]).tolist()


def _of_words(table: Table, place: int, rows: _Rows) -> list[Effect]:
    """For each class, the words that go with it beyond luck (Benjamini and Hochberg 1995)."""
    assert rows.seen is not None
    codes, holders = rows.x[:, place], dict[str, list[int]]()
    for row, text in enumerate(table.schema.texts[place].cells(codes)):
        for word in plain_words(text):
            holders.setdefault(word, []).append(row)
    words = [
        word
        for word, own in holders.items()
        if min(len({*each[own]}) for each in (codes, rows.subjects)) >= FEWEST_SHARING
    ]
    if not words:
        return []
    hits = np.array([rows.seen[holders[word]].sum(axis=0) for word in words]) / rows.per_case
    sizes, usual = hits.sum(axis=1, keepdims=True), rows.seen.mean(axis=0)
    # The binomial's tail: the chance of as many rows of the class, were the word no sign of it.
    chances = np.where(hits > 0, scipy.special.betainc(hits, sizes - hits + 1, usual), 1)
    ordered = np.sort(chances, axis=None)
    passed = ordered[ordered <= LEVEL * np.arange(1, ordered.size + 1) / ordered.size]
    found = []
    for label, own in enumerate(chances.T):
        for at in np.argsort(own, kind="stable")[:MOST_WORDS]:
            if own[at] <= passed.max(initial=-1):
                part = _Part("word", words[at], np.isin(np.arange(len(codes)), holders[words[at]]))
                found.append(_effect(table.schema.columns[place].name, part, label, rows, 0))
    return [each for each in found if each.way > 0]


def _are_many(rows: _Rows, chosen: Bools) -> bool:
    return len(np.unique(rows.subjects[chosen])) >= FEWEST_SHARING


def _lead(rows: _Rows, chosen: Bools, label: int) -> float:
    """By how many standard errors the class is commoner in the chosen rows than in the others."""
    outcome = (rows.said if rows.seen is None else rows.seen)[:, label]
    share, part = outcome.mean(), chosen.mean()
    variance = share * (1 - share) * part * (1 - part) * len(outcome) * rows.per_case
    excess = (outcome[chosen] - share).sum()
    return float(np.sign(excess) * max(abs(excess) - 0.5, 0) / np.sqrt(max(variance, 1e-12)))


def _effect(column: str, part: _Part, label: int, rows: _Rows, least: float) -> Effect:
    count, said = int(part.rows.sum()), float(rows.said[part.rows, label].mean())
    seen = low = high = float("nan")
    if rows.seen is not None:
        seen = float(rows.seen[part.rows, label].mean())
        low, high = map(float, wilson(seen, count / rows.per_case))
    lead = _lead(rows, part.rows, label)
    is_clear = abs(lead) > least and lead * (said - rows.said[:, label].mean()) > 0
    way = int(np.sign(lead)) * bool(is_clear)
    return Effect(column, part.kind, part.value, label, count, said, seen, low, high, way)
