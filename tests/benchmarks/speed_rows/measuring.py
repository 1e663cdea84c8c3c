"""CPU time and peak memory of fewfit's classifiers, and of whole processes."""

import multiprocessing
import re
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from fewfit.classifiers.build import build
from fewfit.jit.short_loops import expect_short_loops
from fewfit.jobs.memory import keep_freed_memory
from fewfit.protocol.scoring import run_split
from fewfit.study.registry import classifier_spec

# As a training job does. Every process that measures imports this module.
keep_freed_memory()
expect_short_loops()


def learner(name):
    return build(classifier_spec(name))


def cpu_seconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def fit_and_predict(classifier, table, pairs):
    """CPU seconds over (train rows, test rows). As for the peers, gathering them is left out."""
    outcomes = (run_split(classifier, table, train, table.x[test], 0) for train, test in pairs)
    return sum(outcome.fit_seconds + outcome.predict_seconds for outcome in outcomes)


def pairs_of(splits, chosen):
    return [(splits.draw(split), splits.tests[split.fold]) for split in chosen]


def isolated(function, *arguments):
    """The result of a call in a new process, and the peak megabytes of it or of a child."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, function, arguments).result()


def _with_peak(function, arguments):
    result = function(*arguments)
    # getrusage would count the memory of the process that started this one.
    own = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
    return result, max(own, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) / 1024
