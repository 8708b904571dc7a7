"""The chapter on the least that it accepts, and on labels that carry no signal."""

from dataclasses import replace

import pytest

from oncorepro.folds import shuffle_labels
from oncorepro.papers.gastric_diagnosis.simulate import PANEL, cohorts

pytestmark = pytest.mark.slow
CHAPTER = "gastric-diagnosis"
COHORTS = cohorts()


def as_the_papers(cohort, samples):
    """Some samples, with only the planted genes, under the names of the paper's."""
    part = cohort.take(cohort.samples.index[:samples])
    values = part.expression[PANEL].set_axis(["ATP4A", "ATP4B", "ESRRG"], axis=1)
    return replace(part, expression=values, genes="subset", title="Stomach")


def test_the_smallest_cohorts_with_the_papers_genes(run, tmp_path):
    first, _, third = COHORTS["discovery"]
    training = as_the_papers(third, 24)
    validation = [as_the_papers(COHORTS["validation"][0], 4), COHORTS["rnaseq_cohorts"][0]]
    results = run(tmp_path, discovery=[first], training=[training], validation=validation)
    claims = {claim["id"]: claim for claim in results["claims"]}
    assert claims["test-auc"]["observed"] == results["headline"]["as_published"]
    assert claims["external-auc"]["verdict"] == "not testable"
    assert results["headline"]["leak_free"] is None
    assert list(results["headline"]["external"]) == [validation[0].name]
    assert "is untested" in results["conclusion"]


def test_pure_noise_in_one_unpaired_cohort(run, tmp_path):
    cohort = COHORTS["discovery"][0]
    samples = shuffle_labels(cohort.samples[["group"]], seed=0)
    results = run(tmp_path, discovery=[replace(cohort, samples=samples)])
    assert results["headline"]["interval"][0] <= 0.5
    assert results["headline"]["paper"] is None
    assert "do not clearly tell" in results["conclusion"]
    assert {claim["verdict"] for claim in results["claims"]} == {"not testable"}
