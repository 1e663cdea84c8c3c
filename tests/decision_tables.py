"""A simulated table in which two columns matter, and a model of it, for the tests of decisions."""

import numpy as np
import pandas as pd
from scipy.special import expit

import fewfit
from text_tables import command


def orders(rows, seed=0, strength=1.0):
    """`chance` is each row's true probability of being late."""
    random = np.random.default_rng(seed)
    kilos, route = random.normal(20, 5, rows).round(1), random.choice(["air", "road", "sea"], rows)
    chance = expit(strength * ((kilos - 20) / 3 + 2.5 * (route == "sea") - 2))
    return pd.DataFrame(
        {
            "order id": [f"A{seed}-{row}" for row in range(rows)],
            "weight": [f"{each} kg" for each in kilos],
            "route": route,
            "clerk": random.choice(["north", "south"], rows),
            "price": random.normal(50, 9, rows).round(2),
            "late": np.where(random.random(rows) < chance, "yes", "no"),
            "chance": chance,
        }
    )


def trained(frame, **keys):
    return fewfit.fit(frame.drop(columns="chance", errors="ignore"), target="late", **keys)


def fitted(capsys, frame, *options, name="model.fewfit"):
    """In the working directory."""
    frame.drop(columns="chance", errors="ignore").to_csv("train.csv", index=False)
    command(capsys, "fit", "train.csv", "--target", "late", "--out", name, *options)
    return name
