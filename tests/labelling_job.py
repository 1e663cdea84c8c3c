"""A table that is labelled round by round with `fewfit next`, in this process."""

import numpy as np
import pandas as pd

from fewfit.cli import main
from fewfit.datasets.prepare import prepare
from fewfit.specs import DatasetSpec


def patients(rows=300, seed=0):
    random = np.random.default_rng(seed)
    ill = random.random(rows) < 0.3
    return pd.DataFrame(
        {
            "id": [f"P{number:04}" for number in random.permutation(rows)],
            "age": (random.normal(50, 10, rows) + 10 * ill).round(1),
            "dose": (random.normal(2, 1, rows) + 1.5 * ill).round(2),
            "ward": random.choice(["north", "south", "east"], rows),
            "state": np.where(ill, "ill", "well"),
        }
    )


def fill(file, labels, target="state"):
    """Type into a round as a program would. `labels` gives them, from the round's lines."""
    is_csv = file.suffix == ".csv"
    lines = (pd.read_csv if is_csv else pd.read_excel)(file, dtype=str, keep_default_na=False)
    lines[target] = labels(lines)
    (lines.to_csv if is_csv else lines.to_excel)(file, index=False)
    return lines


def command(capsys, *arguments, status=0):
    found = main([*map(str, arguments)])
    said = " ".join("".join(capsys.readouterr()).split())
    assert found == status and "Traceback" not in said, said
    return said


class Job:
    def __init__(self, folder, capsys, frame=None, known=None):
        """`known` marks the rows whose label is in the table. Without it there is no target."""
        self.frame = patients() if frame is None else frame
        self.data, self.labels, self._capsys = folder / "table.csv", folder / "labels", capsys
        given = self.frame.drop(columns="state")
        if known is not None:
            given["state"] = self.frame["state"].where(known)
        given.to_csv(self.data, index=False)

    def command(self, name, *options):
        flags = ["--target", "state", "--labels", str(self.labels), *map(str, options)]
        flags += ["--format", "csv"] * (name == "next")
        status = main([name, str(self.data), *flags])
        self.said = "".join(self._capsys.readouterr())
        return status

    def next(self, *options):
        """The new round, with its true labels in it but not yet saved."""
        assert self.command("next", *options) == 0, self.said
        asked = pd.read_csv(self.rounds()[-1], dtype=str, keep_default_na=False)
        assert (asked["state"] == "").all()
        heights = [1 + "".join(map(str, row)).count("\n") for row in self.frame.to_numpy()]
        places = np.cumsum(heights).searchsorted(asked["row"].astype(int) - 1)
        return asked.assign(state=self.frame["state"].to_numpy()[places])

    def refusal(self, *options):
        before, rounds = self.files(), self.rounds()
        before.pop("labels.sqlite", None)  # which keeps the rounds that can be read
        assert self.command("next", *options) == 1
        assert self.files().items() >= before.items() and self.rounds() == rounds
        assert "Traceback" not in self.said
        return self.said

    def save(self, filled, **how):
        filled.to_csv(self.rounds()[-1], index=False, **how)
        return filled

    def rounds(self):
        return sorted(self.labels.glob("round-???.csv"))

    def files(self):
        return {path.name: path.read_bytes() for path in self.labels.glob("*")}

    def table(self, **options):
        spec = DatasetSpec("t", str(self.data), target="state", labels=str(self.labels), **options)
        return prepare(spec, [])

    def read(self, **options):
        """Each labelled row's label, as fewfit reads them."""
        table = self.table(**options)
        return dict(zip(table.row_numbers, np.array(table.schema.classes)[table.y], strict=True))


def labels_in(*rounds):
    lines = pd.concat(rounds)
    return {
        int(row): label for row, label in zip(lines["row"], lines["state"], strict=True) if label
    }
