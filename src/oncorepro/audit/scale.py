"""The one test of whether new samples are on the scale of a model's training data."""

from collections.abc import Mapping, Sequence

import pandas as pd
from scipy.special import stdtr

LIMIT = 3  # Training standard deviations that a sample's median gene may lie from the mean.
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
    table = pd.DataFrame(profile, index=["mean", "sd"])[values.columns]
    return ((values - table.loc["mean"]).abs() / table.loc["sd"].clip(0.2)).median(axis=1)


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
