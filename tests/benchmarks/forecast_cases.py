"""Small samples of real data sets, studied as a user would, beside what more labels truly give."""

import pickle
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from fewfit.analysis.forecast_curve import kind_of
from fewfit.analysis.grid import Design, Grid
from fewfit.classifiers.build import build
from fewfit.datasets import catalogue
from fewfit.datasets.prepare import prepare
from fewfit.metrics.definitions import METRICS
from fewfit.protocol.resampling import TooManyFolds
from fewfit.protocol.scoring import score_splits
from fewfit.protocol.splits import make_splits
from fewfit.specs import DatasetSpec, Protocol
from fewfit.study.registry import classifier_spec

HELD_OUT_FILE = Path(__file__).with_name("forecast_held_out.json")
BACKTESTED = [
    *("adult", "spam", "mushroom", "hypothyroid", "sickeuthyroid"),
    *("german", "tictactoe", "bank", "telco"),
]
LEADING_METRICS = [name for name, metric in METRICS.items() if metric.can_lead]
# UCI Bank Marketing (Moro, Cortez and Rita) and IBM's Telco sample: the file and its target.
SAMPLES = {"bank": ("bank.csv", "y"), "telco": ("telco-churn.csv", "Churn")}
TRUTH_DRAWS, TRUTH_TEST_SHARE, TRUTH_TEST_ROWS = 30, 0.3, 1_000


def add_sources(parser):
    parser.add_argument("--mirror", help="a folder laid out like UCI's")
    files = " and ".join(file for file, _ in SAMPLES.values())
    parser.add_argument("--samples", required=True, type=Path, help=f"a folder with {files}")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the simulated scores")


def kept(options, key, compute, *arguments):
    """`compute(*arguments)`, through the cache folder if there is one. Empty it after a change."""
    if options.cache is None:
        return compute(*arguments)
    path = options.cache / f"{key}.pickle"
    if not path.exists():
        options.cache.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(compute(*arguments)))
    return pickle.loads(path.read_bytes())


def load(name, options):
    if name.endswith("-shuffled"):
        table = load(name.removesuffix("-shuffled"), options)
        return replace(table, y=np.random.default_rng(0).permutation(table.y))
    if name not in SAMPLES:
        return catalogue.load(name, mirror=options.mirror)
    file, target = SAMPLES[name]
    return prepare(DatasetSpec(name, path=str(options.samples / file), target=target), [])


def family(name):
    """Sets from one source are held out together."""
    name = name.removesuffix("-shuffled")
    return {"sickeuthyroid": "hypothyroid", "australian": "crx"}.get(name, name)


def sample(table, rows, random):
    """Random rows, with two of each class at least: with fewer, a user gets no study."""
    while True:
        chosen = random.choice(len(table.y), rows, replace=False)
        if np.bincount(table.y[chosen], minlength=table.schema.n_classes).min() >= 2:
            return replace(table, x=table.x[chosen], y=table.y[chosen])


def study(table, classifiers, protocol):
    """A grid for each metric that can lead. The folds are lowered as `fewfit run` lowers them."""
    try:
        splits = make_splits(table, protocol)
    except TooManyFolds as error:
        return study(table, classifiers, replace(protocol, folds=error.works))
    learners = (build(classifier_spec(name)) for name in classifiers)
    scores = [score_splits(learner, table, splits, splits, protocol) for learner in learners]
    counts = np.bincount(table.y)
    tested = np.array([np.bincount(table.y[test], minlength=len(counts)) for test in splits.tests])
    design = Design(protocol.resampling, counts, table.positive, splits.train_counts, tested)
    shape = (len(classifiers), len(splits.tests), len(splits.sizes), protocol.repeats)
    values = {name: np.reshape([each[name] for each in scores], shape) for name in LEADING_METRICS}
    return {
        name: Grid("", name, classifiers, np.array(splits.sizes), array.swapaxes(1, 2), design)
        for name, array in values.items()
    }


def studies_of_samples(table, rows, count, classifiers, repeats, seed):
    for number in range(count):
        random = np.random.default_rng([seed, len(table.y), rows, number])
        protocol = Protocol(repeats=repeats, sizes="powers+full", seed=int(random.integers(2**31)))
        yield study(sample(table, rows, random), classifiers, protocol)


def truth(table, sizes, classifiers, seed):
    """{(metric, classifier, size): the mean score of fresh draws from the whole set}."""
    protocol = Protocol(
        resampling="monte-carlo",
        folds=TRUTH_DRAWS,
        test_fraction=TRUTH_TEST_SHARE,
        max_test=TRUTH_TEST_ROWS,
        repeats=1,
        sizes=sizes,
        seed=seed,
    )
    return {
        (metric, classifier, size): mean
        for metric, grid in study(table, classifiers, protocol).items()
        for classifier, means in zip(classifiers, grid.means, strict=True)
        for size, mean in zip(sizes, means, strict=True)
    }


def kind(classifier):
    return kind_of(asdict(classifier_spec(classifier)))
