"""A progress bar with the time left; where there is no terminal, a line for each tenth."""

import json
import os
import re
import sys
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from tqdm import tqdm

from snakemake_logger_plugin_fewfit import Work

SECONDS_EACH = 0.1  # what any job costs, besides the work that is foreseen
LEAST_GUIDE = 0.01  # of the work: less says nothing of the pace, and may be a rounding error
FILES_EACH_SECOND = 200  # that are looked for, at most: the file system may be a cluster's


class Outlook:
    """The share of a run's work that is done."""

    def __init__(self, work: list[Work], jobs: dict[str, int]) -> None:
        self.expect(jobs)
        self.finished: Counter[str] = Counter()
        self._work = [each for each in work if self._jobs[each.rule]]
        self.awaited = [each for each in self._work if each.file]

    def expect(self, jobs: dict[str, int]) -> None:
        """`jobs` counts those of each rule."""
        self._jobs: Counter[str] = Counter()
        for rule in jobs.keys() - {"total"}:
            self._jobs[kind_of(rule)] += jobs[rule]

    def look_for_files(self) -> None:
        self.awaited = [each for each in self.awaited if not Path(each.file).exists()]

    @property
    def share(self) -> float:
        left = {rule: max(1 - self.finished[rule] / jobs, 0) for rule, jobs in self._jobs.items()}
        starts = [Work(rule, SECONDS_EACH * jobs) for rule, jobs in self._jobs.items()]
        by_jobs = starts + [each for each in self._work if not each.file]
        ahead = sum(each.seconds for each in self.awaited if left.get(each.rule))
        ahead += sum(each.seconds * left.get(each.rule, 0) for each in by_jobs)
        return 1 - ahead / sum(each.seconds for each in self._work + starts)

    @property
    def is_guide(self) -> bool:
        """The jobs before training say little of the pace of the rest."""
        files = [each for each in self._work if each.rule == "train" and each.file]
        waiting = sum(each.rule == "train" for each in self.awaited)
        has_trained = self.finished["train"] or waiting < len(files) or not self._jobs["train"]
        return bool(has_trained) and self.share >= LEAST_GUIDE


def kind_of(rule: str) -> str:
    return re.sub(r"_\d+$", "", rule)


class Progress:
    def __init__(self, work: list[Work], jobs: dict[str, int]) -> None:
        self._outlook = Outlook(work, jobs)
        self._done, self._total = 0, jobs["total"]
        self._started = time.monotonic()
        self._tenths_shown = -1  # so that a log shows at once that work has begun
        shape = "{percentage:3.0f}% |{bar}| {desc}"
        self._bar = tqdm(total=100, bar_format=shape, disable=None, leave=False)
        # To `fewfit.run`, which draws the bar itself. No job may take it for its own.
        self._pipe = os.environ.pop("FEWFIT_PROGRESS_PIPE", None)
        self._closed, self._showing = threading.Event(), threading.Lock()
        threading.Thread(target=self._watch, daemon=True).start()

    def expect(self, jobs: dict[str, int]) -> None:
        with self._showing:
            self._outlook.expect(jobs)

    def finished(self, rule: str) -> None:
        self._outlook.finished[kind_of(rule)] += 1

    def advance(self, done: int, total: int) -> None:
        self._done, self._total = done, total
        self._show()

    def say(self, text: str) -> None:
        self._bar.write(text, file=sys.stderr)

    def close(self) -> None:
        with self._showing:
            self._closed.set()
            self._bar.close()

    def _watch(self) -> None:
        """One job may train many classifiers, and Snakemake says nothing until it ends."""
        while not self._closed.wait(max(1, len(self._outlook.awaited) / FILES_EACH_SECOND)):
            self._outlook.look_for_files()
            self._show()

    def _show(self) -> None:
        with self._showing:
            if self._closed.is_set():
                return
            # The share only grows, so it is read second.
            is_guide, share = self._outlook.is_guide, self._outlook.share
            gone = time.monotonic() - self._started
            text = f"{self._done} of {self._total} jobs, {tqdm.format_interval(gone)} gone"
            if is_guide:
                text += f", about {tqdm.format_interval(gone / share - gone)} left"
            if self._pipe:
                with suppress(OSError):
                    line = json.dumps({"share": share, "text": text}) + "\n"
                    os.write(int(self._pipe), line.encode())
            elif not self._bar.disable:
                self._bar.n = 100 * share
                self._bar.set_description_str(text)
            elif int(10 * share) > self._tenths_shown:
                self._tenths_shown = int(10 * share)
                self.say(text)
