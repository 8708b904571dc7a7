"""Stage from node and edge features: the search over combinations, and the whole pipeline."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.pipeline import Pipeline

from oncorepro.audit.metrics import f1
from oncorepro.audit.resampling import Fold, patient_folds
from oncorepro.cohort import Cohort
from oncorepro.errors import InputError
from oncorepro.methods.edges import KINDS, EdgeFeatures, genes_of
from oncorepro.methods.trees import Forest
from oncorepro.papers.lung_staging.elimination import candidates, halve
from oncorepro.papers.lung_staging.stage_genes import NORMAL
from oncorepro.parallel import pmap

AVERAGES = ("macro", "weighted", "micro")


def stage_labels(cohort: Cohort) -> pd.Series:
    """Each sample's stage, or "normal". Tumours with no stage are left out."""
    normal = cohort.samples.reindex(columns=["group"])["group"] == NORMAL
    labels = cohort.samples["stage"].astype(object).mask(normal, NORMAL).dropna()
    if labels[labels != NORMAL].nunique() < 2:
        raise InputError(f"{cohort.name} needs tumours of at least two stages.")
    return labels


def averages(predictions: pd.DataFrame) -> pd.Series:
    """F1 of `predicted` against `y`, by each of the three usual averages."""
    return pd.Series(
        {name: f1(predictions["y"], predictions["predicted"], name) for name in AVERAGES}
    )


def forest_predictions(
    X: pd.DataFrame, y: pd.Series, folds: list[Fold], seed: int = 0
) -> pd.DataFrame:
    """A forest's held-out predictions from fixed features. Repeated folds repeat the samples."""
    values, (codes, stages) = X.loc[y.index].to_numpy(), pd.factorize(y, sort=True)
    forest = Forest(random_state=seed)
    calls = [forest.fit(values[train], codes[train]).predict(values[test]) for train, test in folds]
    truth = y.iloc[np.concatenate([test for _, test in folds])]
    return pd.DataFrame({"y": truth, "predicted": stages[np.concatenate(calls)]})


def elimination_curve(
    edges: EdgeFeatures, X: pd.DataFrame, y: pd.Series, folds: list[Fold], seed: int = 0
) -> pd.DataFrame:
    """Macro F1 by kind and number of features, with the elimination redone in each fold."""

    def run(job: tuple[str, Fold]) -> pd.DataFrame:
        kind, (train, test) = job
        values = candidates(edges, X.iloc[train], y.iloc[train], kind, seed)
        new, rounds = edges.transform(X.iloc[test], values.columns), []
        for kept, forest in halve(values, y.iloc[train], 1, seed):
            calls = {
                "y": y.iloc[test],
                "predicted": forest.predict(new[kept.index].to_numpy()),
            }
            rounds.append(pd.DataFrame(calls).assign(kind=kind, features=len(kept)))
        return pd.concat(rounds)

    calls = pd.concat(pmap(run, [(kind, fold) for kind in KINDS for fold in folds], "elimination"))
    scores = calls.groupby(["features", "kind"])[["y", "predicted"]].apply(averages)
    return scores["macro"].unstack()[list(KINDS)]


class Combination(ClassifierMixin, BaseEstimator):
    """A forest on the best few features of each kind, with their numbers tuned by macro F1.

    It starts with the best feature of each of `kinds`, and adds the next of whichever kind helps
    most, up to `most` in all. `path_` has each step; `predictions_` are the cross-validated ones
    of the best step, and so flatter it. Samples whose `y` is "normal" are passed over.
    """

    def __init__(
        self,
        patients: pd.Series | None = None,
        kinds: Sequence[str] = KINDS,
        most: int = 20,
        folds: int = 10,
        repeats: int = 1,
        random_state: int = 0,
    ) -> None:
        self.patients, self.kinds, self.most = patients, kinds, most
        self.folds, self.repeats, self.random_state = folds, repeats, random_state

    def splits(self, y: pd.Series) -> list[Fold]:
        """The folds of every repeat."""
        seeds = range(self.random_state, self.random_state + self.repeats)
        return [
            fold for seed in seeds for fold in patient_folds(y, self.patients, self.folds, seed)
        ]

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        X, y = X[y != NORMAL], y[y != NORMAL]
        folds, kinds = self.splits(y), X.columns.get_level_values("kind")
        queues = {kind: np.flatnonzero(kinds == kind) for kind in self.kinds}

        def trial(counts: dict[str, int]) -> dict[str, Any]:
            chosen = X.iloc[:, np.concatenate([queues[kind][:n] for kind, n in counts.items()])]
            calls = forest_predictions(chosen, y, folds, self.random_state)
            return {"counts": counts, "features": chosen.columns, "calls": calls, **averages(calls)}

        steps = [trial(dict.fromkeys(self.kinds, 1))]
        while len(steps[-1]["features"]) < min(self.most, sum(map(len, queues.values()))):
            now = steps[-1]["counts"]
            options = [now | {kind: n + 1} for kind, n in now.items() if n < len(queues[kind])]
            steps.append(max(pmap(trial, options), key=lambda step: step["macro"]))
        rows = [step["counts"] | {name: step[name] for name in AVERAGES} for step in steps]
        sizes = pd.Index([len(step["features"]) for step in steps], name="features")
        self.path_ = pd.DataFrame(rows, sizes)
        best = max(steps, key=lambda step: step["macro"])
        self.features_, self.predictions_ = best["features"], best["calls"]
        self.forest_ = Forest(random_state=self.random_state).fit(X[self.features_].to_numpy(), y)
        self.classes_ = self.forest_.classes_
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.forest_.predict(X[self.features_].to_numpy())


def fitted(estimator: Any, X: pd.DataFrame, y: pd.Series) -> Any:
    """A fitted copy of an estimator, as a plain function that `Run.shared` can remember."""
    return clone(estimator).fit(X, y)


class HeldOut(NamedTuple):
    """One fold's predictions from all kinds and from genes alone, its normals and its genes."""

    calls: pd.DataFrame
    gene_calls: pd.DataFrame
    normals: pd.Index
    genes: list[str]


def held_out(method: Pipeline, X: pd.DataFrame, y: pd.Series, fold: Fold) -> HeldOut:
    """Fit every step of `method` on the fold's training samples, and stage its other tumours."""
    train, test = y.iloc[fold[0]], y.iloc[fold[1]].loc[lambda labels: labels != NORMAL]
    steps = clone(method[:-1])
    known, new = steps.fit_transform(X.loc[train.index], train), steps.transform(X.loc[test.index])
    searches = [clone(method[-1]), clone(method[-1]).set_params(kinds=["gene"])]
    calls, gene_calls = (
        test.to_frame("y").assign(predicted=each.fit(known, train).predict(new))
        for each in searches
    )
    normals = steps[-1].edges_.reference_.index
    return HeldOut(calls, gene_calls, normals, genes_of(searches[0].features_))
