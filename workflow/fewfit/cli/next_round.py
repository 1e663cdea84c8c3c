"""`fewfit next`: say how far the labels have come, and write a round of rows to label."""

import csv
import shlex
from argparse import Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from fewfit.analysis.chosen_forecast import Progress
from fewfit.analysis.paths import without_folders
from fewfit.cli.flags import COLUMN_FLAGS, dataset_from_flags
from fewfit.cli.output import for_the_terminal, keep_earlier, tell
from fewfit.datasets.checks.finding import lines_of
from fewfit.datasets.open import labelled_table, opened
from fewfit.datasets.pool import Pool
from fewfit.datasets.rounds import names
from fewfit.datasets.rounds.write import write_round
from fewfit.datasets.sheets.quoting import counted, joined, quoted
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.datasets.table import Table
from fewfit.datasets.text_columns import with_model
from fewfit.errors import InputError
from fewfit.files import atomic
from fewfit.labelling.choose import next_batch
from fewfit.labelling.progress import progress_of
from fewfit.ownership import claim, is_among, is_as_written, mark_as_written
from fewfit.remedies import option, worded
from fewfit.report import progress as words
from fewfit.report.labelling.page import SIGN, write_progress_page
from fewfit.report.reading import found_text_notes, reading_lines
from fewfit.report.wording import MEANINGS, VOID
from fewfit.specs import DatasetSpec
from fewfit.study.config import check_target
from fewfit.threads import one_thread

COLUMNS = ["labels", "metric", "mean", "low", "high", "round"]
CLASSES_SHOWN = 8
TO_DO = "What to do now"


def next_round(options: Namespace) -> None:
    folder = Path(options.labels or names.FOLDER).expanduser()
    spec = replace(dataset_from_flags(options), labels=str(folder.absolute()))
    check_target(options.target_score, options.metric, "--target-score")
    _claim(folder, spec)
    with opened(spec) as sheet:
        pool = Pool.of(sheet, spec)
        schema = with_model(pool.table.schema, spec.text_model)
        pool = replace(pool, table=replace(pool.table, schema=schema))
        table, known = pool.table, pool.table.y >= 0
        with one_thread():  # so that the same labels give the same rows and scores
            rounds = progress_of(pool, spec, options.metric, options.seed, folder)
            asked = known | (pool.rounds.asked_in > 0)
            count, has_text = options.count, bool(schema.texts)
            batch = next_batch(pool.encoded, table.y, asked, count, options.seed, has_text)
        findings = _findings(pool, spec) if rounds else None
        shown = _shown(pool, spec, options.show or [])
    file = Path(str(spec.path)).name
    if not pool.rounds.last:
        tell(f"{file}: {len(known):,} rows.", *reading_lines(table))
    # How the table was read is said once, and what the rounds lack is said until it is mended.
    once = [*found_text_notes(table), *table.notes, *batch.notes]
    tell(*(f"Note: {note}" for note in (pool.rounds.notes if pool.rounds.last else once)))

    said = _standing(pool, rounds, findings, len(batch.rows), options.target_score)
    if len(batch.rows):
        path = folder / names.round_name(pool.rounds.last + 1)
        write_round(path, shown, table.target, batch.rows, batch.at_random)
        is_done = any(each.startswith(words.STOP) for each in said.get(TO_DO, []))
        step = (
            f"Wrote {counted(len(batch.rows), 'row')} to {path}. "
            f"{'To go on anyway, fill' if is_done else 'Fill'} in the column "
            f"{quoted(table.target)}, save the file, and run the same command again."
        )
    else:
        step = "Every row has a label, or is in a round: there is no more to ask for."
    fit = f"To train a model: fewfit fit {_same_table(options, folder)}"
    said[TO_DO] = [*said.get(TO_DO, []), step, *[fit] * bool(rounds)]
    rounds, own = (
        {} if _is_void(findings) else rounds,
        (folder / names.PROGRESS, folder / names.PAGE),
    )
    for path in own:
        if path.is_file() and not is_as_written("progress", path):
            tell(f"{path} may hold your own changes, and is kept as {keep_earlier(path)}.")
    _write_progress(own[0], rounds)
    on_the_page = {heading: [*map(without_folders, each)] for heading, each in said.items()}
    write_progress_page(own[1], file, on_the_page, rounds, options.target_score)
    for path in own:
        mark_as_written("progress", path)
    for heading, sentences in said.items():
        print(f"{heading}:", *(f"  {for_the_terminal(each)}" for each in sentences), sep="\n")
    print(for_the_terminal(f"Progress: {folder / names.PAGE}"))


