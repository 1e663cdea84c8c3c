"""What a job adds to a scikit-learn estimator's own fit and predict, for one split of 32 rows.

Usage: python tests/benchmarks/estimator_overhead.py [--mirror FOLDER] [DATASET ...]

The job's time holds everything: preprocessing, seeding, thread limits and all the metrics. The bare
time is one fit and one predict_proba (or decision_function) on the same, already prepared, arrays.
"""

import argparse
import time
import warnings

import numpy as np
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from fewfit.classifiers.adapters.preprocessing import learn_preprocessing
from fewfit.classifiers.build import from_estimator
from fewfit.datasets.catalogue import load
from fewfit.jobs.memory import keep_freed_memory
from fewfit.protocol.scoring import score_splits
from fewfit.protocol.splits import make_splits
from fewfit.specs import Protocol

PROTOCOL = Protocol(sizes=[32], draws="stratified")
ROUNDS = 5
ESTIMATORS = {
    "logistic": LogisticRegression(),
    "tree": DecisionTreeClassifier(),
    "bayes": GaussianNB(),
    "5-NN": KNeighborsClassifier(),
    "SVC": SVC(),
    "pipeline": make_pipeline(MinMaxScaler(), LogisticRegression()),
    "forest-3": RandomForestClassifier(3),
}


keep_freed_memory()  # as a training job does


def bare_seconds(estimator, table, splits, chosen):
    total = 0.0
    for split in chosen:
        x, y = table.x[splits.draw(split)], table.y[splits.draw(split)]
        steps = learn_preprocessing(x, table.schema)
        x, test = steps.apply(x), steps.apply(table.x[splits.tests[split.fold]])
        model = clone(estimator)
        start = time.process_time()
        model.fit(x, y)
        (model.predict_proba if hasattr(model, "predict_proba") else model.decision_function)(test)
        total += time.process_time() - start
    return total


def job_seconds(learner, table, splits, chosen):
    start = time.process_time()
    scores = score_splits(learner, table, splits, chosen, PROTOCOL)
    seconds = time.process_time() - start
    assert set(scores["status"]) == {"ok"}
    return seconds


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("datasets", nargs="*", default=["wdbc", "tictactoe-enumerated"])
    parser.add_argument("--mirror")
    arguments = parser.parse_args()
    print(f"{'data set':22}{'estimator':13}{'bare ms':>8}{'job ms':>8}{'more':>7}{'ratio':>7}")
    for name in arguments.datasets:
        table = load(name, mirror=arguments.mirror)
        splits = make_splits(table, PROTOCOL)
        chosen = [split for split in splits if split.fold == 0]
        for label, estimator in ESTIMATORS.items():
            learner = from_estimator(estimator)
            rounds = [
                (
                    bare_seconds(estimator, table, splits, chosen),
                    job_seconds(learner, table, splits, chosen),
                )
                for _ in range(ROUNDS)
            ]
            milliseconds = np.array(rounds) * 1000 / len(chosen)
            bare = np.median(milliseconds[:, 0])
            job = bare + np.median(np.diff(milliseconds))  # paired, since the machine's pace drifts
            print(f"{name:22}{label:13}{bare:8.2f}{job:8.2f}{job - bare:7.2f}{job / bare:7.2f}")


if __name__ == "__main__":
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        main()
