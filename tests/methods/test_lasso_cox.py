import json
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

from benchmarks import lasso_cox
from oncorepro.methods.lasso_cox import LassoCox

REFERENCE = Path(__file__).parents[1] / "reference" / "survival"
R = json.loads((REFERENCE / "answers.json").read_text())
Y = pd.read_csv(REFERENCE / "patients.csv")
X = Y.filter(regex=r"^g\d")
FOLDS = [(np.flatnonzero(Y["fold"] != k), np.flatnonzero(Y["fold"] == k)) for k in range(5)]


def test_equals_cv_glmnet():
    model = LassoCox(FOLDS).fit(X, Y)
    assert_allclose(model.penalty_, R["penalty"])
    assert_allclose(model.coef_, R["lasso"], atol=1e-5)
    assert model.genes_ == list(X.columns[np.array(R["lasso"]) != 0])
    # glmnet divides by the deaths of a fold and subtracts a saturated likelihood.
    ours, theirs = model.deviance_.to_numpy()[:25], np.array(R["deviance"][:25])
    assert_allclose((ours - ours[0]) * 5 / Y["os_event"].sum(), theirs - theirs[0], atol=1e-3)


def test_units_and_constant_genes_do_not_matter():
    plain = LassoCox(FOLDS).fit(X, Y)
    other = LassoCox(FOLDS).fit((X * 100 + 7).assign(flat=0.1), Y)
    assert_allclose(other.coef_ * 100, [*plain.coef_, 0], atol=1e-6)


def test_few_genes_or_none():
    assert LassoCox(3).fit(X[["g1"]], Y).genes_ == ["g1"]
    assert LassoCox(3).fit(X[[]], Y).genes_ == []
    noise = [
        LassoCox(3).fit(X.sample(frac=1, random_state=s, ignore_index=True), Y) for s in range(7)
    ]
    assert np.median([len(model.genes_) for model in noise]) == 0


def test_a_gene_on_the_verge_of_entering_stays_out():
    """`cv.glmnet` keeps 37 of these genes. A 38th lingers at 3e-6 if the fit stops early."""
    data = lasso_cox.inputs(300, 500)
    coefficients = lasso_cox.ours(data)["coef"]
    assert (coefficients != 0).sum() == 37
    assert coefficients[197] == 0
