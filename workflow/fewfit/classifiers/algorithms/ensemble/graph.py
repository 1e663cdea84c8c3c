"""What the unlabelled rows add: labels spread along chains of near rows (Zhou and others 2004).

Each unlabelled row is linked to its nearest ones. Two labelled rows are alike as far as walks from
them reach the same rows, and a ridge regression on that likeness scores every row of the graph.
A new row takes the scores of its nearest.
"""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.ensemble.cells import Scales, learn_scales, to_cells
from fewfit.classifiers.algorithms.ensemble.draw import Draw
from fewfit.classifiers.algorithms.ensemble.kernel import left_out_fit, ridge_targets
from fewfit.classifiers.algorithms.ensemble.terms import LINEAR, add_up, term_starts, term_totals
from fewfit.classifiers.algorithms.shared.sorted_columns import rank_columns
from fewfit.jit.decorators import compiled

FEWEST_ROWS, MOST_ROWS, MOST_AXES = 50, 1_000, 32
FEWEST_LABELS, MOST_LABELS = 6, 192  # with more, the labels show where the rows lie by themselves
VALUE_SIZE = 1.2  # of a nominal value, beside a number's standard score
NEIGHBOURS, STEPS, GOING_ON, RIDGE = 10, 16, 0.93, 0.3


class Graph(NamedTuple):
    scales: Scales
    axes: Floats  # [axis, term]
    anchors: Floats  # [anchor, axis]: the unlabelled rows
    pulls: Floats  # [anchor, class]


NO_GRAPH = Graph(Scales(np.zeros(0, np.int64), np.zeros((0, 4))), *np.zeros((3, 0, 0)))


class Spread(NamedTuple):
    graph: Graph  # at a weight of 1
    fit: float  # how well it does on each labelled row without it
    tightness: float  # the distance to a row's neighbours, over that between any two rows


def spread_labels(draw: Draw, unlabelled: Floats | None) -> Spread | None:
    """None where there are too few such rows, or nothing is left for them to add."""
    if unlabelled is None or len(unlabelled) < FEWEST_ROWS or len(draw.seen) < 2:
        return None
    if not FEWEST_LABELS <= len(draw.y) < MOST_LABELS:
        return None
    rows = np.ascontiguousarray(unlabelled[:MOST_ROWS], np.float64)
    ground = _ground(rows.tobytes(), draw.n_values.tobytes())
    if ground.variance < 1e-9:
        return None
    reach = ground.reach(draw.x)
    reach /= np.linalg.norm(reach, axis=0)
    pulls, fit = left_out_fit(reach.T @ reach, RIDGE, ridge_targets(draw.y, draw.shares))
    scores = ground.walked(reach @ pulls)
    scores /= np.abs(scores).mean() + 1e-12
    return Spread(ground.graph._replace(pulls=scores), fit, ground.tightness)


class _Ground:
    """All that no label goes into."""

    def __init__(self, rows: Floats, n_values: Ints) -> None:
        scales = learn_scales(rank_columns(rows), n_values)
        cells = to_cells(scales, rows)
        axes = _main_axes(cells, term_starts(n_values), n_values)
        anchors = np.ascontiguousarray(add_up(axes, cells, n_values).T)
        self.graph = Graph(scales, axes, anchors, np.zeros((0, 0)))
        self.variance = anchors.var(axis=0).sum()
        among, squares = self._links(rows)
        self._among = among + among.T
        self._degrees = self._among.sum(axis=1)[:, None]
        self.tightness = math.sqrt(squares.mean() / (2 * max(self.variance, 1e-9)))
        self._reached: dict[bytes, Floats] = {}

    def reach(self, x: Floats) -> Floats:
        """[anchor, row]: where walks from each row go. Folds and rounds share most rows."""
        keys, known = [row.tobytes() for row in x], self._reached
        if new := [place for place, key in enumerate(keys) if key not in known]:
            walks = self.walked(self._links(x[new])[0].T.toarray() / self._degrees)
            known = known | {keys[place]: walk for place, walk in zip(new, walks.T, strict=True)}
            self._reached = known if len(known) <= MOST_ROWS else {}
        return np.column_stack([known[key] for key in keys])

    def walked(self, values: Floats) -> Floats:
        total = values.copy()
        for _ in range(STEPS):
            total += (values := GOING_ON * (self._among @ values) / self._degrees)
        return total

    def _links(self, x: Floats) -> tuple[Any, Floats]:
        from scipy.sparse import csr_array

        places, shares, squares = _nearest(self.graph, x)
        starts, shape = NEIGHBOURS * np.arange(len(x) + 1), (len(x), len(self.graph.anchors))
        return csr_array((shares.ravel(), places.ravel(), starts), shape), squares


