"""Does `--accuracy 0.95` keep its promise, and how much does it automate?

Usage: python tests/benchmarks/automating.py [--openml FOLDER] [--mirror FOLDER] [--banking FILE]

Each model learns from 200 labels of half a table, drawn at random or chosen as `fewfit next` does,
and routes the other half. Hindsight is the largest share of those rows, from the most confident
down, that is 95% right. A run that automates nothing keeps its promise, and counts as a share of 0.
The targets are for `--openml` and `--banking`. `--mirror` adds tables that the design never saw.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from finding.tasks import unseen_tables
from text.tables import MODEL, as_table, read
from threadpoolctl import threadpool_limits
from wrong_labels import openml_tables

from fewfit.classifiers.learner import for_texts_of
from fewfit.datasets.classes import used_classes
from fewfit.datasets.informed import names_of
from fewfit.datasets.table import CHOSEN, RANDOM
from fewfit.labelling.automating import Reliability, automation_of
from fewfit.labelling.choose import next_batch
from fewfit.labelling.estimate import can_estimate
from fewfit.labelling.track_record import confidences_of
from fewfit.models.training import train_model
from fewfit.study.registry import classifier_spec

WANTED, LABELS, ROUND, MOST_ROWS = 0.95, 200, 20, 5_000
GOALS = (0.3, 0.5, 0.8)
HOLDS, OF_HINDSIGHT, REFERRED = 0.9, 0.75, 0.95


def rounds(table, pool, seed):
    """Which rows of the pool are labelled after each round, and which of them at random."""
    asked, at_random = np.zeros((2, len(pool)), bool)
    task = replace(table.task, names=names_of(table), unlabelled=table.x[pool])
    while asked.sum() < LABELS:
        y = np.where(asked, table.y[pool], -1)
        batch = next_batch(lambda rows: (table.x[pool[rows]], task), y, asked, ROUND, seed)
        asked[batch.rows], at_random[batch.rows] = True, batch.at_random
        yield asked.copy(), at_random.copy()


def trained(table, pool, chosen, seed):
    picks = [*rounds(table, pool, seed)][-1] if chosen else [np.arange(len(pool)) < LABELS]
    return train_model(classifier_spec("FewFit"), labelled(table, pool, *picks), seed)


def labelled(table, pool, asked, at_random=None):
    y, classes = used_classes(table.y[pool[asked]], table.schema.classes, [])
    own = replace(
        table,
        x=table.x[pool[asked]],
        y=y,
        schema=replace(table.schema, classes=classes),
        positive=0,
        **dict.fromkeys(("groups", "sure_groups", "people", "times", "row_numbers")),
        doubts=[],
        unlabelled=table.x[pool[~asked]] if table.schema.texts else None,
    )
    if at_random is not None:
        picked = np.where(at_random[asked], RANDOM, CHOSEN)
        own = replace(own, others=table.x[pool[~asked]], all_rows=len(pool), picked=picked)
    return own


def routed(model, table, rows):
    """Each row's confidence, and whether it is right and automatic; and the promise."""
    said = for_texts_of(model.fitted, table.schema).predict(table.x[rows])
    predicted, record = said.votes.argmax(axis=1), model.summary.track_record
    promise, sure = (
        Reliability(record).promise(WANTED),
        confidences_of(said.probabilities, predicted),
    )
    is_right = (
        np.array(model.schema.classes)[predicted] == np.array(table.schema.classes)[table.y[rows]]
    )
    is_strange = record.are_strange(table.x[rows], table.schema, predicted)
    return sure, is_right, (sure >= promise.cut) & ~is_strange, promise


