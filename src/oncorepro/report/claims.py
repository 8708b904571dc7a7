"""Turn a paper's claim and our observation into a verdict, by one rule for the whole book."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import mode
from typing import Any

import numpy as np
from scipy.special import bdtr

from oncorepro.cohort import Cohort
from oncorepro.report.text import words

VERDICTS = (
    "reproduced", "not reproduced", "consistent", "inconsistent", "borderline", "not testable",
)  # fmt: skip
FIGURE_MARGIN = 0.05
COUNT_FACTOR = 1.5
ALPHA = 0.05
GENE_SHARE = 0.5
TOLERANCES = {
    "figure": f"within {FIGURE_MARGIN}",
    "performance": f"at most {FIGURE_MARGIN} lower",
    "count": f"within a factor of {COUNT_FACTOR}",
    "test": f"same direction, same side of {ALPHA}",
    "genes": "at least half of the genes",
    "statement": "the statement holds",
}
WHOLE = 0.9  # A cohort with fewer of the paper's samples than this is a part of it.
NOISY = 0.2  # A check that this share of shuffles passes is no test.
UNREACHED = "No step of this run reached it."


@dataclass(frozen=True)
class Observation:
    """What a run saw of one claim.

    `splits` has the observation under each of many random splits, and then replaces `value`.
    `shuffled` has it on each shuffle of the labels. `departure` says how the check left the
    paper's protocol, `note` adds context, and `supplied` says that it rests on a user's list.
    """

    value: Any = None
    splits: Sequence[Any] = ()
    shuffled: Sequence[Any] = ()
    departure: str = ""
    note: str = ""
    supplied: bool = False


def agrees(tolerance: str, published: Any, observed: Any) -> bool:
    """Whether the observation lies within the claim's tolerance.

    A test is `{p, direction}`; a paper that gives no p-value has `significant` in its place.
    Several figures or counts, as a list or by name, must all agree.
    """
    if observed is None:
        return False
    if tolerance == "statement":
        return bool(observed) == bool(published)
    if tolerance == "genes":
        return len(set(published) & set(observed)) >= GENE_SHARE * len(set(published))
    if tolerance == "test":
        significant = published["p"] < ALPHA if "p" in published else published["significant"]
        same_way = "direction" not in published or published["direction"] == observed["direction"]
        return same_way and significant == (observed["p"] is not None and observed["p"] < ALPHA)
    if isinstance(published, dict):
        return all(agrees(tolerance, value, observed[key]) for key, value in published.items())
    if isinstance(published, list):
        return all(agrees(tolerance, *pair) for pair in zip(published, observed, strict=True))
    if tolerance == "performance":
        return observed >= published - FIGURE_MARGIN - 1e-12
    if tolerance == "figure":
        return abs(observed - published) <= FIGURE_MARGIN + 1e-12
    return published / COUNT_FACTOR <= observed <= published * COUNT_FACTOR


def is_whole(accession: str, samples: int, sizes: Mapping[str, int]) -> bool:
    """Whether a cohort has nearly all the samples that the paper used of it."""
    return accession in sizes and samples >= WHOLE * sizes[accession]


def is_own(claim: Mapping[str, Any], sizes: Mapping[str, int], used: Sequence[Cohort]) -> bool:
    """Whether `used` are the very cohorts that the claim needs, and whole."""
    return {cohort.accession for cohort in used} == set(claim["cohorts"]) and all(
        (cohort.genes == "all" or claim.get("any_genes", False))
        and not cohort.partial
        and is_whole(cohort.accession, len(cohort), sizes)
        for cohort in used
    )


def row(claim: Mapping[str, Any], verdict: str = "not testable", **fields: Any) -> dict[str, Any]:
    """A claim as results.json holds it."""
    stated = {key: claim.get(key) for key in ("id", "statement", "section", "published")}
    needs = {"tolerance": claim["tolerance"], "cohorts": claim["cohorts"]}
    marks = {"key": bool(claim.get("key")), "evidence": claim.get("evidence", "")}
    marks["unlock"] = claim.get("unlock", "") if verdict == "not testable" else ""
    blank: dict[str, Any] = {"observed": None, "data": [], "reason": "", "noise": None}
    return stated | needs | marks | blank | {"supplied": False, "verdict": verdict} | fields


def judge(
    claim: Mapping[str, Any], seen: Observation, used: Sequence[Cohort], paper: Mapping[str, Any]
) -> dict[str, Any]:
    """The verdict on one claim, from what was `seen` on the cohorts `used`."""
    observed = _typical(claim, seen.splits) if seen.splits else seen.value
    noise = _passing(claim, seen.shuffled) / len(seen.shuffled) if seen.shuffled else None
    facts = {"observed": observed, "data": [cohort.name for cohort in used], "noise": noise}
    facts["supplied"] = seen.supplied

    def result(verdict: str, reason: str, **fields: Any) -> dict[str, Any]:
        sentences = [reason.strip(), _spread(claim, seen.splits), seen.note]
        return row(claim, verdict, **facts, reason=" ".join(filter(None, sentences)), **fields)

    if any(cohort.simulated for cohort in used):
        return row(claim, **facts, reason="Simulated data give no verdict.")
    if "untestable" in claim and not seen.supplied:
        return result("not testable", claim["untestable"])
    if observed is None or (isinstance(observed, dict) and None in observed.values()):
        return result("not testable", "" if seen.note else "These data give no value for it.")
    if noise is not None and noise >= NOISY:
        reason = f"This check is no test: {noise:.0%} of runs on shuffled labels pass it."
        return result("not testable", reason, unlock="")

    own = is_own(claim, paper["cohorts"], used)
    departure = seen.departure if own else f"{_relation(claim, used, paper)} {seen.departure}"
    held = agrees(claim["tolerance"], claim["published"], observed)
    if claim.get("own_samples") and not (own or held or seen.supplied):
        reason = f"{departure.strip()} Other samples cannot contradict what the paper's own gave."
        unlock = claim.get("unlock") or "The paper's own cohorts, whole"
        return result("not testable", reason, unlock=unlock)
    if seen.splits and not _settled(claim, seen.splits, held):
        return result("borderline", f"{departure.strip()} Other splits could give either verdict.")
    if departure:
        return result("consistent" if held else "inconsistent", departure)
    return result("reproduced" if held else "not reproduced", "")


def _relation(claim: Mapping[str, Any], used: Sequence[Cohort], paper: Mapping[str, Any]) -> str:
    parts = [*claim["cohorts"], *paper.get("parts", [])]
    known = [cohort.accession in parts for cohort in used]
    kind = "a part of" if all(known) else "partly" if any(known) else "a stand-in for"
    return f"On {words([cohort.name for cohort in used])}: {kind} the paper's data."


def _passing(claim: Mapping[str, Any], observations: Sequence[Any]) -> int:
    return sum(agrees(claim["tolerance"], claim["published"], each) for each in observations)


def _spread(claim: Mapping[str, Any], splits: Sequence[Any]) -> str:
    if not splits:
        return ""
    return f"The median of {len(splits)} splits; it holds in {_passing(claim, splits)} of them."


def _typical(claim: Mapping[str, Any], splits: Sequence[Any], quantile: float = 0.5) -> Any:
    """A quantile of the splits, figure by figure. Gene lists go by how many they recover."""
    splits = [each for each in splits if each is not None]
    if not splits:
        return None
    if claim["tolerance"] == "genes":
        ranked = sorted(splits, key=lambda genes: len(set(genes) & set(claim["published"])))
        return ranked[round(quantile * (len(ranked) - 1))]
    first = splits[0]
    if isinstance(first, dict):
        return {key: _typical(claim, [each[key] for each in splits], quantile) for key in first}
    if isinstance(first, list):
        return [_typical(claim, column, quantile) for column in zip(*splits, strict=True)]
    if isinstance(first, str):
        return mode(splits)
    if isinstance(first, int):
        return sorted(splits)[round(quantile * (len(splits) - 1))]
    return float(np.quantile(splits, quantile))


def _settled(claim: Mapping[str, Any], splits: Sequence[Any], held: bool) -> bool:
    """Whether both ends of the median's 95% interval give the same verdict as the median."""
    n = len(splits)
    outside = np.sum(bdtr(np.arange(n), n, 0.5) < 0.025)
    tail = max(outside - 1, 0) / max(n - 1, 1)
    ends = [_typical(claim, splits, quantile) for quantile in (tail, 1 - tail)]
    return _passing(claim, ends) == (2 if held else 0)
