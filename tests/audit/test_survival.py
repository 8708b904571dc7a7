import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sksurv.metrics import concordance_index_ipcw, cumulative_dynamic_auc
from sksurv.util import Surv
from statsmodels.stats.meta_analysis import combine_effects

from oncorepro.audit import survival
from oncorepro.audit.metrics import estimate
from oncorepro.methods.cox import CoxModel
from oncorepro.outcomes import TimeToEvent

REFERENCE = Path(__file__).parents[1] / "reference" / "survival"


def patients(n=300, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(n, 2)), columns=["risk", "noise"])
    death, lost = rng.exponential(30 * np.exp(-X["risk"])), rng.uniform(0, 90, n)
    return X, pd.DataFrame({"os_months": np.minimum(death, lost), "os_event": 1 * (death < lost)})


def test_c_index_equals_r_with_tied_times_and_scores():
    y = pd.read_csv(REFERENCE / "patients.csv")
    expected = json.loads((REFERENCE / "answers.json").read_text())["uno"]
    assert survival.c_index(y, y["g1"].round(), 40) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(3))
def test_metrics_equal_scikit_survival(seed):
    X, y = patients(seed=seed)
    records, score = Surv.from_dataframe("os_event", "os_months", y), X["risk"].round(1)
    uno = concordance_index_ipcw(records, records, score, tau=50)[0]
    assert survival.c_index(y, score[::-1], 50) == pytest.approx(uno)
    auc = cumulative_dynamic_auc(records, records, score, 12)[1]
    assert survival.time_auc(y, score, 12) == pytest.approx(auc)


def test_intervals_hold_the_value_and_never_collapse():
    X, y = patients()
    value, low, high = estimate(TimeToEvent(), y, X["risk"], n=100)
    assert 0.6 < low < value < high < 0.85
    perfect = survival.time_auc_interval(y, -y["os_months"], 12)
    assert perfect.low < 0.99 < perfect.value <= 1
    assert np.isnan(survival.time_auc_interval(y, X["risk"], 500)).all()


def test_a_true_model_is_calibrated():
    X, y = patients(3000)
    table = survival.calibration(y, CoxModel().fit(X, y).predict_death(X, 24), 24)
    assert np.allclose(table["predicted"], table["observed"], atol=0.04)
    assert (table["low"] < table["observed"]).all() and (table["observed"] < table["high"]).all()


def test_pooling_equals_statsmodels():
    table = pd.DataFrame({"coef": [0.1, 0.6, 0.9], "se": [0.1, 0.2, 0.15]})
    peer = combine_effects(table["coef"].to_numpy(), table["se"].to_numpy() ** 2, method_re="dl")
    expected = [peer.mean_effect_re, peer.sd_eff_w_re, peer.i2]
    assert np.allclose(survival.pooled_hazard(table)[["coef", "se", "i2"]], expected)
