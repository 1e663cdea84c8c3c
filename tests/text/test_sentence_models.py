"""A real sentence model: its vectors, where it is looked for, and what is said when it is not."""

import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fewfit.datasets.text_columns import embedded
from fewfit.estimators import FewFit
from fewfit.text import encoder, place
from fewfit.text.sentence_model import find_model
from fewfit.text.vectors import embed
from project import Project, fewfit
from text_tables import MODEL, command, messages, needs_model, predictions, table_of

# Dimensions 0, 100, 200 and 383, from sentence-transformers 6.3.0 on PyTorch.
REFERENCE = {
    "Where is my card?": [-0.00834, 0.04902, 0.03689, -0.00367],
    "The parcel never came.\nPlease help! 🙁": [-0.02177, 0.04051, 0.06861, -0.00341],
    "¿Por qué no ha llegado todavía?": [0.04067, 0.13119, -0.08438, -0.08205],
    "我的问题还没有解决": [0.0137, 0.03492, 0.02837, -0.13243],
    "  a  ": [-0.03643, 0.00763, 0.12749, 0.09429],
    "word " * 200 + "and then the end about football": [-0.01996, -0.10294, -0.04001, -0.00457],
    "the quick brown fox jumps " * 120: [0.03874, 0.05011, 0.06754, 0.03243],
}
SHOP = messages(60)
FIT = ["fit", "shop.csv", "--target", "topic", "--text-model"]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SHOP.to_csv("shop.csv", index=False)


@pytest.fixture
def folder(tmp_path):
    """The model as a user keeps it in a folder."""
    own = tmp_path / "my model"
    (own / "1_Pooling").mkdir(parents=True)
    network, tokenizer = find_model(MODEL).files()
    (own / "model.onnx").symlink_to(network)
    shutil.copy(tokenizer, own / "tokenizer.json")
    return own


@needs_model
def test_the_vectors_are_those_of_the_reference():
    vectors, cut = embed(find_model(MODEL), [*REFERENCE], keep=False)
    np.testing.assert_allclose(vectors[:-1, [0, 100, 200, 383]], [*REFERENCE.values()], atol=2e-5)
    assert list(np.flatnonzero(cut)) == [6] and not vectors[-1].any()


@needs_model
@pytest.mark.parametrize(
    ("stated", "pool"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda t: t[0]),
        ({"pooling_mode_max_tokens": True}, lambda t: t.max(axis=0)),
        ({"pooling_mode": "lasttoken"}, lambda t: t[-1]),
    ],
)
def test_a_folder_s_own_pooling_and_length_are_followed(stated, pool, folder):
    (folder / "1_Pooling" / "config.json").write_text(json.dumps(stated))
    (folder / "sentence_bert_config.json").write_text('{"max_seq_length": 4}')
    vectors, cut = embed(find_model(str(folder)), ["hello world again", "hello world"], keep=False)
    import onnxruntime

    ids = np.array([[101, 7592, 2088, 102]])  # [CLS] hello world [SEP]
    inputs = {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids}
    expected = pool(onnxruntime.InferenceSession(folder / "model.onnx").run(None, inputs)[0][0])
    np.testing.assert_allclose(vectors[:2], [expected / np.linalg.norm(expected)] * 2, atol=1e-5)
    assert list(cut) == [True, False, False]


@needs_model
@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("model.onnx", None, "has no onnx/model.onnx"),
        ("model.onnx", "a pointer to a large file", "cannot be run"),
        ("tokenizer.json", "{}", "cannot be run"),
        ("config.json", "{", "config.json is damaged"),
        ("modules.json", '[{"type": "models.Dense", "path": "2_Dense"}]', "ends in a Dense layer"),
        ("1_Pooling/config.json", '{"pooling_mode": "weightedmean"}', "pools by weightedmean"),
    ],
)
def test_a_model_that_cannot_be_followed_gets_one_line(file, content, cause, folder, capsys):
    (folder / file).unlink(missing_ok=True)
    if content:
        (folder / file).write_text(content)
    said = command(capsys, *FIT, folder, status=1)
    assert cause in said and said.count("\n") == 1 and not Path("shop.fewfit").exists()


def test_a_missing_extra_gets_the_command_that_installs_it(monkeypatch, capsys):
    monkeypatch.setattr(place, "find_spec", lambda name: None)
    said = command(capsys, *FIT, "some/model", status=1)
    assert "pip install" in said and "[text]" in said and said.count("\n") == 1


