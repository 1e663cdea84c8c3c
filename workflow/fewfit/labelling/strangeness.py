"""Whether a row is unlike the labelled rows of its predicted class.

A classifier only chooses among the classes that it knows, so it can be sure of a message on a topic
that it has never seen. Each class is kept as its mean and the directions in which its rows vary.
"""

from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.schema import Schema
from fewfit.text.texts import Texts

WIDTH = 512  # the most numbers that stand for a row's columns, or for a text's terms
DIRECTIONS, MOST_ROWS = 16, 200  # of a class
SLACK = 0.3  # a direction in which the rows vary by this much, in squares, is half excused


class Placing(NamedTuple):
    """How a row becomes a point of about length 1: by its texts, or else by these numbers."""

    by_text: bool
    columns: Ints
    means: Floats
    scales: Floats

    @classmethod
    def by_numbers(cls, x: Floats, schema: Schema) -> "Placing":
        varies = (schema.n_values == 0) & (np.fmax.reduce(x) > np.fmin.reduce(x))
        columns = np.setdiff1d(np.flatnonzero(varies), [*schema.texts])[:WIDTH].astype(np.int64)
        cells = x[:, columns].clip(-1e150, 1e150)  # so that their squares are finite
        scales = np.maximum(np.nanstd(cells, axis=0), 1e-150) * np.sqrt(len(columns))
        return cls(False, columns, np.nanmean(cells, axis=0), scales)

    def points(self, x: Floats, schema: Schema) -> Floats:
        if not self.by_text:
            cells = x[:, self.columns].clip(-1e150, 1e150)
            return np.nan_to_num((cells - self.means) / self.scales).clip(-1e3, 1e3)
        columns = [_vectors(own)[own.places(x[:, at])] for at, own in schema.texts.items()]
        return _unit(np.sum(columns, axis=0))


BY_TEXT = Placing(True, np.zeros(0, np.int64), np.zeros(0), np.zeros(0))


class Classes(NamedTuple):
    means: np.ndarray  # [class, dimension]; NaN for a class with no labelled row
    directions: tuple[Floats, ...]  # [direction, dimension], shrunk where its rows hardly vary

    @classmethod
    def of(cls, points: Floats, y: Ints, n_classes: int) -> "Classes":
        means, directions = np.full((n_classes, points.shape[1]), np.nan, np.float32), []
        for label in range(n_classes):
            own = points[y == label]
            own = own[:: 1 + len(own) // MOST_ROWS]
            means[label] = own.mean(axis=0) if len(own) else np.nan
            own = own - means[label]
            squares, pulls = (each[..., -DIRECTIONS:] for each in np.linalg.eigh(own @ own.T))
            directions.append(((pulls / np.sqrt(squares + SLACK)).T @ own).astype(np.float16))
        return cls(means, tuple(directions))

    def distances(self, points: Floats, predicted: Ints) -> Floats:
        """Squared. From a class with no labelled row it is infinite."""
        gaps = points - self.means[predicted]
        found = (gaps**2).sum(axis=1)
        for label in np.unique(predicted):
            rows = predicted == label
            found[rows] -= ((gaps[rows] @ self.directions[label].T.astype(np.float32)) ** 2).sum(1)
        return np.where(np.isnan(found), np.inf, found)

    def nearest(self, points: Floats) -> Ints:
        return np.nanargmax(2 * points @ self.means.T - (self.means**2).sum(axis=1), axis=1)


def _vectors(texts: Texts) -> Floats:
    """Without a sentence model, the terms are folded into a few numbers by their hashes."""
    if texts.model:
        return texts.embedded.vectors
    from scipy.sparse import csr_array

    hashes, strengths = texts.terms
    signs = (hashes // WIDTH % 2 * 2 - 1).astype(np.float32)
    folding = csr_array((signs, hashes % WIDTH, np.arange(len(hashes) + 1)), (len(hashes), WIDTH))
    return _unit((strengths @ folding).toarray())


def _unit(points: Floats) -> Floats:
    return points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-9)
