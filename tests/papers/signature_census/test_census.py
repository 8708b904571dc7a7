import pytest

from oncorepro import audit_signatures
from oncorepro.papers.signature_census import census, simulate


@pytest.fixture(scope="module")
def findings():
    (first,), others = simulate.cohorts().values()
    formulas = simulate.formulas()
    formulas = formulas[formulas["signature"].str.endswith((" 1", " 2"))]
    settings = {"covariates": ["age", "grade"], "proliferation": simulate.GROWTH[:11]}
    audit = audit_signatures(formulas, first, others, chosen_here=False, effort="quick", **settings)
    return census.tested(audit.findings)


def test_the_planted_kinds_are_told_apart(findings):
    passed = census.hurdles(findings)["pass"]
    assert passed["Better than chance"] == 4
    assert passed["Beats a proliferation score"] == 0
    likeness = census.likeness(findings).set_axis([f.signature.name for f in findings])
    assert set(likeness.index[likeness["r"] > 0.5]) == {"growth 1", "growth 2"}
    assert list(census.by_kind(findings, "cancer")["better than chance"]) == [2, 2]
    assert census.by_kind(findings, "absent").empty


def test_the_floor_is_lower_for_every_formula(findings):
    for whole, rest in zip(findings, census.without_best_cohort(findings), strict=True):
        assert len(rest.checks) == 2 and rest.estimate.value < whole.estimate.value
