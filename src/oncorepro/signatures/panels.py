"""Random genes, treated as the signature was. Panel k is the same genes in every cohort."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from joblib import parallel_config

from oncorepro.audit.external import Transfer
from oncorepro.folds import over_folds, patient_folds
from oncorepro.methods.concordance import concordance, uno_weights
from oncorepro.methods.outcome import outcome as times_and_events
from oncorepro.methods.tuned_ridge import Ridge, encode, residuals, tuned_ridge
from oncorepro.parallel import pmap
from oncorepro.signatures.scoring import Check, standard
from oncorepro.signatures.study import Arm

POOL = 3  # The pool must be this many times the size of a panel.
MORE = 5  # How many times the effort's panels may be drawn, to settle a borderline answer.


class Metric:
    """An arm's AUC or C-index on bare arrays, without the cost of a table for each panel."""

    def __init__(self, arm: Arm, folds: Any = 0) -> None:
        strata = pd.DataFrame({"fold": folds}, arm.y.index)
        self.strata = arm.batches.stratified(strata)["fold"].to_numpy()
        self.contrasts = {}
        if isinstance(arm.y, pd.DataFrame):
            time, event = times_and_events(arm.y)
            self.contrasts[0] = (time, event, uno_weights(time, event))
            return
        names: Any = getattr(arm.outcome, "names", ())
        for column, name in enumerate([1] if len(names) == 2 else names):
            if (case := (arm.y == name).to_numpy()).any():
                self.contrasts[column] = (1.0 - case, case, 1.0 * case)

    def __call__(self, scores: np.ndarray) -> float:
        """`scores` has a column for each of several classes, or else one."""
        total = 0.0
        for column, contrast in self.contrasts.items():
            total += concordance(*contrast, scores[:, column].astype(float), None, self.strata)[0]
        return total / len(self.contrasts)


class Round:
    """One round of an arm's folds, on bare arrays. `metric` compares patients within a fold."""

    def __init__(self, arm: Arm, repeat: int = 0) -> None:
        n = min(arm.study.effort.folds(), arm.outcome.size(arm.y, arm.cohort.patients))
        self.folds = patient_folds(arm.y, arm.cohort.patients, n, arm.study.seed + repeat)
        self.y = encode(arm.y)
        tests = [test for _, test in self.folds]
        self.back = np.argsort(np.concatenate(tests))
        self.metric = Metric(arm, np.repeat(np.arange(n), list(map(len, tests)))[self.back])

    def held_out(self, work: Callable[..., np.ndarray], x: np.ndarray) -> np.ndarray:
        """What `work` gives for each row of `x` when that row is held out."""
        return np.concatenate(over_folds(work, x, self.y, self.folds))[self.back]

    def refitted(self, x: np.ndarray) -> float:
        """The metric of the tuned ridge on these genes."""
        return self.metric(self.held_out(_fit_and_score, x))


