from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from oncorepro.cohort import Cohort, log2
from oncorepro.errors import InputError
from oncorepro.outcomes import TimeToEvent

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


@pytest.mark.parametrize("dtype", ["int64", "float32", "float64", "Int64", "Float64"])
def test_any_numeric_table_is_logged_and_left_unchanged(dtype):
    table = pd.DataFrame({"a": [1, 3], "b": [3, 7]}, dtype=dtype)
    before = table.copy()
    assert np.allclose(log2(table, "linear"), [[1, 2], [2, 3]])
    assert np.allclose(log2(table, "counts", ["a"]), np.log2([[250_001], [300_001]]))
    assert table.equals(before)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda table: table.rename(index={"b": "a"}), "samples listed twice: a"),
        (lambda table: table.rename(columns={"B": "A"}), "genes listed twice: A"),
        (lambda table: table.astype({"B": str}), "not numbers: B"),
    ],
)
def test_an_untidy_matrix_is_refused_by_name(change, fault):
    values = change(COHORT.expression)
    with pytest.raises(InputError, match=fault):
        Cohort("x", values, SAMPLES.set_axis(values.index), "counts")


def test_negative_values_have_no_logarithm():
    with pytest.raises(InputError, match="cannot be negative"):
        replace(COHORT, expression=COHORT.expression - 2, scale="linear").log2()


def test_normal_tissue_is_left_out_of_an_outcome_however_it_is_spelled():
    table = SAMPLES.assign(group=["Normal", "basal", "luminal", "basal"], patient=list("pqrs"))
    cohort = replace(COHORT, samples=table)
    assert list(TimeToEvent().y(cohort).index) == list(cohort.with_survival().samples.index)
    assert "a" not in cohort.tumors().samples.index
