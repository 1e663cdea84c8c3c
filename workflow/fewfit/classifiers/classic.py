"""Three of scikit-learn's classifiers, set up to work from the smallest draw.

They expect the default preprocessing: scaled numbers and indicators.
"""

from typing import Any, Self

import numpy as np
from scipy.linalg import eigh
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier

from fewfit.arrays import Floats, Ints


class Neighbours(ClassifierMixin, BaseEstimator):
    """k-NN in which all the rows vote while there are fewer than k."""

    complexity_unit = "parameters"

    def __init__(self, n_neighbors: int = 5, weights: str = "uniform", p: float = 2) -> None:
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.p = p

    def fit(self, x: Floats, y: Ints) -> Self:
        k = min(self.n_neighbors, len(y))
        self.model_ = KNeighborsClassifier(k, weights=self.weights, p=self.p).fit(x, y)
        self.classes_ = self.model_.classes_
        return self

    def predict_proba(self, x: Floats) -> Floats:
        return self.model_.predict_proba(x)

    def predict(self, x: Floats) -> Ints:
        return self.model_.predict(x)

    def complexity(self) -> int:
        return self.model_.n_samples_fit_ * self.model_.n_features_in_


class _TowardsIdentity(BaseEstimator):
    """scikit-learn's own targets are scaled by the class's variance, which is 0 for one row."""

    def __init__(self, weight: float) -> None:
        self.weight = weight

    def fit(self, x: Floats) -> Self:
        centred = x - x.mean(axis=0)
        observed = centred.T @ centred / len(x)
        self.covariance_ = (1 - self.weight) * observed + self.weight * np.eye(x.shape[1])
        return self


class _Quadratic:
    """A normal distribution for each class. scikit-learn's takes our covariance only from 1.8."""

    def __init__(self, shrunk: _TowardsIdentity) -> None:
        self.shrunk = shrunk

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_, counts = np.unique(y, return_counts=True)
        self.log_priors_ = np.log(counts / len(y))
        self.normals_ = []
        for label in self.classes_:
            own = x[y == label]
            variances, axes = eigh(self.shrunk.fit(own).covariance_)
            order = np.argsort(variances)[::-1]
            self.normals_.append((own.mean(axis=0), variances[order], axes[:, order]))
        return self

    def decision_function(self, x: Floats) -> Floats:
        scores = self._scores(x)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict_proba(self, x: Floats) -> Floats:
        return softmax(self._scores(x), axis=1)

    def predict(self, x: Floats) -> Ints:
        return self.classes_[self._scores(x).argmax(axis=1)]

    def _scores(self, x: Floats) -> Floats:
        misfits = [
            (((x - mean) @ (axes * variances**-0.5)) ** 2).sum(axis=1) + np.log(variances).sum()
            for mean, variances, axes in self.normals_
        ]
        return self.log_priors_ - np.column_stack(misfits) / 2


class Discriminant(ClassifierMixin, BaseEstimator):
    """LDA or QDA, with each covariance shrunk towards the identity.

    The identity weighs as much as one row for each column. With one row a class this is the
    nearest mean, and with many rows it is plain LDA or QDA.
    """

    complexity_unit = "parameters"

    def __init__(self, quadratic: bool = False) -> None:
        self.quadratic = quadratic

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_, counts = np.unique(y, return_counts=True)
        if len(counts) < 2:
            raise ValueError("discriminant analysis needs two classes")
        rows, self.n_features_in_ = x.shape
        rows_each = rows / len(counts) if self.quadratic else rows
        shrunk = _TowardsIdentity(self.n_features_in_ / (self.n_features_in_ + rows_each))
        # Directions that no row spans favour no class. Without them a wide table stays cheap.
        self.basis_ = np.linalg.qr(x.T)[0] if rows < self.n_features_in_ else None
        if counts.min() == 1:
            # scikit-learn refuses a lone row. Doubling all changes no mean, covariance or prior.
            x, y = np.repeat(x, 2, axis=0), np.repeat(y, 2)
        if self.quadratic:
            self.model_ = _Quadratic(shrunk)
        else:
            self.model_ = LinearDiscriminantAnalysis(solver="lsqr", covariance_estimator=shrunk)
        self.model_.fit(self._spanned(x), y)
        return self

    def decision_function(self, x: Floats) -> Floats:
        return self.model_.decision_function(self._spanned(x))

    def predict_proba(self, x: Floats) -> Floats:
        return self.model_.predict_proba(self._spanned(x))

    def predict(self, x: Floats) -> Ints:
        return self.model_.predict(self._spanned(x))

    def complexity(self) -> int:
        """The coefficients of the discriminant functions, one fewer than there are classes."""
        columns = self.n_features_in_
        squares = columns * (columns + 1) // 2 if self.quadratic else 0
        return (len(self.classes_) - 1) * (1 + columns + squares)

    def _spanned(self, x: Floats) -> Any:
        return x if self.basis_ is None else x @ self.basis_
