import numpy as np
import pandas as pd
import pytest
from lifelines import CoxPHFitter

from oncorepro.methods.clinical import clinical_cox, clinical_groups
from oncorepro.papers.colon_signature.simulate import cohorts

SAMPLES = cohorts(0)["discovery"][0].with_survival().samples


def test_impossible_values_and_rare_groups_are_unknown():
    samples = pd.DataFrame(
        {"bmi": [24.9, 25] * 10 + [270], "race": ["a", "b"] * 10 + ["c"], "sex": "male"}
    )
    groups = clinical_groups(samples)
    assert list(groups) == ["race", "bmi"]
    assert groups["bmi"][:2].tolist() == ["under 25", "25 or more"]
    assert groups.iloc[-1].isna().all()


def test_the_joint_model_equals_lifelines_on_the_complete_patients():
    samples = SAMPLES.assign(sex=SAMPLES["sex"].where(np.arange(len(SAMPLES)) >= 20))
    table = clinical_cox(clinical_groups(samples)[["sex"]], samples)
    known = samples.dropna(subset="sex")
    design = known[["os_months", "os_event"]].assign(
        stage=known["stage"].map({"I": 1, "II": 2, "III": 3, "IV": 4}),
        sex=known["sex"] != known["sex"].mode()[0],
    )
    expected = CoxPHFitter().fit(design, "os_months", "os_event").hazard_ratios_
    assert table.loc["together", "hr"].tolist() == pytest.approx(expected.tolist(), rel=1e-3)
    assert table["patients"].tolist() == [len(samples), *[len(known)] * 3]


def test_no_clinical_variable_gives_no_model():
    samples = SAMPLES[["os_months", "os_event"]]
    assert clinical_cox(clinical_groups(samples), samples).empty
