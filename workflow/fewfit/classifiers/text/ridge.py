"""Ridge regression of the classes on one view of a text, solved for a weight on each row."""

import numpy as np
from scipy.linalg import cholesky
from scipy.linalg.lapack import strtri
from scipy.sparse.linalg import LinearOperator, cg

from fewfit.arrays import Floats
from fewfit.classifiers.text.views import (
    Linear,
    Matrix,
    View,
    centred_similarities,
    squared_lengths,
)

# Of the mean squared distance from the centre. Vectors lie in fewer dimensions, so need more.
PENALTY_ON_TERMS, PENALTY_ON_VECTORS = 0.7, 1.5
_NO_SPREAD = 1e-3  # below this, rounding would pass for differences between the texts
_TOLERANCE, _MOST_STEPS = 3e-3, 100


def fit_exactly(view: View, rows: Matrix, members: Floats) -> tuple[Linear, Floats]:
    """Beside the regression, what it says of each row when fitted to all the others.

    That has a closed form (Allen 1974). It is given as the excess over those rows' class shares.
    """
    count, penalty, spread = len(members), _penalty(view), _spread(rows)
    targets = members - members.mean(axis=0)
    if spread < _NO_SPREAD:
        return _linear(view, rows, 0 * targets), 0 * targets
    kernel = centred_similarities(rows) / spread
    kernel[np.diag_indices(count)] += penalty
    root = strtri(cholesky(kernel.T))[0]  # the kernel's inverse is root @ root.T
    pulls = root @ (root.T @ targets.astype(np.float32))
    errors = penalty * pulls / (penalty * squared_lengths(root) - 1 / count)[:, None]
    return _linear(view, rows, pulls / spread), targets * count / (count - 1) - errors


def fit_by_steps(view: View, rows: Matrix, members: Floats) -> Linear:
    """The same regression by conjugate gradients, for more rows than a kernel matrix suits."""
    penalty, spread = _penalty(view), _spread(rows)
    targets = (members - members.mean(axis=0)).astype(np.float32)
    if spread < _NO_SPREAD:
        return _linear(view, rows, 0 * targets)

    def times(flat: Floats) -> Floats:
        pulls = flat.reshape(targets.shape)
        answers = rows @ (rows.T @ (pulls - pulls.mean(axis=0)))
        return ((answers - answers.mean(axis=0)) / spread + penalty * pulls).ravel()

    system = LinearOperator((targets.size, targets.size), times, dtype=np.float32)
    pulls = cg(system, targets.ravel(), rtol=_TOLERANCE, maxiter=_MOST_STEPS)[0]
    return _linear(view, rows, pulls.reshape(targets.shape) / spread)


def _penalty(view: View) -> float:
    return PENALTY_ON_VECTORS if view.vocabulary is None else PENALTY_ON_TERMS


def _spread(rows: Matrix) -> float:
    count, sums = rows.shape[0], rows.T @ np.ones(rows.shape[0])  # in double precision
    return float((squared_lengths(rows).sum() - sums @ sums / count) / max(count - 1, 1))


def _linear(view: View, rows: Matrix, pulls: Floats) -> Linear:
    weights = rows.T @ (pulls - pulls.mean(axis=0)).astype(np.float32)
    return Linear(view, weights, -(rows @ weights).mean(axis=0, dtype=np.float64))
