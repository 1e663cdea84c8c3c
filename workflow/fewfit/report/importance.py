"""Which columns matter and which way, in words and as bars, for a study's page and a model's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from fewfit.datasets.sheets.quoting import counted, joined, listed, quoted
from fewfit.explaining.importance import Effect, Importance
from fewfit.report.blocks import Aside, Fold, Piece, Row, Section
from fewfit.report.drawing import ACCENT, MUTED, class_colour
from fewfit.report.text_table import ABSENT, Cell, Field, Grid, Track, words
from fewfit.report.wording import capital, count, fixed, share, shares_between

TOPIC = "Which columns matter"
SHOWN = 15
NAMED, NAMED_OF_A_GROUP, CLASSES_NAMED, VALUES_NAMED = 4, 2, 3, 3
SMALL = 0.02  # of AUC: a column whose whole interval is below this adds little
NOT_A_CAUSE = (
    "None of this shows a cause. It shows what the model leans on, and changing such a column in "
    "the world need not change the outcome."
)


@dataclass(frozen=True)
class Columns:
    ranked: Sequence[Importance]  # from the largest down
    effects: Sequence[Effect]
    classes: Sequence[str]
    n_columns: int

    @property
    def groups(self) -> list[list[Importance]]:
        """The columns that were judged together."""
        found: dict[frozenset[str], list[Importance]] = {}
        for each in self.ranked:
            found.setdefault(frozenset([each.column, *each.twins]), []).append(each)
        return [*found.values()]

    @property
    def main(self) -> list[str]:
        clear = ([each.column for each in group if each.clear] for group in self.groups)
        return [name for names in clear for name in names[:NAMED_OF_A_GROUP]][:NAMED]

    @property
    def finding(self) -> str:
        if not self.main:
            return "These rows cannot tell which columns matter"
        more = ", among others" * (sum(each.clear for each in self.ranked) > len(self.main))
        return f"It clearly leans on {listed(self.main)}{more}"

    @property
    def directions(self) -> list[str]:
        """A sentence for each of a few classes."""
        own = [each for each in self.effects if each.column in self.main]
        said = []
        for label in dict.fromkeys(each.label for each in own):
            by_column = groupby((each for each in own if each.label == label), lambda e: e.column)
            if where := [*filter(None, (_where([*values]) for _, values in by_column))]:
                said.append(f"{self._chance(label)} rises where {_as_clauses(where)}.")
        return said[:CLASSES_NAMED]

    def _chance(self, label: int) -> str:
        return f"The chance of {quoted(self.classes[label])}"

    def section(self, id: str = "", more: Sequence[Piece] = ()) -> Section:
        by_column = [[*own] for _, own in groupby(self.effects, lambda each: each.column)]
        values = [own for own in by_column if own[0].kind != "word"]
        top = max((each.said for own in values for each in own), default=1)
        cards = [self._card(own, top) for own in values]
        is_wide = any(len({each.label for each in own}) > 1 for own in values)
        main = [card for card, own in zip(cards, values, strict=True) if own[0].column in self.main]
        others = [card for card in cards if card not in main]
        pieces: list[Piece] = [*self.directions]
        if values:
            pieces += [Aside(_how_to_read(values[0][0])), *(main if is_wide else [Row(main)])]
        pieces += [self._words(own) for own in by_column if own[0].kind == "word"]
        if others:
            heading = f"The values of {counted(len(others), 'more column')}"
            pieces.append(Fold(heading, others if is_wide else [Row(others)]))
        pieces += [Section("How much each is worth", self.worth()), *more, Aside(NOT_A_CAUSE)]
        return Section(self.finding, pieces, TOPIC, id)

    def worth(self) -> list[Piece]:
        groups = self.groups
        shown, tried = groups[:SHOWN], len(self.ranked)
        ends = min(0, *(g[0].low for g in shown)), max(SMALL, *(g[0].high for g in shown))
        names, lost = [], []
        for first, *twins in shown:
            others = f"with {joined([each.column for each in twins], 8)}" if twins else ""
            names.append(Cell(first.column, bold=first.clear, note=others))
            mean, low, high = (fixed(100 * value, 1) for value in first[1:4])
            track = Track(*first[1:4], ends, ACCENT if first.clear else MUTED, is_bar=False)
            lost.append(Cell(f"{mean} ({low} to {high})", first.importance, track=track))
        fields = [
            Field("Column", names),
            Field("Points of AUC lost", lost, numeric=True),
            words("Verdict", (_verdict(group[0]) for group in shown)),
        ]
        said = [
            "Each column in turn was shuffled among rows that the model had not learnt from. The "
            "dot is how many points of AUC that cost, and the bar is its 95% interval. “Matters” "
            "also allows for the number of columns tried."
        ]
        if len(groups) < tried:
            said.append("Columns on one line stand in for one another, and were judged together.")
        if tried < self.n_columns:
            said.append(
                f"Of {count(self.n_columns)} columns, the {tried} that are most related to the "
                "class were tried. Picking them so flatters their importance."
            )
        if hidden := tried - sum(map(len, shown)):
            said.append(f"Not shown: {counted(hidden, 'column')} with less.")
        return [Aside(" ".join(said)), Grid("How much each column matters", fields)]

    def _card(self, own: list[Effect], top: float) -> Section:
        labels = [*dict.fromkeys(each.label for each in own)]
        by_label = [[each for each in own if each.label == label] for label in labels]
        names = [Cell(_value(each), note=counted(each.rows, "row")) for each in by_label[0]]
        fields = [Field(own[0].column, names)]
        for label, effects in zip(labels, by_label, strict=True):
            cells = [
                Cell(
                    share(each.said),
                    each.said,
                    bold=each.way > 0,
                    note=_really(each),
                    track=Track(each.said, ends=(0, top or 1), colour=class_colour(label)),
                )
                for each in effects
            ]
            fields.append(Field(f"Chance of {quoted(self.classes[label])}", cells, numeric=True))
        # Of several classes, the one that this column moves most.
        clear = [effects for effects in by_label if _where(effects)]
        most = max(clear, key=lambda some: _spread([each.said for each in some]), default=None)
        heading = f"No value of {quoted(own[0].column)} stands out alone"
        if most:
            heading = f"{self._chance(most[0].label)} rises where {_where(most)}"
        return Section(heading, [Grid(f"The chance by {own[0].column}", fields)])

    def _words(self, own: list[Effect]) -> Section:
        labels = [*dict.fromkeys(each.label for each in own)]
        telling = [
            ", ".join(
                f"{quoted(each.value)} ({round(each.seen * each.rows):,} of {each.rows:,})"
                for each in own
                if each.label == label
            )
            for label in labels
        ]
        classes = [Cell(self.classes[label], colour=class_colour(label)) for label in labels]
        said = (
            "Each word is in the texts of five rows or more, and goes with its class more often "
            "than luck explains. The figures say how many of the rows that hold it are of the "
            "class."
        )
        total = len(self.classes)
        whose = "each class" if len(labels) == total else f"{len(labels)} of the {total} classes"
        first, rest = (
            Grid(
                "Telling words",
                [Field("Class", classes[part]), words("Telling words", telling[part])],
            )
            for part in (slice(SHOWN), slice(SHOWN, None))
        )
        more = Fold(f"The other classes ({len(rest.rows)})", [rest]) if rest.rows else None
        return Section(
            f"Words in {quoted(own[0].column)} point to {whose}", [Aside(said), first, more]
        )


def _spread(values: list[float]) -> float:
    return max(values) - min(values)


def _verdict(first: Importance) -> str:
    if first.clear:
        return "matters a little" if first.high < SMALL else "matters"
    return "adds little" if first.high < SMALL else "cannot tell"


def _where(own: list[Effect]) -> str:
    """Where one column raises the chance of one class, as in '"tenure" is low'."""
    name, raised = quoted(own[0].column), [each for each in own if each.way > 0]
    if own[0].kind == "word":
        return f"{name} has {_either([quoted(each.value) for each in raised[:VALUES_NAMED]])}"
    ranges = [each for each in own if each.kind == "range"]
    said = []
    if len(ranges) > 1 and any(each.way for each in ranges):
        usual = sum(each.said * each.rows for each in ranges) / sum(each.rows for each in ranges)
        runs = [above for above, _ in groupby(each.said > usual for each in ranges)]
        ends = ("early", "late") if "after" in ranges[-1].value else ("low", "high")
        # Empty cells alone can put every range on one side of the other rows.
        if len(runs) == 2 and ({each.way for each in ranges} >= {1, -1} or len(ranges) == len(own)):
            said.append(ends[runs[1]])
        elif len(ranges) > sum(each.way > 0 for each in ranges):
            said += [_in_a_clause(each) for each in raised if each.kind == "range"]
    said += [_in_a_clause(each) for each in raised if each.kind in ("value", "empty")]
    said.sort(key=lambda each: each != "empty")
    if said:
        return f"{name} is {_either(said)}"
    lowered = [_in_a_clause(each) for each in own if each.way < 0 and each.kind != "rest"]
    return f"{name} is not {_either(lowered)}" if lowered else ""


def _in_a_clause(effect: Effect) -> str:
    if effect.kind == "range":
        return effect.value.replace(", up to", " and up to")
    return "empty" if effect.kind == "empty" else quoted(effect.value)


def _either(names: list[str]) -> str:
    if len(names) > VALUES_NAMED + 1:
        names = [*names[:VALUES_NAMED], f"one of {counted(len(names) - VALUES_NAMED, 'other')}"]
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _as_clauses(where: list[str]) -> str:
    return ", and where ".join(filter(None, [", where ".join(where[:-1]), where[-1]]))


def _value(effect: Effect) -> str:
    if effect.kind == "rest":
        return f"({counted(int(effect.value), 'other value')})"
    if effect.kind == "range":
        return capital(effect.value)
    return "(empty)" if effect.kind == "empty" else effect.value or ABSENT


def _really(effect: Effect) -> str:
    if math.isnan(effect.seen):
        return ""
    return f"really {share(effect.seen)} ({shares_between(effect.low, effect.high)})"


def _how_to_read(effect: Effect) -> str:
    said = "A bar is the model's mean probability on the real rows that have that value"
    if math.isnan(effect.seen):
        return f"{said}, in a sample of those that have no label."
    return (
        f"{said}. Under it is the share of those rows that really are of the class, with a 95% "
        "interval. Bold is clearly above the other rows."
    )
