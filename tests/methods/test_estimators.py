"""The estimators compose with scikit-learn's and scikit-survival's."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.util import Surv

from oncorepro.audit.panel import logistic
from oncorepro.audit.resampling import out_of_fold, patient_folds
from oncorepro.audit.survival import c_index
from oncorepro.methods.cox import CoxModel
from oncorepro.methods.lasso_cox import LassoCox
from oncorepro.methods.ranking import FisherSelector

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(120, 8))).add_prefix("G")
Y = pd.DataFrame({"os_months": RNG.exponential(np.exp(-1.5 * X["G3"])), "os_event": 1})
Y.loc[::4, "os_event"] = 0
RECORDS = Surv.from_dataframe("os_event", "os_months", Y)


@pytest.mark.parametrize("y", [Y, RECORDS], ids=["table", "records"])
@pytest.mark.parametrize(
    "steps", [[CoxModel()], [LassoCox(3)], [LassoCox(3), CoxModel()], [CoxPHSurvivalAnalysis()]]
)
def test_survival_out_of_fold_after_a_scaler(steps, y):
    model = make_pipeline(StandardScaler(), *steps)
    table = out_of_fold(model, X, y, patient_folds(Y, None, 3)).table
    assert c_index(Y, table["score"]) > 0.72


def test_a_cox_model_is_scored_by_scikit_learn():
    assert cross_val_score(CoxModel(), X, RECORDS, cv=3).min() > 0.7


def test_three_classes_after_a_scaler():
    y = pd.cut(X["G3"], [-9, -0.5, 0.5, 9], labels=["a", "b", "c"]).astype(str)
    model = make_pipeline(StandardScaler(), FisherSelector(1), logistic())
    found = out_of_fold(model, X, y, patient_folds(y, None, 3))
    assert (found.table["predicted"] == y).mean() > 0.9
    assert list(found.models[0][:2].get_feature_names_out()) == ["G3"]
