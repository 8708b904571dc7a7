import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from oncorepro.methods import edges
from oncorepro.methods.edges import EdgeFeatures
from oncorepro.methods.trees import Forest
from oncorepro.papers.lung_staging.elimination import TopFeatures
from oncorepro.papers.lung_staging.what_ifs import GrowingEdgeFeatures


def table(rows, genes, seed):
    values = np.random.default_rng(seed).normal(8, 2, (rows, genes))
    return pd.DataFrame(values, columns=[f"G{k}" for k in range(genes)])


@pytest.mark.parametrize("seed", range(3))
def test_closed_form_equals_adding_each_sample_and_recomputing(seed):
    normals, tumors = table(12, 4, seed), table(3, 4, seed + 10)
    features = EdgeFeatures().fit(normals).transform(tumors)
    assert features.shape == (3, 4 + 3 * 6)
    for k, tumor in tumors.iterrows():
        joined = pd.concat([normals, tumors.loc[[k]]])
        for (kind, a, b), value in features.loc[k].items():
            expected = {
                "gene": tumor[a],
                "correlation": joined[a].corr(joined[b]) - normals[a].corr(normals[b]),
                "covariance": joined[a].cov(joined[b]) - normals[a].cov(normals[b]),
                "residual": tumor[b] - np.polyval(np.polyfit(normals[a], normals[b], 1), tumor[a]),
            }
            assert value == pytest.approx(expected[kind], abs=1e-10)


def test_only_the_growing_reference_depends_on_other_tumours():
    normals, tumors = table(12, 4, 0), table(5, 4, 1)
    plain, growing = EdgeFeatures().fit(normals), GrowingEdgeFeatures(True).fit(normals)
    change = pd.concat([normals, tumors]).corr() - normals.corr()
    last = GrowingEdgeFeatures().fit(normals).transform(tumors).iloc[-1]
    assert last["correlation", "G0", "G2"] == pytest.approx(change.loc["G0", "G2"])
    assert np.allclose(plain.transform(tumors)[4:], plain.transform(tumors[4:]))
    swollen = EdgeFeatures().fit(pd.concat([normals, tumors[:4]]))
    assert np.allclose(growing.transform(tumors)[4:], swollen.transform(tumors[4:]))


def test_a_gene_that_is_constant_in_the_normals_gives_finite_features():
    features = EdgeFeatures().fit(table(12, 3, 0).assign(G0=0.1)).transform(table(4, 3, 1))
    assert features.abs().to_numpy().max() < 50


def test_two_million_pairs_stream_in_little_memory():
    fitted, tumors = EdgeFeatures().fit(table(10, 2000, 0)), table(50, 2000, 1)
    tracemalloc.start()
    blocks = list(fitted.blocks("correlation"))
    fitted.transform(tumors, blocks[-1])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sum(map(len, blocks)) == 1_999_000
    assert peak < 1_999_000 * 50 * 8 / 5


@pytest.mark.parametrize("block", [20_000, 60])
def test_elimination_finds_a_planted_pair_whole_or_in_blocks(block, monkeypatch):
    monkeypatch.setattr(edges, "BLOCK", block)
    X, y = table(120, 20, 0), pd.Series(["normal", "I", "II"] * 40)
    X["G15"] = X["G11"] + (y == "II") + 0.05 * X["G15"]
    best = TopFeatures(EdgeFeatures(), top=3).fit(X, y).importance_["residual"]
    assert best.index[0] == ("G11", "G15")
    assert len(best) == 3


def test_edge_features_work_between_a_scaler_and_a_forest():
    X = table(90, 4, 0)
    y = pd.Series(["normal", "I", "II"] * 30)
    X["G1"] = X["G0"] + 2 * (y == "II") + 0.05 * X["G1"]
    model = make_pipeline(StandardScaler(), EdgeFeatures(), Forest()).fit(X[:60], y[:60])
    assert ((model.predict(X[60:]) == "II") == (y[60:] == "II")).mean() > 0.9
