"""The disk cache of compiled code, on a small algorithm in a copy of the package."""

import shutil
import subprocess
import sys

import pytest

from fewfit.jit import cache_files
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

@compiled
def shift(number):
    return factor() + number
"""
# Prints the answer, and how often it was compiled.
JOB = """
from fewfit.algorithm import scale
print(scale(21), sum(scale._dispatcher.stats.cache_misses.values()))
"""
NO_LOCKS = """
import errno, fcntl
def flock(*_):
    raise OSError(errno.{}, "no locks here")
fcntl.flock = flock
"""


@pytest.fixture
def package(tmp_path):
    shutil.copytree(ROOT / "workflow" / "fewfit", tmp_path / "fewfit")
    (tmp_path / "fewfit" / "helper.py").write_text(HELPER)
    (tmp_path / "fewfit" / "algorithm.py").write_text(ALGORITHM)
    return tmp_path


def jobs(package, count=1, job=JOB, **variables):
    variables = environment(FEWFIT_CACHE=str(package / "cache"), **variables)
    command = [sys.executable, "-B", "-c", job]
    started = [
        subprocess.Popen(command, cwd=package, env=variables, stdout=subprocess.PIPE, text=True)
        for _ in range(count)
    ]
    return sorted(job.communicate()[0].strip() for job in started)


@pytest.mark.slow
def test_eight_cold_jobs_agree_and_compile_once(package):
    assert jobs(package, 8) == ["42 0"] * 7 + ["42 1"]


def cached(package, function):
    (path,) = (package / "cache" / "compiled").glob(f"algorithm.{function}-{'?' * 20}-{'?' * 20}")
    return path


def test_a_file_with_any_bit_changed_or_cut_anywhere_is_not_read(tmp_path):
    path = tmp_path / "code"
    cache_files.write(path, b"machine code")
    assert cache_files.read(path) == b"machine code"
    whole = path.read_bytes()
    for place, byte in enumerate(whole):
        flipped = (whole[:place] + bytes([byte ^ 1 << n]) + whole[place + 1 :] for n in range(8))
        for damaged in whole[:place], *flipped:
            path.write_bytes(damaged)
            assert cache_files.read(path) is None


@pytest.mark.slow
@pytest.mark.parametrize("damage", ["zeros", "swap"])
def test_a_damaged_file_is_compiled_again_by_one_job(package, damage):
    assert jobs(package, job=JOB + "from fewfit.algorithm import shift; shift(21)") == ["42 1"]
    path = cached(package, "scale")
    whole = path.read_bytes()
    zeroed = whole[:200] + bytes(512) + whole[712:]
    path.write_bytes(zeroed if damage == "zeros" else cached(package, "shift").read_bytes())
    assert jobs(package, 3) == ["42 0", "42 0", "42 1"]


@pytest.mark.slow
@pytest.mark.parametrize("error", ["ENOLCK", "EOPNOTSUPP", "ENOSYS"])
def test_a_file_system_without_locks_still_compiles_and_keeps_the_code(package, error):
    job = NO_LOCKS.format(error) + JOB
    assert jobs(package, job=job) == ["42 1"]
    assert jobs(package, job=job) == ["42 0"]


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
