"""A neural network of one hidden layer, compiled, because a grid fits it thousands of times."""

from typing import Self

import numpy as np
from numba import njit
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from oncorepro.errors import InputError

LEARNING_RATE = 0.03


class Perceptron(ClassifierMixin, BaseEstimator):
    """ReLU units, log-loss with an L2 penalty `alpha`, and full-batch Adam (Kingma and Ba 2015).

    It gives the answer of scikit-learn's `MLPClassifier` with one batch and no early stop.
    """

    def __init__(
        self, hidden: int = 16, alpha: float = 0.1, epochs: int = 100, random_state: int = 0
    ) -> None:
        self.hidden = hidden
        self.alpha = alpha
        self.epochs = epochs
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        values, labels = validate_data(self, X, y, dtype=float, ensure_all_finite="allow-nan")
        self.classes_, target = np.unique(labels, return_inverse=True)
        if len(self.classes_) != 2 or np.isnan(values).any():
            raise InputError("The neural network needs two classes and no missing value (NaN).")
        random, start = np.random.RandomState(self.random_state), []
        for inputs, outputs in (values.shape[1], self.hidden), (self.hidden, 1):
            bound = np.sqrt(6 / (inputs + outputs))  # Glorot and Bengio 2010
            start.append(random.uniform(-bound, bound, (inputs + 1) * outputs))
        weights = np.concatenate(start)
        columns = np.ascontiguousarray(np.vstack([values.T, np.ones(len(values))]))
        _train(columns, target.astype(float), weights, self.hidden, float(self.alpha), self.epochs)
        self.first_ = weights[: -self.hidden - 1].reshape(-1, self.hidden)
        self.second_ = weights[-self.hidden - 1 :]
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        values = validate_data(self, X, dtype=float, reset=False)
        units = np.maximum(values @ self.first_[:-1] + self.first_[-1], 0)
        positive = expit(units @ self.second_[:-1] + self.second_[-1])
        return np.column_stack([1 - positive, positive])

    def predict(self, X: ArrayLike) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


@njit(cache=True, fastmath=True)
def _train(
    X: np.ndarray, y: np.ndarray, weights: np.ndarray, hidden: int, alpha: float, epochs: int
) -> None:
    """Update `weights` in place. `X` is features by samples, and its last row is ones."""
    features, n = X.shape
    cut = features * hidden
    first, second = weights[:cut].reshape(features, hidden), weights[cut:-1]
    penalty = np.full(len(weights), alpha)
    penalty[cut - hidden : cut] = penalty[-1] = 0.0
    gradient, speed, size = np.zeros_like(weights), np.zeros_like(weights), np.zeros_like(weights)
    for step in range(1, epochs + 1):
        units = np.maximum(first.T @ X, 0.0)
        error = 0.5 + 0.5 * np.tanh(0.5 * (second @ units + weights[-1])) - y
        gradient[cut:-1], gradient[-1] = units @ error, error.sum()
        for unit in range(hidden):
            for i in range(n):
                units[unit, i] = second[unit] * error[i] * (units[unit, i] > 0)
        gradient[:cut] = (X @ units.T).ravel()
        gradient = (gradient + penalty * weights) / n
        speed = 0.9 * speed + 0.1 * gradient
        size = 0.999 * size + 0.001 * gradient**2
        rate = LEARNING_RATE * np.sqrt(1 - 0.999**step) / (1 - 0.9**step)
        weights -= rate * speed / (np.sqrt(size) + 1e-8)
