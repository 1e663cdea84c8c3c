"""A small stream of dictionaries. As a script, this stores a pickle of each stream learner."""

import json
import pickle
import sys

import numpy as np

from support import ROOT


def orders_of_a_shop(count):
    random, rows = np.random.default_rng(0), []
    for _ in range(count):
        price, shop = round(random.lognormal(3), 2), str(random.choice(["north", "south", "web"]))
        returned = random.random() < (0.9 if shop == "web" else 0.02 + 0.2 * (price > 40))
        rows.append(({"price": price, "shop": shop}, "returned" if returned else "kept"))
    return rows


def run(model, rows):
    said = []
    for row, label in rows:
        said.append(model.predict_proba_one(row))
        model.learn_one(row, label)
    return said


if __name__ == "__main__":
    import fewfit
    from fewfit.study.registry import groups

    folder = ROOT / "tests" / "stored" / sys.argv[1]
    folder.mkdir()  # a set that exists is never written again
    rows = orders_of_a_shop(460)
    stored = {"rows": rows[210:]}
    for name in groups()["stream"]:
        run(model := fewfit.stream(name), rows[:210])
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(model))
        stored[name] = run(model, rows[210:215])
    (folder / "next.json").write_text(json.dumps(stored) + "\n")
