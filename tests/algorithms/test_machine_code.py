"""The disk cache of compiled code, on a small algorithm in a copy of the package."""

import shutil
import subprocess
import sys

import pytest

from project import environment
from support import ROOT

HELPER = """
from fewfit.jit.decorators import hot

@hot
def factor():
    return 2
"""
ALGORITHM = """
from fewfit.jit.decorators import compiled
from fewfit.helper import factor

@compiled
def scale(number):
    return factor() * number
"""
# Prints the answer, and how often it was compiled.
JOB = """
from fewfit.algorithm import scale
print(scale(21), sum(scale._dispatcher.stats.cache_misses.values()))
"""


@pytest.fixture
def package(tmp_path):
    shutil.copytree(ROOT / "workflow" / "fewfit", tmp_path / "fewfit")
    (tmp_path / "fewfit" / "helper.py").write_text(HELPER)
    (tmp_path / "fewfit" / "algorithm.py").write_text(ALGORITHM)
    return tmp_path


def jobs(package, count=1, **variables):
    variables = environment(FEWFIT_CACHE=str(package / "cache"), **variables)
    command = [sys.executable, "-B", "-c", JOB]
    started = [
        subprocess.Popen(command, cwd=package, env=variables, stdout=subprocess.PIPE, text=True)
        for _ in range(count)
    ]
    return sorted(job.communicate()[0].strip() for job in started)


def test_eight_cold_jobs_agree_and_compile_once(package):
    assert jobs(package, 8) == ["42 0"] * 7 + ["42 1"]


@pytest.mark.slow
def test_the_cache_follows_an_imported_function_the_processor_and_damage(package):
    assert jobs(package) == ["42 1"]
    assert jobs(package, NUMBA_CPU_NAME="generic") == ["42 1"]
    assert jobs(package) == jobs(package, NUMBA_CPU_NAME="generic") == ["42 0"]

    for path in (package / "cache" / "compiled").iterdir():
        path.write_bytes(path.read_bytes()[:500])
    assert jobs(package) == ["42 1"]

    (package / "fewfit" / "helper.py").write_text(HELPER.replace("2", "3"))
    assert jobs(package) == ["63 1"]
