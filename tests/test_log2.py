import numpy as np
import pandas as pd
import pytest

from oncorepro.cohort import log2


@pytest.mark.parametrize("dtype", ["int64", "float32", "float64", "Int64", "Float64"])
def test_any_numeric_table_is_logged_and_left_unchanged(dtype):
    table = pd.DataFrame({"a": [1, 3], "b": [3, 7]}, dtype=dtype)
    before = table.copy()
    assert np.allclose(log2(table, "linear"), [[1, 2], [2, 3]])
    assert np.allclose(log2(table, "counts", ["a"]), np.log2([[250_001], [300_001]]))
    assert table.equals(before)
