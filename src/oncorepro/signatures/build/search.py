"""Tune every pipeline and choose among them, by a cross-validation inside the training data."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from oncorepro.errors import InputError, some
from oncorepro.folds import over_folds, repeated_folds
from oncorepro.methods.concordance import concordance, uno_weights
from oncorepro.methods.outcome import outcome as times_and_events
from oncorepro.outcomes import Classes, Outcome
from oncorepro.signatures.build.library import Failure, Library

Scores = Mapping[str, np.ndarray]
"""For each contrast of an outcome, a matrix of samples by pipelines."""


def contrasts(outcome: Outcome, y: Any) -> dict[str, Any]:
    """What one score can follow, under its column's name: `y`, or each class against the rest."""
    if isinstance(outcome, Classes) and not outcome.binary:
        return {f"score {name}": (y == name).astype(int) for name in outcome.names}
    return {"score": y}


def merits(outcome: Outcome, y: Any, scores: Scores, rows: Any = slice(None)) -> np.ndarray:
    """The outcome's metric for each column of scores, which are those of `rows` of `y`."""
    each = []
    for name, target in contrasts(outcome, y).items():
        if isinstance(target, pd.DataFrame):
            time, event = times_and_events(target)
            weight = uno_weights(time, event)
        else:
            event = target.to_numpy() == 1
            time = 1.0 - event
            weight = 1.0 * event
        if event.any():
            metric = partial(concordance, time[rows], event[rows], weight[rows])
            each.append([metric(column)[0] for column in scores[name].T])
    return np.mean(each, axis=0)


class SignatureSearch(BaseEstimator):
    """The whole procedure: screen, fit every pipeline, tune each, and choose.

    Parameters
    ----------
    outcome
        `TimeToEvent` or `Classes`. With more than two classes, a pipeline fits each class against
        the rest and is judged by their mean AUC.
    library
        The pipelines, and the cap on a formula's genes.
    folds, repeats
        The inner cross-validation. It takes its seed from `library`.
    patients
        The patient of each sample, so that a patient's samples stay in one fold.

    Attributes
    ----------
    candidates_
        Each pipeline at each setting, with its inner `score`, that score's `se`, and its `genes`.
    pipelines_
        The best row of each pipeline that never failed.
    choices_
        The rows chosen as `best` of all, as the `formula`, and as the best `non-linear` one.
    failures_
        A `Failure` for each time that a pipeline gave no model.
    """

    def __init__(
        self,
        outcome: Outcome,
        library: Library,
        folds: int = 5,
        repeats: int = 2,
        patients: pd.Series | None = None,
    ) -> None:
        self.outcome = outcome
        self.library = library
        self.folds = folds
        self.repeats = repeats
        self.patients = patients

    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        n = min(self.folds, self.outcome.size(y, self.patients))
        folds = repeated_folds(y, self.patients, n, self.repeats, self.library.seed)
        work = partial(_one_pass, self.outcome, self.library)
        passes = over_folds(work, X, y, folds, "tuning")
        self.libraries_ = _fit_libraries(self.outcome, self.library, X, y)
        self.failures_ = _failures(self.libraries_)
        by_fold = []
        for (_, held_out), (scores, failures) in zip(folds, passes, strict=True):
            by_fold.append(merits(self.outcome, y, scores, held_out))
            self.failures_ += failures
        # A fold with no pair of patients to compare says nothing of any pipeline.
        inner = pd.DataFrame(by_fold).dropna(how="all")
        table = self.library.candidates()
        table["score"] = inner.mean(skipna=False)
        table["se"] = inner.std().fillna(0) / np.sqrt(n)
        table["genes"] = np.max([each.sizes_ for each in self.libraries_.values()], axis=0)
        table.loc[table["genes"] == 0, "score"] = np.nan
        self.candidates_ = table
        self._choose(table.dropna().sort_values("score", ascending=False, kind="stable"))
        return self

    def scores(self, X: pd.DataFrame, candidates: pd.Index) -> dict[str, np.ndarray]:
        """The `Scores` of these rows of `candidates_`."""
        return {name: each.predict(X)[:, candidates] for name, each in self.libraries_.items()}

    @property
    def genes_(self) -> list[str]:
        """The genes that passed the screen."""
        screened = [each.genes_.to_series() for each in self.libraries_.values()]
        return list(pd.concat(screened).unique())

    @property
    def weights_(self) -> pd.DataFrame:
        """The formula, genes by contrasts, for one standard deviation of each gene."""
        row = self.choices_.at["formula", "candidate"]
        columns = {}
        for name, each in self.libraries_.items():
            weights = pd.Series(each.coefficients_[row], each.genes_)
            columns[name] = weights[weights != 0]
        return pd.DataFrame(columns).fillna(0.0).rename_axis("gene")

    def _choose(self, ranked: pd.DataFrame) -> None:
        """`ranked` has the candidates that never failed, the best first."""
        short = ranked[ranked["linear"] & (ranked["genes"] <= self.library.max_genes)]
        if short.empty:
            errors = some(sorted({failure.error for failure in self.failures_}), 3)
            raise InputError(
                f"No linear pipeline could be fitted and tested in every fold. {errors}"
            )
        bar = short["score"].iloc[0] - short["se"].iloc[0]
        rows = {
            "best": ranked.index[0],
            "formula": short.loc[short["score"] >= bar, "genes"].idxmin(),
            # Should all the non-linear ones have failed, the best of the rest stands in.
            "non-linear": ranked["linear"].idxmin(),
        }
        chosen = ranked.loc[list(rows.values())]
        self.choices_ = chosen.reset_index(names="candidate").set_axis(list(rows))
        self.pipelines_ = ranked.drop_duplicates("pipeline")


def _fit_libraries(
    outcome: Outcome, library: Library, X: pd.DataFrame, y: Any
) -> dict[str, Library]:
    return {name: clone(library).fit(X, target) for name, target in contrasts(outcome, y).items()}


def _failures(libraries: Mapping[str, Library]) -> list[Failure]:
    failures = []
    for library in libraries.values():
        failures += library.failures_
    return failures


def _one_pass(
    outcome: Outcome, library: Library, X: pd.DataFrame, y: Any, new: pd.DataFrame
) -> tuple[Scores, list[Failure]]:
    libraries = _fit_libraries(outcome, library, X, y)
    return {name: each.predict(new) for name, each in libraries.items()}, _failures(libraries)