@needs_model
def test_an_unknown_name_and_no_network_each_get_one_line(tmp_path):
    class Empty(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(404)

    with ThreadingHTTPServer(("127.0.0.1", 0), Empty) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "no_proxy": "127.0.0.1"}
        for offline, cause in ("0", "gives no model some/model"), ("1", "cannot be reached"):
            done = fewfit(
                *FIT, "some/model", cwd=tmp_path, check=False, HF_HUB_OFFLINE=offline, **hub
            )
            assert done.returncode == 1 and cause in done.stdout and done.stdout.count("\n") == 1
        server.shutdown()


def test_a_model_with_no_text_to_read_is_refused_before_any_download(capsys):
    said = command(capsys, *FIT, "some/model", "--drop", "message", status=1)
    assert "no column is read as text" in said


@needs_model
def test_a_saved_model_finds_its_sentence_model_again_or_says_what_is_wrong(folder, capsys):
    command(capsys, *FIT, folder)
    before = predictions(capsys, "shop.fewfit", SHOP)
    moved = folder.rename("elsewhere")
    encoder.encoder_of.cache_clear()  # as in a new process
    assert "--text-model" in command(capsys, "predict", "shop.fewfit", "new.csv", status=1)
    after = predictions(capsys, "shop.fewfit", SHOP, "--text-model", moved)
    pd.testing.assert_frame_equal(after, before, atol=1e-5)
    (moved / "tokenizer.json").write_text((moved / "tokenizer.json").read_text() + " ")
    encoder.encoder_of.cache_clear()
    said = command(capsys, "predict", "shop.fewfit", "new.csv", "--text-model", moved, status=1)
    assert "checksum differs" in said


@needs_model
def test_a_text_is_embedded_once_and_cut_ones_are_counted(tmp_path, monkeypatch):
    monkeypatch.setenv("FEWFIT_CACHE", str(tmp_path / "cache"))
    frame = SHOP.assign(message=["again " * 600, *SHOP["message"][1:]])
    table = embedded(table_of(frame, tmp_path, text=["message"]), MODEL)
    assert f"1 of {frame['message'].nunique()} texts are cut to the first 256" in table.notes[-1]
    asked, batches = [], encoder.Encoder.batches
    monkeypatch.setattr(encoder.Encoder, "batches", lambda s, t: asked.extend(t) or batches(s, t))
    (texts,) = table.schema.texts.values()
    vectors, cut = texts.like(["new", *texts.strings[::-1]]).embedded
    assert asked == ["new"] and list(np.flatnonzero(cut)) == [len(texts.strings)]
    assert (vectors[-2:0:-1] == texts.embedded.vectors[:-1]).all()


@needs_model
def test_the_sentence_model_knows_words_that_the_draw_lacks():
    known = ["dog", "cat", "horse", "rabbit", "sheep", "pig", "car", "bus", "lorry", "train"]
    frame, new = pd.DataFrame({"word": known}), pd.DataFrame({"word": ["goat", "van", "cow"]})
    fitted = FewFit(text="word", text_model=MODEL).fit(frame, ["animal"] * 6 + ["vehicle"] * 4)
    goat, van, cow = fitted.predict_proba(new)[:, 0]
    assert min(goat, cow) > van + 0.15


@pytest.mark.slow
@needs_model
def test_a_study_embeds_once_and_then_needs_neither_the_network_nor_the_model(tmp_path, capsys):
    project = Project.create(tmp_path, classifiers=["FewFit"])
    own = {"name": "shop", "path": "shop.csv", "target": "topic", "text": ["message"]}
    project.config["datasets"] = [own | {"text_model": MODEL}]
    assert project.trained(target=None) == ["shop/FewFit"]
    recorded = json.loads(project.read("results/tables/run.json"))["datasets"]["shop"]["text_model"]
    assert recorded["revision"] == find_model(MODEL).revision
    command(capsys, "fit")
    assert len(predictions(capsys, "shop.fewfit", SHOP)) == 60

    with_model = project.scores()["auc"]
    project.variables = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "none")}
    project.config["classifiers"] = ["FewFit", "W-NB-NS"]
    assert project.trained(target=None) == ["shop/W-NB-NS"]
    project.config |= {"datasets": [own], "classifiers": ["FewFit"]}
    assert project.trained(target=None) == ["shop/FewFit"]
    assert "sentence model changed" in project.output
    assert project.scores()["auc"].mean() < with_model.mean()
    assert not list(tmp_path.glob("results/cache/embedded/*/*"))
