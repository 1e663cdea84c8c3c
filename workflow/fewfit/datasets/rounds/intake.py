"""A round is a way in: what its file says that is new goes into the job's memory."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from fewfit.datasets.rounds import names
from fewfit.datasets.rounds.items import Items
from fewfit.datasets.rounds.memory import Ask, Label, Memory, ReadFile, now
from fewfit.datasets.rounds.read import Line, RoundFile
from fewfit.datasets.rounds.restoring import Restorer
from fewfit.datasets.rounds.rewriting import lost_letters, rewritten
from fewfit.datasets.sheets.quoting import counted, joined, quoted
from fewfit.errors import InputError


class Intake:
    """A file is taken whole or not at all. `problems` says why one was not."""

    def __init__(
        self, memory: Memory, items: Items, target: str, own: Callable[[int], str | None]
    ) -> None:
        """`own` gives the table's own label at a place."""
        self._memory, self._items, self._target, self._own = memory, items, target, own
        self.notes: list[str] = []
        self.problems: list[str] = []

    def take(self, folder: str | Path | None, sure: set[str], is_open: bool) -> None:
        if not (changed := self._memory.unread()):
            return
        self._present = {file.name for file in names.round_files(folder)}
        self._asks: dict[int, dict[int, Ask]] = defaultdict(dict)
        for ask in self._memory.asks:
            self._asks[ask.round][ask.row] = ask
        self._said = {(each.source, each.item): each for each in self._memory.labels}
        files = []
        for path in changed:
            try:
                files.append(RoundFile(path, self._target))
            except InputError as error:
                self._refuse(path, error)
        incoming = {line.label for file in files for line in file.lines}
        stored = {each.label for each in self._memory.labels}
        restorer = Restorer(sure, stored, incoming, is_open)
        for file in files:
            try:
                self._take(file, changed[file.path], restorer)
            except InputError as error:
                self._refuse(file.path, error)

    def _take(self, file: RoundFile, checksum: str, restorer: Restorer) -> None:
        name, items, known = file.path.name, self._items, self._asks[file.number]
        read = self._origin(name, checksum)
        asks = {at: known[line.row] for at, line in enumerate(file.lines) if line.row in known}
        if asks:
            file.check_cells(asks, items)
        others = [at for at in range(len(file.lines)) if at not in asks]
        found = file.find(others, items, not self._memory.asks) if others else []
        for at, item in zip(others, found, strict=True):
            row, picked = file.lines[at][:2]
            shown = file.lines[at].label * (picked == names.REVIEW)
            asks[at] = Ask(
                file.number, item, row, items.sightings[item], picked, read.labeller, name, shown
            )
        new = [at for at, line in enumerate(file.lines) if self._is_new(line, asks[at], read, file)]
        labels = restorer.labels(file, [file.lines[at] for at in new])
        self._note_cut(read, {ask.item for ask in asks.values()})

        self._memory.files.append(read)
        self._memory.asks += [asks[at] for at in others]
        known |= {asks[at].row: asks[at] for at in others}
        for at, text in zip(new, labels, strict=True):
            item, typed = asks[at].item, file.lines[at].label
            settles = asks[at].picked in (names.REVIEW, names.SPLIT)
            self._said[read.source, item] = label = Label(
                *(item, items.rows[item], self._target, text, read.labeller, now(), read.source),
                *(file.number, settles, self._own(items.places[item]) if settles else None),
                typed=None if typed == text else typed,
            )
            self._memory.labels.append(label)
        pairs = zip((file.lines[at].label for at in new), labels, strict=True)
        if restored := [f"{quoted(a)} for {quoted(b)}" for a, b in dict(pairs).items() if a != b]:
            file.notes.append(f"A spreadsheet has rewritten labels. Took {joined(restored, 8)}.")
        self.notes += [f"{name}: {note}" for note in file.notes]

    def _is_new(self, line: Line, ask: Ask, read: ReadFile, file: RoundFile) -> bool:
        """A blank takes no label away, and saving a file again corrects none."""
        earlier = self._said.get((read.source, ask.item))
        before = earlier.label if earlier else ask.shown * (ask.picked == names.REVIEW)
        if not line.label or line.label in (before, earlier and earlier.typed):
            return False
        if not file.is_unicode and _outline(line.label) == _outline(before):
            return False
        if lost_letters(line.label, before):
            return file.is_workbook
        return line.is_as_typed or not rewritten(before, line.label)

    def _origin(self, name: str, checksum: str) -> ReadFile:
        """A file is the one that had its name, or takes the place of one of its labeller's."""
        number, labeller = names.round_number(name), names.labeller_in(name)
        written = {
            Path(ask.file).stem: ask.labeller for ask in self._memory.asks if ask.round == number
        }
        stems = [stem for stem in written if written[stem] and stem in name]
        labeller = written[max(stems, key=len)] if stems else labeller
        earlier = [
            each for each in self._memory.files[::-1] if names.round_number(each.name) == number
        ]
        gone = [each for each in earlier if each.name not in self._present]
        with suppress(IndexError):
            same = [each for each in earlier if each.name == name]
            same += [each for each in gone if each.checksum == checksum and self._has_spoken(each)]
            is_later = names.is_later_version(name)
            same += [e for e in (earlier if is_later else gone) if e.labeller == labeller]
            return same[0]._replace(name=name, checksum=checksum)
        return ReadFile(name, checksum, name, labeller)

    def _has_spoken(self, read: ReadFile) -> bool:
        return any(source == read.source for source, _ in self._said)

    def _note_cut(self, read: ReadFile, present: set[int]) -> None:
        if cut := {item for source, item in self._said if source == read.source} - present:
            self.notes.append(
                f"{read.name} lacks {counted(len(cut), 'row')} that it had. Their labels are kept."
            )

    def _refuse(self, path: Path, error: InputError) -> None:
        """A damaged file does not stop the job if it has given a label for each of its rows."""
        read = next((each for each in self._memory.files if each.name == path.name), None)
        asked = [ask.item for ask in self._memory.asks if ask.file == path.name]
        if read and asked and all((read.source, item) in self._said for item in asked):
            self.notes.append(f"{path.name} is not read again, and its labels are kept: {error}")
        else:
            self.problems.append(f"{path.parent.name}/{path.name}: {error}")


def _outline(text: str) -> bytes:
    """What stays of a text in any Western encoding."""
    return text.encode("ascii", "replace")
