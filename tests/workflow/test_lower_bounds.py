"""Every dependency has a lower bound, and some test runs on that very version."""

from packaging.requirements import Requirement
from packaging.version import Version

from lowest_versions import LOWERED, PROJECT
from support import ROOT

LINES = (ROOT / "envs" / "requirements.txt").read_text().splitlines()
PINS = dict(line.split("==") for line in LINES if not line.startswith("#"))


def lower_bounds(requirement):
    return [Version(each.version) for each in requirement.specifier if each.operator == ">="]


def test_every_dependency_has_one_lower_bound_and_admits_its_pinned_version():
    for requirement in map(Requirement, LOWERED):
        assert len(lower_bounds(requirement)) == 1, requirement
        assert PINS[requirement.name] in requirement.specifier


def test_the_lower_bounds_for_a_cluster_are_the_versions_that_the_slow_tests_run():
    for requirement in map(Requirement, PROJECT["optional-dependencies"]["cluster"]):
        assert lower_bounds(requirement) == [Version(PINS[requirement.name])], requirement


def test_the_bounds_admit_a_notebooks_libraries():
    """The tokenizers is the newest that sentence-transformers 6.3 can be installed with."""
    usual = {"numba": "0.61.0", "pandas": "2.2.2", "pyarrow": "18.1.0"}
    usual |= {"scikit-learn": "1.6.1", "tokenizers": "0.23.3"}
    allowed = {each.name: each.specifier for each in map(Requirement, LOWERED)}
    assert [name for name, version in usual.items() if version not in allowed[name]] == []
