"""Co-expression modules by WGCNA (Langfelder and Horvath 2008), from log2 samples by genes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import linalg, stats
from scipy.cluster.hierarchy import fcluster, linkage

from oncorepro.errors import InputError
from oncorepro.methods.overlap import connectivity, topological_overlap, unit_genes
from oncorepro.methods.tree_cut import average_linkage, cut_tree

MAX_GENES = 22_000  # Their overlap takes 1.9 GB.
UNASSIGNED = "grey"
COLORS = """turquoise blue brown yellow green red black pink magenta purple greenyellow tan salmon
cyan midnightblue lightcyan grey60 lightgreen lightyellow royalblue darkred darkgreen darkturquoise
darkgrey orange darkorange white skyblue saddlebrown steelblue paleturquoise violet darkolivegreen
darkmagenta"""


@dataclass(frozen=True, eq=False)
class Modules:
    """Each gene's module after and before merging, the eigengenes, and the tree of genes.

    Modules bear WGCNA's customary colours, by size before merging; grey genes are in none.
    """

    colors: pd.Series
    unmerged: pd.Series
    eigengenes: pd.DataFrame
    linkage: np.ndarray
    power: float


def variable_genes(x: pd.DataFrame, max_genes: int = MAX_GENES) -> pd.DataFrame:
    """The genes that vary and have no gaps, cut down to the `max_genes` that vary most."""
    values = x.to_numpy(dtype=float)
    usable = np.flatnonzero(np.isfinite(values).all(axis=0) & (values != values[:1]).any(axis=0))
    ranked = usable[np.argsort(-values[:, usable].var(axis=0), kind="stable")]
    return x.iloc[:, np.sort(ranked[:max_genes])]


def _scale_free_fit(k: np.ndarray, bins: int = 10) -> tuple[float, float]:
    """Signed R² and slope of log frequency on log connectivity, over bins of equal width."""
    if np.ptp(k) <= 1e-5 * k.max():
        return np.nan, np.nan
    counts, edges = np.histogram(k, bins)
    sums = np.histogram(k, edges, weights=k)[0]
    centres = np.where(sums > 0, sums / np.maximum(counts, 1), (edges[:-1] + edges[1:]) / 2)
    line = stats.linregress(np.log10(centres), np.log10(counts / len(k) + 1e-9))
    return -np.sign(line.slope) * line.rvalue**2, line.slope


def soft_threshold(x: pd.DataFrame) -> pd.DataFrame:
    """For powers 1 to 20, how scale-free the network is (`fit`), and its connectivity."""
    k = connectivity(x, 20).T
    powers = pd.RangeIndex(1, len(k) + 1, name="power")
    table = pd.DataFrame([_scale_free_fit(row) for row in k], powers, ["fit", "slope"])
    return table.assign(mean_k=k.mean(axis=1), median_k=np.median(k, axis=1), max_k=k.max(axis=1))


def fitted_power(table: pd.DataFrame, n_samples: int, r2: float = 0.85) -> int:
    """The lowest power whose fit reaches `r2`; failing that, the customary 6 (to 9, if few)."""
    good = table.index[table["fit"] >= r2]
    return int(good[0]) if len(good) else 6 + sum(n_samples < n for n in (20, 30, 40))


def _eigengenes(z: np.ndarray, labels: np.ndarray) -> dict[int, np.ndarray]:
    """Each module's first principal component, signed to rise with its mean expression."""
    found = {}
    for label in np.unique(labels[labels > 0]):
        genes = z[labels == label].astype(float)
        wide = len(genes) < genes.shape[1]
        gram = genes @ genes.T if wide else genes.T @ genes
        first = linalg.eigh(gram, subset_by_index=[len(gram) - 1] * 2)[1][:, 0]
        first = first @ genes if wide else first
        found[label] = first / np.copysign(np.linalg.norm(first), first @ genes.mean(axis=0))
    return found


def _merge_close(z: np.ndarray, labels: np.ndarray, height: float) -> np.ndarray:
    """Join modules whose eigengenes cluster under `height`, again and again until none do."""
    while len(eigengenes := _eigengenes(z, labels)) > 1:
        tree = linkage(np.array(list(eigengenes.values())), "average", "correlation")
        if tree[0, 2] > height:
            break
        old = pd.Series(list(eigengenes))
        renamed = np.zeros(labels.max() + 1, int)
        renamed[old] = old.groupby(fcluster(tree, height, "distance")).transform("min")
        labels = renamed[labels]
    return labels


def find_modules(x: pd.DataFrame, power: float, min_size: int = 30, merge: float = 0.2) -> Modules:
    """Cluster genes by topological overlap, cut the tree, and merge modules that run alike.

    Parameters
    ----------
    x
        Samples by genes, on the log2 scale, with no gap and no constant gene.
    power
        The soft power, to which absolute correlations are raised.
    min_size
        The genes in the smallest module.
    merge
        The distance (one minus the correlation of eigengenes) under which modules join.

    Returns
    -------
    Modules
        Each gene's module in `colors`, and each module's first component in `eigengenes`.
    """
    if min_size < 2 or not 0 <= merge < 1:
        raise InputError("`min_size` must be 2 or more, and `merge` from 0 to under 1.")
    overlap = topological_overlap(x, power)
    tree = average_linkage(overlap)
    labels = cut_tree(tree, overlap, min_size)
    del overlap
    by_size = np.argsort(-np.bincount(labels)[1:], kind="stable")
    labels = np.r_[0, np.argsort(by_size) + 1][labels]
    names = [UNASSIGNED, *COLORS.split()]
    names += [f"module{k}" for k in range(len(names), labels.max() + 1)]
    z = unit_genes(x)
    merged = _merge_close(z, labels, merge)
    eigengenes = pd.DataFrame({names[k]: v for k, v in _eigengenes(z, merged).items()}, x.index)
    after, before = (
        pd.Series(np.take(names, k), x.columns, name="module") for k in (merged, labels)
    )
    return Modules(after, before, eigengenes, tree, power)


def module_traits(
    eigengenes: pd.DataFrame, traits: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Pearson's r and its p-value, modules by traits, over the samples that have each trait."""
    r = pd.DataFrame(np.nan, eigengenes.columns, traits.columns)
    p = r.copy()
    for name, trait in traits.reindex(eigengenes.index).items():
        known = trait.dropna()
        if len(known) > 2 and known.nunique() > 1 and len(r):
            values = eigengenes[trait.notna()].to_numpy()
            r[name], p[name] = stats.pearsonr(values, known.to_numpy(dtype=float)[:, None], axis=0)
    return r, p
