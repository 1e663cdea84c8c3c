"""A progress bar with the time left; where there is no terminal, a line for each tenth."""

import sys
import time
from collections import Counter
from pathlib import Path

from tqdm import tqdm

# A training job takes about as long as this many others, for each megabyte of its table.
JOBS_PER_MB = 4


class Progress:
    def __init__(self, training: Counter[str], tables: dict[str, str]) -> None:
        """`training` counts each data set's training jobs, and `tables` gives its file."""
        self._waiting = training
        self._finished: Counter[str] = Counter()
        self._tables = tables
        self._started = time.monotonic()
        self._tenths_shown = 0
        shape = "{percentage:3.0f}% |{bar}| {desc}"
        self._bar = tqdm(total=100, bar_format=shape, disable=None, leave=False)

    def trained(self, dataset: str) -> None:
        self._finished[dataset] += 1

    def advance(self, done: int, total: int) -> None:
        # The largest data sets go first, so a count of jobs alone would overstate the time left.
        work_done = done + self._extra_work(self._finished)
        share = work_done / (total + self._extra_work(self._waiting | self._finished))
        gone = time.monotonic() - self._started
        times = [tqdm.format_interval(seconds) for seconds in (gone, gone / share - gone)]
        text = f"{done} of {total} jobs, {times[0]} gone"
        if self._finished or not self._waiting:  # the jobs before training are no guide
            text += f", about {times[1]} left"
        if not self._bar.disable:
            self._bar.n = 100 * share
            self._bar.set_description_str(text)
        elif int(10 * share) > self._tenths_shown:
            self._tenths_shown = int(10 * share)
            self.say(text)

    def say(self, text: str) -> None:
        self._bar.write(text, file=sys.stderr)

    def close(self) -> None:
        self._bar.close()

    def _extra_work(self, jobs: Counter[str]) -> int:
        tables = {Path(path): jobs[dataset] for dataset, path in self._tables.items()}
        size = sum(path.stat().st_size * count for path, count in tables.items() if path.exists())
        return round(JOBS_PER_MB * size / 1e6)
