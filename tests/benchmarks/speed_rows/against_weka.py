"""The 11 classifiers against real Weka, on a sample of the paper's splits."""

import shutil
from typing import NamedTuple

from fewfit.datasets.catalogue import load
from fewfit.protocol.splits import make_splits
from fewfit.specs import Protocol
from speed_rows.lines import faster, memory, short, skipped
from speed_rows.measuring import fit_and_predict, isolated, learner, pairs_of
from support import WEKA_JAR
from weka_oracle import WEKA_CLASSIFIERS, run_weka

DATASETS = ["ionosphere", "crx", "mushroom", "spam", "adult"]
ABSENT = "" if WEKA_JAR.is_file() and shutil.which("javac") else "needs Debian's weka and a JDK"
# A data set is timed on as many shuffles (each gives one draw of every size) as hold about this
# many rows, and on one at least. As many others, cut short, warm both sides up.
SAMPLED_ROWS, MOST_SHUFFLES, LARGEST_WARM_UP = 2_000, 5, 1_024
# The machine's pace drifts, so the two sides take turns, each time in a new process.
ROUNDS, ROUNDS_IF_LARGE, LARGE = 5, 3, 10_000


class Sample(NamedTuple):
    table: object
    warm_up: list
    timed: list
    shuffles: int


class Timing(NamedTuple):
    seconds: dict  # of each classifier, for one draw of every size
    megabytes: float
    shuffles: int


def sample(name, mirror, smoke):
    table = load(name, mirror=mirror)
    splits = make_splits(table, Protocol(max_size=8, max_test=20) if smoke else Protocol())
    folds = range(1 if smoke else min(max(SAMPLED_ROWS // len(table.y), 1), MOST_SHUFFLES))
    chosen = [split for split in splits if split.fold in folds]
    warm_up = [split for split in chosen if split.repeat == 1 and split.size <= LARGEST_WARM_UP]
    timed = [split for split in chosen if split.repeat == 0]
    return Sample(table, pairs_of(splits, warm_up), pairs_of(splits, timed), len(folds))


def weka_seconds(splits):
    results = run_weka(splits.table, WEKA_CLASSIFIERS, splits.warm_up + splits.timed, warm=True)
    return {
        name: sum(result.seconds for result in results[name][len(splits.warm_up) :])
        for name in WEKA_CLASSIFIERS
    }


def own_seconds(splits):
    seconds = {}
    for name in WEKA_CLASSIFIERS:
        classifier = learner(name)
        fit_and_predict(classifier, splits.table, splits.warm_up)
        seconds[name] = fit_and_predict(classifier, splits.table, splits.timed)
    return seconds


def timings(sides, name, options, rounds=1):
    """A Timing for each side: the mean of its rounds."""
    splits = sample(name, options.mirror, options.smoke)
    if len(splits.table.y) > LARGE:
        rounds = min(rounds, ROUNDS_IF_LARGE)
    runs = [[isolated(side, splits) for side in sides] for _ in range(rounds)]
    results = []
    for of_side in zip(*runs, strict=True):
        seconds, megabytes = zip(*of_side, strict=True)
        each = {
            classifier: sum(run[classifier] for run in seconds) / rounds / splits.shuffles
            for classifier in WEKA_CLASSIFIERS
        }
        results.append(Timing(each, max(megabytes), splits.shuffles))
    return results


def each_classifier(options):
    if ABSENT:
        yield skipped("the 11 against Weka", ABSENT)
        return
    # Fills the cache of compiled code, so that compiling adds nothing to the peak memory.
    isolated(own_seconds, sample("crx", options.mirror, True))
    names = DATASETS[:2] if options.smoke else DATASETS
    weka, own, rounds = {}, {}, 1 if options.smoke else ROUNDS
    for name in names:
        weka[name], own[name] = timings([weka_seconds, own_seconds], name, options, rounds)

    def compare(measure, classifiers, target):
        peer, mine = (
            {name: sum(side[name].seconds[each] for each in classifiers) for name in names}
            for side in (weka, own)
        )
        ratios = {name: peer[name] / mine[name] for name in names}
        # The data set with the least gain decides, so that Adult cannot carry the others.
        least = min(ratios, key=ratios.get)
        detail = ", ".join(f"{name} {short(ratio)}" for name, ratio in ratios.items())
        detail += f", summed {short(sum(peer.values()) / sum(mine.values()))}"
        return faster(
            f"{measure}, on {least} (its least)", peer[least], mine[least], target, detail
        )

    for classifier in WEKA_CLASSIFIERS:
        yield compare(f"{classifier} against Weka", [classifier], 5)
    yield compare("the 11 together against Weka", WEKA_CLASSIFIERS, 20)
    totals = (sum(sum(each.seconds.values()) for each in side.values()) for side in (weka, own))
    yield faster("the 11 together against Weka, over all the sets", *totals, 20)
    peaks = (max(each.megabytes for each in side.values()) for side in (weka, own))
    yield memory("the 11 against Weka, peak memory", *peaks)
