"""The jobs before training. Each imports only what it needs."""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from fewfit.errors import InputError
from fewfit.files import atomic, write_text
from fewfit.jobs.terminal import TERMINAL, tell
from fewfit.remedies import Style
from fewfit.specs import DatasetSpec, Protocol


def download(file: dict[str, Any], mirror: str | None, output: str) -> None:
    from fewfit.datasets.download import fetch

    kept = fetch(file, mirror)
    with atomic(output) as temporary:
        shutil.copyfile(kept, temporary)


def prepare(dataset: dict[str, Any], downloads: list[str], advice: Style, output: str) -> None:
    from fewfit.datasets.prepare import prepare
    from fewfit.report.reading import table_lines, table_notes

    spec = DatasetSpec(**dataset)
    table = prepare(spec, list(map(Path, downloads)))
    if spec.path:
        tell(table_lines(Path(spec.path).name, table) + table_notes(table), advice)
    table.save(output)


def embed(
    place: str,
    table: str,
    model: dict[str, Any],
    pin: str,
    threads: int,
    advice: Style,
    output: str,
) -> None:
    from fewfit.datasets.informed import informed
    from fewfit.datasets.table import Table, with_names
    from fewfit.datasets.text_columns import cut_notes, with_model
    from fewfit.text.sentence_model import SentenceModel
    from fewfit.text.vectors import embed

    plain, found = Table.load(table), SentenceModel.from_dict(model)
    schema = with_model(plain.schema, found)
    if names := informed(plain).task.names:
        schema = with_names(schema, names)
    with open(TERMINAL, "w", closefd=False) as terminal:
        for texts in schema.texts.values():
            texts.knowing(embedded=embed(found, texts.strings, threads=threads, terminal=terminal))
    found.save(pin)
    tell((f"{place}: {note}" for note in cut_notes(schema)), advice)
    replace(plain, schema=schema, notes=plain.notes + cut_notes(schema)).save(output)


def split(
    place: str, data: str, protocol: dict[str, Any], chosen: list[str], advice: Style, output: str
) -> None:
    from fewfit.datasets.table import Table
    from fewfit.protocol.defaults import suited_protocol
    from fewfit.protocol.splits import make_splits

    table = Table.load(data)
    try:
        used, notes = suited_protocol(table, Protocol(**protocol), chosen)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    tell((f"{place}: {note}" for note in notes), advice)
    replace(make_splits(table, used), notes=notes).save(output)


def list_batches(splits: str, output: str) -> None:
    from fewfit.protocol.splits import Splits

    index = Splits.load(splits)
    write_text(output, json.dumps({"folds": len(index.tests), "sizes": index.sizes}))
