"""Are the figures of a labelling job true? It labels real tables in rounds of 20, as `next` asks.

Usage: python tests/benchmarks/estimates.py --mirror FOLDER [--jobs 10] [--seed 1000]

The truth is the model's score on the rows that were left. It takes the tables of choosing.py that
have over 650 rows.
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
from choosing import named_tables
from threadpoolctl import threadpool_limits

from fewfit.analysis.chosen_forecast import FAST_STEP, SLOW_STEP
from fewfit.classifiers.learner import for_texts_of
from fewfit.datasets.informed import informed, names_of
from fewfit.datasets.pool import Pool
from fewfit.labelling.choose import next_batch
from fewfit.labelling.estimate import CHOOSER, WholeTableScorer, can_estimate
from fewfit.metrics.compute import measure
from fewfit.models.thresholds import OnHeldOut, OnWholeTable
from fewfit.models.training import train_model
from fewfit.study.registry import classifier_spec

ROUND, JUDGED, METRICS, RECALL = 20, (60, 120, 240), ["auc", "accuracy"], 0.8
MOST_ERROR, COVERAGE = 4, (85, 98)


def rounds(table, seed, most=JUDGED[-1]):
    """After each round that can be scored: which rows have a label, and the table of those."""
    y, at_random = np.full(len(table.y), -1), np.zeros(len(table.y), bool)
    task, has_text = replace(table.task, names=names_of(table)), bool(table.schema.texts)
    for _ in range(most // ROUND):
        batch = next_batch(lambda rows: (table.x[rows], task), y, y >= 0, ROUND, seed, has_text)
        y[batch.rows], at_random[batch.rows] = table.y[batch.rows], batch.at_random
        if (known := y >= 0).sum() >= JUDGED[0] and len(set(y[known])) > 1:
            whole = replace(table, y=y, row_numbers=np.arange(len(y)))
            asked = SimpleNamespace(asked_in=1 * known, at_random=at_random, searched=known & False)
            if can_estimate(part := Pool(None, whole, asked, None).labelled(known)):
                yield known, part


def job(table, seed):
    """A row for each judged number of labels and each metric."""
    for known, part in rounds(table, seed):
        if known.sum() in JUDGED:
            yield from judge(table, known, part, seed)


def predicted(table, part, seed):
    """[row, class] for every row of the table, by the model that `fewfit fit` makes of the part."""
    part = informed(part)
    model = for_texts_of(CHOOSER.fit(part.x, part.y, part.task, seed), table.schema)
    said = np.zeros((len(table.y), table.schema.n_classes))
    known = [table.schema.classes.index(name) for name in part.schema.classes]
    said[:, known] = model.predict(table.x).probabilities
    return said


def judge(table, known, part, seed):
    rest, scorer = np.flatnonzero(~known), WholeTableScorer(part, seed)
    said = predicted(table, part, seed)[rest]
    truth = measure(table.y[rest], said[None], said[None], 1)
    extra = {}
    if table.schema.n_classes == 2:
        plain = train_model(classifier_spec("FewFit"), replace(part, others=None), seed).held_out
        scores = said[table.y[rest] == part.positive, part.positive]
        threshold = OnWholeTable(scorer.whole_table(CHOOSER)[0]).threshold_for(RECALL)
        extra["recall"] = 100 * (scores >= threshold).mean()
        if len(plain.scores):
            extra["plain recall"] = 100 * (scores >= OnHeldOut(plain).threshold_for(RECALL)).mean()
            both = np.column_stack([1 - plain.scores, plain.scores])[None]
            extra["plain"] = measure(plain.is_positive * 1, both, both, 1)
    plain = extra.pop("plain", None)
    for now in scorer.scores(CHOOSER, METRICS):
        true = truth[now.metric][0]
        yield extra | {
            "labels": now.labels,
            "metric": now.metric,
            "truth": 100 * true,
            "bias": 100 * (now.mean - true),
            "error": 100 * abs(now.mean - true),
            "coverage": 100.0 * (now.low <= true <= now.high),
            "too hopeful": 100.0 * (now.low > true),
            "width": 100 * (now.high - now.low),
            "plain bias": 100 * (plain[now.metric][0] - true) if plain else np.nan,
            "gain": 100 * now.gain(2 * now.labels),
            "slow": 100 * now.gain(2 * now.labels, SLOW_STEP),
            "fast": 100 * now.gain(2 * now.labels, FAST_STEP),
        }


def jobs_of(seeds, entry):
    group, name, table = entry
    with threadpool_limits(1):
        found = ((seed, row) for seed in seeds for row in job(table, seed))
        return [{"group": group, "dataset": name, "seed": seed} | row for seed, row in found]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--mirror", required=True)
    parser.add_argument("--jobs", type=int, default=10, help="on each table")
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    work = partial(jobs_of, range(options.seed, options.seed + options.jobs))
    large = [entry for entry in named_tables(options.mirror) if len(entry[2].y) > 650]
    with ProcessPoolExecutor(options.workers) as workers:
        found = pd.DataFrame(row for rows in workers.map(work, large) for row in rows)
    later = found.groupby(["dataset", "seed", "metric"])["truth"].shift(-1)
    found["real gain"] = later - found["truth"]
    inside = found["real gain"].between(found["slow"], found["fast"])
    found["gain coverage"] = (100.0 * inside).where(later.notna())
    shown = found.drop(columns=["seed", "slow", "fast"])
    main_case = shown[(shown["metric"] == "auc") & (shown["labels"] == 120)]
    for rows, keys in (main_case, ["dataset"]), (shown, ["metric", "labels", "group"]):
        print(rows.groupby(keys, sort=False).mean(numeric_only=True).round(1).to_string())
    error, coverage = main_case[["error", "coverage"]].mean()
    print(f"AUC at 120 labels, {len(main_case)} jobs: error {error:.2f}, coverage {coverage:.1f}%.")
    return int(error > MOST_ERROR or not COVERAGE[0] <= coverage <= COVERAGE[1])


if __name__ == "__main__":
    sys.exit(main())
