"""The verdicts, in a world where the paper is right and in one where stage is noise."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

from oncorepro.audit.effort import EFFORTS
from oncorepro.cohort import Cohort
from oncorepro.methods.edges import EdgeFeatures
from oncorepro.papers.lung_staging.claims import judge_scores
from oncorepro.papers.lung_staging.combination import Combination
from oncorepro.papers.lung_staging.elimination import TopFeatures
from oncorepro.papers.lung_staging.protocol import repeat
from oncorepro.papers.lung_staging.rivals import add_rivals
from oncorepro.papers.lung_staging.stage_genes import StageGenes
from oncorepro.papers.lung_staging.study import begin
from oncorepro.report.ledger import Ledger
from oncorepro.run.chapters import Chapter

PAPER = Chapter("lung-staging").paper
SIZES = {"normal": 59, "I": 266, "II": 120, "III": 84, "IV": 26}
pytestmark = pytest.mark.slow


def world(signal, transcripts=31_823):
    """The paper's samples. A gene marks late stages, and the gap of a pair marks II and IV."""
    rng = np.random.default_rng(0)
    labels = pd.Series(np.repeat(list(SIZES), list(SIZES.values()))).rename(lambda k: f"S{k}")
    tumour = (labels != "normal").to_numpy()
    values = rng.normal(9, 0.3, (len(labels), 150))
    values[:, 30:90] += rng.normal(0, 0.5, (len(labels), 1))
    values[:, 0] += 2.5 * signal * labels.isin(["III", "IV"])
    values[:, 1] += rng.normal(0, 1.2, len(labels))
    values[:, 2] = values[:, 1] + rng.normal(0, 0.04, len(labels))
    values[:, 2] += 0.5 * signal * labels.isin(["II", "IV"])
    values[:, 90:] += 5  # These hold most reads, so the others barely move a library's size.
    values[tumour, :6] += 3
    counts = np.zeros((len(labels), transcripts), np.float32)
    counts[:, :150] = rng.poisson(2**values)
    genes = ["RHEB", *(f"G{k}" for k in range(1, transcripts))]
    groups = np.where(tumour, "tumor", "normal")
    samples = pd.DataFrame({"group": groups, "stage": labels.where(tumour)})
    expression = pd.DataFrame(counts, labels.index, genes)
    return Cohort("luad", expression, samples, "counts", accession="TCGA-LUAD")


def judged(cohort, panel=(), **effort):
    run = Ledger({"claims": []}, PAPER, {"discovery": [cohort]})
    run.discovery = [cohort]
    run.effort = replace(EFFORTS["standard"], **effort)
    run.knowledge = SimpleNamespace(folder=None)
    run.count = lambda _, cohort: cohort
    run.check_batches = lambda outcome: None
    run.shared = lambda function, *given: function(*given)
    study = begin(run, panel)
    search = Combination(most=5, folds=3)
    method = make_pipeline(StageGenes(least=6), TopFeatures(EdgeFeatures(), 2), search)
    trials = repeat(run, method, study)
    add_rivals(trials, cohort.log2().loc[study.stages.index].iloc[:, :150], 100, 150)
    judge_scores(run, study, trials)
    return {claim["id"]: claim for claim in run.results["claims"]}


def key_verdicts(claims):
    return [claim["verdict"] for claim in claims.values() if claim["key"]]


def test_where_the_paper_is_right_its_key_claims_are_reproduced():
    assert key_verdicts(judged(world(1))) == ["reproduced"] * 3


def test_noise_earns_no_key_claim_and_fewer_genes_are_a_part_of_the_data():
    claims = judged(world(0, transcripts=150))
    assert key_verdicts(claims) == ["inconsistent"] * 3
    assert claims["beats-comparisons"]["verdict"] == "not testable"
    assert claims["rheb"]["unlock"]


def test_a_panel_unlocks_claims():
    panel = ["RHEB", "G1", "G2", "G3", "gene:RHEB", "residual:G1/G2"]
    claims = judged(world(1, transcripts=150), panel, splits=5)
    assert claims["f1-combined"]["verdict"] == "reproduced"
    assert claims["f1-combined"]["supplied"]
    assert claims["rheb"]["supplied"]
    assert claims["rheb"]["observed"] == ["RHEB"]
