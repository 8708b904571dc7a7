from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from oncorepro.cohort import Cohort
from oncorepro.errors import InputError
from oncorepro.methods.combat import ComBat, merge


def stored(name):
    return pd.read_csv(Path(__file__).parents[1] / f"reference/combat/{name}.csv", index_col=0)


X, SAMPLES = stored("input"), stored("samples")


@pytest.mark.parametrize(
    ("answer", "column", "keep"),
    [("plain", "batch", False), ("outcome", "batch", True), ("lone", "lone", False)],
)
def test_equals_sva(answer, column, keep):
    combat = ComBat(SAMPLES[column], keep_outcome=keep)
    corrected = combat.fit_transform(X, SAMPLES["outcome"] if keep else None)
    assert_frame_equal(corrected, stored(answer), atol=1e-7, rtol=0)
    assert combat.set_aside_ == ["G3"]


def test_labels_do_not_reach_the_plain_correction():
    combat = ComBat(SAMPLES["batch"])
    assert_frame_equal(combat.fit_transform(X, SAMPLES["outcome"]), combat.fit_transform(X))


def test_frozen_transform_takes_each_sample_alone_in_any_gene_order():
    combat = ComBat(SAMPLES["batch"]).fit(X.iloc[2:-1])
    assert_frame_equal(combat.transform(X.iloc[[0], ::-1]), combat.transform(X).iloc[[0]])


def test_one_batch_is_left_as_it_is():
    assert_frame_equal(ComBat(pd.Series("a", X.index)).fit_transform(X), X)


@pytest.mark.parametrize("genes", [1, 3, 50])
def test_adapt_undoes_a_planted_platform(genes):
    random = np.random.default_rng(0)
    old, new = (pd.DataFrame(random.normal(8, 2, (1000, 50))) for _ in range(2))
    platform = (new * random.uniform(0.5, 2, 50) + random.normal(-8, 3, 50)).iloc[:, :genes]
    adapted = ComBat(pd.Series("a", old.index)).fit(old).adapt(platform)
    assert list(adapted) == list(platform)
    assert (adapted - new.iloc[:, :genes]).abs().mean().max() < 0.3


def test_refusals():
    with pytest.raises(InputError, match="Batch c holds one class"):
        ComBat(SAMPLES["batch"]).fit(X, SAMPLES["outcome"].where(SAMPLES["batch"] != "c", 1))
    with pytest.raises(InputError, match="not fitted on batch c"):
        ComBat(SAMPLES["batch"]).fit(X.iloc[:18]).transform(X)
    with pytest.raises(InputError, match="S1 has no batch"):
        ComBat(SAMPLES["batch"].iloc[1:]).fit(X)
    with pytest.raises(InputError, match="G2 lacks one"):
        ComBat(SAMPLES["batch"]).fit(X.assign(G2=np.nan))


def test_merge_keeps_common_genes_and_tells_namesakes_apart():
    samples = pd.DataFrame({"patient": ["1", "1"]}, index=["S1", "S2"])
    a = Cohort("a", pd.DataFrame({"A": [1.0, 3], "B": [7.0, 0]}, samples.index), samples, "linear")
    b = Cohort("b", pd.DataFrame({"C": [1.0, 2], "B": [5.0, 6]}, samples.index), samples, "log2")
    merged = merge([a, b])
    assert merged.expression.to_dict() == {"B": {"a/S1": 3, "a/S2": 0, "b/S1": 5, "b/S2": 6}}
    assert merged.patients.nunique() == 2
    assert merged.samples["batch"].tolist() == ["a", "a", "b", "b"]
    with pytest.raises(InputError, match="No gene"):
        merge([a, Cohort("c", b.expression[["C"]], samples, "log2")])


def test_adapt_allows_for_another_mix_of_classes():
    random = np.random.default_rng(0)
    old_y = np.repeat([0, 1], [30, 270])
    new_y = np.repeat([0, 1], [60, 20])
    old = pd.DataFrame(random.normal(size=(300, 20)) + 3 * old_y[:, None])
    new = pd.DataFrame(random.normal(size=(80, 20)) + 3 * new_y[:, None])
    combat = ComBat(pd.Series("a", old.index))
    assert (combat.fit(old, old_y).adapt(2 * new + 5) - new).abs().mean(axis=None) < 0.3
    assert (combat.fit(old).adapt(2 * new + 5) - new).abs().mean(axis=None) > 1


def test_combat_follows_a_scaler():
    pipeline = make_pipeline(StandardScaler(), ComBat(SAMPLES["batch"]))
    from_array = np.asarray(pipeline.fit_transform(X))
    with pytest.raises(InputError, match="set_output"):
        pipeline.transform(X.iloc[:5])
    pipeline.set_output(transform="pandas").fit(X)
    np.testing.assert_allclose(pipeline.transform(X.iloc[:5]), from_array[:5])
