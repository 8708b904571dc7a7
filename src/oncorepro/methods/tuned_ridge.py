"""Ridge weights for a list of genes, with the penalty tuned on the training patients.

The regression is on what the outcome leaves unexplained with no gene: class indicators less their
means, or log-rank scores. That is the first Newton step of a penalised logistic or Cox fit. Its
leave-one-out error has a closed form, so tuning costs one decomposition, and thousands of random
panels can get the same treatment as the signature.
"""

from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from oncorepro.methods.concordance import c_index
from oncorepro.methods.cox import complete
from oncorepro.methods.features import known_features, learn_features
from oncorepro.methods.outcome import event_table, outcome

PENALTIES = np.logspace(-2, 2, 9)  # For each gene: the noise, over what the whole list explains.


class Ridge(NamedTuple):
    """`weights` are per unit of each gene. `left_out` is each row's score from the other rows."""

    centre: np.ndarray
    weights: np.ndarray
    left_out: np.ndarray
    penalty: float

    def scores(self, x: np.ndarray) -> np.ndarray:
        return (x - self.centre) @ self.weights


def encode(y: Any) -> np.ndarray:
    """An outcome as an array: of records for survival, or else of class indicators."""
    if isinstance(y, pd.DataFrame) or np.asarray(y).dtype.names:
        records = np.empty(len(y), [("event", bool), ("time", float)])
        records["time"], records["event"] = outcome(y)
        return records
    classes, codes = np.unique(y, return_inverse=True)
    indicators = np.eye(len(classes))[codes]
    return indicators[:, 1:] if len(classes) == 2 else indicators


def residuals(encoded: np.ndarray) -> np.ndarray:
    """What a model with no gene leaves of an encoded outcome, in columns that sum to zero."""
    if not encoded.dtype.names:
        return encoded - encoded.mean(axis=0)
    place, at_risk, events = event_table(encoded["time"], encoded["event"])
    return (encoded["event"] - np.cumsum(events / at_risk)[place])[:, None]


def tuned_ridge(x: np.ndarray, targets: np.ndarray) -> Ridge:
    """Regress centred `targets` on the standardised columns of `x`, in the precision of `x`."""
    n, genes = x.shape
    centre = x.mean(axis=0)
    z = x - centre
    spread = np.sqrt(np.einsum("ij,ij->j", z, z) / n)
    spread[spread <= 1e-6 * np.abs(centre)] = np.inf
    z /= spread
    axes, variances = _principal_axes(z)
    along = axes.T @ targets
    kept = variances[:, None] / (variances[:, None] + genes * PENALTIES)
    fitted = np.stack([axes @ (kept * column[:, None]) for column in along.T], axis=2)
    leverage = 1 / n + axes**2 @ kept
    errors = (targets[:, None] - fitted) / (1 - leverage)[:, :, None]
    best = int((errors**2).sum(axis=(0, 2)).argmin())
    penalty = genes * PENALTIES[best]
    dual = axes @ (along / (variances + penalty)[:, None])
    weights = z.T @ dual.astype(z.dtype) / spread[:, None]
    # A row that is left out also moves the others' mean, which is no part of the genes' score.
    left_out = targets * n / (n - 1) - errors[:, best]
    return Ridge(centre, weights, left_out, float(penalty))


def _principal_axes(z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The left singular vectors of `z`, and its squared singular values."""
    wide = z.shape[1] > len(z)
    variances, vectors = np.linalg.eigh(z @ z.T if wide else z.T @ z)
    real = variances > 1e-6 * variances[-1]
    variances = variances[real]
    vectors = vectors[:, real]
    return (vectors if wide else z @ vectors / np.sqrt(variances)), variances


class TunedRidge(BaseEstimator):
    """A linear score for classes or survival, whose ridge penalty is tuned by leave-one-out.

    The score has a mean of 0 and a spread of 1 in the training patients, and a high one stands
    for an early event or for the second of two sorted classes. More classes get a score each.
    After `fit`, `coef_` has the weight of one unit of each gene, and `left_out_` each training
    patient's score from a model of the others.

    Examples
    --------
    >>> cross_validate(TunedRidge(), cohort, TimeToEvent("rfs"), cohort.log2()[genes])
    """

    def fit(self, X: Any, y: Any) -> Self:
        X = learn_features(self, X, y)
        x = complete(X)
        encoded = encode(y)
        self.classes_ = None if encoded.dtype.names else np.unique(y)
        self.ridge_ = tuned_ridge(x, residuals(encoded))
        spread = self.ridge_.scores(x).std(axis=0)
        spread[spread == 0] = 1
        self.genes_ = X.columns
        self.mean_ = pd.Series(self.ridge_.centre, X.columns, dtype=float)
        self.coef_ = pd.DataFrame(self.ridge_.weights / spread, X.columns)
        self.left_out_ = pd.DataFrame(self.ridge_.left_out / spread, X.index)
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """The score of each row."""
        x = complete(known_features(self, X, "genes_"))
        scores = (x - self.ridge_.centre) @ self.coef_.to_numpy()
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict(self, X: Any) -> np.ndarray:
        """For survival the score. For classes, the one that the score leans to."""
        scores = self.decision_function(X)
        if self.classes_ is None:
            return scores
        return self.classes_[scores.argmax(axis=1) if scores.ndim == 2 else 1 * (scores > 0)]

    def score(self, X: Any, y: Any) -> float:
        """Uno's C-index for survival, and accuracy for classes."""
        predicted = self.predict(X)
        if self.classes_ is None:
            return c_index(y, predicted)
        return float(np.mean(predicted == np.asarray(y)))
