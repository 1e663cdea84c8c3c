"""Jobs that fit keep the memory that a split frees."""

import platform
import subprocess
import sys

import pytest

# Prints the page faults of ten rounds that each make and free 20 arrays of a megabyte.
SPLITS = """
import resource

def faults():
    start = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    arrays = [b"x" * 2**20 for _ in range(20)]
    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - start

faults()
print(sum(faults() for _ in range(10)))
"""
KEEP = "from fewfit.jobs.memory import keep_freed_memory; keep_freed_memory()"


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="needs glibc")
def test_later_splits_ask_the_system_for_no_pages():
    plain, kept = (
        int(subprocess.check_output([sys.executable, "-c", start + SPLITS])) for start in ("", KEEP)
    )
    assert kept < plain / 20
