import pytest

import fewfit
from decision_tables import orders
from fewfit.cli import main


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("orders")
    orders(300).drop(columns="chance").to_csv(folder / "train.csv", index=False)
    path = folder / "orders.fewfit"
    assert main(["fit", str(folder / "train.csv"), "--target", "late", "--out", str(path)]) == 0
    return path


@pytest.fixture(scope="session")
def loaded(model):
    return fewfit.load(model)
