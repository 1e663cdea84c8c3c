"""A damaged or edited model gets a short error, or predicts as it did."""

import io
import json
import os
import pickle
import shutil
import subprocess
import sys
import zipfile
from collections import Counter
from functools import reduce
from operator import getitem

import numpy as np
import pytest

from fewfit.datasets.new_rows import read_like
from fewfit.errors import InputError
from fewfit.models import archive
from fewfit.models.archive import load
from fewfit.models.thresholds import OnHeldOut
from mutations import mutated
from support import ROOT

OLD, NEW = (ROOT / "tests" / "stored" / f"format-{number}" / "from-a-file" for number in (1, 2))
ODD_VALUES = [None, True, False, 0, 1, -1, 10**9, 0.5, "", "x", "\ud800", ",", [], [1], ["x"], {}]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "m.fewfit"


def members_of(model):
    with zipfile.ZipFile(model) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def zipped(members, compression=zipfile.ZIP_STORED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as opened:
        for name, content in members.items():
            opened.writestr(zipfile.ZipInfo(name), content, compression)
    return file.getvalue()


def edited(model, change):
    """The file after `change(header, members)`, zipped again and so with valid CRCs."""
    members = members_of(model)
    header = json.loads(members["model.json"])
    change(header, members)
    return zipped(members | {"model.json": json.dumps(header)})


def in_header(*keys, to):
    def change(header, _):
        holder = reduce(getitem, keys[:-1], header)
        holder[keys[-1]] = to(holder[keys[-1]]) if callable(to) else to

    return change


def in_array(record, field, to):
    def change(header, members):
        name, file = header[record]["fields"][field]["array"], io.BytesIO()
        np.save(file, to(np.load(io.BytesIO(members[name]))))
        members[name] = file.getvalue()

    return change


def backwards(values):
    return values[::-1]


def places(value, keys=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*keys, key)
            yield from places(value[key], (*keys, key))


def at_random(random, parts):
    """Replace, reverse or remove one value in these parts of the header."""

    def change(header, _):
        choices = [keys for keys in places(header) if keys[0] in (parts or header)]
        *keys, last = choices[random.integers(len(choices))]
        holder, how = reduce(getitem, keys, header), random.random()
        if how < 0.2:
            del holder[last]
        elif how < 0.6 and isinstance(holder[last], list):
            holder[last].reverse()
        else:
            holder[last] = ODD_VALUES[random.integers(len(ODD_VALUES))]

    return change


def any_damage(model, random):
    def in_a_member(_, members):
        name = random.choice(sorted(members.keys() - {"model.json"}))
        members[name] = mutated(members[name], random)

    if random.random() < 1 / 3:
        return mutated(model.read_bytes(), random)
    return edited(model, at_random(random, None) if random.random() < 0.5 else in_a_member)


def answers(path):
    """All that `fewfit predict` takes from a model."""
    model = load(path, trust=True)
    rows = read_like(OLD / "new.csv", model.readings, model.schema)
    threshold = OnHeldOut(model.held_out).threshold_for(0.8)
    return (
        model.probabilities(rows.x).tolist(),
        (model.schema.classes, model.positive),
        (threshold, OnHeldOut(model.held_out).outcome_at(threshold)),
    )


def outcome(path, expected):
    try:
        return "same" if answers(path) == expected else "changed"
    except InputError as error:
        message = str(error)
        assert message.startswith(f"{path}: ") and len(message) < 300 and "\n" not in message
        return "refused"


def assert_damaged(path, content):
    path.write_bytes(content)
    with pytest.raises(InputError, match=r"m\.fewfit: this model is damaged"):
        load(path, trust=True)


@pytest.mark.slow
def test_a_thousand_mutations_change_no_prediction(path):
    expected = {model: answers(model) for model in (NEW / "FewFit.fewfit", NEW / "LDA.fewfit")}
    outcomes = Counter()
    for seed in range(1000):
        model = list(expected)[seed % 2]
        path.write_bytes(any_damage(model, np.random.default_rng(seed)))
        outcomes[outcome(path, expected[model])] += 1
    assert outcomes.keys() == {"same", "refused"}


@pytest.mark.slow
def test_a_thousand_edits_of_format_1_change_no_prediction(path):
    expected, outcomes = answers(OLD / "FewFit.fewfit"), Counter()
    for seed in range(1000):
        change = at_random(np.random.default_rng(seed), ("schema", "held_out"))
        path.write_bytes(edited(OLD / "FewFit.fewfit", change))
        outcomes[outcome(path, expected)] += 1
    assert outcomes.keys() == {"same", "refused"}


EDITS = {
    "classes reversed": in_header("schema", "classes", to=backwards),
    "values reversed": in_header("schema", "columns", 3, "values", to=backwards),
    "a value more": in_header("schema", "columns", 3, "values", to=lambda v: [*v, "other"]),
    "columns swapped": in_header("schema", "columns", to=lambda c: [c[1], c[0], *c[2:]]),
    "a reading removed": in_header("readings", to=lambda readings: readings[:1] + readings[2:]),
    "readings as text": in_header("readings", to="price"),
    "pooled": in_header("readings", 4, "pooled", to=True),
    "target": in_header("target", to="route"),
    "no scores": in_header("held_out", "fields", "scores", to=None),
    "scores reversed": in_array("held_out", "scores", backwards),
    "scores in percent": in_array("held_out", "scores", lambda scores: 100 * scores),
    "a label short": in_array("held_out", "is_positive", lambda labels: labels[1:]),
    "labels as numbers": in_array("held_out", "is_positive", lambda labels: labels.astype(int)),
    "no probe": in_array("probe", "x", lambda x: x[:0]),
}
# Only a checksum shows these.
EDITS_OF_RULES = {
    "decimal mark": in_header("readings", 1, "decimal", to="."),
    "percent": in_header("readings", 1, "percent", to=True),
    "unit": in_header("readings", 2, "unit", to="g"),
    "order of dates": in_header("readings", 3, "order", to="month first"),
    "missing texts": in_header("readings", 4, "missing", to=["sea"]),
}


@pytest.mark.parametrize("folder", [OLD, NEW], ids=["format 1", "format 2"])
@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_is_noticed(path, folder, edit):
    assert_damaged(path, edited(folder / "FewFit.fewfit", EDITS[edit]))


@pytest.mark.parametrize("edit", EDITS_OF_RULES)
def test_an_edit_of_how_cells_are_read_is_noticed(path, edit):
    assert_damaged(path, edited(NEW / "FewFit.fewfit", EDITS_OF_RULES[edit]))


def test_format_1_accepts_every_kind_of_reading():
    readings = load(OLD.parent / "every-reading.fewfit").readings
    kinds = {reading["kind"] for reading in readings}
    assert kinds == {"numeric", "date", "nominal", "empty", "dropped", "group", "target"}
    assert any(reading.get("pooled") for reading in readings)


@pytest.mark.parametrize("removed", [None, "checksum.txt", "checksum"])
def test_calling_a_model_format_1_does_not_skip_its_checksum(path, removed):
    def change(header, members):
        header.update(format=1, positive=1 - header["positive"])
        header.pop(removed, None)
        members.pop(removed, None)

    assert_damaged(path, edited(NEW / "FewFit.fewfit", change))


def test_a_model_that_was_only_zipped_again_opens(path):
    members = dict(reversed(members_of(NEW / "FewFit.fewfit").items()))
    path.write_bytes(zipped(members, zipfile.ZIP_DEFLATED))
    assert answers(path) == answers(NEW / "FewFit.fewfit")


class MakesFolder:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (self.path,)


def test_the_checksum_comes_before_any_import_or_pickle(path):
    trace, code = path.with_name("trace"), path.with_name("planted.py")
    code.write_text(f"open({str(trace)!r}, 'w')")

    def change(header, members):
        header["spec"]["estimator"] = f"{code}:Mine"
        members[header["fitted"]["pickle"]] = pickle.dumps(MakesFolder(trace))

    assert_damaged(path, edited(NEW / "LDA.fewfit", change))
    assert not trace.exists()


def test_a_lack_of_memory_is_not_called_damage(monkeypatch):
    def read_array(*_, **__):
        raise MemoryError

    monkeypatch.setattr(np.lib.format, "read_array", read_array)
    with pytest.raises(InputError, match=r"FewFit\.fewfit: there is not enough memory"):
        load(NEW / "FewFit.fewfit")


def test_an_array_that_claims_to_be_huge_is_not_called_a_lack_of_memory(path):
    def change(_, members):
        file = io.BytesIO()
        claim = {"descr": "<f8", "fortran_order": False, "shape": (10**15,)}
        np.lib.format.write_array_header_1_0(file, claim)
        members["0.npy"] = file.getvalue()

    assert_damaged(path, edited(OLD / "FewFit.fewfit", change))


def test_a_new_model_opens_without_importing_pydantic():
    code = "import sys; from fewfit.models.archive import load; load(sys.argv[1]); "
    code += "sys.exit('pydantic' in sys.modules)"
    subprocess.run([sys.executable, "-c", code, NEW.parent / "vfi.fewfit"], check=True)


def test_a_model_is_told_by_its_content(path, tmp_path):
    for folder in OLD, NEW:
        assert archive.is_model(shutil.copy(folder / "LDA.fewfit", tmp_path / "notes.csv"))
    path.write_bytes(edited(NEW / "LDA.fewfit", in_header("format", to=99)))
    assert archive.is_model(path)
    others = [{"a.txt": "fewfit model"}, {"model.json": '{"kind": "other"}'}, {"model.json": "["}]
    for content in b"", b"a,b\n", path.read_bytes()[:500], *map(zipped, others):
        path.write_bytes(content)
        assert not archive.is_model(path)
    assert not archive.is_model(tmp_path) and not archive.is_model(tmp_path / "absent")
