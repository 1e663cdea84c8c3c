"""FewFit-Stream against river's adaptive random forest, on the same dictionaries.

Usage: python tests/benchmarks/streams/targets.py [PART ...] --mirror FOLDER --samples FOLDER

Neither is told the classes beforehand. Exits with 1 if a target is missed.
"""

import argparse
import pickle
import resource
import sys
import time

import numpy as np
from sources import Rows, as_rows, five_tables, forest, hits, joined, run, ten_others

import fewfit
from fewfit.datasets import catalogue
from fewfit.metrics.compute import auc

# Up to each row, so many orders are pooled.
ORDERS = {16: 150, 64: 40, 512: 8, 4096: 2}


def both(rows, delay=0, seed=0, nominal=None):
    theirs = forest(rows.nominal if nominal is None else nominal, seed)
    return [run(model, rows, delay) for model in (fewfit.stream(seed=seed), theirs)]


def window_aucs(table):
    """[side, window], for the windows from row 2 to 4, 4 to 8 and so on."""
    rows, classes, runs = as_rows(table), table.schema.classes, []
    nominal = rows.nominal
    for turn in range(max(ORDERS.values())):
        length = max(end for end, count in ORDERS.items() if turn < count)
        order = np.random.default_rng(turn).permutation(len(table.y))[:length]
        sides = both(rows.at(order), seed=turn, nominal=nominal)
        shares = [[[each.get(c, 0) for c in classes] for each in said] for said, _ in sides]
        runs.append((table.y[order], np.array(shares, dtype=float)))
    found = []
    for start in 2 ** np.arange(1, min(12, int(np.log2(len(table.y) / 1.5)) + 1)):
        y = np.concatenate([labels[start : 2 * start] for labels, _ in runs])
        shares = np.concatenate([each[:, start : 2 * start] for _, each in runs], axis=1)
        found.append([100 * auc(y, side) for side in shares])
    return np.transpose(found)


def lead_in_auc(tables, title, target):
    leads = []
    for name, table in tables.items():
        ours, theirs = window_aucs(table)
        leads.append((ours - theirs).mean())
        print(f"  {name}: {ours.mean():.1f} against {theirs.mean():.1f};", (ours - theirs).round(1))
    yield f"lead in mean AUC on {title}", np.mean(leads), target


def tables(options):
    yield from lead_in_auc(five_tables(options), "the five tables", 7)


def other_tables(options):
    yield from lead_in_auc(ten_others(options), "ten other tables", 5)


def lead_in_accuracy(name, rows, delay=0):
    (ours, our_pace), (theirs, their_pace) = both(rows, delay)
    ours, theirs = (100 * hits(said, rows.y).mean() for said in (ours, theirs))
    last = 100 * np.mean(np.array(rows.y[1 + delay :]) == np.array(rows.y[: -1 - delay]))
    print(f"  {name}: {ours:.1f} against {theirs:.1f}, and {last:.1f} for the last label")
    print(f"    {our_pace:,.0f} rows a second against {their_pace:,.0f}")
    return ours - theirs, our_pace / their_pace


def streams(options):
    found = {n: as_rows(catalogue.load(n, options.mirror)) for n in catalogue.groups()["streams"]}
    for name, rows in found.items():
        lead, pace = lead_in_accuracy(name, rows)
        yield f"lead in accuracy on {name}", lead, 0
        yield "its rows a second, over the forest's", pace, 0.5
    late = lead_in_accuracy("48 rows late", found["electricity-stream"], 48)[0]
    yield "lead in accuracy on Electricity, with labels 48 rows late", late, 0


def other_streams(options):
    """None of these had a part in the design, and they have no target."""
    from river import datasets
    from river.datasets import synth

    made = {
        "STAGGER": joined(*(synth.STAGGER(rule, seed=rule) for rule in (0, 1, 2, 0))),
        "Mixed": joined(*(synth.Mixed(turn % 2, seed=turn) for turn in range(4))),
        "RandomTree": joined(*(synth.RandomTree(turn, turn) for turn in range(4))),
        "LED": joined(*(synth.LEDDrift(each, 0.1, True, each) for each in (0, 3, 5, 7))),
        "Waveform": joined(synth.Waveform(1), each=10_000),
        "Phishing": joined(datasets.Phishing()),
        "Bananas": joined(datasets.Bananas(), each=10_000),
    }
    for name, rows in made.items():
        lead_in_accuracy(name, rows)
    yield from ()


