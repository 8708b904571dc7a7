"""Each paper's way of choosing genes, as a step that gives a panel of a common size."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, Self

import pandas as pd
from sklearn.base import clone

from oncorepro.cohort import Scale, log2
from oncorepro.errors import InputError
from oncorepro.methods.differential import differential
from oncorepro.methods.edges import NORMAL, EdgeFeatures, genes_of
from oncorepro.methods.features import GeneSelector, learn_features
from oncorepro.methods.lasso_cox import LassoCox
from oncorepro.methods.ppfs import PPFS
from oncorepro.methods.ranking import FisherSelector, SignalToNoiseSelector
from oncorepro.papers.gastric_diagnosis.hub_panel import fisher_folds, hub_sets
from oncorepro.papers.gastric_prognosis.stratification import Ends, raised
from oncorepro.papers.lung_staging.elimination import TopFeatures
from oncorepro.papers.lung_staging.stage_genes import StageGenes

Ranked = tuple[Iterable[str], Iterable[str]]


class Method(GeneSelector, ABC):
    """`fit` takes tumours and normals on their own `scale`, and `Task.known` of those samples.

    `own_` has the genes that the method would keep by itself, best first. `genes_` has the first
    `size` of them, filled up from the ranking of the method's first step.
    """

    def __init__(self, size: int = 10, scale: Scale = "log2", seed: int = 0) -> None:
        self.size = size
        self.scale = scale
        self.seed = seed

    @abstractmethod
    def _choose(self, X: pd.DataFrame, known: pd.DataFrame) -> Ranked:
        """The method's own genes, and the ranking of its first step."""

    def fit(self, X: pd.DataFrame, y: pd.DataFrame) -> Self:
        X = learn_features(self, X)
        if X.shape[1] < self.size:
            raise InputError(f"`size` is {self.size}, but only {X.shape[1]} genes are expressed.")
        own, reserve = self._choose(X, y.dropna().astype({"died": int}))
        self.own_ = list(own)
        self.genes_ = list(dict.fromkeys([*self.own_, *reserve]))[: self.size]
        return self

    def _tumours(self, X: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
        return log2(X.loc[known.index], self.scale)


class HubsAndFisher(Method):
    """The hubs of `network`, a `HubGenes` that may be frozen, by their Fisher score."""

    def __init__(self, network: Any, size: int = 10, scale: Scale = "log2", seed: int = 0) -> None:
        super().__init__(size, scale, seed)
        self.network = network

    def _choose(self, X: pd.DataFrame, known: pd.DataFrame) -> Ranked:
        X = self._tumours(X, known)
        self.network_ = clone(self.network).fit(X, known["died"])
        [hubs] = hub_sets(self.network_, X, known[["died"]])
        ranking = FisherSelector().fit(X, known["died"]).scores_.index
        return ranking[ranking.isin(hubs)][: self.size], ranking


class EndsAndLasso(Method):
    """Lasso Cox on the `most` genes that are raised most clearly in the earliest deaths."""

    def __init__(
        self, months: float, most: int = 200, size: int = 10, scale: Scale = "log2", seed: int = 0
    ) -> None:
        super().__init__(size, scale, seed)
        self.months = months
        self.most = most

    def _choose(self, X: pd.DataFrame, known: pd.DataFrame) -> Ranked:
        ends = Ends("poorest", self.months / 2, self.months)
        labels = ends.labels(known) if ends.usable(known) else known["died"]
        tests = differential(X.loc[labels.index], labels, self.scale)
        ranking = tests["statistic"].sort_values(ascending=False, kind="stable").index
        candidates = self._tumours(X, known)[ranking[ranking.isin(raised(tests))][: self.most]]
        lasso = LassoCox(seed=self.seed).fit(candidates, known)
        weights = (lasso.coef_ * candidates.std()).abs()[lasso.genes_]
        return weights.sort_values(ascending=False, kind="stable").index, ranking


class RecurringFisher(Method):
    """The genes that are among the top 100 by Fisher score in at least 7 of 14 folds."""

    def _choose(self, X: pd.DataFrame, known: pd.DataFrame) -> Ranked:
        ranked = fisher_folds(self._tumours(X, known), known["died"], 14, 100, seed=self.seed)
        votes = ranked.count(axis=1).sort_values(ascending=False, kind="stable")
        return votes.index[votes >= 7], votes.index


class RatioAndBlanket(Method):
    """PPFS among the 430 genes with the best signal-to-noise ratio."""

    def _choose(self, X: pd.DataFrame, known: pd.DataFrame) -> Ranked:
        X = self._tumours(X, known)
        screen = SignalToNoiseSelector(430).fit(X, known["died"])
        blanket = PPFS(random_state=self.seed).fit(screen.transform(X), known["died"])
        return blanket.genes_, screen.genes_


class EdgesAndForest(Method):
    """The genes of the best node and edge features, of which each kind gives one in turn."""

    def _choose(self, X: pd.DataFrame, known: pd.DataFrame) -> Ranked:
        labels = known["died"].map({0: "lived", 1: "died"}).reindex(X.index, fill_value=NORMAL)
        screen = StageGenes(self.scale).fit(X, labels)
        top = TopFeatures(EdgeFeatures(), random_state=self.seed).fit(screen.transform(X), labels)
        place = top.importance_.groupby("kind").cumcount().sort_values(kind="stable")
        return genes_of(place.index)[: self.size], screen.genes_
