"""The share of a run that is done, from which the console tells the time left."""

from pathlib import Path

import pytest

from fewfit.pipeline.plan import Plan
from fewfit.pipeline.stages import work_ahead
from fewfit.study.config import parse_study
from snakemake_logger_plugin_fewfit import Work
from snakemake_logger_plugin_fewfit.progress import SECONDS_EACH, Outlook, Progress


def test_a_worked_example(tmp_path):
    quick, slow = (tmp_path / name for name in ("quick", "slow"))
    work = [Work("train", 10, str(quick)), Work("train", 50, str(slow)), Work("report", 40)]
    outlook = Outlook([*work, Work("prepare", 999)], {"train": 1, "report": 1, "total": 2})
    whole = 100 + 2 * SECONDS_EACH  # nothing is to be prepared
    assert outlook.share == pytest.approx(0) and not outlook.is_guide
    quick.touch()
    outlook.look_for_files()
    assert outlook.share == pytest.approx(10 / whole) and outlook.is_guide
    outlook.finished["train"] += 1
    assert outlook.share == pytest.approx((60 + SECONDS_EACH) / whole)
    outlook.finished["report"] += 1
    assert outlook.share == 1


def test_no_time_is_told_before_any_work_is_done(capsys):
    """With nothing to train, as in a copied folder. Some of these sums leave a rounding error."""
    for seconds in range(1, 40):
        work = [Work("figures", seconds / 7, "none"), Work("report", 0.53), Work("tables", 0.51)]
        progress = Progress(work, {"figures_1": 1, "report": 1, "tables": 1, "total": 3})
        progress.advance(0, 3)
        progress.close()
    said = capsys.readouterr().err
    assert said.count("0 of 3 jobs") == 39 and "left" not in said


def test_the_last_stages_are_still_ahead_when_all_is_trained(tmp_path):
    config = {"datasets": "paper", "results": str(tmp_path), "protocol": {"repeats": 1}}
    plan = Plan(parse_study(config, tmp_path), tmp_path, absolute=True)
    work = work_ahead(plan, cores=2)
    for each in work:
        if each.rule in ("prepare", "train"):
            Path(each.file).parent.mkdir(parents=True, exist_ok=True)
            Path(each.file).touch()
    left = {each.rule for each in work if not (each.file and Path(each.file).exists())}
    assert left == {"refit_ahead", "gather", "tables", "figures", "report"}
