import numpy as np
import pandas as pd
import pytest

from oncorepro.cohort import Cohort
from oncorepro.errors import InputError
from oncorepro.methods.combat import merge
from oncorepro.papers.cisplatin_resistance.pairs import (
    Harmoniser,
    complete_pairs,
    with_states,
    without_shared_lines,
)
from oncorepro.papers.cisplatin_resistance.simulate import cohorts


def cohort(**columns):
    samples = pd.DataFrame(columns).rename(index=lambda k: f"s{k}")
    return Cohort("lines", pd.DataFrame({"A": range(len(samples))}, samples.index), samples, "log2")


PANEL = cohort(tissue=[*"aaaaabbcc"], resistance=[1, 9, 5, 4, 6, 20, 23, 7, 7])


def test_extremes_are_paired_within_a_tissue_and_the_widest_gaps_kept():
    pairs = complete_pairs(PANEL).samples
    assert set(pairs["patient"]) == {"s0 vs s1", "s5 vs s6", "s3 vs s4"}
    assert pairs.query("group == 'resistant'").index.tolist() == ["s1", "s4", "s6"]
    assert set(complete_pairs(PANEL, 2).patients) == {"s0 vs s1", "s5 vs s6"}


def test_the_order_of_samples_does_not_change_the_pairs():
    tied = cohort(resistance=[1, 1, 1, 2, 2, 2, np.nan])
    backwards = complete_pairs(tied.take(tied.samples.index[::-1]), 2)
    assert backwards.patients.to_dict() == complete_pairs(tied, 2).patients.to_dict()


@pytest.mark.parametrize("seed", range(10))
def test_replicates_by_name_or_by_value_share_a_pair_and_a_state(seed):
    rng = np.random.default_rng(seed)
    lines = cohort(
        cell_line=[f"L{k}" for k in rng.integers(60, size=40)],
        patient=[f"p{k}" for k in rng.integers(60, size=40)],
        resistance=rng.normal(size=40),
    )
    placed = complete_pairs(lines).samples.reindex(lines.samples.index)
    state = (placed["patient"] + placed["group"]).fillna("unpaired")
    for column in "cell_line", "patient":
        assert state.groupby(lines.samples[column]).nunique().max() == 1


def test_a_pair_named_by_its_line_survives_a_patient_for_each_set_of_replicates():
    states = ["sensitive"] * 2 + ["resistant"] * 2
    ready = cohort(cell_line=[*"xxxx"], patient=[*"aabb"], group=states)
    assert complete_pairs(ready).patients.tolist() == [*"xxxx"]


def test_whole_pairs_of_one_line_stay_apart():
    ready = cohort(cell_line=[*"xxxx"], patient=[*"aabb"], group=["sensitive", "resistant"] * 2)
    assert complete_pairs(ready).patients.tolist() == [*"aabb"]


def test_ready_pairs_need_both_states():
    ready = cohort(patient=[*"ppqr"], group=["sensitive", "resistant", "resistant", None])
    assert len(with_states(ready)) == 3
    assert complete_pairs(ready).samples.index.tolist() == ["s0", "s1"]


@pytest.mark.parametrize(
    "columns, message",
    [
        ({"group": ["tumor", "normal"]}, "or a `resistance`"),
        ({"group": ["sensitive", "resistant"]}, "has no pair"),
        ({"resistance": [1, 1]}, "has no pair"),
    ],
)
def test_a_cohort_without_pairs_is_refused(columns, message):
    with pytest.raises(InputError, match=message):
        complete_pairs(cohort(**columns))


def test_shared_lines_are_found_under_other_spellings():
    seen = cohort(cell_line=["A549/ATCC", "HL-60(TB)", "LOX IMVI", "NCI-H23", "PC-3"])
    new = cohort(cell_line=["a549", "HL-60", "LOXIMVI", "H23", "PC-3 [JPC-3]", None])
    assert without_shared_lines(new, [seen, PANEL]).samples.index.tolist() == ["s4", "s5"]


def test_a_replicate_of_a_shared_line_goes_with_it():
    new = cohort(cell_line=["786-O", "another name", "HeLa"], patient=[*"aab"])
    assert without_shared_lines(new, [cohort(cell_line=["786-0"])]).samples.index.tolist() == ["s2"]
    assert len(without_shared_lines(PANEL, [new])) == len(PANEL)


def test_harmonising_removes_platforms_also_one_that_was_not_fitted():
    merged = merge(cohorts(0)["discovery"])
    values, batches = merged.expression, merged.samples["batch"]
    fitted = Harmoniser(batches).fit(values[batches != "platform2"])
    corrected = fitted.transform(values)
    gaps = [(t.groupby(batches).mean() - t.mean()).std(axis=1) for t in (values, corrected)]
    assert (gaps[1] < gaps[0] / 3).all()
    pd.testing.assert_frame_equal(fitted.transform(values[:1]), corrected[:1])
