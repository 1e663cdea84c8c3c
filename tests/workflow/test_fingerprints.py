"""What a user's estimator depends on. test_reruns.py follows such changes through a whole run."""

import ast
import sys
from pathlib import Path

import pytest
import sklearn

from fewfit.fingerprints import identity, user_code
from fewfit.sources import module_digests
from fewfit.specs import ClassifierSpec
from fewfit.study.registry import classifier_spec, groups
from support import ROOT


def key(estimator, start):
    identity.checksum.cache_clear()
    return identity.of_classifier(ClassifierSpec("a", estimator=estimator), start).key


@pytest.fixture
def own_code(tmp_path, monkeypatch):
    # Importing a user's file puts its folder on the path, and other tests have a mine.py too.
    monkeypatch.setattr(
        sys, "path", [each for each in sys.path if not Path(each, "mine.py").exists()]
    )
    files = {
        "models/mine.py": "import sklearn.svm, sibling\ndef f():\n    from tools import deep",
        "models/sibling.py": "import mine",
        "models/unused.py": "",
        "tools/__init__.py": "",
        "tools/deep.py": "from .deeper import thing",
        "tools/deeper.py": "thing = 1",
        "tools/unused.py": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.mark.parametrize(
    ("edited", "counts"),
    [
        ("models/mine.py", True),
        ("models/sibling.py", True),
        ("tools/__init__.py", True),
        ("tools/deeper.py", True),
        ("models/unused.py", False),
        ("tools/unused.py", False),
    ],
)
@pytest.mark.parametrize("by_path", [True, False])
def test_imported_files_count_and_no_others(own_code, edited, counts, by_path):
    if not by_path and edited == "models/sibling.py":
        counts = False  # a module's folder is not on the path, so it could not import this
    estimator = f"{own_code}/models/mine.py:Mine" if by_path else "models.mine.Mine"
    before = key(estimator, own_code)
    with (own_code / edited).open("a") as file:
        file.write("\nchanged = True\n")
    assert (key(estimator, own_code) != before) == counts


def test_libraries_count_by_version_and_are_not_read(own_code):
    code = user_code.code_behind(f"{own_code}/models/mine.py:Mine", own_code)
    assert code.libraries == {"sklearn": sklearn.__version__}
    assert all(path.is_relative_to(own_code) for path in code.files)


@pytest.mark.parametrize("group", ["classic", "paper"])
def test_registered_classifiers_depend_on_their_library(group, tmp_path):
    for name in groups()[group]:
        found = identity.of_classifier(classifier_spec(name), tmp_path)
        assert list(found.libraries) == ["sklearn" if group == "classic" else "numba"]


def test_the_pattern_for_imports_finds_all_that_python_does():
    for path in (ROOT / "workflow" / "fewfit").rglob("[!_]*.py"):
        module = ".".join(path.relative_to(ROOT / "workflow").with_suffix("").parts)
        found = {*module_digests([module]), "fewfit.classifiers.names"}  # which never counts
        for node in ast.parse(path.read_text()).body:
            if isinstance(node, ast.ImportFrom):
                assert not node.level, f"{module} has a relative import"
                for name in node.module, *(f"{node.module}.{each.name}" for each in node.names):
                    if (ROOT / "workflow" / f"{name.replace('.', '/')}.py").is_file():
                        assert name in found, f"{module} imports {name}"
