"""Changing a job's classes. Each call is one step, which can be undone."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from fewfit.datasets.formats.frame import as_text
from fewfit.datasets.pool import Pool
from fewfit.datasets.rounds import names
from fewfit.datasets.rounds.changes import ADD, REMOVE, RENAME, SPLIT, STEP, UNDO, key_of
from fewfit.datasets.rounds.memory import Change, now
from fewfit.datasets.rounds.spellings import NO_LABEL
from fewfit.datasets.sheets.quoting import counted, joined, quoted
from fewfit.errors import InputError, did_you_mean
from fewfit.labelling.asking import write_round
from fewfit.labelling.settings import Settings
from fewfit.remedies import option


class ClassStep:
    """Nothing is kept before `finish`. `listed` is the class list as the step leaves it."""

    def __init__(self, pool: Pool) -> None:
        self._pool, self._rounds, verdicts = pool, pool.rounds, pool.rounds.verdicts
        self.listed, self.said = dict(pool.rounds.listed), list[str]()
        self._counts = dict.fromkeys(pool.rounds.classes, 0) | verdicts.counts
        self._questions = {each.label: each for each in verdicts.questions}
        self._changes: list[tuple[str, str, str]] = []

    def add(self, name: str) -> None:
        if (name := _as_name(name)) == NO_LABEL or self._spelt(name, self._counts):
            raise InputError(
                f"{quoted(name)} {'is a class already' if name != NO_LABEL else 'means no label'}."
            )
        question = self._questions.pop(name, None)
        self._counts[name] = len(question.rows) if question else 0
        self.listed |= {name: ""} if self.listed else {}
        self._change(ADD, "", name, f"Added {quoted(name)}.")

    def accept(self) -> None:
        likely = {text: each.likely for text, each in self._questions.items() if each.likely}
        if not likely:
            raise InputError("no question has a likely answer.")
        for text, name in likely.items():
            self._rename(text, self._rounds.changes.name_now(name))

    def rename(self, pairs: Mapping[str, str] | Iterable[str]) -> None:
        """Each pair may be given as OLD=NEW."""
        given = pairs.items() if isinstance(pairs, Mapping) else map(self._pair, pairs)
        found = [(self._named(old, self._questions), _as_name(new)) for old, new in given]
        for old, new in found:
            if old == new:
                raise InputError(f"{quoted(old)} has that name already.")
            if new in dict(found):
                raise InputError(
                    f"{quoted(new)} is both an old name and a new one. Rename one class at a time, "
                    "by way of a third name."
                )
            self._rename(self._named(old, self._questions), new)

    def remove(self, name: str) -> None:
        if self._counts[name := self._named(name)]:
            raise InputError(
                f"{quoted(name)} has {counted(self._counts[name], 'label')}. Rename it to another "
                "class, or split it."
            )
        self._forget(name)
        self._change(REMOVE, name, "", f"Removed {quoted(name)}.")

    def split(self, name: str, folder: Path, settings: Settings) -> None:
        pool, name = self._pool, self._named(name)
        rows = [
            row
            for row, each in self._rounds.verdicts.disputes.items()
            if name in dict(each).values()
        ]
        is_own = np.isin(pool.table.y, np.flatnonzero(np.array(pool.table.schema.classes) == name))
        places = np.union1d(np.flatnonzero(is_own), pool.places_of(rows))
        if not len(places):
            raise InputError(f"{quoted(name)} has no labels to ask for again.")
        offered = self.listed or dict.fromkeys(self._counts, "")
        picked = [names.SPLIT] * len(places)
        file = write_round(pool, folder, settings, places, picked, classes=offered).file
        said = (
            f"Wrote the {counted(len(places), 'row')} of {quoted(name)} to "
            f"{folder.name}/{file.name}. They have no label until you give each its new class."
        )
        self._change(SPLIT, name, str(names.round_number(file)), said)

    def undo(self) -> None:
        if not (standing := self._rounds.changes.standing):
            raise InputError("the classes have no change to undo.")
        last = [each for each in standing if each.step == standing[-1].step]
        before, after = (json.loads(text) for text in (last[0].old, last[0].new))
        self.listed = before if self.listed == after else self.listed
        what = [f"{each.kind} {quoted(each.old or each.new)}" for each in last[1:]]
        self._change(UNDO, str(last[0].step), "", f"Undone: {joined(what, 8)}.")

    def finish(self) -> None:
        memory, lists = self._rounds.memory, map(json.dumps, (self._rounds.listed, self.listed))
        if len(self.listed) == 1:
            raise InputError("that would leave one class in the list. Add another with it.")
        step = 1 + max((each.step for each in memory.changes), default=0)
        is_undoable = self._changes and self._changes[0][0] != UNDO
        for kind, old, new in [(STEP, *lists)] * bool(is_undoable) + self._changes:
            memory.changes.append(Change(step, kind, old, new, len(memory.labels), now()))

    def _rename(self, old: str, new: str) -> None:
        new = self._spelt(new, self._counts.keys() - {old}) or new
        is_known = new in self._counts or new == NO_LABEL
        if old in self._questions and self.listed and not is_known:
            hint = did_you_mean(new, self.listed) or f" To add it too, give {option('add', new)}."
            raise InputError(f"{quoted(new)} is not in the class list.{hint}")
        labels = len(self._questions.pop(old).rows) if old in self._questions else self._counts[old]
        if not is_known:
            self.listed = {new if name == old else name: text for name, text in self.listed.items()}
        self._forget(old)
        self._counts |= {} if new == NO_LABEL else {new: self._counts.get(new, 0) + labels}
        said = f"Merged {quoted(old)} into" if is_known else f"Renamed {quoted(old)} to"
        said = f"Took {quoted(old)} for no label" if new == NO_LABEL else f"{said} {quoted(new)}"
        self._change(RENAME, old, new, f"{said}: {counted(labels, 'label')}.")
        spellings = self._rounds.verdicts.spellings
        self._changes += [
            (RENAME, t, new) for t in spellings if spellings[t] == old and t not in (old, new)
        ]

    def _change(self, kind: str, old: str, new: str, said: str) -> None:
        self._changes.append((kind, old, new))
        self.said.append(said)

    def _forget(self, name: str) -> None:
        self._counts.pop(name, None)
        self.listed.pop(name, None)

    def _pair(self, text: str) -> tuple[str, str]:
        """A name may itself hold the sign, as <=50K does."""
        pairs = [(text[:at], text[at + 1 :]) for at, sign in enumerate(text) if sign == "="]
        if not pairs:
            raise InputError(f"{option('rename')} takes OLD=NEW, and not {quoted(text)}.")
        known = [*self._counts, *self._questions]
        return next((pair for pair in pairs[::-1] if self._spelt(pair[0].strip(), known)), pairs[0])

    def _named(self, name: str, others: Iterable[str] = ()) -> str:
        known, name = [*self._counts, *others], _as_name(name)
        if not (found := self._spelt(name, known)):
            raise InputError(f"there is no class {quoted(name)}.{did_you_mean(name, known)}")
        return found

    @staticmethod
    def _spelt(name: str, known: Iterable[str]) -> str | None:
        keys = key_of([*(known := [*known]), name])
        return name if name in known else next((k for k in known if keys[k] == keys[name]), None)


def _as_name(name: object) -> str:
    if not (text := " ".join(as_text(name).split())):
        raise InputError("a class needs a name.")
    return text
