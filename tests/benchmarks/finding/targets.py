"""How soon is a rare class found, beside ASReview, and is "You can stop" true?

Usage: python tests/benchmarks/finding/targets.py --reviews FOLDER [--asreview-python PYTHON]
           [--model] [--mirror FOLDER]

A review starts from one included and one excluded paper, the same for both programs, and is read
ten at a time. A table of `--mirror` starts from nothing, and its rounds grow by a twentieth. The
stopping rule is asked after every ten rows.
"""

import argparse
import json
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from tasks import known_pair, reviews, unseen_tables, with_a_rare_class
from threadpoolctl import threadpool_limits

from fewfit.labelling.estimate import CHOOSER
from fewfit.labelling.unfound import Unfound
from fewfit.strategies.likeliest import likeliest
from fewfit.strategies.question import Question
from fewfit.text.place import SUGGESTED

RECALLS, ROUND = (0.8, 0.9, 0.95), 10
MOST_READ, MOST_READ_WITH_MODEL, TRUE_STOPS, MOST_READ_TO_STOP, COVERS = 0.49, 0.46, 0.95, 0.8, 0.9
TIMED_LABELS = (20, 100, 400, 1_000, 2_000)


def asked(table, x, is_sought, known, count):
    y = np.full(len(x), -1)
    y[known] = is_sought[known]
    task = replace(table.task, classes=("other", "sought"), positive=1)
    free = np.flatnonzero(y < 0)
    return likeliest(Question(x, y, free, task, CHOOSER, 0), min(count, len(free))).tolist()


def order_of(table, x, is_sought, order, growth=0):
    while is_sought[order].sum() < is_sought.sum():
        order = order + asked(table, x, is_sought, order, max(ROUND, int(growth * len(order))))
    return whole(order, len(x))


def whole(order, rows):
    """After the last find, the order no longer matters."""
    return np.concatenate([order, np.setdiff1d(np.arange(rows), order)])


