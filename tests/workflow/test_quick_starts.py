"""What the commands leave out in order to answer sooner, and when they must not."""

import shutil
import sys

import pytest

from fewfit.launch.start import SMALL_TABLE
from project import environment, finish, write_table

pytestmark = pytest.mark.slow

# Runs the command, and then says what its own process has loaded, and if it checked indices.
WATCHED = """
import atexit, os, sys
from fewfit.cli import main
heavy = "snakemake", "pandas", "sklearn", "scipy.stats"
def has_checked():
    vfi = sys.modules.get("fewfit.classifiers.algorithms.bayes.vfi")
    return any(True in getattr(each, "_dispatchers", ()) for each in vars(vfi or os).values())
atexit.register(lambda: print("loaded", [n for n in heavy if n in sys.modules], has_checked()))
sys.exit(main(sys.argv[1:]))
"""
TABLE = ["a.csv", "--target", "state"]


def watched(folder, *words, check=True):
    return finish([sys.executable, "-c", WATCHED, *words], folder, environment(), check).stdout


def test_a_run_with_nothing_to_do_starts_no_snakemake_but_a_lost_file_does(tmp_path):
    write_table(tmp_path / "a.csv")
    run = ["run", *TABLE, "--classifiers", "W-VFI", "--folds", 2, "--repeats", 1]
    assert "'snakemake'" in watched(tmp_path, *run)
    again = watched(tmp_path, *run)
    assert "Nothing to be done" in again and "loaded [] False" in again
    (tmp_path / "results/report.html").unlink()
    assert "'snakemake'" in watched(tmp_path, *run)
    assert (tmp_path / "results/report.html").exists()


def test_only_a_model_that_this_user_made_runs_without_index_checks(tmp_path):
    write_table(tmp_path / "a.csv")
    watched(tmp_path, "fit", *TABLE, "--classifier", "W-VFI")
    assert "loaded [] False" in watched(tmp_path, "predict", "a.fewfit", "a.csv")
    shutil.copy(tmp_path / "a.fewfit", tmp_path / "other.fewfit")
    with (tmp_path / "other.fewfit").open("ab") as file:
        file.write(b" ")
    assert "loaded [] True" in watched(tmp_path, "predict", "other.fewfit", "a.csv")


@pytest.mark.parametrize("rows", [60, SMALL_TABLE // 10], ids=["in place", "in a fork"])
def test_the_reader_hands_back_its_error(rows, tmp_path):
    write_table(tmp_path / "a.csv", rows)
    printed = watched(tmp_path, "run", "a.csv", "--target", "stat", check=False)
    assert 'Did you mean "state"' in printed and "Traceback" not in printed
