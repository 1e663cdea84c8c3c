import re
import tomllib

import pytest
import yaml

from fewfit.errors import InputError
from fewfit.study import registry
from fewfit.study.config import parse_study
from fewfit.study.config_file import read_config
from fewfit.study.names import name_from_file
from fewfit.study.options import check_options
from support import ROOT


def parse(text, start):
    (start / "a.csv").touch()
    (start / "mine.py").touch()
    return parse_study(yaml.safe_load(text), start)


def test_the_shipped_config_states_the_defaults(tmp_path):
    assert parse_study(read_config(ROOT / "config.yaml"), tmp_path) == parse_study({}, tmp_path)


def test_groups():
    groups = registry.groups()
    published = (ROOT / "resources/paper/summary.csv").read_text().splitlines()[1:]
    assert sorted(groups["paper"]) == sorted(line.split(",")[0] for line in published)
    assert groups["default"] == [*groups["paper"], "FewFit"]


@pytest.mark.parametrize("name", registry.groups()["default"])
def test_registered_options_are_valid_and_described(name):
    spec = registry.classifier_spec(name)
    assert check_options(spec.algorithm, spec.params) == spec.params
    assert spec.family and spec.citation and spec.linear is not None


def test_a_name_stands_for_a_list_and_counts_once(tmp_path):
    study = parse("{datasets: paper, classifiers: [W-J48, paper, W-J48]}", tmp_path)
    assert len(study.datasets) == 17
    assert len(study.classifiers) == 23
    assert study.classifiers[0].name == "W-J48"


def test_definitions_build_on_each_other(tmp_path):
    study = parse(
        """
        classifiers:
          - {name: relay, early: C4.5, late: RF200, switch_after: 16}
          - {name: RF200, base: W-RF40, params: {trees: 200}}
          - {name: C4.5, base: W-J48}
          - {name: svm, estimator: sklearn.svm.SVC, params: {C: 1e-3}, timeout: 5}
          - {name: mine, estimator: "mine.py:Mine"}
        """,
        tmp_path,
    )
    relay, forest, tree, svm, mine = study.classifiers
    assert (forest.algorithm, forest.params) == ("forest", {"trees": 200})
    assert (relay.early, relay.late, relay.switch_after) == (tree, forest, 16)
    assert svm.params == {"C": 0.001}
    assert mine.estimator == f"{tmp_path}/mine.py:Mine"


