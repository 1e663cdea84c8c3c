"""A job as the app shows it: plain values and sentences, which the page sets as text."""

from typing import Any

from fewfit.datasets.informed import model_hint
from fewfit.datasets.pool import Pool
from fewfit.datasets.rounds.sentences import on_questions
from fewfit.labelling.desk import Card
from fewfit.labelling.finding import Search
from fewfit.labelling.learning import Learning
from fewfit.labelling.listing import Listed, cells_of
from fewfit.labelling.reviewing import Review
from fewfit.labelling.settings import AUTOMATE, RECALL, Settings
from fewfit.labelling.status import JobStatus
from fewfit.remedies import worded
from fewfit.report.drawing import Chart
from fewfit.report.labelling import finding
from fewfit.report.labelling.page import progress_chart
from fewfit.report.labelling.review import review_sentences
from fewfit.report.labelling.status import GOOD, MORE, TO_DO, on_agreement, status_parts
from fewfit.report.page.templates import templates
from fewfit.report.routes import AUTOMATIC
from fewfit.report.wording import scale_of

CHART = 150  # pixels high
DETAILS = finding.FOUND, finding.COSTS, GOOD, MORE, AUTOMATIC
LONGEST_CELL = 50_000


def of_table(pool: Pool) -> dict[str, Any]:
    items, kinds = pool.rounds.items, pool.table.kinds
    shown = [name for name in items.table.columns if name not in items.hidden]
    texts = [name for name in shown if kinds[name] == "text"]
    ids = [name for name in shown if kinds[name] == "id"]
    found = {"target": pool.table.target, "classes": of_classes(pool)}
    return found | {"columns": shown, "texts": texts, "ids": ids, "isRis": bool(pool.sheet.roles)}


def of_classes(pool: Pool) -> list[dict[str, Any]]:
    counts = pool.rounds.verdicts.counts
    return [
        {"name": name, "description": description, "labels": counts.get(name, 0)}
        for name, description in pool.rounds.classes.items()
    ]


def of_changes(pool: Pool) -> dict[str, Any]:
    questions = pool.rounds.verdicts.questions
    return {
        "questions": [
            {"label": each.label, "likely": each.likely, "said": said}
            for each, said in zip(questions, on_questions(questions)[:-1], strict=False)
        ],
        "canUndo": bool(pool.rounds.changes.standing),
    }


def of_row(row: Card | Listed) -> dict[str, Any]:
    return row._asdict() | {"cells": _pairs(row.cells)}


def of_review(pool: Pool, review: Review) -> dict[str, Any]:
    lines = zip(review.rows, cells_of(pool, review.rows), *review.columns.values(), strict=True)
    return {
        "said": _worded(review_sentences(review)),
        "rows": [
            {"row": row, "cells": _pairs(cells), "label": label, "suggested": other, "why": why}
            for row, cells, label, other, why in lines
        ],
    }


def of_standing(learning: Learning, settings: Settings, in_full: bool) -> dict[str, Any]:
    """Warnings and notes may name what only the owner is to see."""
    pool, status = learning.pool, learning.status
    verdicts = pool.rounds.verdicts
    found: dict[str, Any] = {"labels": sum(verdicts.counts.values()), "rows": len(pool.table.y)}
    found |= {"classes": of_classes(pool)}
    if status and status.score:
        found |= _score(status)
    if status and status.search and status.labels:
        found |= _search(status.search)
    if in_full:
        said = status_parts(status) if status else {}
        notes = [*pool.rounds.notes, *([] if pool.rounds.memory.labels else model_hint(pool.table))]
        found |= {
            "goal": _goal(settings),
            "warnings": _worded(
                [*learning.problems, *(said[GOOD] if status and status.is_void else [])]
            ),
            "details": _worded([*(each for key in DETAILS for each in said.get(key, [])), *notes]),
            "methods": finding.methods_sentences(status.search) if status and status.search else [],
            "agreement": on_agreement(status.agreement if status else None),
            "disputes": len(verdicts.disputes),
            "questions": len(verdicts.questions),
        }
        found["verdict"] = _worded(said.get(TO_DO, []))[:1] if "score" in found else []
        found["why"] = _worded(said.get(GOOD, []))[:1] if status and not status.is_void else []
    return found


def of_model(model: Any, notes: list[str]) -> dict[str, Any]:
    said = {
        heading: _worded([each for each in pieces if isinstance(each, str)])
        for heading, pieces in model.parts().items()
    }
    return {"said": said | ({"Notes": _worded(notes)} if notes else {})}


def _goal(settings: Settings) -> dict[str, Any]:
    if settings.find:
        return {"find": settings.find, "recall": settings.recall or RECALL}
    if settings.accuracy:
        return {"accuracy": settings.accuracy, "automate": settings.automate or AUTOMATE}
    return {"score": settings.target_score}


def _search(search: Search) -> dict[str, Any]:
    middle, low, high = search.left
    return {
        "metric": "found",
        "score": f"{search.found:,}",
        "note": f"about {middle:,} left, " * (not search.is_vague)
        + f"probably {low:,} to {high:,}"
        + " left" * search.is_vague,
        "canStop": search.can_stop,
        "chart": _drawn(finding.found_chart(search, CHART)),
    }


def _score(status: JobStatus) -> dict[str, Any]:
    assert status.score
    now, scale, chart = status.score, scale_of(status.metric), progress_chart(status, CHART)
    return {
        "metric": scale.title,
        "factor": scale.factor,
        "score": scale.score(now.mean),
        "interval": f"{scale.score(now.low)} to {scale.score(now.high)}",
        "after": now.labels,
        "canStop": status.can_stop,
        "chart": _drawn(chart),
    }


def _drawn(chart: Chart) -> str:
    return str(templates().get_template("parts.html.jinja").module.plot(chart))  # type: ignore[attr-defined]


def _pairs(cells: dict[str, str]) -> list[tuple[str, str]]:
    """JavaScript would put names that are numbers first."""
    return [(name, text[:LONGEST_CELL]) for name, text in cells.items()]


def _worded(sentences: list[str]) -> list[str]:
    return [worded(each, "flags") for each in sentences]
