import numpy as np
import pandas as pd
import pytest
from scipy.stats import linregress

from oncorepro.papers.colon_signature.markers import marker_table, stage_correlation


def test_a_gene_is_read_in_the_direction_of_its_change():
    y = pd.Series([0, 0, 0, 0, 1, 1, 1])
    values = np.array([1, 2, 3, 6, 4, 5, 7])
    table = marker_table(pd.DataFrame({"a": values, "b": -values}), y)
    assert table["direction"].tolist() == ["up", "down"]
    for _, row in table.iterrows():
        assert row.tolist()[1:] == pytest.approx([10 / 12, 1, 0.75])


def test_stage_correlation_skips_unknown_stages_and_constant_genes():
    samples = pd.DataFrame({"stage": ["I", "II", None, "IV", "III", "I"]})
    X = pd.DataFrame({"a": [1, 3, 99, 4, 5, 0], "flat": 2})
    table, expected = stage_correlation(X, samples), linregress([1, 2, 4, 3, 1], [1, 3, 4, 5, 0])
    assert table.loc["a"].tolist() == pytest.approx([expected.rvalue, *[expected.pvalue] * 2])
    assert table.loc["flat"].isna().all()
