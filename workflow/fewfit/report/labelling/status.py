"""A job's status in sentences."""

from fewfit.datasets.rounds.sentences import on_disputes, on_questions
from fewfit.datasets.sheets.quoting import counted, joined, quoted
from fewfit.labelling.agreement import Agreement
from fewfit.labelling.status import JobStatus
from fewfit.report.labelling import finding
from fewfit.report.progress import gain_sentences, score_sentences, target_sentence
from fewfit.report.routes import AUTOMATIC, automation_sentences, goal_sentence
from fewfit.report.wording import MEANINGS, VOID

CLASSES_SHOWN, PAIRS_SHOWN = 8, 5
GOOD, QUESTIONS, TO_DO = "How good it is", "Questions", "What to do now"
MORE = "What more labels would buy"
ALL_LABELLED = "Every row has a label, so none is left to predict. For new rows, see fewfit run."
TOO_FEW = "There is no score yet: that takes two classes with at least two labels each."
BY_NAMES = (
    "There is no score yet. Until there are labels, the names of the classes give the predictions, "
    "which fewfit export writes."
)


def status_parts(status: JobStatus, next_round: int = 0) -> dict[str, list[str]]:
    """By their heading. `next_round` is the number of rows that are about to be asked for."""
    said = _score_parts(status, next_round)
    to_do = said.pop(TO_DO, [])
    people = on_agreement(status.agreement) + on_disputes(status.disagreements, status.unsettled)
    said |= {"Labellers": people, QUESTIONS: on_questions(status.questions), TO_DO: to_do}
    return {heading: sentences for heading, sentences in said.items() if sentences}


def on_agreement(found: Agreement | None) -> list[str]:
    if not found:
        return []
    said = (
        f"Of {counted(found.rows, 'row')} that two people labelled, they agree on {found.agreed:,}."
    )
    if found.alpha is not None:
        said += (
            f" Krippendorff's alpha is {found.alpha:.2f} (95% interval: {found.low:.2f} to "
            f"{found.high:.2f}), where 0 is chance and 1 is full agreement."
        )
    pairs = [f"{quoted(a)} with {quoted(b)} ({n:,})" for (a, b), n in found.confused.items()]
    return [said, *[f"They confuse {joined(pairs, PAIRS_SHOWN)}."] * bool(pairs)]


def _score_parts(status: JobStatus, next_round: int) -> dict[str, list[str]]:
    if search := status.search:
        return {
            finding.FOUND: finding.found_sentences(search, [*status.classes]) * bool(status.labels),
            finding.COSTS: finding.cost_sentences(search) if search.read < search.rows else [],
            finding.METHODS: finding.methods_sentences(search) * search.can_stop,
            TO_DO: [finding.stop_sentence(search)] * bool(status.labels),
        }
    if not status.labels:
        return {GOOD: [BY_NAMES]} if status.has_names else {}
    each = [f"{count:,} {quoted(name)}" for name, count in status.classes.items()]
    tally = f"{status.labels:,} of {status.rows:,} rows: {joined(each, CLASSES_SHOWN)}."
    said = {"Labels so far": [tally]}
    if status.labels == status.rows:
        return said | {GOOD: [ALL_LABELLED]}
    if status.is_void:
        return said | {GOOD: [*status.findings, VOID], TO_DO: ["Deal with the warning first."]}
    if name := status.awaited_split:
        return said | {
            GOOD: [f"There is no score until the rows of {quoted(name)} have their new labels."]
        }
    if not (now := status.score):
        name = status.awaited_class
        awaited = f" One of them must be {quoted(name)}, the positive class." if name else ""
        return said | {GOOD: [TOO_FEW + awaited]}
    said[GOOD] = [*score_sentences(now, "FewFit's"), MEANINGS[now.metric], *status.findings]
    said[MORE] = gain_sentences(now, next_round)
    if status.target_score is not None:
        said[TO_DO] = [target_sentence(now, status.target_score)]
    if status.automation:
        said[AUTOMATIC] = automation_sentences(status.automation)
        said[TO_DO] = [goal_sentence(status.automation)]
    return said
