from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from oncorepro import audit_signatures
from oncorepro.audit.metrics import Estimate
from oncorepro.errors import InputError
from oncorepro.signatures import verdict

GENES = ["G0", "G1", "G2", "G3"]
FORMULA = dict.fromkeys(GENES, 0.5)


def audit(*args, **given):
    return audit_signatures(*args, **{"chosen_here": False, "effort": "quick"} | given)


def with_columns(cohort, **columns):
    return replace(cohort, samples=cohort.samples.assign(**columns))


def test_a_cohort_that_runs_the_wrong_way_is_on_the_first_screen(make_cohort):
    found = audit(FORMULA, make_cohort(n=200, effect=0.8), make_cohort("other", effect=-0.6))
    assert found.findings[0].works == "yes"
    assert "in other it runs the wrong way" in found.brief
    assert "disagree" in found.advice[0]


def test_the_first_screen_explains_a_good_figure_that_does_not_count(make_cohort):
    found = audit(GENES, make_cohort(effect=0.8), make_cohort("other"), chosen_here=True)
    assert found.performance["low"][0] > 0.5
    assert "no clear evidence" in found.brief and "in own is no evidence" in found.brief


def test_cross_validation_has_no_wrong_way(make_cohort):
    (finding,) = audit(GENES, make_cohort()).findings
    finding.estimate = Estimate(0.3, 0.15, 0.45)
    assert "can fall below chance" in " ".join(verdict.in_brief(finding))
    assert not finding.reversed


def test_covariates_that_were_not_used_are_named(make_cohort):
    ages = np.arange(80.0)
    own = with_columns(make_cohort(effect=0.6), age=ages, bmi=np.where(ages < 20, ages, np.nan))
    found = audit(FORMULA, own, make_cohort("other", effect=0.6), covariates="Age,bmi")
    assert any("own is not adjusted for bmi" in note for note in found.notes)
    assert ", in own only)" in found.brief


def test_a_level_names_its_reference(make_cohort):
    cohort = with_columns(make_cohort(), tumour_grade=["well", "moderate", "poor", "poor"] * 20)
    tables = audit(FORMULA, cohort, covariates="Tumour grade").tables
    assert ("own", "tumour grade poor, against moderate") in tables["survival-multivariable"].index
    assert "tumour grade" in tables["patients"].index


def test_replicates_do_not_narrow_an_odds_ratio(make_cohort):
    once = make_cohort(effect=0.4)
    once = with_columns(once, age=np.arange(80.0), patient=once.samples.index)
    copies = [pd.concat([t, t.add_suffix("b", axis=0)]) for t in (once.expression, once.samples)]
    twice = replace(once, expression=copies[0], samples=copies[1])
    tables = [audit(FORMULA, c, outcome="response").tables for c in (once, twice)]
    pd.testing.assert_frame_equal(*[each["response-multivariable"] for each in tables])


def test_classes_under_other_names_are_not_dropped_in_silence(make_cohort):
    other = with_columns(make_cohort("other"), response=["yes", "no", "SD", "no"] * 20)
    found = audit(FORMULA, make_cohort(), other, outcome="response")
    assert any("`response` is SD are left out" in note for note in found.notes)


def test_a_score_that_is_mostly_at_its_top_still_makes_two_groups(make_cohort):
    cohort = make_cohort(effect=0.6)
    cohort.expression["G0"] = cohort.expression["G0"].where(cohort.expression["G0"] > 8.5, 0)
    row = audit({"G0": -1.0}, cohort).tables["risk-groups"].iloc[0]
    assert row["above"] == (cohort.expression["G0"] == 0).sum()
    assert row["hr"] < 1


def test_a_cutoff_that_parts_nobody_is_not_saved(make_cohort, tmp_path):
    cohort = make_cohort()
    model = audit(FORMULA, cohort, cutoff=-3).models["survival"](tmp_path / "model.json")
    assert "call" not in model.predict(cohort)


def test_a_list_of_two_tables_is_one_discovery_cohort(make_cohort):
    cohort = make_cohort()
    found = audit(FORMULA, [cohort.expression, cohort.samples], years="1,3")
    assert found.performance["value"][0] == audit(FORMULA, cohort).performance["value"][0]


@pytest.mark.parametrize(
    "name, value",
    [("years", "x"), ("years", [np.inf]), ("cutoff", np.nan), ("seed", -1), ("positive", "alive")],
)
def test_a_bad_parameter_is_named(make_cohort, name, value):
    with pytest.raises(InputError, match=f"`{name}`"):
        audit(FORMULA, make_cohort(), **{name: value})


def test_proliferation_that_protects_is_called_reversed(make_cohort):
    cohort = make_cohort(effect=-0.6)
    found = audit(FORMULA, cohort, proliferation=GENES)
    assert "a reversed proliferation score" in found.verdict
    assert found.tables["correlations"]["proliferation"].iloc[0] > 0.9


def test_the_first_screen_of_many_counts_those_below_chance(make_cohort):
    backward = dict.fromkeys(GENES, -0.5)
    found = audit({"a": FORMULA, "b": backward}, make_cohort(effect=0.6))
    assert "For 1 the interval lies below chance" in found.brief
    assert "Of the 1 better than chance, 1 beats random genes" in found.brief


def test_the_first_screen_counts_only_the_patients_who_were_scored(make_cohort):
    cohort = make_cohort()
    cohort.samples.iloc[:30, 0] = np.nan
    found = audit(FORMULA | {"ABSENT": 0.1}, cohort)
    deaths = cohort.samples["os_event"].iloc[30:].sum()
    assert f"50 patients, with {deaths} deaths" in found.brief
    assert not found.models and any("No model is saved" in note for note in found.notes)
