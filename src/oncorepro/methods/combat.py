"""Merge cohorts, and remove batch effects by ComBat (Johnson, Li and Rabinovic 2007)."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin

from oncorepro.cohort import Cohort
from oncorepro.errors import InputError
from oncorepro.methods.adaptation import mix_weights
from oncorepro.methods.features import known_features, learn_features
from oncorepro.methods.ranking import fisher_score

TOLERANCE = 1e-4  # where sva::ComBat stops its iteration
KEPT_MARKERS = 500  # Training genes that `adapt` remembers; a new cohort may lack most of them.


def merge(cohorts: Sequence[Cohort]) -> Cohort:
    """One log2 cohort on the genes that every sample measures, not yet corrected.

    Its sample table gains `cohort`, and its `batch` and `patient` are unique across cohorts.
    """
    names = [cohort.name for cohort in cohorts]
    if len(set(names)) < len(names):
        raise InputError(f"Cohorts to merge need different names; got {', '.join(names)}.")
    matrices = [cohort.log2().dropna(axis=1) for cohort in cohorts]
    genes = reduce(pd.Index.intersection, (matrix.columns for matrix in matrices)).sort_values()
    if genes.empty:
        raise InputError(f"No gene is measured in every sample of {', '.join(names)}.")
    samples = pd.concat([_tagged(cohort) for cohort in cohorts])
    if samples.index.has_duplicates:
        samples.index = pd.Index(samples["cohort"] + "/" + samples.index.astype(str))
    return Cohort(
        name=" + ".join(names),
        expression=pd.concat([matrix[genes] for matrix in matrices]).set_axis(samples.index),
        samples=samples,
        scale="log2",
        genes="all" if all(cohort.genes == "all" for cohort in cohorts) else "subset",
        simulated=any(cohort.simulated for cohort in cohorts),
        truth=cohorts[0].truth,
    )


def _tagged(cohort: Cohort) -> pd.DataFrame:
    name, table = cohort.name, cohort.samples.dropna(axis=1, how="all")
    batch = name + "/" + table["batch"].astype(str) if cohort.has("batch") else name
    return table.assign(cohort=name, batch=batch, patient=name + "/" + cohort.patients)


class ComBat(TransformerMixin, BaseEstimator):
    """Parametric ComBat, whose `fit_transform` equals `sva::ComBat`.

    `transform` is frozen: it corrects new samples of known batches, each on its own. `adapt`
    corrects a new cohort by that cohort's own values. Genes that are constant within a batch pass
    through unchanged, and are listed in `set_aside_`.

    Parameters
    ----------
    batches
        The batch of each sample. It is looked up by the index of `X`, and may list more samples
        than one call uses. An array has no index, so it must hold all of them, in order.
    keep_outcome
        Makes the labels a covariate. That writes each sample's label into what `fit_transform`
        returns, so it has no place before a cross-validation. Otherwise, labels given to `fit`
        only refuse a batch of one class, and let `adapt` allow for another mix of two.

    Examples
    --------
    >>> model = make_pipeline(ComBat(cohort.samples["batch"]), FisherSelector(10), logistic())
    """

    def __init__(self, batches: pd.Series, keep_outcome: bool = False) -> None:
        self.batches = batches
        self.keep_outcome = keep_outcome

    def fit(self, X: Any, y: ArrayLike | None = None) -> Self:
        X = self._named(learn_features(self, X), X)
        y = _classes(y)
        rows = self._rows(X)
        _check_batches(rows, y)
        values = _values(X)
        self.columns_ = X.columns
        self.effect_ = np.zeros(X.shape[1])
        varies = np.all([np.ptp(values[r], axis=0) > 0 for r in rows.values() if len(r) > 1], 0)
        if self.keep_outcome:
            outcome = _outcome(y)
            within = outcome - pd.Series(outcome).groupby(self._of(X)).transform("mean").to_numpy()
            self.effect_ = np.where(varies, within @ values / (within @ within), 0.0)
            values = values - np.outer(outcome, self.effect_)
        moments = {batch: _moments(values[r]) for batch, r in rows.items()}
        self.mean_ = values.mean(axis=0)
        self.deviation_ = np.sqrt(sum(squares for _, _, squares in moments.values()) / len(X))
        self.varies_ = varies
        self.set_aside_ = X.columns[~varies].tolist()
        mean_only = min(map(len, rows.values())) == 1
        self.maps_ = {
            batch: self._map(*own, varies & (len(rows) > 1), mean_only)
            for batch, own in moments.items()
        }
        self.markers_ = pd.DataFrame()
        self.labels_ = pd.Series(np.nan if y is None else y, X.index)
        sizes = self.labels_.value_counts()
        if len(sizes) == 2 and sizes.min() > 1 and not self.keep_outcome:
            corrected = self._correct(X)
            best = fisher_score(corrected, self.labels_).nlargest(KEPT_MARKERS)
            self.markers_ = corrected[best.index]
        return self

    def transform(self, X: Any) -> Any:
        corrected = self._correct(self._named(known_features(self, X, "columns_"), X))
        return corrected if isinstance(X, pd.DataFrame) else corrected.to_numpy()

    def _correct(self, X: pd.DataFrame) -> pd.DataFrame:
        values = _values(X)
        corrected = np.empty_like(values)
        for batch, rows in self._rows(X).items():
            if batch not in self.maps_:
                raise InputError(f"ComBat was not fitted on batch {batch}; `adapt` maps a new one.")
            slope, offset = self.maps_[batch]
            corrected[rows] = values[rows] * slope + offset
        return pd.DataFrame(corrected, index=X.index, columns=self.columns_)

    def fit_transform(self, X: Any, y: ArrayLike | None = None) -> Any:
        self.fit(X, y)
        if not self.keep_outcome:
            return self.transform(X)
        kept = np.outer(_outcome(y), self.effect_)
        return self.transform(X - kept) + kept

    def adapt(self, X: pd.DataFrame) -> pd.DataFrame:
        """Map a new cohort onto the training estimates, without its labels.

        It may measure only some of the genes. If `fit` had two classes, it may hold another mix
        of them; if not, a like mix is assumed.
        """
        if self.keep_outcome:
            raise InputError("A new cohort has no labels to keep: fit without `keep_outcome`.")
        if len(X) < 3:
            raise InputError(f"Adapting to a cohort needs at least 3 samples, not {len(X)}.")
        values = X.reindex(columns=self.columns_).to_numpy(dtype=float)
        weights = np.ones(len(X))
        if (X.reindex(columns=self.markers_.columns).std(skipna=False) > 0).any():
            weights = mix_weights(X, self.markers_, self.labels_).to_numpy()
        mean = np.average(values, axis=0, weights=weights)
        squares = len(X) * np.average((values - mean) ** 2, axis=0, weights=weights)
        slope, offset = self._map(len(X), mean, squares, self.varies_ & (np.ptp(values, 0) > 0))
        adapted = pd.DataFrame(values * slope + offset, X.index, self.columns_)
        return adapted.dropna(axis=1)

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        if input_features is not None and not hasattr(self, "feature_names_in_"):
            return np.asarray(input_features, dtype=object)
        return self.columns_.to_numpy(dtype=object)

    def _named(self, X: pd.DataFrame, given: Any) -> pd.DataFrame:
        """`X` with the names of its samples, which it lacks if it was `given` as an array."""
        if isinstance(given, pd.DataFrame):
            return X
        if len(X) != len(self.batches):
            raise InputError(
                "ComBat finds a sample's batch by its name, which an array lacks. Call "
                '`set_output(transform="pandas")` on the pipeline, or put ComBat first.'
            )
        return X.set_axis(self.batches.index)

    def _of(self, X: pd.DataFrame) -> np.ndarray:
        batches = self.batches.reindex(X.index)
        if batches.isna().any():
            raise InputError(f"Sample {batches.index[batches.isna()][0]} has no batch.")
        return batches.to_numpy()

    def _rows(self, X: pd.DataFrame) -> dict[str, np.ndarray]:
        batches = self._of(X)
        return {batch: np.flatnonzero(batches == batch) for batch in pd.unique(batches)}

    def _map(
        self,
        n: int,
        mean: np.ndarray,
        squares: np.ndarray,
        use: np.ndarray,
        mean_only: bool = False,
    ) -> tuple[np.ndarray, np.ndarray]:
        """The slope and offset, gene by gene, that take one batch to the pooled scale."""
        slope, offset = np.ones(len(mean)), np.zeros(len(mean))
        if use.any():
            centre, unit = self.mean_[use], self.deviation_[use]
            shift, spread = _shrink(
                n, (mean[use] - centre) / unit, squares[use] / unit**2, mean_only
            )
            slope[use] = spread**-0.5
            offset[use] = centre - (centre + shift * unit) * slope[use]
        return slope, offset


def _values(X: pd.DataFrame) -> np.ndarray:
    values = np.ascontiguousarray(X, float)
    if not (known := np.isfinite(values).all(axis=0)).all():
        gene = X.columns[~known][0]
        raise InputError(f"ComBat needs a value in every sample; {gene} lacks one (NaN).")
    return values


def _classes(y: ArrayLike | None) -> np.ndarray | None:
    """The labels in `y`. Survival, as a table or as records, has none."""
    labels = np.asarray(y)
    return labels if labels.ndim == 1 and not labels.dtype.names else None


def _outcome(y: ArrayLike | None) -> np.ndarray:
    if y is None:
        raise InputError("`keep_outcome` needs the labels, as 0 and 1.")
    return np.asarray(y, dtype=float)


def _check_batches(rows: dict[str, np.ndarray], y: np.ndarray | None) -> None:
    if max(map(len, rows.values())) < 2:
        raise InputError("ComBat needs a batch of two samples or more; check the `batch` column.")
    for batch, own in rows.items():
        if y is not None and len(rows) > 1 and len(set(y[own])) == 1:
            raise InputError(
                f"Batch {batch} holds one class only, so its batch effect cannot be told from the "
                "outcome. Leave it out, or join it to a batch that has both classes."
            )


def _moments(values: np.ndarray) -> tuple[int, np.ndarray, np.ndarray]:
    mean = values.mean(axis=0)
    centred = values - mean
    return len(values), mean, np.einsum("ij,ij->j", centred, centred)


def _shrink(
    n: int, mean: np.ndarray, squares: np.ndarray, mean_only: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Empirical Bayes estimates of one batch's shift and variance, on the standardised scale."""
    variance = np.ones(len(mean)) if mean_only else squares / (n - 1)
    if len(mean) == 1:  # no other gene to borrow from
        return mean, variance
    prior, width = mean.mean(), mean.var(ddof=1)
    if mean_only:
        return (width * mean + prior) / (width + 1), variance
    # The inverse-gamma prior, as its mean and 1 / (shape - 1), which is always finite.
    typical = variance.mean()
    doubt = variance.var(ddof=1) / (variance.var(ddof=1) + typical**2)
    shift, change = mean, np.inf
    while change > TOLERANCE:
        new_shift = (width * n * mean + variance * prior) / (width * n + variance)
        residual = squares + n * (mean - new_shift) ** 2
        new_variance = (doubt * residual / 2 + typical) / (doubt * n / 2 + 1)
        moved = np.divide(abs(new_shift - shift), shift, out=np.zeros(len(mean)), where=shift != 0)
        change = max(moved.max(), (abs(new_variance - variance) / variance).max())
        shift, variance = new_shift, new_variance
    return shift, variance
