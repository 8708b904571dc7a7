"""Leave one pair out, with six classifiers on Fisher's genes and on their components."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from oncorepro.folds import Fold, over_folds, repeated_folds
from oncorepro.methods.classifiers import MODELS
from oncorepro.methods.ranking import FisherSelector, fisher_scores

CLASSIFIERS = ["Naive Bayes", "SVM", "KNN", "Decision tree", "Random forest", "Neural network"]
TWELVE = pd.MultiIndex.from_product(
    [["genes", "components"], CLASSIFIERS], names=["features", "classifier"]
)
KNN = TWELVE[TWELVE.isin([("genes", "KNN")])]
QUICKEST = TWELVE[:3]


def fold_genes(X: pd.DataFrame, y: pd.Series, pairs: pd.Series, k: int) -> pd.DataFrame:
    """A column for each pair: the `k` genes with the highest Fisher score on the other pairs."""
    names = pairs.unique()
    scores = fisher_scores(X, y, pairs.to_numpy() != names[:, None]).round(12)
    best = {name: scores[column].nlargest(k).index for column, name in enumerate(names)}
    return pd.DataFrame(best)


def recurring(chosen: pd.DataFrame, share: float = 0.5) -> pd.Series:
    """The number of folds that chose each gene, for those chosen in at least `share` of them."""
    counts = pd.Series(chosen.to_numpy().ravel(), name="gene").value_counts().sort_index()
    return counts[counts >= share * chosen.shape[1]].sort_values(ascending=False, kind="stable")


def model_calls(
    train: Any, y: Any, test: Any, components: int, seed: int, models: Sequence = TWELVE
) -> np.ndarray:
    """Test samples by models. The genes are standardised and reduced once for all the models."""
    known = np.asarray(train)
    values = np.vstack([known, test]) - known.mean(axis=0)
    views = {"genes": values / np.where(np.ptp(known, axis=0) > 0, known.std(axis=0), 1)}
    n = len(known)
    calls = []
    with config_context(skip_parameter_validation=True, assume_finite=True):
        for features, name in models:
            if features not in views:
                pca = _pca(known.shape, components).fit(views["genes"][:n])
                views[features] = views["genes"] @ pca.components_.T
            model = MODELS[name](seed).fit(views[features][:n], np.asarray(y))
            calls.append(model.predict(views[features][n:]))
    return np.column_stack(calls)


def _pca(shape: tuple[int, ...], components: int) -> PCA:
    return PCA(min(components, shape[0] - 1, shape[1]), svd_solver="full")


def fold_calls(
    X: pd.DataFrame,
    y: pd.Series,
    pairs: pd.Series,
    chosen: pd.DataFrame,
    components: int = 15,
    seed: int = 0,
    models: pd.MultiIndex = TWELVE,
) -> pd.DataFrame:
    """Each model's call (1 is resistant) on each held-out pair, from the genes `chosen` for it."""
    used = X[pd.unique(chosen.to_numpy().ravel())]
    values = used.to_numpy()
    names = pairs.to_numpy()
    columns = {name: used.columns.get_indexer(genes) for name, genes in chosen.items()}

    def one_fold(train: np.ndarray, y_train: np.ndarray, test: np.ndarray) -> np.ndarray:
        own = values[:, columns[names[test[0]]]]
        return model_calls(own[train], y_train, own[test], components, seed, models)

    folds = [(np.flatnonzero(names != name), np.flatnonzero(names == name)) for name in chosen]
    calls = over_folds(one_fold, np.arange(len(y)), y.to_numpy(), folds, "pairs")
    return _stacked(calls, y, folds, models).loc[y.index[pairs.isin(chosen.columns)]]


def _stacked(calls: list, y: pd.Series, folds: list[Fold], models: pd.MultiIndex) -> pd.DataFrame:
    held_out = y.index[np.concatenate([test for _, test in folds])]
    return pd.DataFrame(np.vstack(calls), held_out, models)


def accuracies(calls: pd.DataFrame, y: pd.Series) -> pd.Series:
    """The accuracy of each model."""
    return calls.eq(y[calls.index].to_numpy(), axis=0).mean()


def best_accuracy(
    X: pd.DataFrame,
    y: pd.Series,
    pairs: pd.Series,
    chosen: pd.DataFrame,
    components: int,
    seed: int,
) -> float:
    """The highest of the accuracies of `fold_calls`, in less time.

    The quickest models set a mark. Each other one stops once it has erred as often as that.
    """

    def mistakes(folds: pd.Index, models: pd.MultiIndex) -> pd.Series:
        calls = fold_calls(X, y, pairs, chosen[folds], components, seed, models)
        return calls.ne(y[calls.index], axis=0).sum()

    mark = mistakes(chosen.columns, QUICKEST).min()
    errors = pd.Series(0, TWELVE.drop(QUICKEST))
    for start in range(0, chosen.shape[1], 5):
        if len(hopeful := errors.index[errors < mark]):
            errors[hopeful] += mistakes(chosen.columns[start : start + 5], hopeful)
    return (len(y) - min(mark, errors.min())) / len(y)


@dataclass(frozen=True, eq=False)
class Trial:
    """One run of the paper's protocol on the labels `y`: each fold's genes, and its calls."""

    y: pd.Series
    chosen: pd.DataFrame
    calls: pd.DataFrame

    @property
    def best(self) -> float:
        """The accuracy of the best model."""
        return float(accuracies(self.calls, self.y).max())


class BestOfTwelve(BaseEstimator):
    """Genes, components and the best of the twelve models, all chosen from the training pairs.

    The choice is by five-fold cross-validation that keeps each of `lines` together, and a tie
    goes to the first model. `model_` is the pipeline that won, fitted on `genes_`.
    """

    def __init__(self, k: int = 100, components: int = 15, repeats: int = 2, seed: int = 0) -> None:
        self.k = k
        self.components = components
        self.repeats = repeats
        self.seed = seed

    def fit(self, X: pd.DataFrame, y: pd.Series, lines: pd.Series) -> Self:
        def one_fold(train: pd.DataFrame, y_train: pd.Series, test: pd.DataFrame) -> np.ndarray:
            genes = FisherSelector(self.k).fit(train, y_train).genes_
            return model_calls(train[genes], y_train, test[genes], self.components, self.seed)

        n = min(5, lines[y.index].nunique())
        folds = repeated_folds(y, lines, n, self.repeats, self.seed)
        calls = _stacked(over_folds(one_fold, X, y, folds), y, folds, TWELVE)
        features, name = accuracies(calls, y).idxmax()
        self.name_ = f"{name} on {features}"
        self.genes_ = FisherSelector(self.k).fit(X, y).genes_
        best = X[self.genes_]
        reduce = _pca(best.shape, self.components) if features == "components" else "passthrough"
        self.model_ = make_pipeline(StandardScaler(), reduce, MODELS[name](self.seed)).fit(best, y)
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.model_.predict(X[self.genes_])
