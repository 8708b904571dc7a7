from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from oncorepro.errors import InputError
from oncorepro.methods.normalise import QuantileNormaliser, SizeFactorLog2, ZeroFilter


def stored(name):
    folder = Path(__file__).parents[1] / "reference" / "differential"
    return pd.read_csv(folder / f"{name}.csv", index_col=0).T


def test_size_factors_equal_deseq2():
    counts, factors = stored("counts"), stored("factors").loc["deseq2"]
    assert_allclose(
        SizeFactorLog2().fit_transform(counts), np.log2(counts.div(factors, axis=0) + 1)
    )


def test_quantiles_equal_limma_with_ties_and_missing_values():
    values = stored("values").iloc[:6, :40]
    assert_allclose(QuantileNormaliser().fit_transform(values), stored("quantiles"))


def test_a_gene_exactly_at_the_limit_of_zeros_stays():
    table = pd.DataFrame({"none": [1, 1, 1], "limit": [0, 0, 1], "over": [0, 0, 0]})
    assert list(ZeroFilter(2 / 3).fit_transform(table)) == ["none", "limit"]


@pytest.mark.parametrize("step", [ZeroFilter(), SizeFactorLog2(), QuantileNormaliser()])
def test_a_new_sample_is_scored_alone_and_by_gene_name(step):
    counts = stored("counts").astype(float)
    before = counts.copy()
    fitted = make_pipeline(clone(step)).fit(counts[:8])
    together = fitted.transform(counts[8:])
    assert_frame_equal(fitted.transform(counts.iloc[[9], ::-1]), together.iloc[[1]])
    assert list(fitted.get_feature_names_out()) == list(together)
    assert_frame_equal(counts, before)
    with pytest.raises(InputError, match="needs g1, which these data lack"):
        fitted.transform(counts.drop(columns=together.columns[0]))


@pytest.mark.parametrize(
    ("step", "rows", "message"),
    [
        (ZeroFilter(50), [[1, 1]], "from 0 to 1"),
        (ZeroFilter(0.1), [[0, 1], [1, 0]], "Every gene"),
        (SizeFactorLog2(), [[0, 1], [1, 0]], "reads in every sample"),
        (SizeFactorLog2(), [[1, np.nan]], "missing"),
        (QuantileNormaliser(), [[1, 2], [np.nan, np.nan]], "Sample 1 has no values"),
    ],
)
def test_bad_input_is_named(step, rows, message):
    with pytest.raises(InputError, match=message):
        step.fit(pd.DataFrame(rows))
