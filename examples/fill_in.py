"""Stand in for the person who labels: fill in the rounds of an example from its simulation.

Usage: python fill_in.py FOLDER
"""

import sys
from pathlib import Path

import make_customers
import make_messages
import pandas as pd

# Each example's target, and its answers by the column that names a row.
ANSWERS = {
    "left": make_customers.customers(make_customers.UNLABELLED).set_index("customer"),
    "topic": make_messages.messages(make_messages.UNLABELLED).set_index("ticket"),
}

if __name__ == "__main__":
    for file in Path(sys.argv[1]).glob("round-*.xlsx"):
        rows = pd.read_excel(file, engine="openpyxl")
        for target in ANSWERS.keys() & set(rows.columns):
            if rows[target].isna().all():
                truth = ANSWERS[target][target]
                rows[target] = rows[truth.index.name].map(truth)
                rows.to_excel(file, index=False)
