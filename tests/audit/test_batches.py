from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from oncorepro import Cohort, audit_signatures
from oncorepro.audit.batches import Batches
from oncorepro.outcomes import Classes

FORMULA = {"G0": 1.0}
RESPONSE = Classes("response", ("no", "yes"))


def two_sites(n=400, own_effect=0.0, seed=0):
    """G0 follows age and the site, which both raise the risk. It adds only `own_effect`."""
    rng = np.random.default_rng(seed)
    site = np.arange(n) % 2
    age, own = rng.normal(size=(2, n))
    values = pd.DataFrame(rng.normal(8, 1, (n, 20))).add_prefix("G").rename(index=str)
    values["G0"] = 8 + own + age + 3 * site
    risk = 0.7 * age + 1.5 * (site - 0.5) + own_effect * own
    death = rng.exponential(30 * np.exp(-risk))
    sheet = {"batch": site, "age": 60 + 10 * age, "os_months": death.clip(max=60)}
    sheet["os_event"] = 1 * (death < 60)
    sheet["response"] = np.where(risk + rng.logistic(size=n) > 0, "yes", "no")
    return Cohort("sites", values, pd.DataFrame(sheet, values.index), "log2")


def audit(*cohorts, **given):
    settings = {"chosen_here": False, "effort": "quick", "covariates": ["age"]}
    return audit_signatures(FORMULA, *cohorts, **settings | given)


@pytest.mark.parametrize(
    ("batch", "confounded", "stratified"),
    [
        (np.arange(60) // 10, True, False),
        (np.arange(60) % 3, False, False),
        (np.arange(60) % 35 < 20, False, True),
        (np.arange(60), False, False),
    ],
)
def test_what_the_batches_mean(batch, confounded, stratified):
    cohort = two_sites(60)
    sheet = cohort.samples.assign(response=["yes"] * 20 + ["no"] * 40, batch=batch)
    found = Batches.of(replace(cohort, samples=sheet), RESPONSE)
    assert (found.confounded, found.strata is not None) == (confounded, stratified)


@pytest.mark.parametrize("outcome", ["survival", "response"])
@pytest.mark.parametrize("score", ["published", "refit"])
def test_a_batch_adds_nothing_to_the_covariates(outcome, score):
    (idle,) = audit(two_sites(), outcome=outcome, score=score).findings
    (real,) = audit(two_sites(own_effect=0.8), outcome=outcome, score=score).findings
    assert (idle.works, idle.adds, real.adds) == ("yes", "no", "yes")


def test_a_shift_of_one_batch_moves_no_figure():
    cohort = two_sites()
    shifted = replace(cohort, expression=cohort.expression.add(5 * cohort.samples["batch"], axis=0))
    before, after = (audit(each).tables for each in (cohort, shifted))
    for name in ("risk-groups", "hazards", "concordance", "time-auc", "survival-multivariable"):
        pd.testing.assert_frame_equal(before[name], after[name])


def test_a_cut_off_that_parts_the_batches_shows_no_risk():
    cohort = two_sites()
    cohort.expression["G0"] += 20 * cohort.samples["batch"]
    row = audit(cohort, cutoff=20).tables["risk-groups"].iloc[0]
    assert row["cut"] == "published" and row[["hr", "p"]].isna().all()
    blind = replace(cohort, samples=cohort.samples.drop(columns="batch"))
    assert audit(blind, cutoff=20).tables["risk-groups"]["p"].iloc[0] < 1e-6


def test_both_modes_of_a_validation_compare_batch_mates():
    other = replace(two_sites(seed=1), name="other")
    row = audit(two_sites(), other, score="refit").performance.iloc[1]
    assert row["frozen"] == row["cohort-adapted"] == row["value"]
