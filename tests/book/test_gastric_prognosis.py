"""The chapter on cohorts that lack something, and on outcomes that it must not learn from."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from oncorepro.cohort import Cohort
from oncorepro.papers.gastric_prognosis.simulate import TRUTH, cohort

pytestmark = pytest.mark.slow
CHAPTER = "gastric-prognosis"


def test_one_cohort_with_no_stage(run, tmp_path):
    alone = cohort("alone", 300, np.random.default_rng(1))
    alone = replace(alone, samples=alone.samples.drop(columns=["stage", "age"]))
    results = run(tmp_path, discovery=[alone])
    skipped = {skip["step"] for skip in results["skipped"]}
    assert {"the models with stage", "external", "baseline", "paper"} <= skipped
    assert len(set(results["genes"]["signature"]) & set(TRUTH["poorest"])) >= 3
    assert results["headline"]["interval"][0] > 0.5
    assert {path.name for path in (tmp_path / "out/models").iterdir()} == {"pcox.json", "bcox.json"}


def test_a_training_cohort_of_its_own_and_two_external_ones(run, tmp_path):
    rng = np.random.default_rng(2)
    first, partner, training, *others = (cohort(name, 200, rng) for name in "abcde")
    results = run(tmp_path, discovery=[first, partner], training=[training], validation=others)
    assert set(results["headline"]["external"]) == {"d", "e"}
    assert results["headline"]["baseline"] > 0.5
    assert "pCox,pooled" in (tmp_path / "out/tables/external.csv").read_text()


def cells(name, rng, marker=""):
    """Sparse counts with three high, steady genes. A `marker` is silent in one rare cell type."""
    steady = ["B2M", "EEF1A1", "RPS19"]
    samples = pd.DataFrame({"cell_type": ["common"] * 295 + ["rare"] * 5}).rename("c{}".format)
    means = pd.DataFrame(rng.lognormal(rng.normal(size=400), 1, (300, 400)), samples.index)
    means = means.add_prefix("GENE").assign(**dict.fromkeys(steady, 200.0))
    if marker:
        means.loc[samples["cell_type"] == "rare", marker] = 0
    counts = pd.DataFrame(rng.poisson(means), means.index, means.columns)
    return Cohort(name, counts, samples, "counts")


def test_single_cells_beside_a_gene_subset(run, tmp_path):
    rng = np.random.default_rng(3)
    subset = replace(cohort("subset", 200, rng), genes="subset")
    whole, other = cells("cells", rng, "B2M"), cells("other", rng)
    other = replace(other, expression=other.expression.drop(columns="RPS19"))
    discovery = [subset, cohort("partner", 200, rng)]
    results = run(tmp_path, discovery=discovery, cell_cohorts=[whole, other])
    claims = {claim["id"]: claim for claim in results["claims"]}
    stable, size = claims["references-stable"], claims["poorest-size"]
    assert (stable["verdict"], stable["data"]) == ("inconsistent", ["cells"])
    assert size["verdict"] == "not testable" and "choose among only" in size["reason"]
    assert size["observed"] == np.median(results["metrics"]["poorest-sizes"])
    assert claims["best-stage-acrg"]["reason"].count("censored as short survivors") == 2


def test_pure_noise(run, tmp_path):
    rng = np.random.default_rng(1)
    noise = [cohort(name, 200, rng, effect=0) for name in ("first", "partner")]
    results = run(tmp_path, discovery=noise)
    assert results["headline"]["interval"][0] <= 0.5
    said = any("no signature of the poorest" in finding for finding in results["findings"])
    assert said == (results["genes"]["signature"] == [])
