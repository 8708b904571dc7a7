"""What lets an estimator take a table of genes, or the bare array that a scaler hands on."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from oncorepro.errors import InputError, some


def learn_features(estimator: Any, X: Any, y: Any = None) -> pd.DataFrame:
    """`X` as a table, for `fit`. The columns of an array are numbered."""
    if not isinstance(X, pd.DataFrame):
        values = validate_data(estimator, X, ensure_all_finite="allow-nan")
        return pd.DataFrame(values, y.index if isinstance(y, pd.DataFrame) else None)
    estimator.n_features_in_ = X.shape[1]
    estimator.feature_names_in_ = X.columns.to_numpy(dtype=object)
    return X


def known_features(estimator: Any, X: Any, genes: str) -> pd.DataFrame:
    """The columns of `X` that the fitted attribute `genes` lists: by name, or else by place."""
    check_is_fitted(estimator)
    wanted = pd.Index(getattr(estimator, genes))
    names = getattr(estimator, "feature_names_in_", None)
    if names is None or not isinstance(X, pd.DataFrame):
        values = validate_data(estimator, X, reset=False, ensure_all_finite="allow-nan")
        X = pd.DataFrame(values, getattr(X, "index", None) if hasattr(X, "iloc") else None, names)
    if X.columns.equals(wanted):
        return X
    if len(absent := wanted[~wanted.isin(X.columns)]):
        raise InputError(
            f"The model needs {some(absent)}, which these data lack. "
            "Fit on the genes that both tables share."
        )
    return X[wanted]


class GeneSelector(TransformerMixin, BaseEstimator):
    """A step whose `fit` sets `genes_`, and which hands those on in the form it was given."""

    genes_: Any
    takes_missing = True

    def transform(self, X: Any) -> Any:
        kept = self._apply(known_features(self, X, "genes_"))
        return kept if isinstance(X, pd.DataFrame) else kept.to_numpy()

    def _apply(self, X: pd.DataFrame) -> pd.DataFrame:
        return X

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        if input_features is not None and not hasattr(self, "feature_names_in_"):
            return np.asarray(input_features, dtype=object)[list(self.genes_)]
        return np.asarray(self.genes_, dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.takes_missing
        return tags
