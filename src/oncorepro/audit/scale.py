"""The one test of whether new samples are on the scale of a model's training data.

Samples that are `unlike` it cannot be scored as they are. A cohort that is only `shifted` can, but
loses by it.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtr

LIMIT = 3  # Training standard deviations that a sample's median gene may lie from the mean.
SHIFT = 0.5  # Those that a cohort's means may move before frozen scoring starts to lose.
Profile = Mapping[str, Sequence[float]]


def steady_genes(values: pd.DataFrame) -> list[str]:
    """The 100 genes that vary least, among the quarter that is most expressed."""
    means = values.mean()
    return list(values.loc[:, means >= means.quantile(0.75)].std().nsmallest(100).index)


def profile_of(values: pd.DataFrame) -> dict[str, list[float]]:
    """The mean and spread of each gene."""
    return pd.DataFrame([values.mean(), values.std()]).to_dict("list")


def distance(profile: Profile, values: pd.DataFrame) -> pd.Series:
    """For each sample, how many training spreads its median gene lies from the mean."""
    return _in_spreads(profile, values).abs().median(axis=1)


def extremes_of(profile: Profile, values: pd.DataFrame) -> dict[str, list[float]]:
    """Each gene, in spreads, at the 5th and 95th centile of the first principal component.

    Another mix of patients moves a cohort's means along the line between these two.
    """
    standard = _in_spreads(profile, values).fillna(0).to_numpy(dtype=float)
    axis = np.linalg.svd(standard, full_matrices=False).Vh[0]
    axis *= np.sign(axis[np.abs(axis).argmax()])
    ends = np.quantile(standard @ axis, [0.05, 0.95])
    return pd.DataFrame(np.outer(ends, axis), columns=values.columns).to_dict("list")


def shifted(profile: Profile, extremes: Profile, trained_on: int, values: pd.DataFrame) -> bool:
    """Whether the genes' means lie too far from those of any mix of the training samples.

    The root mean square of the gaps may be `SHIFT` and two standard errors. `trained_on` counts
    the training samples. Without `extremes`, only their own mix is allowed for.
    """
    moves = _in_spreads(profile, values).mean().dropna()
    if moves.empty:
        return False
    ends = pd.DataFrame(extremes, index=["low", "high"]).reindex(columns=moves.index, fill_value=0)
    gaps = moves - ends.loc["low"]
    line = ends.loc["high"] - ends.loc["low"]
    if line.any():
        gaps -= line * np.clip(gaps @ line / (line @ line), 0, 1)
    error = np.sqrt(1 / len(values) + 1 / trained_on)
    return bool(np.sqrt((gaps**2).mean()) > SHIFT + 2 * error)


def _in_spreads(profile: Profile, values: pd.DataFrame) -> pd.DataFrame:
    table = pd.DataFrame(profile, index=["mean", "sd"])[values.columns]
    return (values - table.loc["mean"]) / table.loc["sd"].clip(0.2)


def runs_backwards(profile: Profile, values: pd.DataFrame) -> bool:
    """Whether the genes that were highest in training are plainly the lowest, as Ct values are.

    Rescaling each gene would hide that, and turn every call round.
    """
    means = values.mean().dropna()
    trained = pd.Series({gene: profile[gene][0] for gene in means.index})
    if len(means) < 4 or means.std() < 1e-6 or trained.std() < 1e-6:
        return False
    r = max(means.corr(trained), -1 + 1e-12)
    freedom = len(means) - 2
    return bool(r < -0.5 and stdtr(freedom, r * (freedom / (1 - r**2)) ** 0.5) < 0.005)


def unlike(profile: Profile, farthest: float, values: pd.DataFrame) -> pd.Series:
    """The distance of each sample that is off the scale.

    A minority of samples may lie a little farther out than the `farthest` training sample did.
    """
    distances = distance(profile, values)
    limit = LIMIT if distances.median() > LIMIT else max(LIMIT, 1.1 * farthest)
    return distances[distances > limit]
