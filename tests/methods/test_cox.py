import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from oncorepro.errors import InputError
from oncorepro.methods.cox import CoxModel
from oncorepro.methods.cox_screen import cox_screen
from oncorepro.methods.kaplan_meier import best_cutpoint, kaplan_meier, split, survival_test

REFERENCE = Path(__file__).parents[1] / "reference" / "survival"
R = json.loads((REFERENCE / "answers.json").read_text())
Y = pd.read_csv(REFERENCE / "patients.csv")
X = Y.filter(regex=r"^g\d")
THREE = X[["g1", "g2", "g3"]]


def test_screen_equals_r():
    assert_allclose(cox_screen(X, Y)[["coef", "se", "p"]], R["screen"], rtol=1e-5)


def test_screen_uses_the_measured_patients_and_marks_what_has_no_estimate():
    y = Y.assign(os_months=Y["os_months"] + np.linspace(0, 0.5, len(Y)))
    odd = pd.DataFrame({"gap": X["g1"][10:], "flat": 0.1, "perfect": -y["os_months"], "no": np.nan})
    table = cox_screen(odd, y)
    assert_allclose(table.loc["gap", "coef"], CoxModel().fit(X[["g1"]][10:], y[10:]).coef_)
    assert table.drop("gap").isna().all(axis=None)


@pytest.mark.parametrize("seed", range(5))
def test_screen_and_model_agree_on_skewed_genes_at_any_scale(seed):
    genes = np.exp(2 * X.sample(3, axis=1, random_state=seed)) * 10.0 ** (seed - 2) + 1000
    alone = pd.concat([CoxModel().fit(genes[[gene]], Y).summary() for gene in genes])
    assert_allclose(cox_screen(genes, Y)[alone.columns], alone, rtol=1e-4)


def test_model_equals_r():
    model = CoxModel().fit(THREE, Y)
    assert_allclose(model.summary()[["coef", "se", "p"]], R["model"], rtol=1e-5)
    assert_allclose(model.likelihood_ratio()["chi2"], R["chi2"])
    assert_allclose(model.likelihood_ratio(CoxModel().fit(X[["g1"]], Y))["p"], R["nested_p"], 1e-6)
    assert_allclose(model.proportional_hazards(), R["zph"], rtol=1e-5)
    assert_allclose(model.predict_death(X[:5], 24), R["death_24"], rtol=1e-6)


def test_constant_and_repeated_columns_change_no_prediction():
    wide = THREE.assign(flat=0.1, again=X["g1"])
    model = CoxModel().fit(wide, Y)
    assert_allclose(model.predict(wide), CoxModel().fit(THREE, Y).predict(X), atol=1e-6)
    assert model.likelihood_ratio()["df"] == 3


def test_ridge_fits_more_genes_than_patients():
    assert np.isfinite(CoxModel(ridge=1).fit(X[:8], Y[:8]).predict(X)).all()


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (X, Y.assign(os_event=0), "at least one event"),
        (X, Y.assign(os_event=Y["os_event"] + 1), "0 or 1"),
        (X, Y[::-1], "other samples"),
        (X.assign(g2=np.nan), Y, "missing in g2"),
        (X, Y.drop(columns="os_event"), "columns"),
    ],
)
def test_bad_input(x, y, message):
    with pytest.raises(InputError, match=message):
        CoxModel().fit(x, y)


def test_an_absent_gene_is_never_filled_in():
    with pytest.raises(InputError, match="needs g2"):
        CoxModel().fit(THREE, Y).predict(X.drop(columns="g2"))


def test_curve_and_tests_equal_r():
    curve = kaplan_meier(Y)[["survival", "low", "high"]].reindex([6, 12, 24, 48], method="ffill")
    assert_allclose(curve, R["curve"])
    three = pd.cut(X["g3"], [-np.inf, -0.5, 0.5, np.inf])
    assert_allclose(survival_test(Y, three), R["logrank"])
    assert_allclose(survival_test(Y, three, "peto"), R["peto"])
    assert_allclose(survival_test(Y, three, strata=Y["fold"]), R["stratified"])
    assert_allclose(survival_test(Y, split(X["g2"]), "gehan"), R["gehan"])


def test_cutpoint_finds_a_planted_step():
    rng = np.random.default_rng(0)
    values = pd.Series(rng.random(300))
    y = pd.DataFrame({"os_months": rng.exponential(np.where(values > 0.7, 5, 30)), "os_event": 1})
    found = best_cutpoint(values, y, shuffles=199)
    assert found.cut == pytest.approx(0.7, abs=0.05)
    assert found.high_is_worse and found.p == 1 / 200


def test_cutpoint_p_holds_its_level_on_noise_and_the_naive_one_does_not():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(len(Y), 60)))
    found = pd.DataFrame([best_cutpoint(noise[gene], Y, shuffles=99) for gene in noise])
    assert (found["p"] <= 0.05).mean() < 0.15 < (found["naive_p"] <= 0.05).mean()
