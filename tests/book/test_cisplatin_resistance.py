"""The whole chapter, on each form of input."""

import networkx as nx
import pytest

from oncorepro.papers.cisplatin_resistance.simulate import TRUTH, cohorts

pytestmark = pytest.mark.slow
CHAPTER = "cisplatin-resistance"


def test_ready_pairs_give_the_planted_genes_and_regulators(run, tmp_path):
    results = run(tmp_path)
    genes = results["genes"]
    assert len(set(genes["signature"]) & {*TRUTH["raised"], *TRUTH["lowered"]}) >= 18
    assert set(genes["enriched_factors"]) == set(TRUTH["factors"])
    assert set(genes["enriched_mirnas"]) == set(TRUTH["mirnas"])
    assert results["metrics"]["external"]["one-line"]["low"] < 0.5
    assert results["headline"]["paper"] is None
    graph = nx.read_graphml(tmp_path / "out" / "networks" / "mirna.graphml")
    assert set(sorted(graph, key=graph.out_degree)[-2:]) == set(TRUTH["mirnas"])


def test_a_continuous_resistance_with_a_training_cohort_and_no_knowledge(run, tmp_path):
    roles = cohorts(1)
    panel, line = roles["validation"]
    results = run(tmp_path, discovery=[panel], training=roles["discovery"][:2], validation=[line])
    assert results["headline"]["interval"][0] > 0.5
    assert results["headline"]["external"]["one-line"] > 0.8
    assert "the miRNA network" in [skip["step"] for skip in results["skipped"]]
    assert not {"reproduced", "not reproduced"} & {claim["verdict"] for claim in results["claims"]}


def test_pure_noise_ends_normally_at_chance(run, tmp_path):
    results = run(tmp_path, discovery=cohorts(0, effect=0)["discovery"])
    assert "not shown to beat guessing" in results["conclusion"]
    low, high = results["headline"]["interval"]
    assert low <= 0.5 <= high
    assert results["metrics"]["pooled"]["value"] > 0.8
