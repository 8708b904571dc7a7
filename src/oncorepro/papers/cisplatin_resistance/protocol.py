"""Leave one pair out, with six classifiers on Fisher's genes and on their components."""

from collections import Counter
from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.base import BaseEstimator, clone
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from oncorepro.audit.metrics import binary_metrics
from oncorepro.audit.panel import MODES, present
from oncorepro.audit.resampling import Fold, patient_folds
from oncorepro.cohort import Cohort
from oncorepro.errors import InputError
from oncorepro.methods.classifiers import bare_classifier
from oncorepro.methods.ranking import FisherSelector
from oncorepro.papers.cisplatin_resistance.pairs import Harmoniser, average_replicates
from oncorepro.parallel import pmap

CLASSIFIERS = ["Naive Bayes", "SVM", "KNN", "Decision tree", "Random forest", "Neural network"]
TWELVE = [(features, name) for features in ("genes", "components") for name in CLASSIFIERS]
METRICS = ["accuracy", "specificity", "sensitivity", "precision", "mcc", "f1"]
MIN_PAIRS = 5  # An inner fold must keep three pairs, for five nearest neighbours.


def _check_count(pairs: pd.Series) -> None:
    if pairs.nunique() < MIN_PAIRS:
        raise InputError(
            f"This chapter needs at least {MIN_PAIRS} sensitive and resistant pairs, "
            f"and there are {pairs.nunique()}."
        )


def pair_folds(pairs: pd.Series) -> list[Fold]:
    """Training and test positions, with each pair held out once."""
    _check_count(pairs)
    return [(np.flatnonzero(pairs != p), np.flatnonzero(pairs == p)) for p in sorted(set(pairs))]


def fold_genes(X: pd.DataFrame, y: pd.Series, folds: list[Fold], k: int) -> list[list[str]]:
    """The `k` genes with the highest Fisher score in each training part."""
    return [FisherSelector(k).fit(X.iloc[train], y.iloc[train]).genes_ for train, _ in folds]


def recurring(chosen: list[list[str]], share: float = 0.5) -> pd.Series:
    """The number of folds that chose each gene, for those chosen in at least `share` of them."""
    counts = pd.Series(Counter(gene for genes in chosen for gene in genes)).sort_index()
    return counts[counts >= share * len(chosen)].sort_values(ascending=False, kind="stable")


def _scores(
    train: np.ndarray, y: np.ndarray, test: np.ndarray, models: Sequence, components: int, seed: int
) -> np.ndarray:
    """Test samples by models. Genes are standardised, and their components are left as they are."""
    with config_context(skip_parameter_validation=True):
        scaler = StandardScaler().fit(train)
        views = {"genes": [scaler.transform(train), scaler.transform(test)]}
        if any(features == "components" for features, _ in models):
            pca = PCA(min(components, len(train) - 1, train.shape[1]), svd_solver="full")
            pca.fit(views["genes"][0])
            views["components"] = [pca.transform(part) for part in views["genes"]]
        fitted = [(bare_classifier(n, seed).fit(views[f][0], y), views[f][1]) for f, n in models]
        return np.column_stack([model.predict_proba(held)[:, 1] for model, held in fitted])


def fold_calls(
    X: pd.DataFrame,
    y: pd.Series,
    folds: list[Fold],
    chosen: list[list[str]],
    components: int = 15,
    seed: int = 0,
    models: Sequence[tuple[str, str]] = TWELVE,
) -> pd.DataFrame:
    """Each model's call (1 is resistant) on each held-out sample, from that fold's genes."""
    labels, calls = y.to_numpy(), []
    for (train, test), genes in zip(folds, chosen, strict=True):
        values = X[genes].to_numpy()
        calls.append(_scores(values[train], labels[train], values[test], models, components, seed))
    held_out = y.index[np.concatenate([test for _, test in folds])]
    columns = pd.MultiIndex.from_tuples(models, names=["features", "classifier"])
    return pd.DataFrame((np.vstack(calls) > 0.5).astype(int), held_out, columns)


