"""A published formula, against R's survival, riskRegression, pROC and metafor."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from oncorepro import Cohort, audit_signatures, load_model
from oncorepro.signatures.chances import net_benefit

FOLDER = Path(__file__).parents[1] / "reference" / "signatures"
R = json.loads((FOLDER / "answers.json").read_text())
PATIENTS = pd.read_csv(FOLDER / "patients.csv").rename(index=str)
FIRST, *OTHERS = (
    Cohort(name, part[["A", "B"]], part.drop(columns=["A", "B"]), "log2")
    for name, part in PATIENTS.groupby("cohort")
)
FORMULA = {"A": 0.5, "B": -0.25, "intercept": -2.5}


@cache
def audit(outcome):
    settings = {"covariates": ["age", "grade"], "cutoff": 0.11, "chosen_here": False}
    return audit_signatures(FORMULA, FIRST, OTHERS, outcome=outcome, **settings)


def numbers(outcome, table, row, columns):
    return audit(outcome).tables[table].loc[row, columns].to_numpy(dtype=float)


def test_hazard_ratios_equal_survival_and_metafor():
    ratio = ["hr", "low", "high"]
    assert numbers("rfs", "forest", "pooled", [*ratio, "i2"]) == pytest.approx(R["pooled"])
    assert numbers("rfs", "risk-groups", "a", [*ratio, "p"]) == pytest.approx(R["groups"])
    assert numbers("rfs", "rfs-multivariable", "a", ratio) == pytest.approx(np.array(R["adjusted"]))
    assert audit("rfs").tables["added-value"].loc[0, "p"] == pytest.approx(R["added"])


def test_discrimination_equals_risk_regression():
    ours = numbers("rfs", "time-auc", [0, 1, 2], ["AUC", "low", "high"])
    auc, low, high = np.transpose(R["time_auc"])
    assert ours[:, 0] == pytest.approx(auc)
    # The standard error is the same. Ours is laid off in the logit.
    width = (logit(ours[:, 2]) - logit(ours[:, 1])) * auc * (1 - auc)
    assert width == pytest.approx(high - low, rel=0.01)
    assert numbers("rfs", "concordance", "a", ["Harrell's C"]) == pytest.approx([R["harrell"]])


def test_classes_equal_proc_and_glm():
    ours = numbers("response", "performance", 0, ["value", "low", "high"])
    assert ours[0] == pytest.approx(R["auc"][0])
    assert ours == pytest.approx(R["auc"], abs=0.015)
    calls = numbers("response", "calls", "a", ["sensitivity", "specificity"])
    assert calls == pytest.approx(R["calls"])
    odds, p = numbers("response", "response-multivariable", "a", ["odds ratio", "p"]).T
    assert np.column_stack([np.log(odds), p]) == pytest.approx(np.array(R["odds"]), rel=1e-3)


def test_net_benefit():
    chance = expit(FIRST.expression @ [0.5, -0.25] - 2.5)
    y = FIRST.samples[["rfs_months", "rfs_event"]]
    assert net_benefit(y, chance, 36).loc[0.4, "signature"] == pytest.approx(R["benefit"])
    called = FIRST.samples.loc[chance >= 0.5, "response"]
    ours = audit("response").tables["response-net-benefit"].loc[("a", 0.5), "signature"]
    assert ours == pytest.approx((2 * called.sum() - len(called)) / len(FIRST))


def test_relapses_are_never_called_deaths():
    result = audit("rfs")
    text = [
        result.verdict,
        *result.captions.values(),
        *map(pd.DataFrame.to_csv, result.tables.values()),
    ]
    assert "death" not in " ".join(text)
    assert "relapses" in result.tables["patients"].index
    assert result.plot("survival").axes[0].get_ylabel() == "Relapse-free survival"


@pytest.mark.parametrize("outcome, high", [("rfs", "high"), ("response", "1")])
def test_the_saved_formula_keeps_its_cutoff(tmp_path, outcome, high):
    audit(outcome).models[outcome](tmp_path / "model.json")
    calls = load_model(tmp_path / "model.json").predict(FIRST)["call"]
    assert list(calls == high) == list(FIRST.expression @ [0.5, -0.25] - 2.5 > 0.11)
