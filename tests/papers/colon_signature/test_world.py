"""A world in which the paper is right, under its own accession, sizes and genes."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from oncorepro.audit.controls import Control
from oncorepro.audit.held_out import cross_validate
from oncorepro.audit.panel import logistic
from oncorepro.cohort import STAGES, Cohort
from oncorepro.data.simulate import world
from oncorepro.methods.pc import PCStable
from oncorepro.papers.colon_signature import claims, networks, protocol, replication, report
from oncorepro.papers.colon_signature.study import begin
from oncorepro.run import inputs, parameters
from oncorepro.run.chapters import Chapter
from oncorepro.run.notebook import Run

pytestmark = pytest.mark.slow
CHAPTER = Chapter("colon-signature")
STATED = {claim["id"]: claim for claim in CHAPTER.paper["claims"]}
KEY = [name for name, claim in STATED.items() if claim.get("key")]
NAMED = STATED["signature-genes"]["published"]
THREE = STATED["trend-genes"]["published"]
STAGED = [*STATED["stage-genes"]["published"], "UP0"]
UP = STAGED + [f"UP{k}" for k in range(1, 17)]
DOWN = ["STMN4", "FAM135B"] + [f"DOWN{k}" for k in range(6)]


def toil(seed=0, clinical=1):
    """30 genes rise in tumours and 8 fall, each kind in a chain. `clinical=0` unlinks outcomes."""
    rng = np.random.default_rng(seed)
    samples = world.sample_table("toil", paired=41, tumors=248, normals=307)
    samples["source"] = np.where(np.arange(637) < 330, "TCGA", "GTEx")
    tumour = samples["group"] == "tumor"
    X = pd.DataFrame(rng.normal(size=(637, 38)), samples.index, UP + DOWN)
    for chain in (UP, DOWN):
        for parent, child in zip(chain, chain[1:], strict=False):
            X[child] = 0.4 * X[parent] + 0.92 * X[child]
    stage = rng.integers(4, size=289)
    risk = 0.5 * stage + X.loc[tumour, THREE] @ [0.2, 0.5, -0.5] * clinical
    X.loc[tumour, STAGED] += 0.25 * clinical * stage[:, None]
    X.loc[tumour, UP] += 3.2
    X.loc[tumour, DOWN] -= 3.2
    table = world.survival(risk, rng).assign(stage=np.take(STAGES, stage))
    return Cohort("toil", X + 8, samples.join(table), "log2", accession="TOIL-COLON")


def start(monkeypatch, cohort, panel, validation=()):
    cohorts = {"discovery": [cohort], "validation": list(validation)}
    monkeypatch.setattr(inputs, "load", lambda *_: cohorts)
    declared = parameters.declared([CHAPTER.folder / "reproduce.py"])
    values = {name: each.default for name, each in declared.items()}
    run = Run(CHAPTER.name, "reproduce", values | {"panel": panel, "jobs": 1})
    run.effort = replace(run.effort, panels=40)
    return run, begin(run, 0.6667, panel, THREE, "in_toil")


def judge(monkeypatch, cohort, panel):
    run, study = start(monkeypatch, cohort, panel)
    network = PCStable().fit(study.X[study.panel].assign(**{networks.LABEL: study.y}))
    directions = pd.Series(dict.fromkeys(UP, "up") | dict.fromkeys(DOWN, "down"))
    graph = networks.graph_of(network.edges_, network.skeleton_, directions)
    claims.on_markers(run, study)
    claims.on_network(run, study, graph, 0.05)
    claims.on_stage(run, study)
    claims.on_survival(run, study, protocol.deaths(study.tumors), 0.1)
    claims.close(run)
    return run


def test_a_true_paper_is_reproduced(monkeypatch):
    run = judge(monkeypatch, toil(), UP + DOWN)
    wanted = [*KEY, "share-up", "stage-count", "directions", "network-connected"]
    assert {name: run.verdict(name) for name in wanted} == dict.fromkeys(wanted, "reproduced")
    supplied = {claim["id"] for claim in run.results["claims"] if claim["supplied"]}
    curves = [claim for claim in run.results["claims"] if claim["id"].startswith("km-")]
    assert [(c["observed"], c["verdict"]) for c in curves] == [(True, "not testable")] * 3
    assert "stage-count" in supplied and "cox-stmn4" not in supplied


def test_genes_that_only_mark_tumours_earn_no_clinical_claim(monkeypatch):
    run = judge(monkeypatch, toil(clinical=0), NAMED)
    assert run.verdict("auc-range") == "consistent"
    assert run.verdict("stage-count") == "not testable"
    for name in ("stage-genes", "cox-stmn4", "cox-fam135b"):
        assert run.verdict(name) == "not reproduced"


def test_a_named_gene_that_fails_on_other_samples_counts_and_the_row_says_which(monkeypatch):
    cohort = replace(toil(), accession="")
    cohort.expression["SERPINB5"] = np.random.default_rng(1).normal(8, 1, len(cohort))
    run, study = start(monkeypatch, cohort, NAMED)
    claims.on_markers(run, study)
    (row,) = (claim for claim in run.results["claims"] if claim["id"] == "auc-range")
    assert row["verdict"] == "inconsistent"
    assert "14 of 15 genes" in row["reason"] and "SERPINB5" in row["reason"]
    fixed = cross_validate(logistic(), cohort, protocol.TUMOUR, study.X[study.panel], repeats=1)
    text = report.on_tumours(run, study, {"toil": (fixed, Control([0.5], fixed.value))})
    assert text.startswith("In toil, 14 of 15 genes that the paper names reach")


def test_the_set_that_comes_first_is_not_pooled_with_the_others(monkeypatch):
    others = [replace(toil(k).tumors(), name=f"other{k}", accession="") for k in (1, 2, 3)]
    cohort = toil()
    cohort = replace(cohort, samples=cohort.samples.drop(columns=["os_months", "os_event"]))
    run, study = start(monkeypatch, cohort, NAMED, others)
    hazards = replication.hazards(replication.tumour_sets(run, study), THREE)
    deaths = hazards.loc["STMN4", "deaths"]
    assert deaths[replication.POOLED] == deaths["other2"] + deaths["other3"]


def test_other_samples_cannot_contradict_the_size_of_the_signature(monkeypatch):
    for accession, verdict in {"TOIL-COLON": "not reproduced", "": "not testable"}.items():
        run, study = start(monkeypatch, replace(toil(), accession=accession), NAMED)
        claims.on_selection(run, study, [(UP, UP[:1])] * 20, [(DOWN, DOWN)] * 19)
        assert run.verdict("signature-size") == verdict


def test_the_circled_genes_must_all_be_connected_in_string(monkeypatch):
    run, _ = start(monkeypatch, toil(), NAMED)
    terms = pd.DataFrame({"fdr": [0.01, 0.01]}, ["GOBP_CELL_CYCLE", "GOBP_NUCLEAR_DIVISION"])
    claims.on_circled(run, UP[:7], nx.path_graph(UP), terms)
    assert run.verdict("seven-genes") == run.verdict("cell-cycle") == "reproduced"
    claims.on_circled(run, UP[:7], nx.path_graph(UP[1:]), terms.assign(fdr=0.2))
    assert run.verdict("seven-genes") == run.verdict("cell-cycle") == "not reproduced"


def test_true_links_come_back_in_cohorts_of_tumours_alone(monkeypatch):
    others = [replace(toil(k).tumors(), name=f"other{k}", accession="") for k in (1, 2)]
    run, study = start(monkeypatch, toil(), NAMED, others)
    assert replication.trials(run, study) == {"panel": {}}
    sets = replication.tumour_sets(run, study)
    counts = replication.stage_counts(sets, STAGED)
    assert (counts["rise"] >= 12).all()
    assert "42 of the 42 correlations" in report.on_stage(counts)
    hazards = replication.hazards(sets, THREE)
    pooled = hazards.xs(replication.POOLED, level="cohort")
    assert pooled.at["STMN4", "low"] > 1 > pooled.at["FAM135B", "high"]
    assert pooled["deaths"].iloc[0] == sum(other.samples["os_event"].sum() for other in others)
    assert report.on_survival(study, hazards).count("FAM135B (lower risk)") == 2
