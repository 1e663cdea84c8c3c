"""What must be said of a job's labels wherever they are used."""

from pathlib import Path

from fewfit.datasets.rounds import names, spellings
from fewfit.datasets.rounds.following import GONE, UNSURE
from fewfit.datasets.rounds.items import Items
from fewfit.datasets.rounds.memory import Memory
from fewfit.datasets.rounds.verdicts import Question, Verdicts
from fewfit.datasets.sheets.quoting import counted, listed, quoted, rows_named
from fewfit.specs import DatasetSpec

NO_LABEL_YET = "No label yet"
MOST_QUESTIONS = 100
TO_ANSWER = (
    "These labels are not learnt from meanwhile. To take every likely answer, run `fewfit classes "
    "--accept`. Or answer one with `fewfit classes --rename OLD=NEW`, make it a class with "
    "`fewfit classes --add NAME`, or correct it in its round."
)
_KINDS = {
    spellings.SLIP: "looks like a slip for {}",
    spellings.REWRITTEN: "looks like what a spreadsheet makes of {}",
    spellings.RENAMED: "looks like a new name for {}, which has not been used since",
    spellings.SEVERAL: "names several classes, and a row takes one",
    spellings.UNSURE: "is no class, and likely means no label",
    spellings.UNLISTED: "is not in the class list, and likely means {}",
}


def on_questions(questions: list[Question]) -> list[str]:
    said = [
        f"{quoted(each.label)} in {rows_named(each.rows)} {_cause(each)}."
        for each in questions[:MOST_QUESTIONS]
    ]
    more = len(questions) - len(said)
    return [*said, *[f"There are {more:,} more."] * bool(more), *[TO_ANSWER] * bool(said)]


def _cause(question: Question) -> str:
    if question.kind == spellings.UNLISTED and not question.likely:
        return "is not in the class list"
    return _KINDS[question.kind].format(quoted(question.likely or ""))


def on_disputes(rows: list[int], unsettled: int) -> list[str]:
    meanwhile = f" Until then, the {unsettled:,} with no majority are not learnt from."
    return [
        f"There are different labels for {counted(len(rows), 'row')} ({rows_named(rows)}), and all "
        f"are kept. To settle them, run `fewfit review`.{meanwhile * bool(unsettled)}"
    ] * bool(rows)


def on_unlearnt(verdicts: Verdicts, with_questions: bool = True) -> list[str]:
    return on_questions(verdicts.questions * with_questions) + on_disputes(
        [*verdicts.disputes], verdicts.unsettled
    )


def on_rows(memory: Memory, items: Items, verdicts: Verdicts) -> list[str]:
    notes, labelled = [], {label.item for label in memory.labels}
    for place, why in {
        GONE: "the table no longer has {}, or has changed their cells",
        UNSURE: "several unlike rows of the table now fit {}",
    }.items():
        if rows := [items.rows[item] for item in labelled if items.places[item] == place]:
            notes.append(
                f"Left out the labels of {counted(len(rows), 'row')}: "
                f"{why.format(f'what stood in {rows_named(rows)}')}. They are kept, and count "
                "again once their rows can be found."
            )
    if rows := [row for row in items.among_copies if row in verdicts.by]:
        notes.append(
            "The table's rows have moved, and some are exact copies of others. Their labels went "
            f"to {rows_named(rows)}, which nothing tells from their copies."
        )
    if blanks := {text: rows for text, rows in verdicts.blanks.items() if text not in ("", "?")}:
        rows = [row for each in blanks.values() for row in each]
        notes.append(f"Took {listed([*blanks])} for no label, in {rows_named(rows)}.")
    return notes


def on_files(spec: DatasetSpec, memory: Memory, waiting: dict[int, list[str]]) -> list[str]:
    notes, folder = [], Path(str(spec.labels))
    waiting = {row: files for row, files in waiting.items() if names.APP not in files}
    if others := [file.name for file in names.other_tables(folder, spec.path)]:
        notes.append(
            f"Not read as labels, since the name lacks round-001 or the like: {listed(others)}."
        )
    present = set(map(names.round_number, names.round_files(folder)))
    given = {each.round: each.source for each in memory.labels if each.round}
    if kept := [name for number, name in given.items() if number not in present]:
        notes.append(f"The folder no longer has {listed(kept)}. The labels from there are kept.")
    known = present | {ask.round for ask in memory.asks}
    away = {names.round_number(file) for file in names.put_away(folder)}
    unseen = (away | set(range(1, max(known, default=0)))) - known
    awaited = [*dict.fromkeys(name for files in waiting.values() for name in files)]
    lacking = [name for name in awaited if names.round_number(name) not in present | {*given}]
    if lacking := lacking + [f"round-{number:03}" for number in sorted(unseen)]:
        notes.append(
            f"The folder lacks {listed(lacking)}, from which no label was read. Put back any that "
            "was filled in: subfolders are not read."
        )
    if waiting:
        notes.append(
            f"{NO_LABEL_YET} for {counted(len(waiting), 'row')} of {listed(awaited)}. Fill in what "
            "you can, at any time: they are not asked for again."
        )
    return notes
