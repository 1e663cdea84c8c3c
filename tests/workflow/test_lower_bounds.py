"""Every dependency has a lower bound, and some test runs on that very version."""

from packaging.requirements import Requirement
from packaging.version import Version

from lowest_versions import PROJECT
from support import ROOT

LINES = (ROOT / "envs" / "requirements.txt").read_text().splitlines()
PINS = dict(line.split("==") for line in LINES if not line.startswith("#"))


def lower_bounds(requirement):
    return [Version(each.version) for each in requirement.specifier if each.operator == ">="]


def test_every_dependency_has_one_lower_bound_and_admits_its_pinned_version():
    for requirement in map(Requirement, PROJECT["dependencies"]):
        assert len(lower_bounds(requirement)) == 1, requirement
        assert PINS[requirement.name] in requirement.specifier


def test_the_lower_bounds_of_an_extra_are_the_versions_that_the_slow_tests_run():
    for extra in PROJECT["optional-dependencies"].values():
        for requirement in map(Requirement, extra):
            assert lower_bounds(requirement) == [Version(PINS[requirement.name])], requirement
