"""What has been done to a job's classes. No label is rewritten, so each step can be undone."""

from collections.abc import Collection
from functools import cache

import pyarrow as pa

from fewfit.datasets.columns.nominals import value_keys
from fewfit.datasets.rounds.memory import Change

# ADD has the class as `new`. SPLIT has the class as `old`, and its round's number as `new`.
# STEP has the class list before it, as JSON. UNDO has the number of the step that it undoes.
ADD, RENAME, REMOVE, SPLIT, STEP, UNDO = "add", "rename", "remove", "split", "step", "undo"


def key_of(texts: Collection[str]) -> dict[str, str]:
    """Equal for the spellings of one class: Yes, YES and "yes."."""
    keys = value_keys(pa.array(texts, pa.string()), as_written=False)
    return dict(zip(texts, keys.to_pylist(), strict=True))


class Changes:
    def __init__(self, every: list[Change], exact: Collection[str] = ()) -> None:
        """`exact` are classes that stand apart from any other spelling of their name."""
        undone = {int(each.old) for each in every if each.kind == UNDO}
        self.standing = [each for each in every if each.step not in undone and each.kind != UNDO]
        splits = [each for each in every if each.kind == SPLIT]
        self.split_rounds = {int(each.new): each for each in splits if each.step not in undone}
        self.void_rounds = {int(each.new) for each in splits if each.step in undone}
        self._named = [each for each in self.standing if each.kind in (ADD, RENAME)]
        self._exact, self._key = set(exact), cache(lambda text: key_of([text])[text])
        self._after = cache(self._renamed)

    def name_now(self, text: str, label: int | None = None) -> str:
        """Of the label at that place in the memory: -1 in the table, and None if typed now."""
        if not self._named:
            return text
        return self._after(text, sum(label is None or c.labels <= label for c in self._named))

    @property
    def confirmed(self) -> list[str]:
        """The names that the user has added or renamed to."""
        removed = {each.old: at for at, each in enumerate(self.standing) if each.kind == REMOVE}
        return [
            name
            for at, each in enumerate(self.standing)
            if each in self._named
            and removed.get(name := self._after(each.new, self._named.index(each) + 1), -1) < at
        ]

    def _renamed(self, name: str, earlier: int) -> str:
        """An old name is still understood, unless it had a new meaning when it was typed."""
        for at, each in enumerate(self._named):
            is_alike = name not in self._exact and self._key(name) == self._key(each.old)
            is_reborn = any(later.new == each.old for later in self._named[at + 1 : earlier])
            if each.kind == RENAME and (name == each.old or is_alike) and not is_reborn:
                name = each.new
        return name
