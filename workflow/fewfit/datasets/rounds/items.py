"""The rows that a job knows, and where each is in the table as it is now."""

import json
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fewfit.arrays import Ints
from fewfit.datasets.rounds.following import GONE, Row, follow, texts_of
from fewfit.datasets.rounds.memory import Memory, Sighting
from fewfit.datasets.sheets.sheet import Sheet


class Items:
    """The memory is told where they now are, so that each search starts from the last one."""

    def __init__(self, memory: Memory, sheet: Sheet, target: str, hidden: set[str]) -> None:
        """`hidden` are the columns that a round does not show, and that are kept as digests."""
        self._memory, self.hidden = memory, hidden
        columns = {name: cells for name, cells in sheet.columns.items() if name != target}
        self.table = replace(sheet, columns=columns)
        self.rows: list[int] = []  # each one's number at its last sighting
        self.sightings: list[int] = []  # and the last that has its cells
        self.places: list[int] = []
        self._noted = 0
        for at, each in enumerate(memory.sightings):
            self._note(at, each, GONE)
        seen = [(row, self.cells_at(at)) for row, at in zip(self.rows, self.sightings, strict=True)]
        places, among_copies = follow(seen, self.table)
        self._look_back(places)
        self.places = places.tolist()
        found = np.flatnonzero(places >= 0)
        numbers = sheet.row_numbers[places[found]].tolist()
        for item, row, cells in zip(
            found.tolist(), numbers, self._cells(places[found]), strict=True
        ):
            if (row, cells) != seen[item]:
                self._add(item, row, None if cells == seen[item][1] else cells, self.places[item])
        self.among_copies = [self.rows[item] for item in np.flatnonzero(among_copies)]

    def catch_up(self) -> None:
        """With sightings that others have added, who may have seen another version of the table."""
        new = self._memory.sightings[self._noted :]
        for each in new:
            self._note(self._noted, each, GONE)
        lost = [*{each.item for each in new if self.places[each.item] < 0}]
        seen = [(self.rows[item], self.cells_at(self.sightings[item])) for item in lost]
        for item, place in zip(lost, follow(seen, self.table)[0].tolist(), strict=True):
            self.places[item] = place

    def cells_at(self, sighting: int) -> dict[str, str]:
        return json.loads(self._memory.sightings[sighting].cells or "")

    def shown(self, places: Ints) -> dict[str, list[str]]:
        """These rows' cells, by the columns that a round has."""
        names = (name for name in self.table.columns if name not in self.hidden)
        return {name: texts_of(self.table.columns[name].take(places)).to_pylist() for name in names}

    def at(self, places: Sequence[int] | Ints) -> list[int]:
        """The item at each of these places, which is new if there was none."""
        known = {place: item for item, place in enumerate(self.places)}
        new = np.array([*dict.fromkeys(at for at in places if at not in known)], np.int64)
        for place, cells in zip(new.tolist(), self._cells(new), strict=True):
            known[place] = len(self.rows)
            self._add(len(self.rows), int(self.table.row_numbers[place]), cells, place)
        return [known[place] for place in places]

    def of_absent(self, row: Row, place: int) -> int:
        """For a line of a round whose row the table does not have."""
        for item in np.flatnonzero(np.array(self.places) < 0).tolist():
            if (self.rows[item], self.cells_at(self.sightings[item])) == row:
                return item
        self._add(len(self.rows), *row, place)
        return len(self.rows) - 1

    def _look_back(self, places: Ints) -> None:
        """An earlier version of the table may have come back."""
        earlier = [
            (each.item, (each.row, self.cells_at(at)))
            for at, each in enumerate(self._memory.sightings)
            if places[each.item] == GONE and each.cells and at != self.sightings[each.item]
        ]
        found, _ = follow([row for _, row in earlier], self.table, allows_edits=False)
        for (item, _), place in zip(earlier, found, strict=True):
            places[item] = place if place >= 0 else places[item]

    def _cells(self, places: Ints) -> list[dict[str, str]]:
        columns = [
            texts_of(cells.take(places), name in self.hidden).to_pylist()
            for name, cells in self.table.columns.items()
        ]
        lines = zip(*columns, strict=True) if columns else [()] * len(places)
        return [dict(zip(self.table.columns, line, strict=True)) for line in lines]

    def _add(self, item: int, row: int, cells: dict[str, str] | None, place: int) -> None:
        new = Sighting(item, row, None if cells is None else json.dumps(cells, ensure_ascii=False))
        self._note(len(self._memory.sightings), new, place)
        self._memory.sightings.append(new)

    def _note(self, at: int, sighting: Sighting, place: int) -> None:
        self._noted = at + 1
        if sighting.item == len(self.rows):
            self.rows.append(sighting.row)
            self.sightings.append(at)
            self.places.append(place)
        self.rows[sighting.item] = sighting.row
        if sighting.cells is not None:
            self.sightings[sighting.item] = at
