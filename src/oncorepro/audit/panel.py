"""The plain models that give a fixed panel of genes its weights."""

from typing import Any

from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from oncorepro.methods.cox import CoxModel
from oncorepro.outcomes import Outcome, TimeToEvent


def logistic() -> Pipeline:
    """Ridge logistic regression on standardised genes, with nothing to tune."""
    return make_pipeline(StandardScaler(), LogisticRegression(solver="newton-cholesky"))


def plain_model(outcome: Outcome) -> Any:
    """The model with nothing to tune: ridge Cox for a time, and `logistic` for classes."""
    return CoxModel(ridge=1) if isinstance(outcome, TimeToEvent) else logistic()
