"""What the tests of text share."""

import runpy
from importlib.util import find_spec

import pandas as pd
import pytest

from fewfit.cli import main
from fewfit.datasets.prepare import prepare
from fewfit.specs import DatasetSpec
from support import ROOT

MODEL = "Xenova/all-MiniLM-L6-v2"
messages = runpy.run_path(ROOT / "examples" / "make_messages.py")["messages"]


def _is_downloaded():
    if not find_spec("onnxruntime"):
        return False
    from huggingface_hub import try_to_load_from_cache

    return isinstance(try_to_load_from_cache(MODEL, "onnx/model.onnx"), str)


needs_model = pytest.mark.skipif(
    not _is_downloaded(), reason=f"needs the text extra, and {MODEL} downloaded as in .ci/run"
)


def table_of(frame, folder, target="topic", **options):
    frame.to_csv(folder / "table.csv", index=False)
    spec = DatasetSpec("table", str(folder / "table.csv"), target=target, **options)
    return prepare(spec, [])


def command(capsys, *words, status=0):
    """All that it printed."""
    ended = main(list(map(str, words)))
    said = "".join(capsys.readouterr())
    assert ended == status and "Traceback" not in said, said
    return said


def predictions(capsys, model, frame, *options):
    """In the working directory."""
    frame.to_csv("new.csv", index=False)
    command(capsys, "predict", model, "new.csv", *options)
    return pd.read_csv("new-predictions.csv", keep_default_na=False)
