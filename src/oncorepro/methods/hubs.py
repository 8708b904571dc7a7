"""Hub genes: the best connected in the WGCNA modules that follow a trait most closely."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial.distance import squareform
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from oncorepro.cohort import POSITIVE, STAGES
from oncorepro.errors import InputError
from oncorepro.methods import wgcna
from oncorepro.methods.outliers import sample_tree
from oncorepro.methods.overlap import topological_overlap

EDGE_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class Hubs:
    """A module's correlation with the trait, the degree of all its genes, and its hubs' edges."""

    module: str
    r: float
    threshold: float
    degree: pd.Series
    genes: list[str]
    edges: pd.DataFrame


def _numeric(trait: pd.Series) -> pd.Series:
    """Stages as 0 to 3, a tumour or a resistant sample as 1, and numbers as they are."""
    known = set(trait.dropna())
    if len(known) < 2:
        raise InputError("Hub genes need a trait that varies, but all samples have the same.")
    if not any(isinstance(value, str) for value in known):
        return trait.astype(float)
    if len(known) > 2 and not known <= set(STAGES):
        raise InputError("The trait must be two classes, stages I to IV, or numbers.")
    order = sorted(known, key=lambda name: (name in POSITIVE, name))
    order = list(STAGES) if known <= set(STAGES) else order
    return trait.map({name: k for k, name in enumerate(order)}).astype(float)


def trait_hubs(
    x: pd.DataFrame,
    modules: wgcna.Modules,
    trait: pd.Series,
    top: float = 0.1,
    threshold: float | None = None,
) -> list[Hubs]:
    """The `top` share by degree of the most positive module, then of the most negative one.

    An edge joins two genes of a module whose topological overlap is at least `threshold`. Overlap
    shrinks as the power grows, so the default is the value that a tenth of the module's pairs
    reach. Summed overlap breaks ties in degree. A sign that no module has gives no entry.
    """
    leading = trait_modules(modules, trait)
    return [module_hubs(x, modules, name, r, top, threshold) for name, r in leading.items()]


def trait_modules(modules: wgcna.Modules, trait: pd.Series) -> dict[str, float]:
    """The module that rises most with a trait and the one that falls most, with Pearson's r."""
    r = wgcna.module_traits(modules.eigengenes, _numeric(trait).to_frame())[0].iloc[:, 0]
    return r[r > 0].nlargest(1).to_dict() | r[r < 0].nsmallest(1).to_dict()


def module_hubs(
    x: pd.DataFrame, modules: wgcna.Modules, name: str, r: float, top: float, cut: float | None
) -> Hubs:
    """The hubs of one module, as `trait_hubs` defines them. They do not depend on the trait."""
    if not 0 < top <= 1:
        raise InputError(f"`top` is {top}; give a share above 0 and up to 1, such as 0.1.")
    x = x.loc[modules.eigengenes.index, modules.colors.index]
    genes = x.columns[modules.colors == name]
    overlap = topological_overlap(x, modules.power, genes)
    if cut is None:
        pairs = squareform(overlap, checks=False)
        cut = float(np.quantile(pairs, 1 - EDGE_SHARE, overwrite_input=True))
    degree = np.array([(row >= cut).sum() for row in overlap]) - (cut <= 0)
    order = np.lexsort((-overlap.sum(axis=1), -degree))
    best = order[: max(1, round(top * len(genes)))]
    source, target = best[np.argwhere(np.triu(overlap[np.ix_(best, best)] >= cut, 1)).T]
    weight = overlap[source, target]
    edges = pd.DataFrame({"source": genes[source], "target": genes[target], "weight": weight})
    ranked = pd.Series(degree[order], genes[order], name="degree")
    return Hubs(name, r, cut, ranked, list(genes[best]), edges)


class HubGenes(SelectorMixin, BaseEstimator):
    """All of WGCNA as one selector: outliers, power, modules and hubs come from `fit`'s samples.

    `y` is two classes, stages or numbers. Time grows with the cube of `max_genes`. If the genes
    form no module, none is selected.

    Parameters
    ----------
    max_genes
        The network takes the genes that vary most, up to this many.
    height
        Where to cut the tree of samples. By default, a rule that drops only small, far branches.
    power, r2
        The soft power. By default, the lowest whose scale-free fit reaches `r2`.
    min_size, merge
        The genes in the smallest module, and the distance under which two modules join.
    top, threshold
        The share of a module that counts as hubs, and the topological overlap that makes an edge.
        By default, a tenth of a module's pairs are edges.

    Attributes
    ----------
    samples_, soft_threshold_, modules_, hubs_
        The tree of samples, the fit at each power, the modules, and the hubs of the leading two.

    Examples
    --------
    >>> HubGenes(max_genes=5000).fit(cohort.log2(), cohort.labels).get_feature_names_out()
    """

    def __init__(
        self,
        max_genes: int = wgcna.MAX_GENES,
        height: float | None = None,
        power: float | None = None,
        min_size: int = 30,
        merge: float = 0.2,
        top: float = 0.1,
        threshold: float | None = None,
        r2: float = 0.85,
    ) -> None:
        self.max_genes = max_genes
        self.height = height
        self.power = power
        self.min_size = min_size
        self.merge = merge
        self.top = top
        self.threshold = threshold
        self.r2 = r2

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        x = pd.DataFrame(validate_data(self, X, ensure_all_finite="allow-nan"))
        x.columns = getattr(self, "feature_names_in_", x.columns)
        if isinstance(X, pd.DataFrame) and X.index.is_unique:
            x.index = X.index
        labels = pd.Series(np.asarray(y), x.index)
        trait = _numeric(labels)
        classes = labels if trait.nunique() <= 10 else None  # More values make a measurement.
        x = wgcna.variable_genes(x, self.max_genes)
        self.samples_ = sample_tree(x, classes, self.height)
        x = wgcna.variable_genes(x[self.samples_.kept], self.max_genes)
        self.soft_threshold_ = wgcna.soft_threshold(x)
        fitted = wgcna.fitted_power(self.soft_threshold_, len(x), self.r2)
        power = fitted if self.power is None else self.power
        self.modules_ = wgcna.find_modules(x, power, self.min_size, self.merge)
        self.hubs_ = trait_hubs(x, self.modules_, trait, self.top, self.threshold)
        return self

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self, "hubs_")
        names = pd.Index(getattr(self, "feature_names_in_", range(self.n_features_in_)))
        return names.isin([gene for hubs in self.hubs_ for gene in hubs.genes])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