def swap(options):
    rows, errors = as_rows(catalogue.load("mushroom", options.mirror)), []
    other = dict(zip(sorted({*rows.y}), sorted({*rows.y})[::-1], strict=True))
    for seed in range(3):
        x, y = rows.at(np.random.default_rng(seed).permutation(len(rows.y))[: 4096 + 512])
        y[4096:] = [other[label] for label in y[4096:]]
        errors.append([(~hits(said, y))[4096:].sum() for said, _ in both(Rows(x, y), seed=seed)])
    ours, theirs = np.mean(errors, axis=0)
    print(f"  {ours:.1f} errors against {theirs:.1f}")
    yield "the forest's errors after Mushroom's labels are swapped, over ours", theirs / ours, 2


def nominal_speed(options):
    for name, table in five_tables(options).items():
        if table.schema.n_values.any():
            order = np.random.default_rng(0).permutation(len(table.y))[:8192]
            (_, ours), (_, theirs) = both(as_rows(table).at(order))
            print(f"  {name}: {ours:,.0f} rows a second against {theirs:,.0f}")
            yield f"rows a second on {name}, over the forest's", ours / theirs, 2


def endless(random):
    """A boundary that turns every 20,000 rows, beside an id that is new in each row."""
    while True:
        slopes = random.normal(size=6)
        for cells in random.normal(size=(20_000, 6)):
            shop, is_high = random.integers(10), cells @ slopes + random.normal() > 0
            row = {"shop": f"s{shop}", "id": f"i{random.integers(2**60)}"}
            yield row | dict(zip("abcdef", cells.tolist(), strict=True)), bool(is_high)


def flat(options):
    """The machine's pace drifts, so the two ages of the model take turns at the end."""
    source, model = endless(np.random.default_rng(0)), fewfit.stream()
    stored, peaks = [], []
    for hundreds_of_thousands in 1, 9:
        for _ in range(10 * hundreds_of_thousands):
            run(model, joined(source, each=10_000))
        stored.append(pickle.dumps(model))
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
    models, seconds = [*map(pickle.loads, stored)], [0, 0]
    for _ in range(20):
        rows = joined(source, each=3000)
        for age in 0, 1:
            start = time.process_time()
            run(models[age], rows)
            seconds[age] += time.process_time() - start
    print(f"  pickles of {len(stored[0]) / 1e6:.2f} and {len(stored[1]) / 1e6:.2f} MB")
    yield "the pickle at 100,000 rows, over that at 1,000,000", len(stored[0]) / len(stored[1]), 0.9
    yield "the same for the process's peak memory", peaks[0] / peaks[1], 0.9
    yield "the same for the time of a row", seconds[0] / seconds[1], 0.9


PARTS = [flat, tables, other_tables, streams, swap, nominal_speed, other_streams]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(part.__name__ for part in PARTS))
    parser.add_argument("--mirror", required=True)
    parser.add_argument("--samples", required=True, help="holds bank.csv and telco-churn.csv")
    options, missed = parser.parse_args(), False
    if unknown := set(options.parts) - {part.__name__ for part in PARTS}:
        parser.error(f"there is no part {unknown.pop()}")
    run(fewfit.stream(), joined(endless(np.random.default_rng(0)), each=1000))  # to compile it
    for part in (part for part in PARTS if part.__name__ in (options.parts or [part.__name__])):
        for title, value, least in part(options):
            missed |= value < least
            verdict = "missed" if value < least else "met"
            print(f"{title}: {value:.2f} (at least {least}: {verdict})", flush=True)
    sys.exit(int(missed))


if __name__ == "__main__":
    main()
