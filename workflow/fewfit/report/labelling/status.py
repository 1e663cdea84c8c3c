"""A job's status in sentences."""

from fewfit.datasets.sheets.quoting import joined, quoted
from fewfit.labelling.status import JobStatus
from fewfit.report.progress import gain_sentences, score_sentences, target_sentence
from fewfit.report.wording import MEANINGS, VOID

CLASSES_SHOWN = 8
GOOD, TO_DO = "How good it is", "What to do now"
ALL_LABELLED = "Every row has a label, so none is left to predict. For new rows, see fewfit run."
TOO_FEW = "There is no score yet: that takes two classes with at least two labels each."


def status_parts(status: JobStatus, next_round: int = 0) -> dict[str, list[str]]:
    """By their heading. `next_round` is the number of rows that are about to be asked for."""
    if not status.labels:
        return {}
    each = [f"{count:,} {quoted(name)}" for name, count in status.classes.items()]
    tally = f"{status.labels:,} of {status.rows:,} rows: {joined(each, CLASSES_SHOWN)}."
    said = {"Labels so far": [tally]}
    if status.labels == status.rows:
        return said | {GOOD: [ALL_LABELLED]}
    if status.is_void:
        return said | {GOOD: [*status.findings, VOID], TO_DO: ["Deal with the warning first."]}
    if not (now := status.score):
        name = status.awaited_class
        awaited = f" One of them must be {quoted(name)}, the positive class." if name else ""
        return said | {GOOD: [TOO_FEW + awaited]}
    said[GOOD] = [*score_sentences(now, "FewFit's"), MEANINGS[now.metric], *status.findings]
    said["What more labels would buy"] = gain_sentences(now, next_round)
    if status.target_score is not None:
        said[TO_DO] = [target_sentence(now, status.target_score)]
    return said
