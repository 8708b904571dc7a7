"""The honest score: the whole search is run again in each outer fold."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from oncorepro.audit.effort import Effort
from oncorepro.audit.held_out import HeldOut
from oncorepro.audit.metrics import Estimate
from oncorepro.audit.resampling import stack_folds
from oncorepro.folds import over_folds, repeated_folds
from oncorepro.signatures.build.library import Failure
from oncorepro.signatures.build.search import SignatureSearch
from oncorepro.signatures.findings import BORDERLINE, NO, YES

NAMES = {
    "best": "Best pipeline, nested",
    "formula": "Short formula, nested",
    "non-linear": "Best non-linear pipeline, nested",
}


@dataclass(frozen=True, eq=False)
class Nested:
    """What three rules of choice are worth on patients whom the search never saw.

    `best` takes the pipeline with the highest inner score, `formula` the short linear one, and
    `nonlinear` the best of the trees. `choices` has each outer fold's three, and `frequency` the
    share of the folds in which each gene was in the formula.
    """

    best: HeldOut
    formula: HeldOut
    nonlinear: HeldOut
    choices: pd.DataFrame
    frequency: pd.Series
    failures: list[Failure]

    @property
    def nonlinear_gain(self) -> Estimate:
        """How much better the best non-linear model does than the formula."""
        return self.nonlinear.minus(self.formula)

    def within(self, stratified: Callable[[pd.DataFrame], pd.DataFrame]) -> Self:
        """The same predictions, compared only within the `fold` that `stratified` gives them."""
        changed: dict[str, Any] = {}
        for name in ("best", "formula", "nonlinear"):
            held_out = getattr(self, name)
            changed[name] = replace(held_out, table=stratified(held_out.table))
        return replace(self, **changed)


def standing(held_out: HeldOut) -> str:
    """Whether the interval lies above chance. It is borderline if other folds could turn that."""
    lead = held_out.estimate.low - held_out.chance
    margin = 2 * pd.Series(held_out.values).sem()
    if lead > margin:
        return YES
    return BORDERLINE if lead > -margin else NO


class _Searched(NamedTuple):
    scores: dict[str, np.ndarray]
    choices: pd.DataFrame
    genes: pd.Series
    failures: list[Failure]


def nested_search(search: SignatureSearch, X: pd.DataFrame, y: Any, effort: Effort) -> Nested:
    """Cross-validate the screen, the tuning and the choice among pipelines, all together."""
    seed = search.library.seed
    folds = repeated_folds(y, search.patients, effort.folds(), effort.rounds, seed)
    found = over_folds(partial(_search_in_fold, search), X, y, folds, "nested search")
    held_out = []
    for column, name in enumerate(NAMES.values()):
        predictions = []
        for fold in found:
            predictions.append({key: scores[:, column] for key, scores in fold.scores.items()})
        table = stack_folds(y, folds, predictions)
        settings: dict[str, Any] = {"name": name, "bootstraps": effort.bootstraps, "seed": seed}
        held_out.append(HeldOut(search.outcome, y, table, folds, search.patients, **settings))
    best, formula, nonlinear = held_out
    choices = pd.concat([fold.choices for fold in found], keys=range(len(found)))
    chosen = pd.concat([fold.genes for fold in found]).value_counts().sort_index()
    frequency = chosen.sort_values(ascending=False, kind="stable") / len(found)
    failures = []
    for fold in found:
        failures += fold.failures
    return Nested(best, formula, nonlinear, choices, frequency, failures)


def _search_in_fold(
    search: SignatureSearch, X: pd.DataFrame, y: Any, new: pd.DataFrame
) -> _Searched:
    fitted = clone(search).fit(X, y)
    chosen = fitted.choices_.loc[list(NAMES)]
    raw = fitted.scores(new, chosen["candidate"])
    scores = {}
    for name, trained in fitted.scores(X, chosen["candidate"]).items():
        # The learners' units differ from fold to fold, so each score gets a spread of 1.
        spread = trained.std(axis=0)
        scores[name] = (raw[name] - trained.mean(axis=0)) / np.where(spread > 0, spread, 1)
    return _Searched(scores, chosen, fitted.weights_.index.to_series(), fitted.failures_)
