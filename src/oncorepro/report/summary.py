"""Results at a glance: a headline in words, the kind of data, and what would unlock more."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from oncorepro.report import html
from oncorepro.report.claims import is_whole
from oncorepro.report.results import Results
from oncorepro.report.text import words

LABELS = {
    "paper": "The paper reports",
    "as_published": "Its protocol, rerun",
    "leak_free": "Leak-free (95% interval)",
    "baseline": "Baseline, with no genes",
    "shuffled": "Shuffled labels",
    "random_genes": "Random genes",
    "external": "Validation cohorts",
}
PROVISIONAL = ("consistent", "inconsistent")
SCORED = ("paper", "as_published", "leak_free", "baseline")


class Score(NamedTuple):
    """One value of a headline as text or, where there is none, the reason."""

    label: str
    value: str
    reason: str


def is_simulated(results: Results) -> bool:
    """Whether any cohort of the run was simulated."""
    return any(cohort["simulated"] for cohort in results["cohorts"])


def scores(results: Results, keys: Iterable[str] = LABELS) -> list[Score]:
    """The values of a run's headline."""
    headline = results["headline"]
    reasons = {skip["step"]: skip["reason"] for skip in results["skipped"]}
    return [Score(LABELS[key], _shown(headline, key), reasons.get(key, "")) for key in keys]


def _shown(headline: Mapping[str, Any], key: str) -> str:
    value = headline.get(key)
    if value in (None, {}):
        return ""
    if not isinstance(value, int | float):
        return words(value)
    if key == "paper":
        return f"{value:g}"
    if key == "leak_free" and headline["interval"]:
        low, high = headline["interval"]
        return f"{value:.2f} ({low:.2f} to {high:.2f})"
    return f"{value:.2f}"


def data_kind(results: Results, paper: Mapping[str, Any]) -> str:
    """How the run's cohorts relate to those of the paper."""
    if is_simulated(results):
        return "simulated data"
    sizes = paper["cohorts"]
    whole = set()
    for cohort in results["cohorts"]:
        is_full = cohort["all_genes"] and not cohort.get("partial")
        if is_full and is_whole(cohort["accession"], cohort["samples"], sizes):
            whole.add(cohort["accession"])
    if sizes and whole >= sizes.keys():
        departs = any(c.get("key") and c["verdict"] in PROVISIONAL for c in results["claims"])
        return "the paper's cohorts, with departures" if departs else "the paper's own data"
    related = {*sizes, *paper.get("parts", [])} & {c["accession"] for c in results["cohorts"]}
    return "a part of the paper's data" if related else "stand-in data"


def conclusion(results: Results) -> str:
    """What held. Simulated data say nothing of that for a paper."""
    if results["claims"] and is_simulated(results):
        return "Simulated data test the code, and give no conclusion about the paper."
    return results["conclusion"]


def omissions(results: Results) -> list[str]:
    """The steps that these data did not allow, each with its reason."""
    found = []
    for skip in results["skipped"]:
        if skip["step"] not in results["headline"]:
            step = skip["step"].replace("_", " ")
            found.append(f"{step[:1].upper()}{step[1:]}: {skip['reason']}")
    return found


def scoreboard(chapters: Iterable[tuple[Results, Mapping[str, Any], str]]) -> str:
    """What held of each paper, from its results, its claims.yml and the address of its page."""
    cards = []
    for results, paper, page in chapters:
        card = html.render(
            "summary.paper",
            paper["name"],
            page,
            results,
            conclusion(results),
            data_kind(results, paper),
            scores(results, SCORED),
        )
        cards.append(card)
    return "".join(cards)


def unlock(results: Results) -> str:
    """What would make how many more of a paper's claims testable."""
    keys: dict[str, list[Mapping[str, Any]]] = {}
    locked = []
    provisional = []
    for claim in results["claims"]:
        if claim["verdict"] in PROVISIONAL:
            provisional.append(claim)
        elif claim["verdict"] == "not testable" and claim.get("unlock"):
            keys.setdefault(claim["unlock"], []).append(claim)
        elif claim["verdict"] == "not testable":
            locked.append(claim)
    by_size = dict(sorted(keys.items(), key=lambda item: -len(item[1])))
    return html.render("claims.unlock", by_size, locked, provisional)


def banner(runs: Sequence[tuple[Results, str]], version: str) -> str:
    """The edition, version and effort behind a page, from its runs and the edition of each."""

    def listed(items: Iterable[str]) -> str:
        return words(list(dict.fromkeys(items)))

    if not runs:
        return html.paragraph("This chapter has not been run, so it shows no results.", "edition")
    made = listed(results["versions"]["oncorepro"] for results, _ in runs)
    effort = listed(results["parameters"]["effort"] for results, _ in runs)
    editions = listed(edition for _, edition in runs).capitalize()
    text = f"{editions}: made by oncorepro {made} at {effort} effort"
    text += "." if made == version else f", rendered by {version}."
    if not any(is_simulated(results) for results, _ in runs):
        return html.paragraph(text, "edition")
    warning = (
        "Simulated data: these results come from made-up cohorts, and say nothing about any "
        "paper or real gene. `oncorepro build --recorded` renders the book's real results."
    )
    return html.paragraph(f"{warning} {text}", "simulated")
