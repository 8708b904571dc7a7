from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from oncorepro.cohort import Cohort
from oncorepro.errors import InputError

SAMPLES = pd.DataFrame(
    {
        "patient": ["p", "p", "p", None],
        "group": ["normal", "tumor", "tumor", "tumor"],
        "os_months": [5, 5, 5, 0],
        "os_event": [1, 1, 1, 0],
    },
    index=list("abcd"),
)
COHORT = Cohort(
    "x", pd.DataFrame({"A": [1.0, 2, 3, 4], "B": 3.0}, SAMPLES.index), SAMPLES, "counts"
)


def test_the_digest_ignores_order_and_follows_content():
    turned = replace(
        COHORT, expression=COHORT.expression.iloc[::-1, ::-1], samples=SAMPLES.iloc[::-1, ::-1]
    )
    assert turned.digest == COHORT.digest
    assert replace(COHORT, expression=COHORT.expression + 0.01).digest != COHORT.digest
    assert replace(COHORT, samples=SAMPLES.assign(os_event=0)).digest != COHORT.digest


def test_survival_takes_one_followed_tumour_of_each_patient():
    assert list(COHORT.with_survival().samples.index) == ["b"]
    assert list(COHORT.patients) == ["p", "p", "p", "d"]


def test_counts_are_taken_per_million_within_each_sample():
    assert COHORT.log2().loc["a", "A"] == pytest.approx(np.log2(250_001))
    assert COHORT.take(["a"]).log2().equals(COHORT.log2().loc[["a"]])


def test_a_hand_built_cohort_knows_the_usual_names_of_its_groups():
    named = replace(
        COHORT, samples=SAMPLES.assign(group=["Normal", "Tumor", "Primary Tumour", None])
    )
    assert list(named.labels) == [0, 1, 1]
    assert list(named.tumors().samples.index) == list("bcd")
    with pytest.raises(InputError, match="are A, B"):
        replace(COHORT, samples=SAMPLES.assign(group=list("ABAB"))).labels  # noqa: B018


def test_selected_counts_keep_the_depth_of_the_whole():
    assert np.allclose(COHORT.select(["A"]).select(["A"]).log2(), COHORT.log2()[["A"]])
