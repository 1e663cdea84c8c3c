"""How far a labelling job has come."""

from dataclasses import dataclass

import numpy as np

from fewfit.analysis.chosen_forecast import Progress
from fewfit.datasets.checks.finding import lines_of
from fewfit.datasets.open import labelled_table
from fewfit.datasets.pool import Pool
from fewfit.datasets.rounds.verdicts import Question
from fewfit.labelling.agreement import Agreement, agreement_of
from fewfit.labelling.automating import Automation, automation_of
from fewfit.labelling.finding import Search, search_of
from fewfit.labelling.progress import progress_of
from fewfit.labelling.settings import AUTOMATE, RECALL, Settings
from fewfit.labelling.stopping import is_reached
from fewfit.remedies import Remark
from fewfit.specs import DatasetSpec


@dataclass(frozen=True)
class JobStatus:
    """There is no score while the labels are too few, a finding voids it, or no row is left."""

    rows: int
    classes: dict[str, int]  # the labels of each, the commonest first
    metric: str
    target_score: float | None
    rounds: dict[int, Progress]  # the score after each, where 0 stands for the table's own labels
    findings: list[Remark]
    is_void: bool
    notes: list[Remark]  # on the rounds
    awaited_class: str | None  # the positive class, while the labels are too few for a score
    awaited_split: str | None  # a class that was split, while most of its rows lack a new label
    questions: list[Question]
    disagreements: list[int]  # the rows that have different labels
    unsettled: int  # how many of those have no majority
    agreement: Agreement | None
    has_names: bool  # the names of its classes give predictions before any label does
    search: Search | None = None  # of a job that finds a class. It then has no score
    automation: Automation | None = None  # of one that aims at an accuracy, once it has a score

    @property
    def labels(self) -> int:
        return sum(self.classes.values())

    @property
    def score(self) -> Progress | None:
        """FewFit's, on the unlabelled rows."""
        return self.rounds[max(self.rounds)] if self.rounds and self.labels < self.rows else None

    @property
    def mean(self) -> float | None:
        return self.score.mean if self.score else None

    @property
    def low(self) -> float | None:
        return self.score.low if self.score else None

    @property
    def high(self) -> float | None:
        return self.score.high if self.score else None

    @property
    def found(self) -> int | None:
        return self.search.found if self.search else None

    @property
    def left(self) -> int | None:
        return self.search.left.middle if self.search else None

    @property
    def left_low(self) -> int | None:
        return self.search.left.low if self.search else None

    @property
    def left_high(self) -> int | None:
        return self.search.left.high if self.search else None

    @property
    def can_stop(self) -> bool:
        """Whether the goal is reached, or every row has a label."""
        if self.search:
            return self.search.can_stop
        if self.automation:
            return self.automation.is_reached
        if self.score and self.target_score is not None:
            return is_reached(self.score, self.target_score)
        return self.labels == self.rows


def status_of(
    pool: Pool, spec: DatasetSpec, settings: Settings, fills_in: bool = True
) -> JobStatus:
    table, known, verdicts = pool.table, pool.table.y >= 0, pool.rounds.verdicts
    metric = settings.metric_for(len(pool.rounds.listed or verdicts.classes))
    rounds, findings, split, automation = {}, [], _awaited_split(pool), None
    search = search_of(pool, settings.find, settings.recall or RECALL) if settings.find else None
    if pool.has_classes(known) and not split and not search:
        labelled = labelled_table(pool, known, spec)
        # The estimate allows for how the rows were chosen.
        findings = [each for each in labelled.findings if each["kind"] != "chosen rows"]
        rounds = progress_of(pool, labelled, spec, metric, settings.seed, fills_in)
    findings = findings if rounds else []
    is_void, counts = any(each["voids"] for each in findings), np.bincount(table.y[known])
    if settings.accuracy and rounds and not is_void and not known.all():
        goal = settings.accuracy, settings.automate or AUTOMATE
        automation = automation_of(labelled, *goal, settings.seed)
    order = [place for place in np.argsort(-counts, kind="stable") if counts[place]]
    return JobStatus(
        rows=len(known),
        classes={table.schema.classes[place]: int(counts[place]) for place in order},
        metric=metric,
        target_score=settings.target_score,
        rounds={} if is_void else rounds,
        findings=list(map(Remark, lines_of(findings))),
        is_void=is_void,
        notes=list(map(Remark, pool.rounds.notes)),
        awaited_class=None if pool.has_classes(known) else pool.positive,
        awaited_split=split,
        questions=verdicts.questions,
        disagreements=sorted(verdicts.disputes),
        unsettled=verdicts.unsettled,
        agreement=agreement_of(verdicts.first_hand),
        has_names=bool(pool.names),
        search=search,
        automation=automation,
    )


def _awaited_split(pool: Pool) -> str | None:
    """A score without those rows would be that of an easier job."""
    rounds = pool.rounds
    for number, change in rounds.changes.split_rounds.items():
        rows = [rounds.items.rows[ask.item] for ask in rounds.memory.asks if ask.round == number]
        if 2 * sum(row in rounds.waiting for row in rows) > len(rows):
            return change.old
    return None
