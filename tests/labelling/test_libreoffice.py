"""Rounds that are filled in with real LibreOffice, in two locales."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fewfit

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice, with python3-uno"),
]
CLASSES = [
    ["01", "02", "3-5", "6-10", "TRUE", "FALSE", "10%", "12.5%", "9 am", "2:30", "1e3", "好评"],
    ["1/2", "3/4", "Zürich"],
    ["1.1", "1.10", "2.1"],
]
CELLS = ["0.125", "9 am", "007", "3-4", "1.5", "1/2", "12%", "true", "2024-01-31", "1e5", "=1+1"]
CELLS += ["1,234", "12:30", "123456789012345678", "1.2.3", "(5)", "$5", "-x", "MARCH1", "1.250"]
SAVED = {"xlsx": ["xlsx", "ods", "csv"], "csv": ["csv", "xlsx"]}


def table():
    """Cells that a spreadsheet rewrites, and no id that would tell the rows apart without them."""
    random = np.random.default_rng(0)
    columns = {name: random.permutation(CELLS) for name in "ab"}
    return pd.DataFrame(
        columns | {"share": (random.integers(1, 999, len(CELLS)) / 1000).astype(str)}
    )


@pytest.mark.parametrize("locale", ["en-US", "de-DE"])
def test_labels_come_back_right_and_only_csv_may_stop(locale, tmp_path):
    cases, typing = [], []
    for classes in CLASSES:
        for written, saved in ((w, s) for w, formats in SAVED.items() for s in formats):
            folder = tmp_path / str(len(cases))
            job = fewfit.LabellingJob(folder, table(), "y", classes=classes, format=written)
            labels = pd.Series(np.resize(classes, len(CELLS)), job.ask(len(CELLS)).index)
            cases.append((job, labels.to_dict(), written, saved))
            file = (folder / f"round-001.{written}").rename(folder / f"sent.{written}")
            typing.append([str(file), labels.tolist(), str(folder / f"round-001.{saved}")])
    typist = ["/usr/bin/python3", "-I", Path(__file__).with_name("typist.py"), tmp_path / "profile"]
    subprocess.run([*typist, locale, json.dumps(typing)], check=True, timeout=300)

    # It did rewrite them, in that locale.
    assert ("10,00" if locale == "de-DE" else "10.00%") in Path(typing[3][2]).read_text()
    assert "01" not in pd.read_csv(typing[3][2], sep=None, engine="python", dtype=str)["y"].tolist()
    stopped = []
    for job, labels, written, saved in cases:
        try:
            assert job.labels.to_dict() == labels, (written, saved)
        except fewfit.InputError as error:
            assert "numbers or dates of its labels" in str(error) and "in rows" in str(error)
            stopped.append((written, labels[next(iter(labels))]))
    assert set(stopped) <= {("csv", "1.1")}
