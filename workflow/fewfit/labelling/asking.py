"""Asking for labels: choosing a round's rows, writing its files, and remembering both."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Bools, Ints
from fewfit.datasets.informed import model_hint
from fewfit.datasets.pool import Pool
from fewfit.datasets.rounds import names
from fewfit.datasets.rounds.memory import Ask, ReadFile
from fewfit.datasets.rounds.write import as_csv, as_workbook
from fewfit.files import create, sha256
from fewfit.labelling.choose import next_batch
from fewfit.labelling.dealing import deal
from fewfit.labelling.finding import Sought, likeliest_rows
from fewfit.labelling.settings import Settings
from fewfit.notes import say


class Round(NamedTuple):
    """One file of it."""

    file: Path
    places: Ints  # among the rows of the job's `pool`


def next_rounds(
    pool: Pool, folder: Path, settings: Settings, count: int, labellers: Sequence[str]
) -> list[Round]:
    """A file for each labeller, or one for anybody. There is none if no row is left."""
    table, rounds, seed = pool.table, pool.rounds, int(settings.seed)
    asked, at_random = asked_rows(pool), rounds.at_random.copy()
    sought = Sought.of(pool, settings.find) if settings.find else None

    def choose(count: int) -> list[int]:
        if sought:
            return likeliest_rows(pool, sought, asked, count, seed).tolist()
        batch = next_batch(pool.encoded, table.y, asked, count, seed, bool(table.schema.texts))
        say(*([] if rounds.last else [*batch.notes, *model_hint(table)]))
        at_random[batch.rows] = batch.at_random
        return batch.rows.tolist()

    hands: Mapping[str | None, list[int]]
    if labellers:
        rng = np.random.default_rng([seed, rounds.last])
        hands = {**deal(choose, _asked_of(pool), labellers, count, settings.shared, rng)}  # type: ignore[dict-item]
    else:
        hands = {None: choose(count)}
    kinds = np.where(at_random, names.RANDOM, names.CHOSEN)
    kinds, scope = (
        (np.full(len(kinds), names.LIKELIEST), sought.scope(pool)) if sought else (kinds, "")
    )
    return [
        write_round(
            pool, folder, settings, np.array(hand), kinds[hand].tolist(), labeller, scope=scope
        )
        for labeller, hand in hands.items()
        if hand
    ]


def asked_rows(pool: Pool) -> Bools:
    """Those that are not to be asked for again."""
    asked = (pool.table.y >= 0) | (pool.rounds.asked_in > 0)
    asked[pool.places_of([*pool.rounds.waiting, *pool.rounds.verdicts.disputes])] = True
    return asked


def write_round(
    pool: Pool,
    folder: Path,
    settings: Settings,
    places: Ints,
    picked: Sequence[str],
    labeller: str | None = None,
    review: Mapping[str, Sequence[str]] | None = None,
    classes: Mapping[str, str] | None = None,
    scope: str = "",
) -> Round:
    """It is the one file that fewfit never replaces. If the memory of it is lost, it is found."""
    rounds, target, review = pool.rounds, pool.table.target, review or {}
    numbers, cells = pool.sheet.row_numbers[places].tolist(), shown_cells(pool, places, [*review])
    columns = {names.ROW: numbers, names.PICKED: picked, target: [""] * len(places)}
    columns |= {name: own for name, own in review.items() if name != target or name == names.LABEL}
    file = folder / names.round_name(rounds.last + 1, settings.format, labeller)
    if settings.format == "csv":
        create(file, as_csv(columns | cells))
    else:
        offered = classes or rounds.classes
        create(file, as_workbook(columns | cells, target, offered, bool(rounds.listed)))
    items, shown = rounds.items, review.get(names.LABEL, [scope] * len(places))
    lines = zip(items.at(pool.in_file(places).tolist()), numbers, picked, shown, strict=True)
    rounds.memory.asks += [
        Ask(rounds.last + 1, item, row, items.sightings[item], how, labeller, file.name, label)
        for item, row, how, label in lines
    ]
    rounds.memory.files.append(ReadFile(file.name, sha256(file), file.name, labeller))
    return Round(file, places)


def shown_cells(pool: Pool, places: Ints, taken: Sequence[str] = ()) -> dict[str, list[str]]:
    """A round goes to other people, so it lacks the dropped columns that they need not see."""
    cells = pool.rounds.items.shown(pool.in_file(places))
    headings = names.names_beside(cells, [names.ROW, names.PICKED, pool.table.target, *taken])
    return {headings[name]: texts for name, texts in cells.items()}


def _asked_of(pool: Pool) -> dict[int, set[str]]:
    place_of = {row: place for place, row in enumerate(pool.sheet.row_numbers.tolist())}
    items, asked_of = pool.rounds.items, defaultdict(set)
    for ask in pool.rounds.memory.asks:
        if ask.labeller and items.places[ask.item] >= 0 and items.rows[ask.item] in place_of:
            asked_of[place_of[items.rows[ask.item]]].add(ask.labeller)
    return asked_of
