import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge, RidgeCV

from oncorepro.methods.cox import PartialLikelihood
from oncorepro.methods.tuned_ridge import PENALTIES, TunedRidge, encode, residuals, tuned_ridge


@pytest.mark.parametrize("genes", [6, 90])
def test_it_equals_scikit_learn(genes):
    rng = np.random.default_rng(genes)
    x = rng.normal(size=(40, genes)) + rng.normal(size=(40, 1))
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    target = residuals(encode(x[:, 0] + rng.normal(size=40) > 0))
    ours = tuned_ridge(3 * x + 5, target)
    theirs = RidgeCV(genes * PENALTIES).fit(x, target[:, 0])
    assert ours.penalty == pytest.approx(theirs.alpha_)
    assert 3 * ours.weights[:, 0] == pytest.approx(theirs.coef_)
    without = Ridge(ours.penalty).fit(x[1:], target[1:, 0])
    assert ours.left_out[0, 0] == pytest.approx(without.predict(x[:1])[0] - target[1:].mean())


def test_survival_residuals_give_the_cox_score():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(50, 3))
    y = pd.DataFrame({"time": rng.exponential(size=50), "event": rng.integers(2, size=50)})
    likelihood = PartialLikelihood(x, y["time"].to_numpy(), y["event"].to_numpy() == 1)
    assert residuals(encode(y))[:, 0] @ x == pytest.approx(likelihood.at(np.zeros(3))[1])


def test_a_constant_gene_gets_no_weight():
    x = np.column_stack([np.arange(20.0), np.full(20, 0.1)])
    model = TunedRidge().fit(x, ["a"] * 10 + ["b"] * 10)
    assert model.coef_.iloc[1, 0] == 0
    assert list(model.predict(x[[0, -1]])) == ["a", "b"]
