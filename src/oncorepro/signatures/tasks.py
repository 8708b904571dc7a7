"""A fixed list of genes against one outcome, be it a group or survival, in the same few steps."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from oncorepro.audit import controls, metrics, panel, survival
from oncorepro.audit.controls import Control
from oncorepro.audit.metrics import Estimate
from oncorepro.audit.resampling import Fold, patient_codes, patient_folds
from oncorepro.cohort import Cohort
from oncorepro.methods.cox import CoxModel
from oncorepro.report.models import save_logistic, save_model


def measured(cohort: Cohort) -> pd.DataFrame:
    """Log2 values of the genes that vary, and are known in four samples out of five."""
    values = cohort.log2()
    raw = cohort.expression
    return values.loc[:, (values.count() >= 0.8 * len(values)) & (raw.max() > raw.min())]


def drawable(X: pd.DataFrame) -> pd.DataFrame:
    """Genes fit for a random panel. Those that are mostly at their floor are too easy to beat."""
    return X.loc[:, X.notna().all() & ((X.min() < X).mean() > 0.5)]


@dataclass(frozen=True, eq=False)
class Groups:
    """Tumour against normal, or resistant against sensitive: a logistic model and its AUC."""

    cohort: Cohort
    name: ClassVar[str] = "group"
    metric: ClassVar[str] = "AUC"
    least: ClassVar[int] = 3  # The `size` below which a cohort tests nothing.

    @classmethod
    def of(cls, cohort: Cohort, X: pd.DataFrame) -> Self:
        """The task on the samples that have its outcome and all of `X`. It keeps no matrix."""
        table = cohort.samples.reindex(columns=cohort.samples.columns.union(["group"]))
        return cls(
            cls._known(replace(cohort, expression=X[[]], samples=table).take(X.dropna().index))
        )

    @staticmethod
    def _known(cohort: Cohort) -> Cohort:
        return cohort.take(cohort.samples["group"].notna())

    @cached_property
    def y(self) -> Any:
        return self.cohort.labels

    @property
    def strata(self) -> pd.Series:
        return self.y

    @property
    def question(self) -> str:
        resistance = self.cohort.samples["group"].isin(["resistant", "sensitive"]).any()
        return "resistant against sensitive" if resistance else "tumour against normal"

    def size(self) -> int:
        """The patients in the smaller class."""
        if not len(self.cohort) or self.y.nunique() < 2:
            return 0
        return int(self.cohort.patients.groupby(self.y).nunique().min())

    def folds(self, n: int, seed: int) -> list[Fold]:
        return patient_folds(self.strata, self.cohort.patients, n, seed)

    def held_out(self, X: pd.DataFrame, folds: list[Fold]) -> pd.Series:
        """Each sample's score from the model of the fold that held it out."""
        return panel.panel_scores(X, self.y, folds)

    def fit(self, X: pd.DataFrame) -> Any:
        return panel.logistic().fit(X, self.y)

    def predict(self, model: Any, X: pd.DataFrame) -> pd.Series:
        return pd.Series(model.decision_function(X), X.index)

    def weights(self, model: Any) -> np.ndarray:
        """The coefficient of each gene, for one standard deviation."""
        return model[-1].coef_[0]

    def value(self, scores: pd.Series) -> float:
        return metrics.auc(self.y, scores)

    def estimate(self, scores: pd.Series, n: int, seed: int) -> Estimate:
        return metrics.interval(metrics.auc, self.y, scores, self.cohort.patients, n, seed)

    def cross_validated(self, X: pd.DataFrame, folds: list[Fold]) -> float:
        return self.value(self.held_out(X, folds))

    def shuffled(self, X: pd.DataFrame, observed: float, k: int, n: int, seed: int) -> Control:
        """The cross-validation on `n` shuffles of the outcome, within batches and pairs."""
        patients = self.cohort.patients

        def protocol(y: pd.Series) -> float:
            return panel.panel_auc(X, y, patient_folds(y, patients, k, seed))

        batches = self.cohort.samples.get("batch")
        return controls.shuffled(protocol, self.y, observed, n, seed, patients, batches)

    def covariates(self) -> pd.DataFrame:
        """Stage and age. A normal has no stage, so there it would give the answer away."""
        unfair = ["stage"] if self.question.startswith("tumour") else []
        table = self.cohort.samples.drop(columns=unfair, errors="ignore")
        return survival.clinical_covariates(table)

    def added(self, X: pd.DataFrame, k: int, n: int, seed: int) -> pd.Series | None:
        """The metric of stage and age, with and without `X`; None if too few samples have them."""
        clinical = self.covariates()
        task = type(self)(self.cohort.take(clinical.index))
        if clinical.columns.empty or task.size() < 10:
            return None
        return task._gain(clinical, X.loc[clinical.index], task.folds(k, seed), n, seed)

    def _gain(
        self, clinical: pd.DataFrame, X: pd.DataFrame, folds: list[Fold], n: int, seed: int
    ) -> pd.Series:
        both, y = clinical.join(X, rsuffix=" (gene)"), self.y.to_numpy()
        small, large = (self.held_out(table, folds).to_numpy() for table in (clinical, both))
        gain, low, high = metrics.bootstrap(
            lambda rows: metrics.auc(y[rows], large[rows]) - metrics.auc(y[rows], small[rows]),
            patient_codes(self.y, self.cohort.patients), n, seed,
        )  # fmt: skip
        aucs = {"clinical": metrics.auc(y, small), "combined": metrics.auc(y, large)}
        patients = self.cohort.patients.nunique()
        return pd.Series({"patients": patients, **aucs, "gain": gain, "low": low, "high": high})

    def save(self, path: Path, cohort: Cohort, X: pd.DataFrame) -> None:
        """Fit the model to all of `X`, which comes from `cohort`, and save it."""
        save_logistic(path, self.fit(X), cohort.take(X.index), list(X.columns))


