"""Every command, every public call and the app, beside importing pandas and reading the file.

Each runs on a small input, and on ten times its rows, columns, classes or labels. Times are CPU
time, but for the wait after a label. A call is timed once its libraries are loaded, so its growth
shows what a command's start would hide.
"""

import http.client
import json
import math
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import uuid
import warnings
from collections import defaultdict
from functools import cache
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import psutil

import fewfit
from speed_rows import calls
from speed_rows.calls import POOL, TRAIN, Shape
from speed_rows.lines import Line, short
from speed_rows.measuring import isolated
from speed_rows.turns import Command, in_turns

SMALL, TEXTS = Shape(5_000, 10, 2, 200), Shape(1_000, 12, 2, 100, is_text=True)
INPUTS = {
    "table-small": SMALL,
    **{f"table-{size}": SMALL.grown(size) for size in ("rows", "columns", "classes", "labels")},
    "texts-small": TEXTS,
    "texts-rows and labels": TEXTS.grown("rows").grown("labels"),
}
TINY = Shape(100, 10, 2, 40)
# The commands do the same work as the calls, and other rows time whole studies.
FOR_CALLS = "table-small", "table-rows", "table-labels"
FOR_STUDIES, STUDIES = ("table-small", "table-labels"), ("list", "run", "report")
MOST_GROWTH = 15
LEAST_SECONDS = 0.02  # a time below this is mostly noise, and counts as this
LABELS_IN_APP = 20


def measure(options):
    only = options.only or "classes`|label`|load" * options.smoke
    inputs = {"table-small": TINY} if options.smoke else INPUTS
    inputs = {name: shape for name, shape in inputs.items() if re.search(options.inputs, name)}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(options.keep or temporary)
        isolated(calls.prepare, folder, inputs | {"tiny": TINY})
        found = isolated(timings, folder, inputs, only)[0]
    for name, by_size in found.items():
        yield line(name, by_size)


def line(name, by_size):
    """`by_size` has the seconds, the megabytes, and the seconds that pandas takes."""
    times = "; ".join(
        f"{size} {short(seconds)} s, {short(seconds / reading)} x pandas"
        for size, (seconds, _, reading) in by_size.items()
    )
    if not (small := by_size.pop("small", None)) or not by_size:
        return Line(name, "", "", "", times)
    least = max(small[0], LEAST_SECONDS)
    growth = [(max(each[0], LEAST_SECONDS) / least, "time", s) for s, each in by_size.items()]
    memory = [(each[1] / small[1], "memory", s) for s, each in by_size.items() if each[1]]
    steepest = [max(each) for each in (growth, memory) if each]
    result = ", ".join(f"{ratio:.1f} times the {what} ({size})" for ratio, what, size in steepest)
    verdict = "met" if max(steepest)[0] <= MOST_GROWTH else "missed"
    return Line(name, result, f"at most {MOST_GROWTH}", verdict, times)


def timings(folder, inputs, only):
    """For a process of its own, since a command's memory counts that of whoever started it."""
    found = defaultdict(dict)

    def is_wanted(name, file):
        return re.search(only, name) and (place, file) != ("table-rows", TRAIN)

    def keep(name, file, seconds, megabytes=0):
        kind, size = place.split("-")
        figures = seconds, megabytes, reading(Path(file).absolute())
        found[name + ", on texts" * (kind == "texts")][size] = figures
        print(f"{place}: {name}, {seconds:.3f} s, {megabytes:.0f} MB", file=sys.stderr)

    if re.search(only, "`fewfit run`"):  # which compiles its classifiers
        os.chdir(folder / "tiny")
        python("-m", "fewfit", *calls.COMMANDS["run"][1].split())
    for place in inputs:
        os.chdir(folder / place)
        shutil.rmtree("results", ignore_errors=True)
        for name, (file, words) in calls.COMMANDS.items():
            title = f"`fewfit {name}`"
            if is_wanted(title, file) and (name not in STUDIES or place in FOR_STUDIES):
                calls.as_before()
                keep(title, file, *python("-m", "fewfit", *words.split())[1:])
        if is_wanted(title := "`fewfit label`, to the first row", POOL):
            calls.as_before()
            start, wait, megabytes = in_the_app()
            keep(title, POOL, start, megabytes)
            keep("the app, from a label to the next row", POOL, wait)
    warnings.simplefilter("ignore", fewfit.Note)
    for place in "tiny", *filter(inputs.__contains__, FOR_CALLS):
        os.chdir(folder / place)
        shutil.rmtree("study", ignore_errors=True)
        for name, (file, call) in calls.python_calls().items():
            if is_wanted(title := f"Python: {name}", file):
                start = cpu_with_children()
                call()
                seconds = cpu_with_children() - start
                if place != "tiny":  # which only loads the libraries
                    keep(title, file, seconds)
    return found


def cpu_with_children():
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def python(*words):
    return in_turns(Command([sys.executable, *words], ".", {}, math.inf))[0]


@cache
def reading(file):
    return min(python("-c", f"import pandas; pandas.read_csv({str(file)!r})").cpu for _ in range(2))


def in_the_app():
    """The CPU seconds to its first row, the median wait for each next one, and its megabytes."""
    words = sys.executable, "-m", "fewfit", "label", "--no-browser"
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            address = urlsplit(server.stdout.readline().decode().strip())
            connection = http.client.HTTPConnection(address.netloc)

            def next_row(*answers):
                body, kind = json.dumps({"answers": answers}), {"Content-Type": "application/json"}
                connection.request("POST", f"{address.path}exchange", body, kind)
                return json.load(connection.getresponse())["rows"][0]

            row, waits = next_row(), []
            start = sum(psutil.Process(server.pid).cpu_times()[:2])
            for number in range(LABELS_IN_APP):
                before = time.perf_counter()
                label = {
                    "request": uuid.uuid4().hex,
                    "item": row["item"],
                    "label": f"c{number % 2}",
                }
                row = next_row(label)
                waits.append(time.perf_counter() - before)
                time.sleep(0.05)  # in which the model learns
            return start, median(waits), psutil.Process(server.pid).memory_info().rss / 2**20
        finally:
            server.kill()