def _links(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """How each standardised gene goes with the outcome, as a sum that grows with the patients."""
    return residuals(y)[:, 0].astype(x.dtype) @ x


def _fit_and_score(x: np.ndarray, y: np.ndarray, new: np.ndarray) -> np.ndarray:
    return tuned_ridge(x, residuals(y)).scores(new)


@dataclass(eq=False)
class Panels:
    """The random panels of one outcome, for signatures of these `sizes`.

    Several lists share their refitted panels: those of over 20 genes, to within 12% of their size.
    Otherwise a panel holds none of the signature's own genes.
    """

    arms: list[Arm]
    transfers: dict[str, Transfer]
    sizes: list[int]
    jobs: int
    _kept: dict[Any, Any] = field(default_factory=dict)

    @cached_property
    def shared(self) -> tuple[pd.Index, list[Arm]]:
        """The pool, and the arms that have it. One with too few genes would spoil it for all."""
        enough = POOL * np.median(self.sizes)
        ordered = sorted(self.arms, key=lambda arm: (not arm.is_first, -len(arm.pool)))
        ordered = [arm for arm in ordered if len(arm.pool) >= enough] or ordered[:1]
        pool = ordered[0].pool
        members = ordered[:1]
        for arm in ordered[1:]:
            common = pool.intersection(arm.pool, sort=False)
            if len(common) >= min(len(pool), max(enough, len(pool) // 20)):
                pool = common
                members.append(arm)
        return pool.sort_values(), members

    @cached_property
    def picks(self) -> np.ndarray:
        """For each panel, positions in the pool. A smaller panel is the start of a larger one."""
        study = self.arms[0].study
        rng = np.random.default_rng(study.seed)
        longest = 2 * max(self.sizes)
        orders = (rng.permutation(len(self.shared[0])) for _ in range(MORE * study.effort.panels))
        return np.array([order[:longest].astype(np.int32) for order in orders])

    def _others(self, check: Check, size: int, n: int) -> list[np.ndarray]:
        is_own = self.shared[0].isin(check.signature.genes)
        longest = size + len(check.signature)
        return [order[~is_own[order]][:size] for order in self.picks[:n, :longest]]

    def values(self, check: Check, n: int) -> np.ndarray | None:
        """The metric of `n` panels in the check's arm, or None if genes are too few to draw.

        There is a row for each way in which a panel may be weighted.
        """
        pool, members = self.shared
        refit = check.signature.score == "refit"
        if check.arm not in members or len(pool) < POOL * len(check.signature):
            return None
        if refit and not members[0].is_first:
            return None
        return self._refitted(check, n)[None] if refit else self._fixed(check, n)

    def _fixed(self, check: Check, n: int) -> np.ndarray:
        """Standardised random genes under the signature's own weights, and under their reverse.

        Where its authors fitted those weights or chose their signs, the panels are fitted too.
        Otherwise any genes would beat them, for having been fitted at all.
        """
        arm = check.arm
        signature = check.signature
        weights = signature.weights[check.X.columns]
        if signature.score == "published":
            weights = weights * check.X.std()
        weights = weights.reindex(signature.genes, fill_value=0)
        column = weights.to_numpy(dtype=np.float32)[:, None]
        panels = self._others(check, len(column), n)
        x = self._standard[arm]
        metric = Metric(arm)
        values = np.array([metric(x[:, genes] @ column) for genes in panels])
        ways = [values, 1 - values]
        if signature.has_learned_weights:
            x = self._weighted(arm)
            used = np.abs(np.sign(column))
            ways.append(np.array([metric(x[:, genes] @ used) for genes in panels]))
        return np.array(ways)

    @cached_property
    def _standard(self) -> dict[Arm, np.ndarray]:
        pool, members = self.shared
        return {a: standard(self._array(a.batches.levelled(a.values[pool]))) for a in members}

    def _weighted(self, arm: Arm) -> np.ndarray:
        """Each value times its gene's link to the outcome, in all patients outside its fold.

        The mean over several rounds of folds hardly depends on the seed.
        """
        if arm not in self._kept:
            others = [a for a in self._standard if a is not arm and not a.confounded]
            elsewhere = sum(_links(self._standard[a], encode(a.y)) for a in others)

            def weigh(x: np.ndarray, y: np.ndarray, new: np.ndarray) -> np.ndarray:
                return new * (elsewhere + _links(x, y))

            total = np.zeros_like(self._standard[arm])
            for repeat in range(arm.study.effort.rounds):
                total += Round(arm, repeat).held_out(weigh, self._standard[arm])
            self._kept[arm] = total
        return self._kept[arm]

    def _refitted(self, check: Check, n: int) -> np.ndarray:
        size = check.X.shape[1]
        several = len(self.sizes) > 1
        if several and size > 20:
            size = round(20 * 1.25 ** round(np.log(size / 20) / np.log(1.25)))
        key = (check.arm, check.mode, size, n)
        if key not in self._kept:
            panels = list(self.picks[:n, :size]) if several else self._others(check, size, n)
            self._kept[key] = self._run(check.arm, check.mode, panels)
        return self._kept[key]

    def _run(self, arm: Arm, mode: Any, panels: list[np.ndarray]) -> np.ndarray:
        shape = np.shape(panels)
        known = self._known
        if arm.is_first:
            value = Round(arm).refitted
            return np.array(self._map(lambda genes: value(known[:, genes]), panels))
        if shape not in self._kept:
            targets = residuals(encode(self.shared[1][0].y))
            self._kept[shape] = self._map(lambda g: tuned_ridge(known[:, g], targets), panels)
        if (arm, mode) not in self._kept:
            view = self.transfers[arm.name].view(self.shared[0], mode)
            self._kept[arm, mode] = self._array(view)
        new = self._kept[arm, mode]
        fits: list[Ridge] = self._kept[shape]
        metric = Metric(arm)
        return np.array([metric(f.scores(new[:, g])) for f, g in zip(fits, panels, strict=True)])

    def _map(self, work: Any, panels: list[np.ndarray]) -> list[Any]:
        """Threads share the pool, which processes would each copy. Small fits gain nothing."""
        large = len(self._known) * len(panels[0]) > 20_000
        with parallel_config(backend="threading", n_jobs=self.jobs if large else 1):
            return pmap(work, panels, "random genes")

    @cached_property
    def _known(self) -> np.ndarray:
        return self._array(self.shared[1][0].values)

    def _array(self, values: pd.DataFrame) -> np.ndarray:
        return np.asfortranarray(values[self.shared[0]], dtype=np.float32)
