"""Every "best", "clearly", "more" and "fewer" of a report, worked out again from its tables."""

import re

import numpy as np
import pandas as pd
import pytest

from fewfit.analysis.store import read_table
from fewfit.metrics.definitions import METRICS
from fewfit.report.blocks import Fold, Menu, Row, Section
from fewfit.report.page.glance import glance
from fewfit.report.page.view import sections
from fewfit.report.text_table import Grid


def flattened(pieces):
    for piece in pieces:
        if isinstance(piece, Section | Fold):
            yield piece.heading
        if isinstance(piece, Section | Fold | Row):
            yield from flattened(piece.pieces)
        elif isinstance(piece, Menu):
            yield from flattened(next(iter(piece.options.values())))
        elif piece:
            yield getattr(piece, "text", piece)


def number(text, total=None):
    """As in "1,024", "none of the 9", "all 9" or "3 of the 9"."""
    first = text.split()[0].replace(",", "")
    return (
        {"none": 0, "no": 0, "all": total, "the": total, "any": total}.get(first)
        if first.isalpha()
        else int(first)
    )


def check_claims(results):
    """Give the number of claims that were checked."""
    names = ("curves", "best", "alc", "comparisons")
    tables = {name: read_table(results.folder, name) for name in names}
    tables = {name: rows[rows["metric"] == results.metric] for name, rows in tables.items()}
    tables["comparisons"] = tables["comparisons"].query("test == 'student'")
    checked = 0
    for dataset in [None] * (len(results.datasets) > 1) + results.datasets:
        first = glance(results, dataset)
        pieces = [first.verdict, *flattened([first.picture, *sections(results, dataset)])]
        claims = _Claims(results, tables, dataset)
        for piece in pieces:
            if isinstance(piece, Grid) and dataset and piece.caption.startswith("The best and"):
                checked += claims.size_by_size(piece)
            for pattern, check in claims.checks.items() if isinstance(piece, str) else ():
                if found := re.search(pattern, piece):
                    assert check(*found.groups()), (dataset, piece)
                    checked += 1
    return checked


class _Claims:
    def __init__(self, results, tables, dataset):
        self.dataset, self.sign = dataset, METRICS[results.metric].sign
        self.scale, self.rivals = results.scale, len(results.classifiers) - 1
        own = {n: t[t["dataset"] == dataset] if dataset else t for n, t in tables.items()}
        by_size = own["curves"].pivot_table("mean", "size", ["classifier", "dataset"]).dropna()
        self.means = by_size.T.groupby("classifier").mean()
        self.ranks = own["alc"].groupby("classifier")["rank"].mean()
        self.picked = own["best"].query("recommended").set_index("size")["classifier"]
        self.final_picks = own["best"].query("recommended").groupby("dataset")["classifier"].last()
        tests = own["comparisons"]
        self.tests = (
            tests[tests["size"] == tests["size"].max()]
            if dataset
            else tests[tests["dataset"].isna() & tests["size"].isna()]
        )
        some = r"((?:\w+ of )?(?:all|the) (?:\d+|one))"
        standing = "is clearly ahead of|is clearly behind|cannot be told from"
        self.checks = {
            r"^With ([\d,]+) labels, (\S+) has the best": self.is_best,
            r"^With ([\d,]+) labels, (.+) share the best": self.share_the_best,
            r"^With ([\d,]+) labels, (\S+) is ahead of (\S+) ": self.is_ahead,
            r", use (\S+)\.$": lambda name: self.picked.iloc[-1] == name,
            rf"^(\S+) measures best at {some} size": self.is_best_at,
            r"^(\S+) measures .* recommended at (\d+)": lambda n, k: (
                sum(self.picked == n) == int(k)
            ),
            r"^(\S+) is recommended at every size": lambda name: all(self.picked == name),
            rf"^(\S+) is recommended on {some} data": self.is_picked_on,
            r"(?:sizes|many), (\S+) ranks first": self.ranks_first,
            rf"^(?!It )(\S+) ({standing}) {some} other": self.stands,
            r"^(\S+) averages place ([\d.]+)": lambda n, rank: f"{self.ranks[n]:.1f}" == rank,
            r"paired test finds (fewer|more|as many): (\d+)": self.finds,
            rf"^By rank alone, \S+ differs from {some}": self.by_rank,
        }
        self.friedman = read_table(results.folder, "friedman")

    def best_at(self, size):
        merit = self.sign * self.means[size]
        return set(merit.index[merit >= merit.max() - 1e-9])

    def is_best(self, size, name):
        return self.best_at(number(size)) == {name}

    def share_the_best(self, size, names):
        means = self.means[number(size)]
        top = self.scale.number(means[self.best_at(number(size)).pop()])
        named = [name for name in re.split(", | and ", names) if not name.endswith(" more")]
        return all(self.scale.number(means[name]) == top for name in named)

    def is_ahead(self, size, name, other):
        return name in self.best_at(number(size)) and other not in self.best_at(number(size))

    def is_best_at(self, name, some):
        count = sum(name in self.best_at(size) for size in self.means)
        return count == number(some, self.means.shape[1])

    def is_picked_on(self, name, some):
        return sum(self.final_picks == name) == number(some, len(self.final_picks))

    def ranks_first(self, name):
        return self.ranks[name] == pytest.approx(self.ranks.min())

    def clear_gaps(self, name):
        """Holm's steps, from the plain p-values."""
        own = self.tests[(self.tests["first"] == name) | (self.tests["second"] == name)]
        own = own.sort_values("p_value")
        passed = own["p_value"].fillna(1) * np.arange(len(own), 0, -1) < 0.05
        gaps = own["difference"].where(own["first"] == name, -own["difference"])
        return (gaps * (self.sign if self.dataset else 1))[passed.cummin().astype(bool)]

    def stands(self, name, claim, some):
        gaps = self.clear_gaps(name)
        counts = {"of": sum(gaps > 0), "behind": sum(gaps < 0), "from": self.rivals - len(gaps)}
        return counts[claim.split()[-1]] == number(some, self.rivals)

    def differing_ranks(self):
        return sum(self.ranks - self.ranks.min() > self.friedman["critical_difference"][0])

    def by_rank(self, some):
        return self.differing_ranks() == number(some, self.rivals)

    def finds(self, word, count):
        sign = {"fewer": -1, "as many": 0, "more": 1}[word]
        is_counted = len(self.clear_gaps(self.ranks.idxmin())) == int(count)
        return is_counted and np.sign(int(count) - self.differing_ranks()) == sign

    def size_by_size(self, grid):
        for size, best, top, picked, score, *_ in grid.rows:
            means = self.means[number(size.text)]
            assert best.text in self.best_at(means.name) and picked.text == self.picked[means.name]
            shown = pd.Series([top.value, score.value], [best.text, picked.text])
            assert shown.tolist() == pytest.approx(means[shown.index].tolist())
        return len(grid.rows)
