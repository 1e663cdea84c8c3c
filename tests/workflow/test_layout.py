"""The shape of the package. `make lint` checks the direction of its imports."""

import ast
import pickle
from importlib import import_module
from importlib.util import resolve_name
from typing import get_type_hints

import pytest

from fewfit.classifiers.learner import algorithm_module
from fewfit.classifiers.names import ALGORITHMS, HOME, RECORDS, module_of
from fewfit.fingerprints.identity import of_classifier
from fewfit.locations import PACKAGE
from fewfit.moved import MOVED
from fewfit.sources import file_of
from fewfit.specs import ClassifierSpec


def test_a_package_hands_on_no_names():
    """`sources.py` does not follow an import through one, so fingerprints would miss it."""
    with_code = set()
    for path in PACKAGE.rglob("__init__.py"):
        tree = ast.parse(path.read_text())
        assert ast.get_docstring(tree), path
        if len(tree.body) > 1:
            with_code.add(path.parent)
    assert with_code == {PACKAGE, PACKAGE / "cli"}


def test_every_algorithm_has_a_name():
    modules = (PACKAGE / "classifiers" / "algorithms").rglob("*.py")
    algorithms = {path for path in modules if "\nCOMPLEXITY_UNIT" in path.read_text()}
    assert algorithms == {file_of(module_of(name)) for name in ALGORITHMS}


def test_every_part_of_a_model_has_a_stored_name():
    def parts(kind):
        if hasattr(kind, "_fields"):
            yield f"{kind.__module__}.{kind.__name__}"
            for field in get_type_hints(kind).values():
                yield from parts(field)

    found = {part for name in ALGORITHMS for part in parts(algorithm_module(name).Model)}
    assert found == {f"{HOME}.{place}" for place in RECORDS.values()}


@pytest.mark.parametrize(
    "origin", [{"algorithm": "forest"}, {"estimator": "fewfit.estimators.Forest"}]
)
def test_the_table_of_names_is_in_no_fingerprint(origin, tmp_path):
    files = of_classifier(ClassifierSpec("a", **origin), tmp_path).files
    assert str(file_of(module_of("forest"))) in files
    assert str(file_of("fewfit.classifiers.names")) not in files


@pytest.mark.parametrize("package", MOVED)
def test_an_old_name_gives_the_very_module_at_its_new_place(package):
    for old, place in MOVED[package].items():
        module = import_module(f"{package}.{old}")
        assert module is import_module(place, package)
        assert module.__spec__.name == module.__name__ == resolve_name(place, package)


def test_an_old_name_is_read_but_never_written():
    kind = pickle.loads(b"cfewfit.study.values\nClassifierSpec\n.")
    assert kind is ClassifierSpec and b"values" not in pickle.dumps(kind)
    with pytest.raises(ModuleNotFoundError):
        import_module("fewfit.study.nothing")
