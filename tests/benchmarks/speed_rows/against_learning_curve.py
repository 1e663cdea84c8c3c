"""Four classifiers against scikit-learn's `learning_curve` with its nearest estimator.

Ionosphere is numeric and complete, so scikit-learn needs no preprocessing. Both sides score their
predictions: scikit-learn by AUC (of the draw too, which it always does), fewfit by every metric.
"""

import warnings

from fewfit.datasets.catalogue import load
from fewfit.protocol.scoring import score_splits
from fewfit.protocol.splits import make_splits
from fewfit.specs import Protocol
from speed_rows.lines import faster, memory
from speed_rows.measuring import cpu_seconds, isolated, learner

PROTOCOL = Protocol(max_size=64)
NEAREST = {
    "W-RF40": "sklearn.ensemble.RandomForestClassifier",
    "W-J48": "sklearn.tree.DecisionTreeClassifier",
    "W-Log100": "sklearn.linear_model.LogisticRegression",
    "W-NB-NS": "sklearn.naive_bayes.GaussianNB",
}
PARAMS = {"W-RF40": {"n_estimators": 40}}


def peer_seconds(table, splits, repeats):
    # Imported here, to keep it out of the other side's memory.
    from sklearn.model_selection import learning_curve

    from fewfit.classifiers.adapters.importing import make_estimator

    def run(estimator, count):
        # Unshuffled, it trains on the first rows of each list, which are fewfit's draws.
        folds = [(shuffle, splits.tests[0]) for shuffle in splits.shuffles[0, :count]]
        learning_curve(
            estimator, table.x, table.y, train_sizes=splits.sizes, cv=folds, scoring="roc_auc"
        )

    warnings.simplefilter("ignore")
    estimators = {name: make_estimator(NEAREST[name], PARAMS.get(name, {})) for name in NEAREST}
    return _warm_times(run, estimators, repeats)


def own_seconds(table, splits, repeats):
    def run(classifier, count):
        chosen = [split for split in splits if split.fold == 0 and split.repeat < count]
        score_splits(classifier, table, splits, chosen, PROTOCOL)

    return _warm_times(run, {name: learner(name) for name in NEAREST}, repeats)


def _warm_times(run, classifiers, repeats):
    for classifier in classifiers.values():
        run(classifier, 1)
    return {name: cpu_seconds(run, each, repeats) for name, each in classifiers.items()}


def measure(options):
    table = load("ionosphere", mirror=options.mirror)
    inputs = table, make_splits(table, PROTOCOL), 1 if options.smoke else PROTOCOL.repeats
    isolated(own_seconds, *inputs)  # compiling must add nothing to the peak memory
    (peer, peer_peak), (own, own_peak) = (isolated(f, *inputs) for f in (peer_seconds, own_seconds))
    for name, estimator in NEAREST.items():
        title = f"{name} up to 64 rows against `learning_curve`"
        yield faster(title, peer[name], own[name], 30, f"{estimator.split('.')[-1]}, ionosphere")
    yield memory("the four against `learning_curve`, peak memory", peer_peak, own_peak)
