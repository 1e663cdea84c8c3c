"""Stand in for the person who labels: fill in a tutorial's rounds from the simulation.

Usage: python fill_in.py FOLDER
"""

import sys
from pathlib import Path

import pandas as pd
from make_customers import UNLABELLED, customers

if __name__ == "__main__":
    left = customers(UNLABELLED).set_index("customer")["left"]
    for file in Path(sys.argv[1]).glob("round-*.csv"):
        rows = pd.read_csv(file)
        if rows["left"].isna().all():
            rows.assign(left=rows["customer"].map(left)).to_csv(file, index=False)
