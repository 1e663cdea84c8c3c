"""The figures and the page, from a study's stored tables alone."""

import json
import shutil
import tempfile
from pathlib import Path

from fewfit.analysis.one_study import require_one_study
from fewfit.analysis.outputs import RECORD, SCORES, STREAM_TABLES, TABLES, result_paths
from fewfit.analysis.paths import without_folders, without_paths
from fewfit.analysis.store import read_record, read_scores
from fewfit.errors import InputError
from fewfit.jobs import present
from fewfit.notes import say
from fewfit.publishing import lock
from fewfit.publishing.contents import Contents
from fewfit.publishing.publish import publish
from fewfit.specs import Study


def redraw(results: Path) -> None:
    say(*require_one_study(results))
    Contents(results).claim(result_paths(Study.from_dict(read_record(results)["study"])), [])
    with lock.holding(results), tempfile.TemporaryDirectory() as staged:
        Path(staged, "tables").mkdir()
        for name in RECORD, SCORES, *(f"tables/{name}.csv" for name in TABLES | STREAM_TABLES):
            if (results / name).exists():
                shutil.copyfile(results / name, Path(staged, name))
        try:
            _hide_paths(Path(staged))
            present.figures(staged)
            present.report(staged)
        except InputError as error:
            raise InputError(str(error).replace(staged, str(results))) from None
        for name in RECORD, SCORES:  # which stay as they were stored
            shutil.copyfile(results / name, Path(staged, name))
        say(publish(Path(staged), results, [], None))


def _hide_paths(staged: Path) -> None:
    """The tables of an earlier release hold paths, and the page is drawn from all that they say."""
    (staged / RECORD).write_text(json.dumps(without_paths(read_record(staged))), encoding="utf-8")
    scores = read_scores(staged)
    messages = {text: without_folders(text) for text in scores["message"].dropna().unique()}
    scores.assign(message=scores["message"].map(messages)).to_parquet(staged / SCORES)
