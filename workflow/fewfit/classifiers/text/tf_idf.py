"""The loops over a table's terms. A study runs them for every draw of every classifier."""

import math
from typing import Any, TypeAlias

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.jit.decorators import compiled

Sparse: TypeAlias = tuple[Any, Any, Any]  # a CSR matrix's values, their columns, each row's start


@compiled
def count_holders(table: Sparse, rows: Ints, n_terms: int) -> Ints:
    """How many of these rows hold each term."""
    _, terms, starts = table
    holders = np.zeros(n_terms, np.int64)
    for row in rows:
        for entry in range(starts[row], starts[row + 1]):
            holders[np.uint32(terms[entry])] += 1
    return holders


@compiled
def places_among(hashes: Ints, known: Ints) -> np.ndarray:
    """Each hash's place among the known ones, or -1. Both are ascending."""
    places, place = np.full(len(hashes), -1, np.int32), 0
    for term in range(len(hashes)):
        while place < len(known) and known[place] < hashes[term]:
            place += 1
        if place < len(known) and known[place] == hashes[term]:
            places[term] = place
    return places


@compiled
def weigh(table: Sparse, rows: Ints, places: np.ndarray, rarity: Floats, unknown: float) -> Sparse:
    """These rows' TF-IDF at length 1, less the terms that have no place."""
    strengths, terms, starts = table
    room = 0
    for row in rows:
        room += starts[row + 1] - starts[row]
    values, columns = np.empty(room, np.float32), np.empty(room, np.int32)
    ends, end = np.zeros(len(rows) + 1, np.int32), 0
    for index, row in enumerate(rows):
        squares = 0.0
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            place = places[np.uint32(terms[entry])]
            value = strengths[entry] * (rarity[np.uint32(place)] if place >= 0 else unknown)
            squares += value * value
            values[np.uint64(end)], columns[np.uint64(end)] = value, place
            end += place >= 0
        ends[index + 1] = end
        shrink = np.float32(1 / math.sqrt(squares)) if squares else np.float32(0)
        for entry in range(np.uint64(ends[index]), np.uint64(end)):
            values[entry] *= shrink
    return values[:end], columns[:end], ends


@compiled
def squared_sums(matrix: Sparse) -> Floats:
    values, _, starts = matrix
    sums = np.zeros(len(starts) - 1)
    for row in range(len(sums)):
        squares = 0.0
        for value in values[starts[row] : starts[row + 1]]:
            squares += value * value
        sums[row] = squares
    return sums


@compiled
def products(by_term: Sparse, n_rows: int) -> np.ndarray:
    """Each row's product with each, from the transposed matrix. SciPy's is sparse, and slower."""
    values, rows, starts = by_term
    result = np.zeros((n_rows, n_rows), np.float32)
    for term in range(len(starts) - 1):
        for one in range(starts[term], starts[term + 1]):
            line, value = result[rows[one]], values[one]
            for other in range(np.uint64(starts[term]), np.uint64(one + 1)):
                line[np.uint32(rows[other])] += value * values[other]
    for row in range(n_rows):
        for column in range(row):
            result[column, row] = result[row, column]
    return result
