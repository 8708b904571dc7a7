from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from oncorepro.report import html, summary
from oncorepro.report.results import read_results

OLD = Path(__file__).parents[1] / "fixtures" / "format-1" / "results"
PAPER = {"name": "Lung", "cohorts": {"TCGA-LUAD": 555}}


def text(markup):
    return " ".join(BeautifulSoup(markup, "html.parser").get_text().split())


@pytest.fixture
def results():
    return read_results(OLD / "lung-staging.json") | {"conclusion": "It held."}


def board(results, **cohort):
    results["cohorts"][0] |= cohort
    return text(summary.scoreboard([(results, PAPER, "page.html")]))


@pytest.mark.parametrize(
    ("cohort", "kind"),
    [
        ({}, "on the paper's own data"),
        ({"samples": 100}, "a part of"),
        ({"partial": True}, "a part of"),
        ({"accession": "GSE1"}, "stand-in"),
    ],
)
def test_the_scoreboard_names_the_kind_of_data(results, cohort, kind):
    assert kind in board(results, **cohort)


def test_simulated_data_give_no_conclusion(results):
    assert "It held." in board(results)
    assert "It held." not in board(results, simulated=True)


def test_the_scoreboard_gives_key_claims_in_words_and_no_counts(results):
    key, other = results["claims"][:2]
    key |= {"key": True, "noise": 0.05, "supplied": True}
    shown = board(results)
    assert key["statement"] in shown and other["statement"] not in shown
    assert "5% of runs" in shown and "supplied" in shown
    assert "not testable" not in shown


def test_an_empty_cell_has_its_reason(results):
    results["headline"]["paper"] = None
    results["skipped"].append({"step": "paper", "reason": "Its average is not named."})
    shown = board(results)
    assert "The paper reports –" in shown and "Its average is not named." in shown


def test_unlock_counts_only_claims_that_are_still_untestable(results):
    base = results["claims"][0]
    locked = base | {"verdict": "not testable", "unlock": "The `panel`"}
    results["claims"] = [
        locked | {"key": True},
        locked,
        locked | {"verdict": "reproduced"},
        locked | {"unlock": "Cut-offs"},
        locked | {"unlock": ""},
    ]
    shown = text(summary.unlock(results))
    assert shown.startswith("2 claims (1 key): The panel.")
    assert "1 claim: Cut-offs." in shown and "For 1 claim that we could not test" in shown


def test_a_claim_has_its_link_and_the_caveats_of_its_own_cohorts(results):
    claim = results["claims"][0] | {"evidence": "counts", "data": ["a"]}
    cohorts = [{"name": "a", "note": "Model-transcribed."}, {"name": "b", "note": "Other."}]
    links = {"counts": ("audit.html#table-counts", "Table 1")}
    markup = html.render("claims.all", [claim], links, cohorts)
    assert 'href="audit.html#table-counts"' in markup
    assert "Caveats on the model-transcribed a" in text(markup) and "Other." not in markup
    assert "In the paper: Section 2.1" in markup


@pytest.mark.parametrize("path", sorted(OLD.glob("*.json")), ids=lambda path: path.stem)
def test_results_of_the_first_release_still_render(path):
    old = read_results(path)
    shown = text(
        html.render("summary.findings", old, {}, summary.scores(old), summary.omissions(old))
        + html.render("claims.all", old["claims"], {}, old["cohorts"])
        + summary.unlock(old)
    )
    said = old["findings"] + [claim["statement"] for claim in old["claims"]]
    assert said and all(sentence.replace("`", "") in shown for sentence in said)
