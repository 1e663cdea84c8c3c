"""Results that were stored in a released format open in every later release."""

import shutil

import pandas as pd
import pytest

from fewfit.analysis.store import read_record, read_table
from fewfit.analysis.tables import write_tables
from fewfit.cli import main
from fewfit.models.archive import load
from fewfit.specs import Study
from fewfit.study.config import parse_study
from fewfit.study.config_file import read_config
from project import fewfit, read_scores
from support import ROOT

STORED = sorted(ROOT.glob("tests/stored/format-*/results"))


def test_there_are_stored_results():
    assert STORED


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.parent.name)
def test_the_report_is_rebuilt_from_the_tables_alone(stored, tmp_path):
    shutil.copytree(stored / "tables", tmp_path / "tables")
    assert main(["report", str(tmp_path)]) == 0
    assert "W-RF10" in (tmp_path / "report.html").read_text()
    assert (tmp_path / "figures/curves/wine.svg").exists()

    write_tables(tmp_path)
    alc = read_table(stored, "alc")["alc"]
    assert read_table(tmp_path, "alc")["alc"].tolist() == pytest.approx(alc.tolist())


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.parent.name)
def test_the_saved_config_still_means_the_same_study(stored, tmp_path):
    now = parse_study(read_config(stored / "study.yaml"), tmp_path)
    then = Study.from_dict(read_record(stored)["study"])
    assert (now.protocol, now.metrics) == (then.protocol, then.metrics)
    assert [spec.params for spec in now.classifiers] == [spec.params for spec in then.classifiers]


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.parent.name)
def test_a_model_is_fitted_from_them(stored, tmp_path):
    assert main(["fit", str(stored), "--classifier", "RF3", "--out", str(tmp_path / "m")]) == 0
    model = load(tmp_path / "m")
    assert (model.spec.params, model.rows) == ({"trees": 3}, 178)


@pytest.mark.slow
@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.parent.name)
def test_running_them_again_gives_the_same_scores(stored, tmp_path):
    shutil.copytree(stored, tmp_path / "results")
    fewfit("run", "--configfile", "results/study.yaml", cwd=tmp_path)
    assert list(tmp_path.glob("results/cache/scores/wine/RF3/*/*.npz"))
    then = read_scores(stored)
    pd.testing.assert_frame_equal(read_scores(tmp_path / "results")[then.columns], then)


def test_a_stored_study_of_streams_gives_its_page_and_its_tables_again(tmp_path):
    stored = ROOT / "tests/stored/streams-1/results"
    shutil.copytree(stored / "tables", tmp_path / "tables")
    assert main(["report", str(tmp_path)]) == 0
    assert "hold no test of a change" in (tmp_path / "report.html").read_text()
    write_tables(tmp_path)
    pd.testing.assert_frame_equal(read_table(tmp_path, "alc"), read_table(stored, "alc"))
