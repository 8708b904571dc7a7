from dataclasses import replace

import pytest

from oncorepro.papers.lessons.simulate import cohorts

CHAPTER = "lessons"
COHORT = cohorts()["discovery"][0]


@pytest.mark.slow
def test_a_stage_that_foretells_death_is_shown_to_beat_the_methods(run, tmp_path):
    stage = (COHORT.samples["os_months"] < 24).map({True: "IV", False: "I"})
    results = run(tmp_path, discovery=[replace(COHORT, samples=COHORT.samples.assign(stage=stage))])
    assert results["headline"]["baseline"] == 1
    assert "above all five. No method's genes clearly add" in results["conclusion"]
    assert results["lead"] == "accuracy"


@pytest.mark.slow
def test_an_array_with_no_stage_is_compared_with_chance(run, tmp_path):
    samples = COHORT.samples.drop(columns="stage")
    array = replace(COHORT, expression=COHORT.log2(), samples=samples, scale="log2")
    results = run(tmp_path, discovery=[array])
    assert results["headline"]["baseline"] == 0.5
    assert results["headline"]["interval"][0] > 0.5
    assert "no comparison with the stage" in results["conclusion"]
    assert all(set(genes) & set(COHORT.truth["genes"]) for genes in results["genes"].values())
