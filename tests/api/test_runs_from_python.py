"""`fewfit.run`, in a process that goes on."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import psutil
import pytest
from sklearn.svm import SVC

import fewfit
from fewfit.publishing import lock
from labelling_job import patients
from project import environment

QUICK = {"classifiers": "W-VFI", "repeats": 1, "folds": 2}


@pytest.mark.parametrize(
    ("data", "keywords", "cause"),
    [
        (None, {}, "name a table"),
        (patients(), {"target": "state", "repeat": 2}, 'Did you mean "repeats"'),
        (patients(), {}, "target='COLUMN'"),
        ("study.yaml", {"target": "a"}, "use config="),
        (None, {"config": {}, "drop": "a"}, "drop= goes with"),
    ],
)
def test_a_wrong_call_writes_nothing(data, keywords, cause):
    with pytest.raises(fewfit.InputError, match=cause):
        fewfit.run(data, **keywords)
    assert not [*Path().iterdir()]


@pytest.mark.slow
def test_runs_follow_one_another_and_leave_nothing_behind():
    def state():
        handlers = signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM)
        return handlers, dict(os.environ), Path.cwd(), psutil.Process().children(recursive=True)

    frame, before = patients(80), state()
    classifiers = ["W-NB-NS", SVC(C=2.0)]
    with pytest.warns(fewfit.Note, match=r"nominal=\['id'\]"):
        first = fewfit.run(frame, target="state", classifiers=classifiers, repeats=2, folds=3)
    curves = fewfit.learning_curves(
        frame.drop(columns="state"), frame["state"], classifiers[:1], repeats=2, folds=3
    )
    assert list(first.table("curves").query("classifier == 'W-NB-NS'")["mean"]) == pytest.approx(
        list(curves["mean"]), abs=1e-6
    )
    assert first.fit("SVC").spec.params == {"C": 2.0} and "<svg" in first._repr_html_()

    alc = first.table("alc")
    for rows in 60, 70:  # the same path, with other content
        frame[:rows].to_csv("t.csv", index=False)
        assert fewfit.run("t.csv", "state", **QUICK).table("datasets")["rows"][0] == rows
    pd.testing.assert_frame_equal(first.table("alc"), alc)
    with pytest.raises(fewfit.InputError, match="another study by now"):
        first.fit()
    assert state() == before
    with lock.holding(Path("results")), pytest.raises(fewfit.InputError, match="another run"):
        fewfit.run(config="results/study.yaml")


@pytest.mark.slow
def test_an_error_of_the_table_or_of_a_job_is_raised():
    with pytest.raises(fewfit.InputError, match=r'no column named "stat"\. Did you mean "state"'):
        fewfit.run(patients(60), "stat")
    patients(60).to_csv("t.csv", index=False)
    dataset = {"name": "t", "path": "t.csv", "target": "state"}
    broken = {"name": "Mine", "estimator": "sklearn.svm.SVC", "params": {"kernel": "none"}}
    with pytest.raises(fewfit.InputError, match=r"Mine.*kernel"):
        fewfit.run(config={"datasets": [dataset], "classifiers": [broken]}, repeats=1, folds=2)


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_job_outlives_a_caller_that_is_interrupted_or_killed(how):
    patients(60).to_csv("t.csv", index=False)
    Path("slow.py").write_text(
        "import pathlib, time\nfrom sklearn.dummy import DummyClassifier\n"
        "class Slow(DummyClassifier):\n"
        "    def fit(self, x, y):\n        pathlib.Path('begun').touch()\n        time.sleep(600)\n"
    )
    program = (
        "import fewfit, signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "fewfit.run('t.csv', 'state', classifiers=[{'name': 'Slow', 'estimator': 'slow.py:Slow'}])"
    )
    with subprocess.Popen([sys.executable, "-c", program], env=environment()) as caller:
        while not Path("begun").exists():
            assert caller.poll() is None
            time.sleep(0.1)
        started = psutil.Process(caller.pid).children(recursive=True)
        caller.send_signal(how)
    alive = psutil.wait_procs(started, timeout=60)[1]
    assert len(started) > 1 and not [each for each in alive if each.status() != "zombie"]
