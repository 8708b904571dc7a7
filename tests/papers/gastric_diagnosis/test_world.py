"""A world in which the paper is right, under its own accessions and conventions."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from oncorepro.cohort import Cohort
from oncorepro.data.simulate.world import sample_table
from oncorepro.methods.hubs import HubGenes
from oncorepro.papers.gastric_diagnosis import claims, protocol
from oncorepro.papers.gastric_diagnosis.grid import ModelGrid
from oncorepro.papers.gastric_diagnosis.hub_panel import fisher_folds, fit_network
from oncorepro.papers.gastric_diagnosis.study import place, studies
from oncorepro.run import inputs, parameters
from oncorepro.run.chapters import Chapter
from oncorepro.run.notebook import Run

pytestmark = pytest.mark.slow
CHAPTER = Chapter("gastric-diagnosis")
KEY = [claim["id"] for claim in CHAPTER.paper["claims"] if claim.get("key")]
PANEL = ["ATP4A", "ATP4B", "ESRRG"]
# Pairs, then further tumours and normals.
SERIES = {
    "GSE66229": (98, 0, 0),
    "GSE19826": (12, 0, 0),
    "GSE27342": (80, 0, 0),
    "GSE29272": (134, 0, 0),
    "GSE54129": (0, 111, 21),
}


def series(accession, sizes, rng, gap, level=8):
    """The three genes lead a module that falls in tumours (r = 0.73); a larger one rises (0.84)."""
    samples = sample_table(accession, *sizes)
    tumour = samples["group"].eq("tumor").to_numpy()[:, None]

    def module(genes, loading, shift):
        factor = (rng.normal(size=tumour.shape) + shift * tumour) / np.hypot(1, shift / 2)
        noise = rng.normal(size=(len(samples), len(genes))) * np.sqrt(1 - loading**2)
        return pd.DataFrame(factor * loading + noise, samples.index, genes)

    red = PANEL + [f"RED{k}" for k in range(297)]
    parts = [
        module(red, np.r_[[0.99] * 3, np.linspace(0.8, 0.6, 297)], -gap),
        module([f"TURQUOISE{k}" for k in range(2400)], np.linspace(0.7, 0.55, 2400), 3.1),
        module([f"OTHER{k}" for k in range(100)], np.zeros(100), 0),
    ]
    values = pd.concat(parts, axis=1) + rng.normal(level, 1, 2800)
    return Cohort(accession, values, samples, "log2", "Gastric cancer", accession)


def judge(monkeypatch, discovery, validation, genes=PANEL, n=20):
    cohorts = {"discovery": discovery, "validation": validation, "rnaseq_cohorts": []}
    monkeypatch.setattr(inputs, "load", lambda *_: cohorts)
    declared = parameters.declared([CHAPTER.folder / "reproduce.py"])
    values = {name: each.default for name, each in declared.items()}
    run = Run(CHAPTER.name, "reproduce", values | {"cut_height": 125, "power": 7, "jobs": 1})
    study, _ = studies(run)
    network = fit_network(HubGenes(height=125, power=7), study.sources[0])
    ranked = fisher_folds(study.X, study.y)
    claims.on_network(run, study, network)
    claims.on_genes(run, network, ranked, ranked, study.X.columns)

    panel = protocol.to_judge(place(run, {"given": genes}, [study]))
    task = protocol.task_of(panel)
    grid = ModelGrid(smote_k=1, folds=2)
    noise = [protocol.noise_task(panel, y, genes, k) for k, y in study.shuffles(n // 2, 0).items()]
    splits = protocol.trials([task] * n, grid, 0.2, 0)
    claims.on_models(run, panel, splits, protocol.trials(noise, grid, 0.2, 0))
    spread = [protocol.spread(each, [0.5, 0.9], 10, 0) for each in (task, *noise)]
    claims.on_spreading(run, panel, spread[0], spread[1:])
    return run


@pytest.fixture(scope="module")
def world():
    rng = np.random.default_rng(0)
    # The gaps give the paper's correlation in GSE66229, and its AUCs.
    discovery = []
    for accession, sizes in SERIES.items():
        discovery.append(series(accession, sizes, rng, 2.14 if accession == "GSE66229" else 2.8))
    return discovery, series("GSE33335", (25, 0, 0), rng, gap=5, level=2)


def test_a_true_paper_is_reproduced(monkeypatch, world):
    discovery, external = world
    run = judge(monkeypatch, discovery, [external])
    modules = ["positive-module", "negative-module", "positive-hubs", "negative-hubs", "one-module"]
    assert {name: run.verdict(name) for name in KEY + modules} == dict.fromkeys(
        KEY + modules, "reproduced"
    )


def test_another_cohort_does_not_test_the_external_figures(monkeypatch, world):
    discovery, external = world
    run = judge(monkeypatch, discovery, [replace(external, name="other", accession="")])
    assert run.verdict("external-auc") == run.verdict("external-spreading-auc") == "not testable"
    assert run.verdict("external-holds") == "consistent"


def test_other_genes_say_nothing_of_the_papers_models(monkeypatch, world):
    discovery, external = world
    run = judge(monkeypatch, discovery, [external], ["OTHER1", "OTHER2", "OTHER3"], n=2)
    assert {run.verdict(name) for name in KEY if name != "panel"} == {"not testable"}