@lru_cache(maxsize=2)  # the folds of one table share it
def _ground(rows: bytes, n_values: bytes) -> _Ground:
    counts = np.frombuffer(n_values, np.int64).copy()
    return _Ground(np.frombuffer(rows).reshape(-1, len(counts)).copy(), counts)


def add_graph(graph: Graph, x: Floats, scores: Floats) -> None:
    if len(graph.pulls):
        places, shares, _ = _nearest(graph, x)
        for place, share in zip(places.T, shares.T, strict=True):
            scores[: graph.pulls.shape[1]] += graph.pulls[place].T * share


def _main_axes(cells: Floats, starts: Ints, n_values: Ints) -> Floats:
    """[axis, term]: principal components, of which the weak ones, mostly noise, are shrunk."""
    sizes = np.append(VALUE_SIZE * (n_values > 0).repeat(np.diff(starts)), 0)
    sizes[starts[:-1][n_values == 0] + LINEAR] = 1

    def along(basis: Floats) -> Floats:
        points = add_up(np.ascontiguousarray(basis * sizes), cells, n_values)
        return points - points.mean(axis=1, keepdims=True)

    count = min(MOST_AXES, int(np.count_nonzero(sizes)))
    basis = np.random.default_rng(0).normal(size=(count, len(sizes))) * (sizes > 0)
    for _ in range(3 if count == MOST_AXES else 0):  # subspace iteration
        pulled = term_totals(along(basis), cells, starts, n_values) * sizes
        basis = np.linalg.qr((pulled + 1e-6 * basis).T)[0].T
    basis = np.linalg.qr(basis.T)[0].T
    points = along(basis)
    variances, turned = np.linalg.eigh(points @ points.T / points.shape[1])
    usual = variances.sum() / np.count_nonzero(sizes) + 1e-9
    kept = variances.clip(0) / (variances.clip(0) + usual)
    return np.ascontiguousarray((turned * kept).T @ basis * sizes)


def _nearest(graph: Graph, x: Floats) -> tuple[Ints, Floats, Floats]:
    """[row, neighbour]: its place, its share, and its squared distance.

    A share falls to 0 at the first row that is left out, so that no score jumps.
    """
    points = add_up(graph.axes, to_cells(graph.scales, x), graph.scales.n_values)
    shape = len(x), NEIGHBOURS + 1
    places, squares = np.zeros(shape, np.int64), np.full(shape, np.inf)
    _search(np.ascontiguousarray(graph.anchors.T), points, places, squares)
    shares = squares[:, -1:] - squares[:, :-1] + 1e-9
    return places[:, :-1], shares / shares.sum(axis=1, keepdims=True), squares[:, :-1]


@compiled
def _search(anchors: Floats, points: Floats, places: Ints, squares: Floats) -> None:
    """`anchors` and `points` are [axis, row]. Each row's nearest come first."""
    apart = np.zeros(anchors.shape[1])
    for row in range(len(places)):
        for anchor in range(len(apart)):
            apart[anchor] = 0.0
        for axis in range(len(anchors)):
            value, own = points[axis, row], anchors[axis]
            for anchor in range(len(apart)):
                apart[anchor] += (own[anchor] - value) ** 2
        best, found = squares[row], places[row]
        for anchor in range(len(apart)):
            at = len(best) - 1
            if apart[anchor] < best[at]:
                while at and best[at - 1] > apart[anchor]:
                    best[at], found[at] = best[at - 1], found[at - 1]
                    at -= 1
                best[at], found[at] = apart[anchor], anchor