class Survival(Groups):
    """Overall survival: a ridge Cox model and Uno's C-index. Each patient has one sample."""

    name = "survival"
    metric = "C-index"
    least = 5
    question = "overall survival"

    @staticmethod
    def _known(cohort: Cohort) -> Cohort:
        return cohort.with_survival()

    @cached_property
    def y(self) -> Any:
        return self.cohort.samples.reindex(columns=["os_months", "os_event"])

    @property
    def strata(self) -> pd.Series:
        return self.y["os_event"]

    def size(self) -> int:
        """The deaths."""
        return int(self.strata.sum())

    def held_out(self, X: pd.DataFrame, folds: list[Fold]) -> pd.Series:
        return survival.panel_risks(X, self.y, folds)

    def fit(self, X: pd.DataFrame) -> Any:
        return CoxModel(ridge=1).fit(X, self.y)

    def predict(self, model: Any, X: pd.DataFrame) -> pd.Series:
        return pd.Series(model.predict(X), X.index)

    def weights(self, model: Any) -> np.ndarray:
        return model.beta_

    def value(self, scores: pd.Series) -> float:
        return survival.c_index(self.y, scores)

    def estimate(self, scores: pd.Series, n: int, seed: int) -> Estimate:
        return survival.c_index_interval(self.y, scores, n, seed)

    def shuffled(self, X: pd.DataFrame, observed: float, k: int, n: int, seed: int) -> Control:
        y, batches = self.y, self.cohort.samples.get("batch")

        def protocol(rows: pd.Series) -> float:
            dealt = y.iloc[rows].set_axis(y.index)
            return survival.panel_c_index(X, dealt, patient_folds(dealt["os_event"], None, k, seed))

        rows = pd.Series(range(len(y)), y.index)
        return controls.shuffled(protocol, rows, observed, n, seed, None, batches)

    def _gain(
        self, clinical: pd.DataFrame, X: pd.DataFrame, folds: list[Fold], n: int, seed: int
    ) -> pd.Series:
        return survival.added_value(X, self.cohort.samples, folds, n, seed)

    def save(self, path: Path, cohort: Cohort, X: pd.DataFrame) -> None:
        model = self.fit(X)
        meaning = "the hazard of death, relative to the average training patient"
        save_model(path, "cox", cohort.take(X.index), model.coef_, meaning, center=model.mean_)


def transfer(
    task: Groups, X: pd.DataFrame, new: pd.DataFrame, mode: panel.Mode, genes: list[str]
) -> pd.Series:
    """Scores of `new` from a model of `genes` fitted on the task. No label of `new` comes in."""
    return task.predict(task.fit(X[genes]), panel.present(new, X[genes], mode))


def random_transfers(
    task: Groups, X: pd.DataFrame, other: Groups, new: pd.DataFrame, mode: panel.Mode,
    size: int, observed: float, n: int, seed: int,
) -> Control:  # fmt: skip
    """Random panels of the genes in `X`, each fitted on `task` and scored on `other`."""
    split = len(X)

    def score(both: pd.DataFrame) -> float:
        return other.value(transfer(task, both[:split], both[split:], mode, list(both.columns)))

    return controls.random_panels(score, pd.concat([X, new[X.columns]]), size, observed, n, seed)


def gene_table(task: Groups, X: pd.DataFrame, folds: list[Fold]) -> pd.DataFrame:
    """Each gene's weight, its metric alone, and, for up to 50 genes, what is lost without it."""
    table = pd.DataFrame({"weight": task.weights(task.fit(X))}, X.columns.rename("gene"))
    table["alone"] = [task.cross_validated(X[[gene]], folds) for gene in X]
    if 1 < X.shape[1] <= 50:
        without = [task.cross_validated(X.drop(columns=gene), folds) for gene in X]
        table["lost without it"] = task.cross_validated(X, folds) - np.array(without)
    return table.sort_values("alone", ascending=False, kind="stable")
