"""Write the tutorials' tables. The customers are simulated: none of them exists.

Usage: python examples/make_customers.py
"""

from pathlib import Path

import numpy as np
import pandas as pd

LABELLED, NEW, UNLABELLED = 200, 8, 1_500


def customers(count: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    contract = random.choice(["monthly", "one year", "two years"], count, p=[0.5, 0.3, 0.2])
    months = random.integers(1, 61, count)
    bill = random.normal(55, 18, count).clip(15).round(2)
    calls = random.poisson(1.3, count)
    # People leave when they are free to, are new, pay much, or have had trouble.
    log_odds = 2 * (contract == "monthly") - 0.05 * months + 0.03 * bill + 0.7 * calls - 3.2
    left = random.random(count) < 1 / (1 + np.exp(-log_odds))
    return pd.DataFrame(
        {
            "customer": [f"C-{number}" for number in random.permutation(9000)[:count] + 1000],
            "contract": contract,
            "months": months,
            "monthly bill": bill,
            "support calls": calls,
            "region": random.choice(["north", "east", "south", "west"], count),
            "left": np.where(left, "yes", "no"),
        }
    )


if __name__ == "__main__":
    table, folder = customers(LABELLED + NEW), Path(__file__).parent
    table[:LABELLED].to_csv(folder / "customers.csv", index=False)
    table[LABELLED:].drop(columns="left").to_csv(folder / "new-customers.csv", index=False)
    customers(UNLABELLED).drop(columns="left").to_csv(folder / "all-customers.csv", index=False)
