"""Make orders.csv: a made-up shop, in which the reason for returns changes halfway through."""

from pathlib import Path

import numpy as np
import pandas as pd

ORDERS, CHANGE = 2_000, 1_200


def orders():
    random = np.random.default_rng(0)
    price = random.lognormal(3.5, 0.6, ORDERS).round(2)
    channel = random.choice(["shop", "web", "phone"], ORDERS, p=[0.4, 0.4, 0.2])
    days = random.integers(1, 10, ORDERS)
    # At first dear web orders come back. Later it is those that were slow to arrive.
    early = 3 * np.log(price / 40) + 3 * (channel == "web") - 1.5
    odds = np.where(np.arange(ORDERS) < CHANGE, early, 1.1 * (days - 6))
    return pd.DataFrame(
        {
            "placed": pd.date_range("2024-01-01", periods=ORDERS, freq="4h").astype(str),
            "price": price,
            "channel": channel,
            "delivery_days": days,
            "returned": np.where(random.logistic(size=ORDERS) < odds, "yes", "no"),
        }
    )


if __name__ == "__main__":
    orders().to_csv(Path(__file__).with_name("orders.csv"), index=False)
