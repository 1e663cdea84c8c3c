"""Run by a Python that has ASReview: its default model on one review, as JSON.

Usage: python asreview_peer.py REVIEW.csv.gz order|seconds ROWS [ROWS ...]

Each ROWS is a JSON list of the rows that have a label. `order` reads on from there, ten rows at a
time, and `seconds` is the CPU time to fit and rank once, with the features already made.
"""

import json
import sys
import time
import warnings

import asreview
import numpy as np
import pandas as pd
from asreview.models.models import get_ai_config


def main(path, wanted, *starts):
    frame = pd.read_csv(path, keep_default_na=False)
    y = (frame.included == "yes").to_numpy(int)
    cycle = asreview.ActiveLearningCycle.from_meta(get_ai_config()["value"])
    cycle.n_query, features = 10, cycle.transform(frame)

    def order(rows):
        run = asreview.Simulate(features, y, cycle, skip_transform=True, print_progress=False)
        run.label(rows)
        run.review()
        return run._results.record_id.astype(int).tolist()

    def seconds(rows):
        start, rest = time.process_time(), np.delete(np.arange(len(y)), rows)
        for _ in range(10):
            cycle.fit(features[rows], y[rows]).rank(features[rest])
        return (time.process_time() - start) / 10

    work = {"order": order, "seconds": seconds}[wanted]
    print(json.dumps([work(json.loads(rows)) for rows in starts]))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main(*sys.argv[1:])
