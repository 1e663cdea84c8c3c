"""The `fewfit` command, from a table to its report."""

import json
import os
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

import fewfit
from fewfit.cli import main
from fewfit.datasets.table import Table
from fewfit.protocol.splits import Splits
from fewfit.study import registry
from folders import everything
from project import environment, finish, read_scores, write_table
from project import fewfit as command
from support import ROOT, SAMPLES, UCI, needs_shared

AWKWARD_FILE = "sales 2024 (été) a;b 'c' $(touch x) {y}.csv"


@pytest.fixture
def planned(tmp_path, monkeypatch):
    """`fewfit run` up to where Snakemake would start: its status, and the study that it saved."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr("fewfit.launch.start.start_snakemake", lambda _: None)

    def plan(*arguments):
        status = main(["run", *map(str, arguments)])
        saved = tmp_path / "results" / "study.yaml"
        return status, yaml.safe_load(saved.read_text()) if saved.exists() else None

    return plan


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a folder")
    frame = write_table(folder / AWKWARD_FILE, rows=90)
    frame = frame.rename(columns={"age": "<script>", "dose": "=SUM(A1)", "state": "a;b 'c'"})
    frame = frame.replace({"ill": "$x^$"})
    frame.to_csv(folder / AWKWARD_FILE, index=False)
    flags = ["--target", "a;b 'c'", "--classifiers", "W-VFI-N,W-RF10", "--folds", 3, "--repeats", 2]
    variables = {"MPLBACKEND": "TkAgg", "DISPLAY": ""}
    result = command("run", AWKWARD_FILE, *flags, "--out", "my results", cwd=folder, **variables)
    return folder, frame, result.stdout


class TestAStudy:
    def test_it_ends_with_the_ranking_and_the_report(self, study):
        folder, _, output = study
        assert '"$x^$" is positive' in output and "left" in output
        assert output.rstrip().endswith(f"Results: {folder / 'my results'}")
        assert "W-RF10" in output and "rule train" not in output
        assert "&lt;script&gt;" in (folder / "my results/report.html").read_text()
        assert {path.name for path in folder.iterdir()} == {
            AWKWARD_FILE,
            "my results",
            ".snakemake",
        }

    def test_the_python_api_gives_the_same_numbers(self, study):
        folder, frame, _ = study
        stored = pd.read_csv(folder / "my results/tables/curves.csv")
        settings = {"folds": 3, "repeats": 2, "sizes": "powers+full"}
        x, y = frame.iloc[:, :-1], frame.iloc[:, -1]
        curves = fewfit.learning_curves(x, y, ["W-VFI-N", "W-RF10"], **settings)
        assert stored["size"].max() == 60
        pd.testing.assert_frame_equal(curves.iloc[:, 1:], stored.iloc[:, 1:], check_dtype=False)

    def test_the_record(self, study):
        record = json.loads((study[0] / "my results/tables/run.json").read_text())
        (dataset,) = record["datasets"].values()
        assert record["format"] == 1 and record["study"]["protocol"]["folds"] == 3
        assert dataset["checksums"] == {AWKWARD_FILE: fewfit.files.sha256(study[0] / AWKWARD_FILE)}
        assert record["versions"]["pandas"] == pd.__version__

    def test_the_saved_config_repeats_it_from_anywhere(self, study, tmp_path):
        again = command("run", "--configfile", study[0] / "my results/study.yaml", cwd=tmp_path)
        assert "Nothing to be done" in again.stdout and "W-RF10" in again.stdout

    @pytest.mark.slow
    def test_a_copy_is_varied_in_its_own_folder_and_a_dry_run_saves_nothing(self, study, tmp_path):
        original = (study[0] / "my results/study.yaml").read_text()
        shutil.copytree(study[0] / "my results", tmp_path / "copy")
        varied = ["run", "--configfile", "copy/study.yaml", "--metrics", "f1", "--"]
        command(*varied, "-n", cwd=tmp_path)
        assert (tmp_path / "copy/study.yaml").read_text() == original
        command(*varied, tmp_path / "copy/tables/run.json", cwd=tmp_path)
        assert yaml.safe_load((tmp_path / "copy/study.yaml").read_text())["metrics"] == ["f1"]
        assert (study[0] / "my results/study.yaml").read_text() == original

    @pytest.mark.slow
    def test_snakemakes_own_report(self, study):
        config = ["--configfile", "my results/study.yaml"]
        command("run", *config, "--", "--report", "my results/own.html", cwd=study[0])
        assert "alc64_vs_final_auc.png" in (study[0] / "my results/own.html").read_text()


def used_protocol():
    (splits,) = Path("results/cache/splits").glob("*/*.npz")
    return Splits.load(splits).protocol


def test_folds_are_lowered_unless_the_user_chose_them(planned, capsys):
    frame = write_table("rare.csv")
    frame["state"] = ["ill"] * 3 + ["well"] * 57
    frame.to_csv("rare.csv", index=False)
    assert planned("rare.csv", "--target", "state", "--folds", 10) == (1, None)
    assert '"ill" has 3 rows, too few for 10 folds. Use --folds 3' in capsys.readouterr().err
    status, saved = planned("rare.csv", "--target", "state")
    assert status == 0 and "folds" not in saved["protocol"] and used_protocol().folds == 3
    assert "Using 3 folds" in capsys.readouterr().out


def test_a_large_table_gets_limits_and_the_user_is_told(planned, capsys):
    write_table("large.csv", rows=20_001)
    _, saved = planned("large.csv", "--target", "state", "--max-test", 99)
    assert (used_protocol().max_size, used_protocol().max_test) == (8192, 99)
    assert saved["protocol"]["max_test"] == 99 and not {"max_size", "sizes"} & {*saved["protocol"]}
    assert "max_size is 8,192" in capsys.readouterr().out


def test_copies_are_kept_together_unless_the_user_says_otherwise(planned, capsys):
    frame = write_table("a.csv")
    pd.concat([frame, frame[frame["state"] == "ill"]]).to_csv("a.csv", index=False)
    planned("a.csv", "--target", "state")
    assert "20 of the 80 rows repeat" in (said := capsys.readouterr().out)
    assert "stay on one side of each split" in said and "--copies apart" in said
    (table,) = Path("results/cache/data/a").iterdir()
    assert len(set(Table.load(table).groups)) == 60
    _, saved = planned("a.csv", "--target", "state", "--copies", "apart")
    assert saved["datasets"][0]["copies"] == "apart" and "repeat" not in capsys.readouterr().out


def test_a_saved_study_follows_its_folder_unless_its_results_are_edited(planned, monkeypatch):
    started = []
    monkeypatch.setattr("fewfit.launch.start.start_snakemake", lambda w: started.append(Path(w[1])))
    shutil.copytree(ROOT / "tests/stored/format-1/results", "copy")
    planned("--configfile", "copy/study.yaml")
    saved = Path("copy/study.yaml")
    saved.write_text(saved.read_text().replace("results: results", "results: other"))
    planned("--configfile", "copy/study.yaml")
    assert [path.parents[2].name for path in started] == ["copy", "other"]


def test_flags_become_keys(planned):
    write_table("a.csv")
    flags = ["--positive", "well", "--drop", "dose", "--nominal", "ward", "--sizes", "5,10"]
    _, saved = planned("a.csv", "--target", "state", *flags, "--metrics", "f1,recall")
    (dataset,) = saved["datasets"]
    assert (dataset["positive"], dataset["drop"], dataset["nominal"]) == (
        "well",
        ["dose"],
        ["ward"],
    )
    assert (saved["protocol"]["sizes"], saved["metrics"]) == ([5, 10], ["f1", "recall"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "name a table"),
        ("b.csv --target y", "b.csv: there is no such file."),
        ("a.csv", "a.csv: say which column to predict"),
        ("a.csv --target State", 'a.csv: no column named "State". Did you mean "state"?'),
        ("a.csv --target state --folds two", "protocol.folds: should be a valid integer"),
        ("a.csv --target state --cores 0", "--cores: should be a number from 1 up"),
        ("--configfile none.yaml", "none.yaml: No such file"),
        ("--configfile bad.yaml", 'bad.yaml: unknown key "clasifiers". Did you mean'),
        ("--configfile study.yaml --drop x", "--drop goes with a DATA file"),
        ("a.csv --target state --out .", "study.yaml is your own file, and would be replaced"),
    ],
)
def test_bad_input_gets_one_line(arguments, message, planned, capsys):
    write_table("a.csv")
    Path("bad.yaml").write_text("clasifiers: paper")
    Path("study.yaml").write_text("classifiers: paper")
    assert planned(*arguments.split()) == (1, None)
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


@pytest.mark.parametrize(
    ("written", "flags", "start"),
    [
        ("protocol: {folds: 1}", "--repeats 3", "Error: mine.yaml: protocol.folds:"),
        ("protocol: {folds: 3}", "--folds 1", "Error: protocol.folds:"),
        ("metrics: auc", "--metrics acu", "Error: metrics:"),
        ("metrics: acu", "--seed 1", "Error: mine.yaml: metrics:"),
        ("7: auc", "--seed 1", 'Error: mine.yaml: unknown key "7"'),
    ],
)
def test_the_file_is_named_only_where_it_is_at_fault(written, flags, start, planned, capsys):
    Path("mine.yaml").write_text(written)
    assert planned("--configfile", "mine.yaml", *flags.split()) == (1, None)
    assert capsys.readouterr().err.startswith(start)


def test_list(capsys):
    assert main(["list"]) == 0
    names = {line.split()[0] for line in capsys.readouterr().out.splitlines() if line}
    assert {*registry.classifier_names(), "sonar", "wdbc"} <= names


def test_snakemake_refuses_a_bad_key_before_any_job(tmp_path):
    start = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "-c1"]
    refused = finish([*start, "--config", "protocol={fold: 3}"], tmp_path, environment(), False)
    assert refused.returncode == 1 and not (tmp_path / "results").exists()
    last = refused.stdout.splitlines()[-1]
    assert last == 'Error: --config: protocol: unknown key "fold". Did you mean "folds"?'


def test_snakemake_names_the_file_that_set_the_value(tmp_path):
    (tmp_path / "mine.yaml").write_text("protocol: {folds: 1}")
    start = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "-c1"]
    both = ["--configfile", "mine.yaml", "--config", "protocol={repeats: 3}"]
    refused = finish([*start, *both], tmp_path, environment(), False)
    assert refused.stdout.splitlines()[-1].startswith("Error: mine.yaml: protocol.folds: ")


@pytest.mark.slow
def test_snakemake_reads_a_name_as_it_is_written(tmp_path):
    frame = write_table(tmp_path / "a.csv").replace({"ill": "8", "well": "010"})
    frame.rename(columns={"age": "1.10", "dose": "1.1"}).to_csv(tmp_path / "a.csv", index=False)
    (tmp_path / "mine.yaml").write_text(
        "datasets: [{name: a, path: a.csv, target: state, positive: 010, drop: [1.10]}]\n"
        "classifiers: W-VFI\nprotocol: {folds: 2, repeats: 1}"
    )
    start = [sys.executable, "-m", "snakemake", "gather", "-s", ROOT / "Snakefile", "-c1"]
    finish([*start, "--configfile", "mine.yaml"], tmp_path, environment())
    about = json.loads((tmp_path / "results/tables/run.json").read_text())["datasets"]["a"]
    assert about["classes"][about["positive"]] == "010"
    assert [each["name"] for each in about["readings"] if each["kind"] == "numeric"] == ["1.1"]


@pytest.mark.parametrize("mine", ["tables/summary.csv", "report.html", "figures", "cache"])
def test_a_users_file_is_refused_before_anything_is_written(mine, planned, capsys):
    Path("tables").mkdir()
    write_table(mine)
    before = everything(".")
    assert planned(mine, "--target", "state", "--out", ".") == (1, None)
    assert str(Path(mine).absolute()) in capsys.readouterr().err
    assert everything(".") == before


@needs_shared
@pytest.mark.slow
def test_downloads_come_from_the_mirror_and_a_truncated_one_is_fetched_again(tmp_path):
    start = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "-c2"]
    config = ["--config", "datasets=[pima,horsecolic]", "classifiers=W-VFI", f"mirror={UCI}"]
    run = [*start, "results/tables/datasets.csv", *config, "protocol={repeats: 1}"]
    finish(run, tmp_path, environment())
    first = read_scores(tmp_path / "results")
    assert pd.read_csv(tmp_path / "results/tables/datasets.csv")["rows"].tolist() == [768, 368]

    os.truncate(tmp_path / "results/cache/downloads/openml/37/diabetes.arff", 9000)
    shutil.rmtree(tmp_path / "results/cache/data/pima")
    shutil.rmtree(tmp_path / "results/tables")
    assert "diabetes.arff is damaged" in finish(run, tmp_path, environment()).stdout
    pd.testing.assert_frame_equal(read_scores(tmp_path / "results"), first)


@needs_shared
@pytest.mark.slow
def test_the_wheel_runs_a_study_away_from_the_checkout_and_with_no_home(tmp_path):
    def run(*words, **variables):
        return finish(words, tmp_path, environment(**variables))

    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", "dist", ROOT)
    run(sys.executable, "-m", "venv", "--without-pip", "empty")
    (wheel,) = (tmp_path / "dist").glob("fewfit-*.whl")
    pins = ROOT / "envs" / "requirements.txt"
    into = ["--python", "empty/bin/python"]
    if shutil.which("uv"):
        run("uv", "pip", "install", *into, "--constraint", pins, wheel)
    else:
        pip = [sys.executable, "-m", "pip", *into]
        run(*pip, "install", "--no-compile", "--constraint", pins, wheel)

    (package,) = tmp_path.glob("empty/lib/*/site-packages/fewfit")

    def installed():
        return {path for path in package.rglob("*") if "__pycache__" not in path.parts}

    before = installed()
    flags = ["--target", "species", "--classifiers", "W-VFI-N,LDA", "--folds", 3, "--repeats", 1]
    homeless = {
        "HOME": os.devnull,
        "XDG_CACHE_HOME": "",
        "FEWFIT_CACHE": "",
        "TMPDIR": str(tmp_path),
        "PYTHONDONTWRITEBYTECODE": "",  # or every job compiles the libraries again
    }
    run("empty/bin/fewfit", "run", SAMPLES / "penguins.csv", *flags, **homeless)
    assert pd.read_csv(tmp_path / "results/tables/alc.csv")["final"].min() > 0.95
    assert (tmp_path / "results/report.html").exists()
    assert installed() == before
