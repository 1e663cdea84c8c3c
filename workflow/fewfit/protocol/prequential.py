"""Predict each row and then learn it (Dawid 1984), and measure the predictions window by window."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import pairwise
from typing import Any

import numpy as np

from fewfit import stopwatch
from fewfit.arrays import Floats, Ints
from fewfit.classifiers.learner import Incremental, Start
from fewfit.datasets.table import Table
from fewfit.errors import Refusal
from fewfit.metrics.compute import measure
from fewfit.metrics.definitions import METRICS
from fewfit.protocol.orders import Orders, Window
from fewfit.protocol.scoring import LONGEST_MESSAGE, Columns
from fewfit.protocol.splits import Split, fit_seed
from fewfit.protocol.trajectory import follow
from fewfit.specs import ClassifierSpec

# The other metrics set one class against another.
OF_ONE_CLASS = ("accuracy", "error", "log_loss", "brier")


class Run:
    """What one fresh model says of the rows of one order, each before it learns it."""

    def __init__(
        self, model: Incremental, table: Table, rows: Ints, windows: list[Window], delay: int
    ) -> None:
        self._model, self._windows, self._delay = model, windows, delay
        rows = rows[: windows[-1].stop]
        self._x, self.y = table.x[rows], table.y[rows]
        # The probabilities, the ranking and the votes.
        self.said = np.full((3, len(rows), table.schema.n_classes), 1 / table.schema.n_classes)
        # Each is by window, after a place for the rows before the first.
        self.refused: list[Counter[tuple[str, str]]] = []
        self.seconds: list[list[float]] = []  # to learn, and to predict
        self.complexity: list[float] = []
        follow(self._batches(), self._reveal, delay)

    def _batches(self) -> Iterator[range]:
        position = 0
        for stop in self._windows[0].start, *(each.stop for each in self._windows):
            self.refused.append(Counter())
            self.seconds.append([0.0, 0.0])
            while position < stop:
                batch = range(position, min(position + self._model.steady(), stop))
                self._predict(slice(batch.start, batch.stop))
                yield batch
                position = batch.stop
            self.complexity.append(self._model.complexity())

    def _predict(self, rows: slice) -> None:
        start = stopwatch.now()
        try:
            said = self._model.predict(self._x[rows])
        except Refusal as refusal:
            cause = refusal.status, refusal.message[:LONGEST_MESSAGE]
            self.refused[-1][cause] += rows.stop - rows.start
        else:
            self.seconds[-1][1] += stopwatch.now() - start
            self.said[:, rows] = said.probabilities, said.ranking, said.votes

    def _reveal(self, positions: list[int]) -> None:
        rows, start = slice(positions[0], positions[-1] + 1), stopwatch.now()
        self._model.learn(self._x[rows], self.y[rows])
        self.seconds[-1][0] += stopwatch.now() - start

    def last_label(self, rows: slice) -> float:
        """The accuracy of repeating the latest label that was known."""
        lag = 1 + self._delay
        return float(np.mean(self.y[rows] == self.y[rows.start - lag : rows.stop - lag]))


def score_orders(
    start: Start, orders: Orders, folds: Iterable[int], spec: ClassifierSpec
) -> tuple[Columns, Columns]:
    """The columns of the score rows, and those of each fold's whole run and of its periods."""
    table, protocol = orders.table, orders.protocol
    scores: list[dict[str, Any]] = []
    periods: list[dict[str, Any]] = []
    for fold in folds:
        runs = []
        for turn in range(max(orders.pooled)):
            last = np.flatnonzero(np.array(orders.pooled) > turn)[-1]
            rows, seed = orders.order(fold, turn), fit_seed(protocol.seed, Split(fold, 0, turn))
            with stopwatch.time_limit(spec.timeout), _contained(spec, seed):
                model = start(table.task, seed)
                runs.append(Run(model, table, rows, orders.windows[: last + 1], protocol.delay))
        for place, (window, count) in enumerate(zip(orders.windows, orders.pooled, strict=True)):
            identity = Split(fold, window.size, 0)._asdict()
            scores.append(identity | _window_scores(runs[:count], place + 1, window, table))
        periods += _period_scores(runs[0], orders)
    return _columns(scores), _columns(periods)


def _contained(spec: ClassifierSpec, seed: int) -> AbstractContextManager[None]:
    """Once for a run: for each row it would take longer than most estimators do."""
    if not spec.runs_estimator:
        return nullcontext()
    from fewfit.classifiers.adapters.estimator import repeatably

    return repeatably(seed)


def _window_scores(runs: list[Run], place: int, window: Window, table: Table) -> dict[str, Any]:
    """It counts as refused where most of its rows were. Times are for one row."""
    rows = slice(window.start, window.stop)
    y = np.concatenate([run.y[rows] for run in runs])
    refused = sum((run.refused[place] for run in runs), Counter())
    status, message = "ok", ""
    if refused:
        (cause, message), _ = refused.most_common(1)[0]
        status = cause if 2 * refused.total() > len(y) else "ok"
        message = f"{refused.total():,} of {len(y):,} rows were guessed: {message or cause}"
    learning, predicting = np.sum([run.seconds[place] for run in runs], axis=0) / len(y)
    return {
        "status": status,
        "message": message,
        **_measured(y, np.concatenate([run.said[:, rows] for run in runs], axis=1), table.positive),
        "complexity": np.mean([run.complexity[place] for run in runs]),
        "fit_seconds": learning,
        "predict_seconds": predicting,
    }


def _period_scores(run: Run, orders: Orders) -> Iterator[dict[str, Any]]:
    first, end = orders.windows[0].start, orders.windows[-1].stop
    for period, (start, stop) in enumerate([(first, end), *pairwise(orders.periods)]):
        rows = slice(start, stop)
        found = _measured(run.y[rows], run.said[:, rows], orders.table.positive)
        place = {"period": period, "first_row": start + 1, "last_row": stop}
        yield place | {"last_label": run.last_label(rows)} | {name: found[name] for name in METRICS}


def _measured(y: Ints, said: Floats, positive: int) -> dict[str, float]:
    # The adapters refuse such scores from an estimator, so here they are a built-in's bug.
    if not np.isfinite(said).all():
        raise FloatingPointError("probabilities that are not finite")
    probabilities, ranking, votes = said[:, None]
    with np.errstate(invalid="ignore", divide="ignore"):
        found = measure(y, probabilities, ranking, positive, None, votes)
    undefined = METRICS.keys() - OF_ONE_CLASS if (y == y[0]).all() else set()
    return {name: np.nan if name in undefined else float(found[name][0]) for name in found}


def _columns(rows: list[dict[str, Any]]) -> Columns:
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}
