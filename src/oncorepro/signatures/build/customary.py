"""The customary score: the best mean over the training and validation cohorts, with hindsight.

It is here to be compared with the nested score. Nothing that the search returns depends on it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
from sklearn.base import clone

from oncorepro.audit.controls import Control, shuffles
from oncorepro.audit.external import Transfer
from oncorepro.cohort import Cohort
from oncorepro.parallel import pmap
from oncorepro.signatures.build.search import SignatureSearch, merits


class _Scored(NamedTuple):
    name: str
    X: pd.DataFrame
    y: Any


@dataclass(frozen=True, eq=False)
class Customary:
    """`table` has the metric of each tuned pipeline in each cohort, the best `mean` first.

    `shuffled` has the best mean of each search on shuffled outcomes.
    """

    table: pd.DataFrame
    shuffled: Control

    @property
    def value(self) -> float:
        return float(self.table["mean"].iloc[0])

    @property
    def winner(self) -> str:
        return str(self.table.index[0])


def customary_score(
    search: SignatureSearch, X: pd.DataFrame, training: Cohort, others: Sequence[Cohort], n: int
) -> Customary:
    """Score a search that was fitted on `X` as is the custom, and `n` more on shuffled outcomes.

    A shuffle deals the outcomes of every cohort afresh, so that no signal is left anywhere.
    """
    outcome = search.outcome
    scored = [_Scored(training.name, X, outcome.y(training).loc[X.index])]
    for cohort in others:
        transfer = Transfer(training, cohort, outcome)
        values = transfer.view(X.columns, transfer.mode(search.genes_))
        scored.append(_Scored(cohort.name, values, transfer.y.loc[values.index]))
    table = _by_cohort(search, scored)
    dealt = []
    for k, (cohort, part) in enumerate(zip([training, *others], scored, strict=True)):
        seed = search.library.seed + k
        dealt.append(shuffles(part.y, n, seed, cohort.patients, cohort.samples.get("batch")))
    work = partial(_best_mean, clone(search), scored)
    best = pmap(work, zip(*dealt, strict=True), "shuffled searches")
    return Customary(table, Control(best, table["mean"].iloc[0], "Customary, shuffled outcomes"))


def _by_cohort(search: SignatureSearch, scored: Sequence[_Scored]) -> pd.DataFrame:
    tuned = search.pipelines_
    table = pd.DataFrame(index=pd.Index(tuned["pipeline"]))
    for name, X, y in scored:
        table[name] = merits(search.outcome, y, search.scores(X, tuned.index))
    table["mean"] = table.mean(axis=1)
    return table.sort_values("mean", ascending=False, kind="stable")


def _best_mean(search: SignatureSearch, scored: Sequence[_Scored], dealt: Sequence[Any]) -> float:
    shuffled = [part._replace(y=y) for part, y in zip(scored, dealt, strict=True)]
    fitted = clone(search).fit(shuffled[0].X, shuffled[0].y)
    return float(_by_cohort(fitted, shuffled)["mean"].iloc[0])
