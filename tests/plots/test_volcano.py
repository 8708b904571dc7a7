import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from oncorepro.plots.volcano import volcano


def test_hits_are_counted_and_a_p_of_zero_is_still_drawn():
    table = pd.DataFrame(
        {"log2fc": [3, 2, -2, 0.5, 4, np.nan], "fdr": [0, 0.01, 0.01, 0.01, 0.2, np.nan]},
        index=list("ABCDEF"),
    )
    ax = volcano(table, ax=Figure().subplots())
    assert ax.get_legend_handles_labels()[1] == ["Other (1)", "Down (1)", "Up (3)"]
    assert ax.collections[-1].get_offsets()[0].tolist() == [3, 300]
    assert "capped" in ax.get_ylabel()


def test_panels_that_share_an_axis_show_every_gene():
    for ax, fdr in zip(Figure().subplots(1, 2, sharey=True), [0.5, 1e-20], strict=True):
        volcano(pd.DataFrame({"log2fc": [1.0], "fdr": [fdr]}), ax=ax)
    bottom, top = ax.get_ylim()
    assert bottom == 0
    assert top > 20
