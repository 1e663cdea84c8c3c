"""What long work shows while it goes on. The clock is the tests' own."""

import io
import itertools
import sys
import threading
import warnings

import pandas as pd
import pytest

import fewfit
from decision_tables import orders, trained
from fewfit import progress
from fewfit.cli import main
from fewfit.cli.output import tell
from fewfit.progress import progress_bar, working

# pyproject.toml ignores notes, which asks for quiet.
pytestmark = pytest.mark.filterwarnings("default::fewfit.errors.Note")


class Terminal(io.StringIO):
    def isatty(self):
        return True

    @property
    def screen(self):
        lines = []
        for line in self.getvalue().split("\n"):
            shown = ""
            for part in line.split("\r"):
                shown = part + shown[len(part) :]
            lines.append(shown.rstrip())
        return lines


class Clock:
    now = 0

    def __call__(self):
        return self.now


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Only a step of the work draws, unless a test lets the thread tick."""
    monkeypatch.delenv(progress.QUIET)
    monkeypatch.setattr(progress, "monotonic", clock := Clock())
    monkeypatch.setattr(progress, "TICK", 1e6)
    return clock


def work(clock, seconds):
    with working("Training"):
        for _ in progress_bar(range(seconds), desc="Folds"):
            clock.now += 1


def test_quick_work_shows_nothing_and_a_log_gets_a_few_lines(clock, capsys):
    work(clock, 1)
    assert capsys.readouterr() == ("", "")
    work(clock, 100)
    out, err = capsys.readouterr()
    assert not out
    assert err.splitlines() == [
        "[0:02] Folds: 2 of 100, about 1:38 left",
        "[0:07] Folds: 7 of 100, about 1:33 left",
        "[0:14] Folds: 14 of 100, about 1:26 left",
        "[0:28] Folds: 28 of 100, about 1:12 left",
        "[0:56] Folds: 56 of 100, about 0:44 left",
    ]


@pytest.mark.parametrize("is_notebook", [False, True])
def test_one_line_is_drawn_anew_and_makes_way(clock, monkeypatch, is_notebook):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    if is_notebook:
        terminal.isatty = lambda: False
        monkeypatch.setitem(sys.modules, "ipykernel", sys)
    with pytest.raises(KeyboardInterrupt), working("Training"):
        with progress_bar(total=4, desc="Folds") as bar:
            clock.now += 30
            bar.update(2)
            assert terminal.screen == ["[0:30] Folds: |#####     | 2 of 4, about 0:30 left"]
            tell("A note.")
            clock.now += 30
            bar.update(2)
        assert terminal.screen == ["A note.", "[1:00] Folds: |##########| 4 of 4"]
        raise KeyboardInterrupt
    assert terminal.screen == ["A note.", ""]


def test_a_single_long_step_shows_too(clock, monkeypatch):
    monkeypatch.setattr(progress, "TICK", 0.001)
    terminal, drawn = Terminal(), threading.Event()
    terminal.flush = drawn.set
    with working("Training", terminal), progress_bar(total=10, desc="Folds") as bar:
        clock.now += 1
        bar.update()
        clock.now += 4
        assert drawn.wait(20)
        assert terminal.screen == ["[0:05] Folds: |#         | 1 of 10, about 0:05 left"]


def test_quiet_is_quiet(clock, monkeypatch, capsys):
    for _ in progress_bar(range(9), desc="Outside any call"):
        clock.now += 1
    with warnings.catch_warnings(action="ignore", category=fewfit.Note):
        work(clock, 9)
    monkeypatch.setenv(progress.QUIET, "1")
    work(clock, 9)
    assert capsys.readouterr() == ("", "")


def test_calls_and_commands_show_theirs_apart_from_their_data(monkeypatch, capsys):
    monkeypatch.setattr(progress, "monotonic", itertools.count().__next__)
    trained(frame := orders(100), classifier="W-NB-NS", drop="order id").save("m.fewfit")
    assert "] Cross-validating: " in capsys.readouterr().err
    frame.to_csv("new.csv", index=False)
    assert main(["predict", "m.fewfit", "new.csv", "--reasons", "1", "--out", "-"]) == 0
    out, err = capsys.readouterr()
    assert "] Reasons: 100 of 100" in err
    assert pd.read_csv(io.StringIO(out))["row"].tolist() == [*range(2, 102)]
