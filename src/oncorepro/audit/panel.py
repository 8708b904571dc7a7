"""A fixed panel of genes under a plain model: cross-validated, and on another cohort."""

from typing import Any, Literal

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from oncorepro.audit.metrics import auc
from oncorepro.audit.resampling import Fold, positive_score
from oncorepro.methods.cox import CoxModel
from oncorepro.outcomes import Outcome, TimeToEvent

Mode = Literal["frozen", "cohort-adapted"]
MODES: tuple[Mode, ...] = ("frozen", "cohort-adapted")


def logistic() -> Pipeline:
    """Ridge logistic regression on standardised genes, with nothing to tune."""
    return make_pipeline(StandardScaler(), LogisticRegression(solver="newton-cholesky"))


def plain_model(outcome: Outcome) -> Any:
    """The model with nothing to tune: ridge Cox for a time, and `logistic` for classes."""
    return CoxModel(ridge=1) if isinstance(outcome, TimeToEvent) else logistic()


def panel_scores(X: pd.DataFrame, y: pd.Series, folds: list[Fold]) -> pd.Series:
    """Each sample's log odds from the logistic model of the fold that held it out."""
    values, labels, scores = X.loc[y.index].to_numpy(), y.to_numpy(), np.full(len(y), np.nan)
    with config_context(skip_parameter_validation=True):
        for train, test in folds:
            scores[test] = positive_score(
                logistic().fit(values[train], labels[train]), values[test]
            )
    return pd.Series(scores, index=y.index)


def panel_auc(X: pd.DataFrame, y: pd.Series, folds: list[Fold]) -> float:
    """The cross-validated AUC of all the genes in `X`."""
    return auc(y, panel_scores(X, y, folds))


def present(new: pd.DataFrame, training: pd.DataFrame, mode: Mode) -> pd.DataFrame:
    """The training genes of another cohort, as a model fitted on `training` should see them.

    Frozen leaves each sample as it is. Cohort-adapted gives each gene the training mean and
    spread, using the new cohort's values but no label; it assumes a like mix of classes.
    """
    new = new[training.columns]
    if mode == "frozen":
        return new
    return (new - new.mean()) / new.std().replace(0, 1) * training.std() + training.mean()


def external_scores(model: Any, training: pd.DataFrame, new: pd.DataFrame, mode: Mode) -> pd.Series:
    """Scores of another cohort from a model fitted on `training`. No label comes in."""
    return pd.Series(positive_score(model, present(new, training, mode)), index=new.index)