def accuracies(calls: pd.DataFrame, y: pd.Series) -> pd.Series:
    """The accuracy of each model."""
    return calls.eq(y[calls.index], axis=0).mean()


def call_metrics(calls: pd.DataFrame, y: pd.Series) -> pd.DataFrame:
    """Six metrics for each model, over these calls."""
    rows = [binary_metrics(y[calls.index], column) for _, column in calls.items()]
    return pd.DataFrame(rows, calls.columns)[METRICS]


class BestOfTwelve(BaseEstimator):
    """Genes, components and the best of the twelve models, all chosen from the training pairs.

    The choice is by five-fold cross-validation over `pairs`, and a tie goes to the first model.
    """

    def __init__(self, k: int = 100, components: int = 15, repeats: int = 2, seed: int = 0) -> None:
        self.k = k
        self.components = components
        self.repeats = repeats
        self.seed = seed

    def fit(self, X: pd.DataFrame, y: pd.Series, pairs: pd.Series) -> Self:
        n = min(5, pairs.nunique())
        seeds = range(self.seed, self.seed + self.repeats)
        folds = [fold for seed in seeds for fold in patient_folds(y, pairs, n, seed)]
        calls = fold_calls(X, y, folds, fold_genes(X, y, folds, self.k), self.components, self.seed)
        self.best_ = accuracies(calls, y).idxmax()
        self.name_ = "{1} on {0}".format(*self.best_)
        self.genes_ = FisherSelector(self.k).fit(X, y).genes_
        self.training_ = X[self.genes_].to_numpy(), y.to_numpy()
        return self

    def decision_function(self, X: pd.DataFrame) -> np.ndarray:
        """Above zero is resistant."""
        new = X[self.genes_].to_numpy()
        return _scores(*self.training_, new, [self.best_], self.components, self.seed)[:, 0] - 0.5

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return (self.decision_function(X) > 0).astype(int)


def _harmonised(harmoniser: Harmoniser, cohort: Cohort, values: pd.DataFrame) -> tuple:
    return average_replicates(harmoniser.transform(values), cohort.samples)


def leak_free_calls(model: BestOfTwelve, cohort: Cohort) -> pd.DataFrame:
    """`y`, `predicted` and the `model` chosen, with every learned step inside each fold."""

    def run(fold: Fold) -> pd.DataFrame:
        train, test = (cohort.expression.iloc[rows] for rows in fold)
        harmoniser = Harmoniser(cohort.samples["batch"]).fit(train)
        fitted = clone(model).fit(*_harmonised(harmoniser, cohort, train))
        X, y, _ = _harmonised(harmoniser, cohort, test)
        return pd.DataFrame({"y": y, "predicted": fitted.predict(X), "model": fitted.name_})

    return pd.concat(pmap(run, pair_folds(cohort.patients), "pairs"))


def score_cohort(
    model: BestOfTwelve, cohort: Cohort, new: pd.DataFrame, candidates: pd.Index
) -> tuple[pd.DataFrame, str]:
    """Scores of `new` in each mode, and the model's name, after a refit on the shared genes.

    All shared genes are normalised, and the model chooses among those in `candidates`.
    """
    _check_count(cohort.patients)
    shared = cohort.expression.columns.intersection(new.columns)
    harmoniser = Harmoniser(cohort.samples["batch"]).fit(cohort.expression[shared])
    X, y, pairs = _harmonised(harmoniser, cohort, cohort.expression[shared])
    fitted = clone(model).fit(X[shared.intersection(candidates)], y, pairs)
    normalised = harmoniser.normaliser_.transform(new[shared])
    scores = {mode: fitted.decision_function(present(normalised, X, mode)) for mode in MODES}
    return pd.DataFrame(scores, new.index), fitted.name_
