"""Which tests run, and in what order."""

import gc
import os
import signal

import pytest

# As in a job. Tests already run side by side, and threads would only fight over the cores.
for variable in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS":
    os.environ.setdefault(variable, "1")

# Pages are dated, and some tests compare two that were drawn minutes apart.
os.environ.setdefault("SOURCE_DATE_EPOCH", "1700049600")

# What a command prints must not depend on how busy the machine is.
os.environ["FEWFIT_QUIET"] = "1"

# A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

# A process takes a whole file, so one of these would keep the others waiting if it came last.
LONGEST = ("test_manual.py", "test_whole_runs.py", "test_cluster.py")
# Here the cases of a test differ in their numbers, and make the same calls to the libraries. So
# one is enough for their lowest versions. Every algorithm still runs there, in tests/classifiers.
ALIKE = (
    "tests/algorithms/",
    "tests/analysis/",
    "tests/decisions/",
    "tests/labelling/test_estimates.py",
    "tests/publishing/",
    "tests/report/",
    "tests/workflow/test_baselines.py",
)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would skip")
    parser.addoption("--lowest", action="store_true", help="of cases that are alike, run the first")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if config.getoption("lowest"):
        _keep_first_cases(config, items)
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: (item.path not in slow, item.path.name not in LONGEST))


def _keep_first_cases(config, items):
    first, later = {}, []
    for item in items:
        test = item.nodeid.partition("[")[0] if item.nodeid.startswith(ALIKE) else item
        if first.setdefault(test, item) is not item:
            later.append(item)
    items[:] = first.values()
    config.hook.pytest_deselected(items=later)


def pytest_collection_finish():
    """As in jobs/load.py: searching the libraries' objects for cycles is wasted."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _unless_skipped((yield), collector.config)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _unless_skipped((yield), item.config)


def _unless_skipped(report, config):
    if report.skipped and config.getoption("no_skips") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"--no-skips: {report.longrepr[-1]}"
    return report
