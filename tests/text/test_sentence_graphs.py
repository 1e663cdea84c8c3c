"""Tiny networks: which files they need, which output is read, and what a hub may answer."""

import hashlib
import json
import threading
from contextlib import contextmanager
from dataclasses import asdict, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest

from fewfit.errors import InputError
from fewfit.files import sha256
from fewfit.text.sentence_model import SentenceModel, find_model
from fewfit.text.vectors import embed
from project import fewfit
from text_tables import messages

onnx = pytest.importorskip("onnx")
pytest.importorskip("onnxruntime")

WORDS = ["unknown", *(f"w{number}" for number in range(40))]
TEXTS = [f"{word} w1 w2" for word in WORDS[1:]]
IDS = np.array([[place, 2, 3] for place in range(1, 41)])
FIT = ["fit", "shop.csv", "--target", "topic", "--text-model"]


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("fewfit.text.vectors.cache_folder", lambda name: tmp_path / name)


def write_model(folder, outputs=None, pooling="mean", weights=None, seed=0, network="model.onnx"):
    """Each output is a "tokens", a "first" token's vector, or the "scores" of 3 tags a token."""
    from onnx import TensorProto, helper, numpy_helper

    table = np.random.default_rng(seed).normal(size=(len(WORDS), 8)).astype(np.float32)
    tensors = {"table": table, "zero": np.array(0), "head": np.eye(8, 3, dtype=np.float32)}
    steps = {
        "tokens": ("Identity", ["hidden"], {}, ["n", "t", 8]),
        "first": ("Gather", ["hidden", "zero"], {"axis": 1}, ["n", 8]),
        "scores": ("MatMul", ["hidden", "head"], {}, ["n", "t", 3]),
    }
    nodes, ends = [helper.make_node("Gather", ["table", "input_ids"], ["hidden"])], []
    for name, kind in (outputs or {"last_hidden_state": "tokens"}).items():
        operator, inputs, attributes, shape = steps[kind]
        nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        ends.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, shape))
    start = helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["n", "t"])
    stored = [numpy_helper.from_array(array, name) for name, array in tensors.items()]
    graph = helper.make_graph(nodes, "tiny", [start], ends, stored)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    (folder / network).parent.mkdir(parents=True)
    onnx.save(model, folder / network, save_as_external_data=bool(weights), location=weights)
    vocabulary = {word: place for place, word in enumerate(WORDS)}
    files = {
        "config.json": {"hidden_size": 8},
        "tokenizer.json": {
            "version": "1.0",
            "added_tokens": [],
            "pre_tokenizer": {"type": "WhitespaceSplit"},
            "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "unknown"},
        },
        **({"1_Pooling/config.json": {"pooling_mode": pooling}} if pooling else {}),
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    return table[IDS]


def assert_gives(model, expected):
    vectors = embed(model, TEXTS).vectors[:-1]
    unit = expected / np.linalg.norm(expected, axis=1, keepdims=True)
    np.testing.assert_allclose(vectors, unit, atol=1e-6)


@contextmanager
def hub(folder, refused=(), status=401):
    """It serves the folder as any model, and the refused files only to the token "open"."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            name = self.path.split("/", 5)[-1]
            is_refused = name in refused and self.headers["Authorization"] != "Bearer open"
            if is_refused or not (folder / name).is_file():
                self.send_error(status if is_refused else 404)
                return
            self.send_response(200)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", sha256(folder / name))
            self.send_header("Content-Length", (folder / name).stat().st_size)
            self.end_headers()
            if self.command == "GET":
                self.wfile.write((folder / name).read_bytes())

        do_GET = do_HEAD

    messages(40).to_csv(folder.parent / "shop.csv", index=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield {
            "cwd": folder.parent,
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(folder.parent / "home"),
            "HF_HUB_OFFLINE": "0",
            "no_proxy": "127.0.0.1",
        }
        server.shutdown()


@pytest.mark.parametrize("weights", ["model.onnx.data", "weights.bin", "model.onnx_data"])
def test_two_models_that_differ_only_in_their_weights_are_told_apart(weights, tmp_path):
    for seed in 0, 1:
        tokens = write_model(tmp_path / f"m{seed}", weights=weights, seed=seed)
        assert_gives(find_model(str(tmp_path / f"m{seed}")), tokens.mean(axis=1))
    assert sha256(tmp_path / "m0/model.onnx") == sha256(tmp_path / "m1/model.onnx")


def test_absent_weights_are_named(tmp_path):
    write_model(tmp_path / "m", weights="model.onnx.data")
    (tmp_path / "m/model.onnx.data").rename(tmp_path / "elsewhere")
    with pytest.raises(InputError, match=r"keeps weights in model\.onnx\.data, which is not in"):
        find_model(str(tmp_path / "m"))
    model = onnx.load(tmp_path / "m/model.onnx", load_external_data=False)
    model.graph.initializer[0].external_data[0].value = "../elsewhere"
    (tmp_path / "m/model.onnx").write_bytes(model.SerializeToString())
    with pytest.raises(InputError, match=r"in \.\./elsewhere, which is not in its folder"):
        find_model(str(tmp_path / "m"))


@pytest.mark.parametrize("pooling", [None, "mean"])
@pytest.mark.parametrize("others", [{}, {"token_embeddings": "tokens"}])
def test_a_networks_own_sentence_vector_is_taken(others, pooling, tmp_path):
    tokens = write_model(tmp_path / "m", others | {"sentence_embedding": "first"}, pooling)
    assert_gives(find_model(str(tmp_path / "m")), tokens[:, 0])


@pytest.mark.parametrize(
    "outputs",
    [
        {"logits": "scores", "last_hidden_state": "tokens"},
        {"tanh": "first", "linear_7": "scores", "layer_norm_12": "tokens"},
    ],
)
def test_the_tokens_vectors_are_found_among_other_outputs(outputs, tmp_path):
    tokens = write_model(tmp_path / "m", outputs, "max")
    assert_gives(find_model(str(tmp_path / "m")), tokens.max(axis=1))


@pytest.mark.parametrize(
    ("outputs", "pooling", "cause"),
    [
        ({"logits": "tokens"}, "mean", "model.onnx gives logits, and fewfit needs"),
        ({"linear_7": "scores"}, "mean", "gives linear_7, and"),
        ({"one": "tokens", "other": "tokens"}, "mean", "gives one, other, and"),
        (None, None, "does not say how its tokens are pooled.*Add 1_Pooling/config.json"),
        (None, ["mean", "max"], "pools by mean and max"),
    ],
)
def test_nothing_is_guessed(outputs, pooling, cause, tmp_path):
    write_model(tmp_path / "m", outputs, pooling)
    with pytest.raises(InputError, match=cause):
        find_model(str(tmp_path / "m"))


def test_a_record_that_names_no_weights_and_no_output_is_run_as_recorded(tmp_path):
    outputs = {"token_embeddings": "tokens", "sentence_embedding": "first"}
    tokens = write_model(tmp_path / "m", outputs, None, "model.onnx.data")
    parts = ["model.onnx", "tokenizer.json"]
    checksum = hashlib.sha256(" ".join(sha256(tmp_path / "m" / n) for n in parts).encode())
    record = {"name": str(tmp_path / "m"), "revision": None, "parts": parts}
    record |= {
        "checksum": checksum.hexdigest(),
        "pooling": "mean",
        "length": 9,
        "lower_case": False,
    }
    model = SentenceModel.from_dict(record)
    assert_gives(model, tokens.mean(axis=1))
    moved = model.moved_to(str((tmp_path / "m").rename(tmp_path / "moved")))
    assert moved == replace(model, name=str(tmp_path / "moved")) and len(moved.files()) == 2
    known_as = hashlib.sha256(f"{model.checksum} mean 9 False".encode()).hexdigest()
    assert SentenceModel.from_dict(asdict(model)).identity == known_as


@pytest.mark.parametrize(("refused", "status"), [("config.json", 401), ("onnx/model.onnx", 403)])
def test_a_gated_model_gets_a_word_on_the_token(refused, status, tmp_path):
    write_model(tmp_path / "m", network="onnx/model.onnx")
    with hub(tmp_path / "m", [refused], status) as variables:
        done = fewfit(*FIT, "some/gated", check=False, HF_TOKEN="", **variables)
    assert done.returncode == 1 and done.stdout.count("\n") == 1
    assert f"refuses {refused} of some/gated" in done.stdout and "HF_TOKEN" in done.stdout


@pytest.mark.slow
def test_with_the_token_it_is_fetched_with_its_weights(tmp_path):
    write_model(tmp_path / "m", weights="model.onnx.data", network="onnx/model.onnx")
    with hub(tmp_path / "m", ["config.json", "onnx/model.onnx.data"]) as variables:
        variables |= {"HF_TOKEN": "open", "FEWFIT_CACHE": str(tmp_path / "cache")}
        fewfit(*FIT, "some/gated", "--classifier", "LDA", **variables)
    (record,) = Path(tmp_path, "cache/text-models").iterdir()
    assert json.loads(record.read_text())["parts"][2:] == ["onnx/model.onnx.data"]
    fewfit("predict", "shop.fewfit", "shop.csv", "--trust", **variables | {"HF_HUB_OFFLINE": "1"})
