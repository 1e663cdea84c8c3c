"""From all the labels that were ever given to each row's class, or the reason why it has none."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Ints
from fewfit.datasets.rounds.changes import Changes
from fewfit.datasets.rounds.items import Items
from fewfit.datasets.rounds.memory import Label, Memory
from fewfit.datasets.rounds.spellings import NO_LABEL, Doubt, Uses, meanings
from fewfit.datasets.sheets.cells import MISSING

TABLE = "table"  # in place of a labeller


class Question(NamedTuple):
    """A label that is not learnt from until it is answered."""

    label: str
    rows: list[int]
    kind: str
    likely: str | None


class Opinion(NamedTuple):
    by: str  # a labeller, or else where it came from
    label: str


class Vocabulary(NamedTuple):
    listed: list[str]
    missing: list[str]
    is_nominal: bool  # then NA is a class, as in a table


@dataclass
class Verdicts:
    """Rows are named by their numbers."""

    codes: Ints  # for each of the table's rows, a place in `classes`, or -1
    classes: list[str]
    by: dict[int, list[str]] = field(default_factory=dict)  # unless the label is the table's own
    disputes: dict[int, list[Opinion]] = field(default_factory=dict)
    questions: list[Question] = field(default_factory=list)
    blanks: dict[str, list[int]] = field(default_factory=dict)  # such as NA, with their rows
    first_hand: list[dict[str, str]] = field(default_factory=list)  # of rows with two labellers
    spellings: dict[str, str] = field(default_factory=dict)  # the class of each text

    @property
    def unsettled(self) -> int:
        """How many of the disputes have no majority."""
        return len(self.disputes.keys() - self.by.keys())

    @property
    def counts(self) -> dict[str, int]:
        counts = np.bincount(self.codes[self.codes >= 0], minlength=len(self.classes))
        return dict(zip(self.classes, counts.tolist(), strict=True))


def verdicts_of(
    memory: Memory, items: Items, changes: Changes, own: tuple[Ints, list[str]], words: Vocabulary
) -> Verdicts:
    """`own` has the table's own labels, as codes and their texts."""
    codes, texts = own[0].copy(), own[1]
    numbers = items.table.row_numbers
    standing, first_hand = _standing(memory, items, changes, codes, texts)
    texts = [changes.name_now(text, -1) for text in texts]
    blanks = {"", NO_LABEL, *map(str.lower, words.missing), *(() if words.is_nominal else MISSING)}
    sure = [name for name in words.listed or [*changes.confirmed, *texts] if name != NO_LABEL]
    blanks -= set(map(str.lower, words.listed or changes.confirmed)) - {NO_LABEL}

    uses: Uses = defaultdict(Counter)
    for text, count in zip(
        texts, np.bincount(codes[codes >= 0], minlength=len(texts)), strict=True
    ):
        if count and text != NO_LABEL:
            uses[text][0] += int(count)
    asked = {ask.item: ask.round for ask in reversed(memory.asks)}
    for each in (each for labels in standing.values() for each in labels):
        if each.label.lower() not in blanks:
            uses[each.label][asked.get(each.item, 0)] += 1
    meant = meanings(uses, [*dict.fromkeys(sure)], bool(words.listed), words.is_nominal)
    spellings = {text: name for text, name in meant.items() if isinstance(name, str)}
    in_order = [*texts, *(each.label for labels in standing.values() for each in labels)]
    classes = [*dict.fromkeys(spellings[text] for text in in_order if text in spellings)]
    places = {name: place for place, name in enumerate(classes)}

    unlearnt: dict[str, list[int]] = defaultdict(list)
    for code, text in enumerate(texts):
        if text not in spellings and text in meant:
            unlearnt[text] += numbers[codes == code].tolist()
    recoded = np.array([*(places.get(spellings.get(text, ""), -1) for text in texts), -1])[codes]
    found = Verdicts(recoded, classes, spellings=spellings)
    for place, labels in standing.items():
        row = int(numbers[place])
        opinions = [Opinion(TABLE, classes[recoded[place]])] if recoded[place] >= 0 else []
        for each in labels:
            if each.label in spellings:
                opinions.append(Opinion(each.labeller or each.source, spellings[each.label]))
            else:
                unlearnt[each.label].append(row)
        votes = Counter(each.label for each in opinions).most_common()
        recoded[place] = -1
        if votes and 2 * votes[0][1] > len(opinions):
            recoded[place] = places[votes[0][0]]
            found.by[row] = [*dict.fromkeys(by for by, label in opinions if label == votes[0][0])]
        if len(votes) > 1:
            found.disputes[row] = opinions
    for text, rows in unlearnt.items():
        if isinstance(doubt := meant.get(text), Doubt):
            found.questions.append(Question(text, sorted(set(rows)), *doubt))
        else:
            found.blanks[text] = rows
    for labels in first_hand.values():
        # Copies of a round that bear no name may all be one person's.
        said = {e.labeller or "": spellings[e.label] for e in labels if e.label in spellings}
        found.first_hand += [said] * (len(said) > 1)
    return found


def _standing(
    memory: Memory, items: Items, changes: Changes, own: Ints, texts: list[str]
) -> tuple[dict[int, list[Label]], dict[int, list[Label]]]:
    """By place, the labels that none has replaced, and what each labeller said before any review.

    Both have the classes' names of today. The table's `own` labels that were replaced are cleared.
    """
    split = {}  # for each place, how many labels there were when it was asked for again
    for ask in memory.asks:
        if ask.round in changes.split_rounds and (place := items.places[ask.item]) >= 0:
            split[place] = changes.split_rounds[ask.round].labels
    own[[*split]] = -1
    standing: dict[int, list[Label]] = defaultdict(list)
    first_hand: dict[int, list[Label]] = defaultdict(list)
    for at, label in enumerate(memory.labels):
        place = items.places[label.item]
        if place < 0 or at < split.get(place, 0) or label.round in changes.void_rounds:
            continue
        if own[place] >= 0 and label.replaces == texts[own[place]]:
            own[place] = -1
        if (name := changes.name_now(label.label, at)) != label.label:
            label = label._replace(label=name)
        standing[place] = [each for each in standing[place] if not _replaces(label, each)] + [label]
        if not label.settles:
            first_hand[place] = [e for e in first_hand[place] if not _replaces(label, e)] + [label]
    return standing, first_hand


def _replaces(new: Label, old: Label) -> bool:
    """Two copies of a round, and two labellers, are two opinions. All else is a correction."""
    if (new.labeller or new.source) == (old.labeller or old.source):
        return True
    if new.round and new.round == old.round:
        return False
    return bool(new.settles) or (old.labeller is None and not (new.labeller and new.round))
