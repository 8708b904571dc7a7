"""The verdicts in a world where the paper is right, under its own accessions and sizes."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from oncorepro.cohort import STAGES, Cohort
from oncorepro.data.read import write_cohort
from oncorepro.data.simulate import world
from oncorepro.papers.gastric_prognosis import claims, simulate
from oncorepro.papers.gastric_prognosis.protocol import lay_out
from oncorepro.run.chapters import Chapter
from oncorepro.run.notebook import Run
from oncorepro.run.parameters import declared

pytestmark = pytest.mark.slow
CHAPTER = Chapter("gastric-prognosis")
HARMFUL = [f"HARM{k}" for k in range(6)]
PROTECTIVE = [f"SHIELD{k}" for k in range(6)]


def cohort(accession, patients, rng):
    """Genes and stage both set the hazard. Sixty genes are low in all who die within two years,
    and lowest in the second year, which blurs a single cut at one."""
    samples = world.sample_table(accession, tumors=patients)
    names = [*HARMFUL, *PROTECTIVE, *(f"G{k}" for k in range(100))]
    values = pd.DataFrame(rng.normal(8, 1, (patients, len(names))), samples.index, names)
    hidden = rng.normal(size=patients)
    values[HARMFUL] += hidden[:, None]
    values[PROTECTIVE] -= hidden[:, None]
    stage = rng.integers(4, size=patients)
    samples["stage"] = np.array(STAGES)[stage]
    samples = samples.join(world.survival(pd.Series(1.2 * hidden + stage, samples.index), rng))
    years = (samples["os_months"] // 12 + 1).where(samples["os_event"] == 1, 0)
    values.iloc[:, -60:] -= np.outer(years.map({1: 1, 2: 4}).fillna(0), np.linspace(0.1, 1, 60))
    values[["B2M", "EEF1A1", "RPS19"]] = rng.normal(13, 0.1, (patients, 3))
    return Cohort(accession.lower(), values, samples, "log2", accession=accession)


def start(folder, cohorts, **given):
    folders = [str(write_cohort(each, folder / each.name)) for each in cohorts]
    values = {name: each.default for name, each in declared(CHAPTER.notebooks).items()}
    values |= {"discovery": folders[:2], "validation": folders[2:], "jobs": 1} | given
    run = Run(CHAPTER.name, "reproduce", values)
    return run, lay_out(run, values)


@pytest.fixture(scope="module")
def cohorts():
    rng = np.random.default_rng(0)
    return [cohort(accession, n, rng) for accession, n in CHAPTER.paper["cohorts"].items()]


def judged(run, designs):
    claims.judge(run, designs, {}, {})
    return {row["id"]: row for row in run.results["claims"]}


def test_the_key_claims_are_reproduced(tmp_path, cohorts):
    rows = judged(*start(tmp_path, cohorts))
    key = {name: row["verdict"] for name, row in rows.items() if row["key"]}
    assert list(key.values()) == ["reproduced"] * 8, key
    assert rows["poorest-split-tcga"]["noise"] > 0.5  # A test that finds nothing is easy to pass.


def test_a_panel_unlocks_the_models_on_gene_subsets(tmp_path, cohorts):
    subsets = [replace(each, genes="subset") for each in cohorts[:4]]
    locked = judged(*start(tmp_path / "locked", subsets, effort="quick"))
    assert locked["poorest-auc-kucm"]["verdict"] == "not testable"
    assert "`panel`" in locked["poorest-auc-kucm"]["unlock"]
    panel = [f"poorest:{gene}" for gene in HARMFUL] + ["best:G0"]
    rows = judged(*start(tmp_path / "given", subsets, effort="quick", panel=panel))
    assert rows["poorest-auc-acrg"]["verdict"] == "consistent"
    assert rows["best-auc-acrg"]["verdict"] == "inconsistent"
    assert rows["best-auc-acrg"]["supplied"] and not rows["widening"]["supplied"]


def test_external_outcomes_reach_no_model(tmp_path, cohorts):
    kucm = cohorts[3]
    traded = replace(kucm, samples=kucm.samples[::-1].set_axis(kucm.samples.index))
    fitted = []
    for name, external in {"true": kucm, "traded": traded}.items():
        design = start(tmp_path / name, [*cohorts[:2], external], effort="quick")[1]["poorest"]
        fitted.append(design.models(design.chosen)["genes + stage"].cox_.coef_)
    assert fitted[0].equals(fitted[1]) and len(fitted[0]) > 1


def test_a_patient_who_chose_the_genes_is_in_no_other_cohort(tmp_path):
    rng = np.random.default_rng(0)
    first, other = (simulate.cohort(name, 150, rng) for name in ("first", "other"))
    copies = first.take(first.samples.index[:40])
    tables = [
        pd.concat([getattr(c, part).rename("x{}".format) for c in (other, copies)])
        for part in ("expression", "samples")
    ]
    partner = Cohort("partner", tables[0], tables[1].drop(columns="patient"), "log2")
    design = start(tmp_path, [first, partner], effort="quick")[1]["poorest"]
    assert len(design.y["partner"]) == len(other)
