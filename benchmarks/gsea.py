"""Gene set enrichment with 1,000 shuffles of the patients, on 50 sets of Hallmark's size."""

import numpy as np
import pandas as pd

from oncorepro.methods.gsea import gsea

PEER = "gseapy"
TARGET = 2
SIZES = [(255, 20_000)]
WARM_UP = (40, 1000)
SHUFFLES = 1000


def inputs(samples, genes):
    """Centred noise, in which the genes of five sets are raised in a fifth of the patients."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(samples, genes))
    y = (np.arange(samples) % 5 == 0).astype(int)
    sets = np.array([rng.choice(genes, 150, replace=False) for _ in range(50)])
    x[np.ix_(y == 1, np.unique(sets[:5]))] += 0.2
    return {"x": pd.DataFrame(x), "y": pd.Series(y), "sets": pd.DataFrame(sets)}


def _named(data):
    sets = {f"set{k}": [f"G{gene}" for gene in row] for k, row in enumerate(data["sets"].values)}
    return data["x"].add_prefix("G"), sets


def ours(data):
    x, sets = _named(data)
    table = gsea(x, data["y"], sets, SHUFFLES).loc[list(sets)]
    return {"es": table["es"], "nes": table["nes"], "fdr": table["fdr"]}


def peer(data):
    import gseapy

    x, sets = _named(data)
    classes = list(data["y"].astype(str))
    found = gseapy.gsea(x.T, sets, classes, permutation_num=SHUFFLES, threads=2, no_plot=True)
    table = found.res2d.set_index("Term").loc[list(sets), ["ES", "NES", "FDR q-val"]].astype(float)
    return {"es": table["ES"], "nes": table["NES"], "fdr": table["FDR q-val"]}


def agrees(ours, peer):
    """The same scores and the same enriched sets. Each side draws its own shuffles."""
    return (
        np.allclose(ours["es"], peer["es"], atol=1e-6)
        and np.allclose(ours["nes"], peer["nes"], rtol=0.1)
        and np.array_equal(ours["fdr"] < 0.01, peer["fdr"] < 0.01)
    )
