"""One answer for each signature and outcome, however many cohorts and signatures there are."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit
from scipy.stats import false_discovery_control

from oncorepro.audit.controls import ALPHA, Control
from oncorepro.audit.held_out import Z
from oncorepro.audit.metrics import Estimate
from oncorepro.audit.survival import hazard_per_sd, pooled_hazard
from oncorepro.outcomes import Outcome, TimeToEvent
from oncorepro.signatures.scoring import Check
from oncorepro.signatures.signature import Signature

YES = "yes"
NO = "no"
BORDERLINE = "borderline"
UNTESTED = "not tested"


def pooled(estimates: Sequence[Estimate], sizes: Sequence[int]) -> Estimate:
    """The mean of independent estimates, weighted by size. One alone is left as it is.

    Each side of the interval is recovered from that side of theirs (Zou and Donner, Stat Med
    27:1693, 2008). Weights by variance would favour whichever estimate is most extreme.
    """
    values, lows, highs = np.array(estimates).T
    weights = np.array(sizes) / np.sum(sizes)
    mean = float(weights @ values)
    below = float(np.linalg.norm(weights * (values - lows)))
    above = float(np.linalg.norm(weights * (highs - values)))
    return Estimate(mean, mean - below, mean + above)


def _answer(surely: bool, possibly: bool) -> str:
    return YES if surely else BORDERLINE if possibly else NO


@dataclass(eq=False)
class Finding:
    """A signature against one outcome. `reasons` has each cohort that could not score it.

    Its figures pool the cohorts that are evidence. If none is, they pool the others, and every
    answer is "not tested". `judge` sets `works` and `fdr`.
    """

    signature: Signature
    outcome: Outcome
    checks: list[Check]
    reasons: dict[str, str]
    random: Control | None = None
    shuffled: Control | None = None
    works: str = UNTESTED
    fdr: float = np.nan

    @cached_property
    def tested(self) -> list[Check]:
        return [check for check in self.checks if check.arm.evidence]

    @property
    def basis(self) -> list[Check]:
        return self.tested or self.checks

    @cached_property
    def estimate(self) -> Estimate:
        return pooled([c.estimate for c in self.basis], [c.scored.size for c in self.basis])

    @property
    def reversed(self) -> bool:
        """Whether high scores clearly go with the opposite of what they should.

        Cross-validation alone cannot show that: a model that is refitted has no fixed direction.
        """
        fixed = any(not check.scored.held_out for check in self.tested)
        return fixed and self.estimate.high < 0.5

    def p(self, leeway: float = 0) -> float:
        """The p-value against chance: 0.05 where the interval ends at 0.5, and 1 below chance.

        `leeway` moves the estimate by that many errors of the seed. Student's tails allow for an
        interval that was itself estimated from few patients.
        """
        df = max(sum(check.scored.size for check in self.basis) - 1, 1)
        value, low, _ = self.estimate
        reach = max(value - low, 1e-9)
        t = stdtrit(df, 1 - ALPHA / 2) * (value - 0.5 + leeway * self._seed_error(reach)) / reach
        return float(min(1, 2 * stdtr(df, -t)))

    def rival(self, name: str) -> tuple[float, Estimate] | None:
        """A rival's metric and the signature's gain over it, in the cohorts that have the rival."""
        checks = [check for check in self.basis if name in check.gains]
        if not checks:
            return None
        sizes = [check.scored.size for check in checks]
        value = np.average([check.rivals[name].value for check in checks], weights=sizes)
        return float(value), pooled([check.gains[name] for check in checks], sizes)

    def beats(self, name: str) -> str:
        """Whether it works and does better than `random`, `clinical` or `proliferation`."""
        if name == "random":
            if not (self.tested and self.random):
                return UNTESTED
            ahead = self.random.p <= ALPHA
            # A quick run has too few panels to settle anything, unless none of them comes near.
            settled = self.random.settled or self.random.observed > max(self.random.values)
            return self._if_it_works(ahead and settled, ahead or not settled)
        rival = self.rival(name)
        if not (self.tested and rival):
            return UNTESTED
        value, low, _ = rival[1]
        error = self._seed_error(value - low, name)
        return self._if_it_works(low > 2 * error, value > 0 and low > -error)

    @cached_property
    def adds_z(self) -> float:
        """The cohorts' tests of what it adds to the covariates, joined by Stouffer's method."""
        checks = [check for check in self.basis if np.isfinite(check.adds_z)]
        if not checks:
            return np.nan
        weights = np.sqrt([check.scored.size for check in checks])
        return float(weights @ [check.adds_z for check in checks] / np.linalg.norm(weights))

    @property
    def adds(self) -> str:
        if not self.tested or np.isnan(self.adds_z):
            return UNTESTED
        error = 0.3 if any(check.scored.held_out for check in self.tested) else 0
        return self._if_it_works(self.adds_z > Z + 2 * error, self.adds_z > Z - error)

    @cached_property
    def hazards(self) -> pd.DataFrame:
        """For survival, the hazard ratio of one standard deviation in each cohort.

        If several are evidence, a last row pools those.
        """
        if not isinstance(self.outcome, TimeToEvent):
            return pd.DataFrame()
        rows = {}
        for check in self.checks:
            scored = check.scored
            rows[check.arm.name] = scored.widened_ratio(hazard_per_sd(scored.y, scored.scores))
        table = pd.DataFrame(rows).T
        evidence = table.loc[[check.arm.name for check in self.tested]].dropna()
        if len(evidence) < 2:
            return table
        return pd.concat([table, pooled_hazard(evidence).to_frame().T])

    @property
    def hazard(self) -> pd.Series | None:
        """The pooled row of `hazards`, or that of the only cohort that is evidence."""
        if self.hazards.empty or not self.tested:
            return None
        is_pooled = len(self.hazards) > len(self.checks)
        return self.hazards.iloc[-1] if is_pooled else self.hazards.loc[self.tested[0].arm.name]

    def _if_it_works(self, surely: bool, possibly: bool) -> str:
        return _answer(surely and self.works == YES, possibly and self.works != NO)

    def _seed_error(self, reach: float, rival: str = "") -> float:
        """How far another seed typically moves an interval's end, `reach` from its estimate."""
        sizes = np.array([check.scored.size for check in self.basis])
        splits = np.array([check.scored.split_error for check in self.basis])
        others = [c.rivals[rival].split_error if rival in c.rivals else 0 for c in self.basis]
        folds = np.linalg.norm(np.hypot(splits, others) * sizes / sizes.sum())
        draws = 1.4 * reach / np.sqrt(self.basis[0].arm.study.effort.bootstraps)
        return float(np.hypot(folds, draws))


def judge(findings: Sequence[Finding]) -> None:
    """Say which of these signatures work, at a false discovery rate of 5% across them all.

    A signature is borderline from one error of the seed below the line to two above it, so that
    another seed all but never turns a yes into a no.
    """
    tested = [finding for finding in findings if finding.tested]
    if not tested:
        return
    worst, plain, best = (
        false_discovery_control([finding.p(leeway) for finding in tested]) for leeway in (-2, 0, 1)
    )
    for position, finding in enumerate(tested):
        finding.fdr = float(plain[position])
        finding.works = _answer(worst[position] <= ALPHA, best[position] <= ALPHA)