def _claim(folder: Path, spec: DatasetSpec) -> None:
    advice = "Name another folder with --labels."
    if is_among(Path(str(spec.path)), names.round_files(folder)):
        raise InputError(
            f"{spec.path} is a round. Give the whole table, as you did the first time."
        )
    for name, sign in (names.PROGRESS, ",".join(COLUMNS)), (names.PAGE, SIGN):
        claim(folder / name, [str(spec.path)], partial(_starts_with, sign), advice)


def _starts_with(sign: str, path: Path) -> bool:
    with path.open(encoding="utf-8", errors="replace") as file:
        return sign in file.read(1024).replace('"', "").replace(";", ",")  # if saved again


def _findings(pool: Pool, spec: DatasetSpec) -> Table:
    """The labelled rows with their findings. The estimate allows for how they were chosen."""
    table = labelled_table(pool, pool.table.y >= 0, spec)
    return replace(table, findings=[f for f in table.findings if f["kind"] != "chosen rows"])


def _shown(pool: Pool, spec: DatasetSpec, wanted: list[str]) -> Sheet:
    """A round goes to other people, so it lacks the dropped columns that they need not see."""
    sheet = pool.sheet
    gone = set(map(sheet.find, spec.drop)) - set(map(sheet.find, wanted))
    return replace(sheet, columns={k: cells for k, cells in sheet.columns.items() if k not in gone})


def _standing(
    pool: Pool, rounds: dict[int, Progress], table: Table | None, count: int, target: float | None
) -> dict[str, list[str]]:
    """The sentences, by their heading."""
    if not (pool.table.y >= 0).any():
        return {}
    said = {"Labels so far": [_tally(pool.table)]}
    if table is None:
        why = words.TOO_FEW
        if pool.positive and not pool.has_classes(pool.table.y >= 0):
            why += f" One of them must be {quoted(pool.positive)}, the positive class."
        return said | {"How good it is": [why if (pool.table.y < 0).any() else words.ALL_LABELLED]}
    now = rounds[max(rounds)]
    if not (pool.table.y < 0).any():
        return said | {"How good it is": [words.ALL_LABELLED]}
    if _is_void(table):
        said["How good it is"] = [*lines_of(table.findings), VOID]
        return said | {TO_DO: ["Deal with the warning first."]}
    score = [*words.score_sentences(now, "FewFit's"), MEANINGS[now.metric]]
    said["How good it is"] = [*score, *lines_of(table.findings)]
    said["What more labels would buy"] = words.gain_sentences(now, count)
    if target is not None:
        said[TO_DO] = [words.target_sentence(now, target)]
    return said


def _is_void(table: Table | None) -> bool:
    return bool(table and any(each["voids"] for each in table.findings))


def _tally(table: Table) -> str:
    counts = np.bincount(table.y[table.y >= 0])
    order = [place for place in np.argsort(-counts, kind="stable") if counts[place]]
    each = [f"{counts[place]:,} {quoted(table.schema.classes[place])}" for place in order]
    return f"{counts.sum():,} of {len(table.y):,} rows: {joined(each, CLASSES_SHOWN)}."


def _write_progress(path: Path, rounds: dict[int, Progress]) -> None:
    with atomic(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(COLUMNS)
        for number, each in rounds.items():
            scores = (round(score, 6) for score in (each.mean, each.low, each.high))
            writer.writerow([each.labels, each.metric, *scores, number])


def _same_table(options: Namespace, folder: Path) -> str:
    """The table and its column flags, as they would be typed again."""
    given = {flag: getattr(options, flag) for flag in COLUMN_FLAGS} | {"labels": str(folder)}
    flags = (option(flag, *(v if isinstance(v, list) else [v])) for flag, v in given.items() if v)
    return worded(" ".join([shlex.quote(options.data), *flags]), "flags")