def ranking(answers):
    """The share read to find 95%, and the share found in the first tenth."""
    found = np.cumsum(answers) / answers.sum()
    return (np.searchsorted(found, 0.95 - 1e-9) + 1) / len(answers), found[len(answers) // 10 - 1]


def stopping(answers, given=0):
    """For each recall, the share read and whether the stop was true; and the intervals' cover."""
    known, finds, rows = (
        answers[:given].sum(),
        np.flatnonzero(answers[given:]),
        len(answers) - given,
    )
    stops, covered = {}, []
    for read in *range(ROUND, rows, ROUND), rows:
        now = Unfound(finds[finds < read], read, rows)
        left = (finds >= read).sum()
        if read % (5 * ROUND) == 0:
            covered.append(now.count.low <= left <= now.count.high)
        for recall in RECALLS:
            if recall not in stops and now.assures(recall, known):
                stops[recall] = (
                    (given + read) / len(answers),
                    left <= (1 - recall) * answers.sum() + 1e-9,
                )
        if len(stops) == len(RECALLS):
            break
    return [
        *(each for recall in RECALLS for each in stops[recall]),
        np.mean(covered or [1]),
    ]


def on_stopping(name, runs):
    means = np.mean(runs, axis=0)
    each = (
        f"{r:.0%} reads {a:.1%}, true in {b:.1%}"
        for r, a, b in zip(RECALLS, *means[:6].reshape(3, 2).T, strict=True)
    )
    print(
        f"{name}, {len(runs)} runs: {'; '.join(each)}; the interval covers {means[6]:.1%}",
        flush=True,
    )
    return means[4:]


def asreview(python, file, wanted, starts):
    peer = Path(__file__).with_name("asreview_peer.py")
    call = [python, peer, file, wanted, *map(json.dumps, starts)]
    return json.loads(subprocess.run(call, stdout=subprocess.PIPE, check=True).stdout)


def seconds(table, is_sought, known):
    start = time.process_time()
    for _ in range(10):
        asked(table, table.x, is_sought, known, ROUND)
    return (time.process_time() - start) / 10


def on_reviews(folder, model, python, seeds):
    own, theirs, stops, met = [], [], [], []
    for file, table in reviews(folder, model):
        is_sought = table.y == table.positive
        pairs = [known_pair(is_sought, seed) for seed in seeds]
        orders = [order_of(table, table.x, is_sought, pair) for pair in pairs]
        own.append(np.mean([ranking(is_sought[order]) for order in orders], axis=0))
        stops += [stopping(is_sought[order], 2) for order in orders]
        line = f"  {file.name:32} {own[-1][0]:6.1%} {own[-1][1]:6.1%}"
        if python:
            peers = (whole(each, len(is_sought)) for each in asreview(python, file, "order", pairs))
            theirs.append(np.mean([ranking(is_sought[order]) for order in peers], axis=0))
            line += f"   ASReview {theirs[-1][0]:6.1%} {theirs[-1][1]:6.1%}"
        read, true = np.mean(stops[-len(pairs) :], axis=0)[4:6]
        print(f"{line}   stops at {read:6.1%}, true in {true:.0%}", flush=True)
        if python and len(is_sought) >= 2_500:
            starts = [orders[0][:count].tolist() for count in TIMED_LABELS]
            times = [seconds(table, is_sought, each) for each in starts]
            ratios = np.divide(times, asreview(python, file, "seconds", starts))
            print(f"    CPU seconds after {TIMED_LABELS} labels: {np.round(times, 4)}")
            print(f"    of ASReview's: {ratios.round(2)}; target 0.5")
            met.append(ratios.max() <= 0.5)
    (read, early), most = np.mean(own, axis=0), MOST_READ_WITH_MODEL if model else MOST_READ
    print(f"Read to find 95%: {read:.1%}; target {most:.0%}. Found in the first tenth: {early:.1%}")
    if python:
        print("ASReview: {:.1%} and {:.1%}".format(*np.mean(theirs, axis=0)))
        met.append(early >= np.mean(theirs, axis=0)[1])
    to_stop, true, covers = on_stopping("Reviews", stops)
    return [*met, read <= most, to_stop <= MOST_READ_TO_STOP, true >= TRUE_STOPS, covers >= COVERS]


def on_tables(mirror, seeds):
    stops, shares = [], []
    for _, table in unseen_tables(mirror):
        for x, is_sought in (with_a_rare_class(table, seed) for seed in seeds):
            answers = is_sought[order_of(table, x, is_sought, [], growth=0.05)]
            stops.append(stopping(answers))
            shares.append(ranking(answers)[0])
    print(f"Tables: read to find 95%: {np.mean(shares):.1%}")
    _, true, covers = on_stopping("Tables", stops)
    return [true >= TRUE_STOPS, covers >= COVERS]


def on_hard_cases(rng):
    """Of 1,000 rows, 10 to 100 are sought. A share of those lie anywhere, and the rest early."""
    for hidden in 1, 0.1:
        runs = []
        for count in rng.integers(10, 100, 200):
            times = rng.exponential(1, 1_000)
            times[:count] /= np.where(rng.random(count) < hidden, 1, 20)
            runs.append(stopping(np.argsort(times) < count))
        on_stopping(f"Simulated, with {hidden:.0%} hidden from the ranking", runs)


def main():
    parser = argparse.ArgumentParser()
    for flag in "--reviews", "--mirror", "--asreview-python":
        parser.add_argument(flag, type=Path)
    parser.add_argument("--model", action="store_true", help="with MiniLM")
    parser.add_argument("--simulated", action="store_true")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1000)
    given = parser.parse_args()
    seeds, met = range(given.seed, given.seed + given.runs), []
    print(
        f"Targets for a stop at 95%: true in {TRUE_STOPS:.0%}, and on the reviews it reads at most "
        f"{MOST_READ_TO_STOP:.0%}. The interval of rows left covers {COVERS:.0%}."
    )
    if given.reviews:
        model = SUGGESTED if given.model else None
        met += on_reviews(given.reviews, model, given.asreview_python, seeds)
    if given.mirror:
        met += on_tables(given.mirror, seeds)
    if given.simulated:
        on_hard_cases(np.random.default_rng(given.seed))
    sys.exit(not all(met))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