def test_values_from_the_command_line_arrive_as_text(tmp_path):
    protocol = {"folds": "3", "sizes": ["8", "4"], "max_size": "null"}
    study = parse_study({"protocol": protocol, "mirror": "null"}, tmp_path)
    assert (study.protocol.folds, study.protocol.sizes) == (3, [4, 8])
    assert study.protocol.max_size is None and study.mirror is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dataset: sonar", 'unknown key "dataset". Did you mean "datasets"?'),
        ("protocol: {fold: 3}", 'protocol: unknown key "fold". Did you mean "folds"?'),
        ("protocol: {folds: 1}", "protocol.folds: should be greater than or equal to 2, not 1."),
        ("protocol: {folds: 2.5}", "protocol.folds: should be a valid integer"),
        ("protocol: {repeats: yes}", "protocol.repeats: should be a number, not true."),
        ("protocol: {sizes: [1, 2]}", "protocol.sizes: should be powers, powers+full or a list"),
        ("protocol: {sizes: [8], max_size: 4}", "protocol.max_size: 4 is below"),
        ("folds: 3", 'unknown key "folds". It belongs under `protocol`.'),
        ("classifiers: W-BN, W-J48", "classifiers: a list goes in brackets: [W-BN, W-J48]."),
        ("protocol: 3", "protocol: should be keys and values, not 3."),
        ("batch: folds", "batch: should be 'shared', 'dataset', 'fold' or 'split', not 'folds'."),
        ("datasets: []", "datasets: "),
        ("datasets: sonnar", 'datasets: no data set is named "sonnar". Did you mean "sonar"?'),
        ("datasets: [{name: a, path: a.csv}]", "datasets[a].target: is missing."),
        ("datasets: [{name: a, path: b.csv, target: y}]", "datasets[a].path: there is no file"),
        ("datasets: [{name: ../a, path: a.csv, target: y}]", "datasets[../a].name: '../a' is not"),
        (
            "datasets: [{name: a, path: a.csv, target: y, positive: yes}]",
            "datasets[a].positive: YAML reads this word as true. Put it in quotes.",
        ),
        ("datasets: [wine, {name: Wine, path: a.csv, target: y}]", 'datasets: "Wine" is defined'),
        ("classifiers: w-j48", 'classifiers: no classifier is named "w-j48". Did you mean "W-J48"'),
        ("classifiers: [{name: a}]", "classifiers[a]: give exactly one of"),
        ("classifiers: [{name: a, base: a}]", "classifiers[a]: a -> a goes in a circle."),
        ("classifiers: [{name: a, early: W-BN}]", "classifiers[a]: early, late and switch_after"),
        ("classifiers: [{name: a, estimator: SVC}]", "classifiers[a]: estimator: should be like"),
        ("classifiers: [{name: W-J48, base: W-BN}]", 'classifiers[W-J48]: "W-J48" is a built-in'),
        (
            "classifiers: [{name: a, base: W-RF40, params: {tree: 2}}]",
            'classifiers[a]: the algorithm forest has no option "tree". Did you mean "trees"?',
        ),
        (
            "classifiers: [{name: a, base: W-RF40, tune: {trees: [5, 0]}}]",
            "classifiers[a]: trees: should be greater than or equal to 1, not 0.",
        ),
        (
            "classifiers: [{name: a, base: W-BN}, {name: a, base: W-J48}]",
            'classifiers: "a" is defined twice',
        ),
        ("metrics: AUC", 'metrics: no metric is named "AUC". Did you mean "auc"?'),
        ("metrics: [recall, auc]", "metrics: recall cannot come first"),
        ("{metrics: f1, protocol: {resampling: leave-one-out}}", "metrics: f1 is biased"),
        ("target_score: 90", "target_score: should be a fraction such as 0.9, not 90."),
        ("mirror: nowhere", "mirror: there is no folder"),
        ("results: a.csv", "results: "),
    ],
)
def test_a_fault_is_named_by_its_key(text, message, tmp_path):
    with pytest.raises(InputError) as refusal:
        parse(text, tmp_path)
    assert str(refusal.value).startswith(message)
    assert "\n" not in str(refusal.value)
    assert refusal.value.key[0] in yaml.safe_load(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("batch: fold\nbatch: split", 'line 2: the key "batch" occurs twice'),
        ("datasets: [a\nb: c", "line 2: "),
        ("- a", "should be keys and values"),
        ("", "it has no settings"),
        ("# datasets: paper", "it has no settings"),
    ],
)
def test_a_faulty_file_is_named_with_its_line(text, message, tmp_path):
    (tmp_path / "study.yaml").write_text(text)
    with pytest.raises(InputError, match=f"study.yaml.*{message}"):
        read_config(tmp_path / "study.yaml")


AS_PEOPLE_WRITE = """
datasets: [{name: 007, path: a.csv, target: 2024-01-31, positive: 010, drop: [1.10, 1_0, 12:30]}]
classifiers:
  - name: 1.10
    estimator: sklearn.linear_model.LogisticRegression
    params: {max_iter: 1e3, C: 1e-2, tol: 1e0, random_state: 010, solver: "010"}
protocol: {seed: 010, test_fraction: 0.50}
"""


def test_yaml_is_read_as_it_was_meant(tmp_path):
    (tmp_path / "a.csv").touch()
    (tmp_path / "mine.yaml").write_text(AS_PEOPLE_WRITE)
    study = parse_study(read_config(tmp_path / "mine.yaml"), tmp_path)
    (data,), (mine,) = study.datasets, study.classifiers
    assert (data.name, data.target, data.positive) == ("007", "2024-01-31", "010")
    assert (data.drop, mine.name) == (["1.10", "12:30", "1_0"], "1.10")
    assert list(map(repr, mine.params.values())) == ["1000", "0.01", "1.0", "10", "'010'"]
    assert (study.protocol.seed, study.protocol.test_fraction) == (10, 0.5)


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("sales 2024 (été).csv", "sales-2024-ete"),
        ("churn.csv.gz", "churn"),
        ("a;b 'c'.xlsx", "a-b-c"),
        ("数据.csv", "data"),
    ],
)
def test_a_name_is_derived_from_the_file(file, name):
    assert name_from_file(file) == name


def test_the_conda_environment_has_the_pinned_version_of_every_dependency():
    pins = (ROOT / "envs/requirements.txt").read_text().splitlines()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    needed = project["dependencies"] + project["optional-dependencies"]["text"]
    in_jobs = {re.match(r"[\w-]+", name)[0] for name in needed} - {"snakemake"}
    listed = yaml.safe_load((ROOT / "envs/fewfit.yaml").read_text())["dependencies"][-1]["pip"]
    assert listed == [pin for pin in pins if pin.partition("==")[0] in in_jobs]