def halves(table, seed):
    order = np.random.default_rng(seed).permutation(len(table.y))[:MOST_ROWS]
    return np.split(order, [max(len(order) // 2, 300)])


def run(table, chosen, seed):
    pool, test = halves(table, seed)
    return judged(*routed(trained(table, pool, chosen, seed), table, test))


def stops(table, seed):
    """For each goal at which a job says stop, whether the model of that round then meets it."""
    (pool, test), left = halves(table, seed), [*GOALS]
    for picks in rounds(table, pool, seed):
        has_classes = len({*table.y[pool[picks[0]]]}) > 1
        if not (has_classes and can_estimate(own := labelled(table, pool, *picks))):
            continue
        while left and automation_of(own, WANTED, left[0], seed).is_reached:
            model = train_model(classifier_spec("FewFit"), own, seed)
            holds, share, *_ = judged(*routed(model, table, test))
            yield (goal := left.pop(0)), bool(holds), share >= goal


def report_stops(name, tables, seeds):
    found = [each for table in tables for seed in seeds for each in stops(table, seed)]
    frame = pd.DataFrame(found, columns=["goal", "is_accurate", "is_enough"])
    for goal, own in frame.groupby("goal"):
        print(
            f"{name}, to automate {goal:.0%}: {len(own)} of {len(tables) * len(seeds)} jobs stop; "
            f"then {(~own['is_accurate']).sum()} are not accurate enough, "
            f"and {(~own['is_enough']).sum()} automate too few",
            flush=True,
        )


def judged(sure, is_right, is_automatic, promise):
    running = np.cumsum(is_right[np.argsort(-sure, kind="stable")]) / np.arange(1, len(sure) + 1)
    hindsight = (np.flatnonzero(running >= WANTED).max(initial=-1) + 1) / len(sure)
    if not is_automatic.any():
        return 1, 0, hindsight, np.nan, np.nan
    share = is_automatic.mean()
    mean, low, high = promise.share  # of the table, of which these rows are only a sample
    luck = 1.96 * np.sqrt(share * (1 - share) / len(sure))
    covers = abs(share - mean) <= np.hypot(high - mean if share > mean else mean - low, luck)
    holds = is_right[is_automatic].mean() >= WANTED
    return holds, share, hindsight, holds, covers


def report(name, runs, has_targets=True):
    holds, share, hindsight, if_any, covers = pd.DataFrame(runs, dtype=float).mean()
    print(
        f"{name}: {len(runs)} runs, holds in {holds:.0%} ({float(if_any):.0%} of those that "
        f"automate); automates {share:.1%} of {hindsight:.1%}, which is {share / hindsight:.0%}; "
        f"the share's interval covers {float(covers):.0%}",
        flush=True,
    )
    return not has_targets or (holds >= HOLDS and share >= OF_HINDSIGHT * hindsight)


def new_topics(table, seeds):
    """Ten of the classes are known: the first ten, and then ten at random."""
    runs, referred = [], []
    for turn, seed in enumerate(seeds):
        rng = np.random.default_rng(seed)
        known = rng.permutation(table.schema.n_classes)[:10] if turn else np.arange(10)
        is_known = np.isin(table.y, known)
        pool, test = np.split(rng.permutation(np.flatnonzero(is_known)), [LABELS])
        listed = {table.schema.classes[each]: "" for each in known}
        model = trained(replace(table, listed=listed), pool, False, seed)
        runs.append(judged(*routed(model, table, test)))
        referred.append(1 - routed(model, table, np.flatnonzero(~is_known))[2].mean())
    report("  ten known classes", runs)
    print(f"  other topics referred: {np.mean(referred):.1%}; of the first ten, {referred[0]:.1%}")
    return np.mean(referred) >= REFERRED


def main():
    parser = argparse.ArgumentParser()
    for flag in "--openml", "--mirror", "--banking":
        parser.add_argument(flag, type=Path)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--stops", action="store_true", help="count a job's false stops instead")
    given = parser.parse_args()
    seeds, met = range(given.seed, given.seed + given.runs), []
    groups = {
        "OpenML": given.openml and [table for _, table in openml_tables(given.openml)],
        "unseen tables": given.mirror and [table for _, table in unseen_tables(given.mirror)],
    }
    if given.banking:
        with TemporaryDirectory() as scratch:
            for name, model in ("banking77", None), ("banking77, MiniLM", MODEL):
                bank = as_table(read(given.banking), "text", "category", scratch, model)
                groups[name] = [replace(bank, listed=dict.fromkeys(bank.schema.classes, ""))]
    if given.stops:
        for name in filter(groups.get, groups):
            report_stops(name, groups[name], seeds)
        return
    print(f"Targets: holds in {HOLDS:.0%}, and automates {OF_HINDSIGHT:.0%} of hindsight's share.")
    for name, tables in groups.items():
        for chosen in (False, True) if tables else ():
            runs = [run(table, chosen, seed) for table in tables for seed in seeds]
            how = "chosen" if chosen else "random"
            met.append(report(f"{name}, {how}", runs, name != "unseen tables"))
    if given.banking:
        print(f"New topics, with MiniLM. Target: {REFERRED:.0%} referred.")
        met.append(new_topics(bank, range(given.seed, given.seed + 3 * given.runs)))
    sys.exit(not all(met))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
