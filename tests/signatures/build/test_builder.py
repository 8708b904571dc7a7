"""`build_signature` as a user calls it. Most tests search a few pipelines, to be quick."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from oncorepro import Cohort, audit_signatures, build_signature, load_model
from oncorepro.data.simulate.world import survival
from oncorepro.errors import InputError
from oncorepro.signatures.build import library
from oncorepro.signatures.build.learners import LEARNERS, Learner
from oncorepro.signatures.build.problem import Problem
from oncorepro.signatures.build.selectors import SELECTORS

QUICK = {"effort": "quick", "jobs": 1}


@pytest.fixture(scope="module", autouse=True)
def few_pipelines():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(library, "SELECTORS", {n: SELECTORS[n] for n in ("univariate", "forest")})
        patch.setattr(library, "LEARNERS", {n: LEARNERS[n] for n in ("lasso", "forest")})
        yield


def linear(X):
    return X["G1"] - X["G2"]


def cohort(name, seed, risk=linear, n=150, genes=40):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(8, 1, (n, genes)), [f"{name}{k}" for k in range(n)]).add_prefix("G")
    samples = survival(risk(X), rng)
    noisy = risk(X) + rng.normal(size=n)
    samples["response"] = np.where(noisy > noisy.median(), "responder", "non-responder")
    samples["subtype"] = X[["G5", "G6", "G7"]].idxmax(axis=1).str.replace("G", "type ")
    samples["age"] = rng.uniform(40, 80, n)
    return Cohort(name, X, samples, "log2")


FIRST = cohort("first", 0)
SECOND = cohort("second", 1, n=80)


@pytest.fixture(scope="module")
def built():
    return build_signature(FIRST, [SECOND], max_genes=8, **QUICK)


def test_finds_the_planted_formula_at_about_its_true_size(built):
    assert built.beats_chance == "yes"
    assert_allclose(built.formula.coefficients[["G1", "G2"]], [1, -1], atol=0.3)
    assert len(built.formula.coefficients) <= 8
    assert str(built.formula) in built.verdict
    assert "does better than chance" in built._repr_html_()
    rows = built.performance.set_index(["signature", "cohort"])
    assert rows["mode"].to_dict() == {
        ("formula", "first"): "nested",
        ("best pipeline", "first"): "nested",
        ("formula", "second"): "frozen",
    }
    assert (rows["low"] > 0.6).all()
    assert rows["evidence"].all()


def test_the_formula_is_the_shortest_within_one_standard_error(built):
    table = built.search.candidates_.query("linear and genes <= 8")
    best = table.loc[table["score"].idxmax()]
    near = table[table["score"] >= best["score"] - best["se"]]
    assert near["genes"].nunique() > 1
    assert len(built.formula.coefficients) == near["genes"].min()


def test_validation_outcomes_change_no_coefficient(built):
    samples = SECOND.samples.assign(os_months=1 / SECOND.samples["os_months"])
    samples.iloc[:30, samples.columns.get_loc("os_event")] = np.nan
    other = build_signature(FIRST, [replace(SECOND, samples=samples)], max_genes=8, **QUICK)
    assert other.formula.coefficients.equals(built.formula.coefficients)
    assert other.nested.best.estimate == built.nested.best.estimate
    assert other.performance["value"].iloc[-1] < 0.5


def test_the_saved_model_and_table_give_the_same_scores(built, tmp_path):
    built.save(tmp_path / "out")
    predicted = load_model(tmp_path / "out/models/survival.json").predict(SECOND)
    assert_allclose(predicted["linear_predictor"], built.formula(SECOND.log2()))
    table = tmp_path / "out/tables/signature.csv"
    audit = audit_signatures(table, SECOND, outcome="os", chosen_here=False, **QUICK)
    assert_allclose(audit.performance["value"], built.performance["value"].iloc[-1])


def test_on_noise_the_customary_score_is_high_and_the_verdict_says_nothing_was_found():
    noise = [cohort(name, k, lambda X: 0 * X["G0"], 100) for k, name in enumerate("ab")]
    built = build_signature(noise[0], noise[1:], **QUICK)
    assert built.customary.value > 0.6
    assert built.customary.shuffled.median > 0.6
    assert built.nested.best.estimate.low < 0.5 < built.nested.best.estimate.high
    assert built.verdict.startswith("Nothing in this search beats chance")
    assert "×" not in built.verdict
    assert not built.models
    assert "formula" not in built.tables


def test_a_u_shaped_signal_is_found_by_the_trees_and_not_by_the_formula():
    bent = cohort("bent", 0, lambda X: 2.5 * (X["G3"] - 8).abs(), 240)
    built = build_signature(bent, **QUICK)
    assert built.verdict.startswith("No short formula beats chance")
    assert built.nested.nonlinear_gain.low > 0
    assert built.nested.best.value > built.nested.nonlinear.value - 0.02


def test_two_classes_on_another_platform():
    array = replace(SECOND, expression=SECOND.expression * np.linspace(3, 0.3, 40) + 20)
    built = build_signature(FIRST, [array], outcome="response", **QUICK)
    assert str(built.formula).startswith("log odds of responder = ")
    chances = 1 / (1 + np.exp(-built.formula(FIRST.log2())))
    assert_allclose(chances.mean(), 0.5, atol=1e-3)
    assert built.performance["mode"].iloc[-1] == "cohort-adapted"
    assert built.performance["low"].iloc[-1] > 0.7


def test_each_of_three_classes_gets_a_formula():
    built = build_signature(FIRST, [SECOND], outcome="subtype", max_genes=5, **QUICK)
    assert [formula.coefficients.idxmax() for formula in built.formulas] == ["G5", "G6", "G7"]
    assert len(built.models) == 3
    assert len(built.performance) == 5
    assert (built.performance["low"] > 0.8).all()


def test_an_outcome_that_only_follows_the_batch_is_no_finding():
    batch = np.arange(150) % 2
    made = cohort("batched", 0, lambda X: 0 * X["G0"] + 2.5 * batch)
    values = made.expression.add(2 * batch, axis=0)
    made = replace(made, expression=values, samples=made.samples.assign(batch=batch))
    assert build_signature(made, **QUICK).beats_chance == "no"


def test_a_batch_effect_neither_hides_the_genes_nor_helps_random_ones():
    batch = np.arange(150) % 2
    made = cohort("batched", 0, lambda X: linear(X) + 2.5 * batch)
    made = replace(made, samples=made.samples.assign(batch=batch))
    shifted = replace(made, expression=made.expression.add(3 * batch, axis=0))
    plain, built = (build_signature(each, **QUICK) for each in (made, shifted))
    assert built.beats_chance == "yes" and built.random.median < 0.55
    assert set(built.formula.coefficients.index[:2]) == {"G1", "G2"}
    assert_allclose(built.formula.coefficients, plain.formula.coefficients, rtol=0.01)


def test_a_pipeline_that_fails_in_some_folds_is_counted_and_cannot_win(monkeypatch):
    def needs_many(x, *settings):
        if len(x) < 90:
            raise ArithmeticError("too few")
        return LEARNERS["ridge"].fit(x, *settings)

    monkeypatch.setitem(library.LEARNERS, "frail", Learner(needs_many, (0.1,)))
    built = build_signature(FIRST, max_genes=5, **QUICK)
    failures = built.tables["failures"].set_index("pipeline")
    assert failures.loc["univariate 5 + frail"].tolist() == ["ArithmeticError: too few", 18]
    assert "frail" not in " ".join(built.nested.choices["learner"])
    assert built.beats_chance == "yes"


def test_candidates_are_the_listed_genes_that_every_cohort_has_in_full():
    values = SECOND.expression.drop(columns="G1").assign(G3=7.0)
    values.iloc[0, values.columns.get_loc("G4")] = np.nan
    other = replace(SECOND, expression=values)
    problem = Problem.of(FIRST, [other], genes=["G1", "g2", "G3", "G4", "G5", "NOPE"])
    assert list(problem.X) == ["G2", "G5"]
    assert "NOPE" in " ".join(problem.study.notes)
    with pytest.raises(InputError, match="No candidate gene is left, as second"):
        Problem.of(FIRST, [other], genes=["G1"])


def test_one_candidate_and_a_validation_cohort_with_no_outcome():
    bare = replace(SECOND, samples=SECOND.samples[["age"]])
    built = build_signature(FIRST, [bare], genes=["G1"], **QUICK)
    assert list(built.formula.coefficients.index) == ["G1"]
    assert "second cannot test overall survival" in " ".join(built.notes)


def test_too_few_events_are_refused():
    with pytest.raises(InputError, match="needs 15 deaths"):
        build_signature(FIRST.take(FIRST.samples.index[:14]))


@pytest.mark.slow
@pytest.mark.parametrize("dask", [False, True])
def test_workers_change_no_number(dask, monkeypatch):
    # Workers import the library afresh, and so search all of it.
    monkeypatch.setattr(library, "SELECTORS", SELECTORS)
    monkeypatch.setattr(library, "LEARNERS", LEARNERS)
    small = {"discovery": cohort("small", 0, n=60, genes=8), "max_genes": 1, "effort": "quick"}
    if dask:
        from distributed import LocalCluster

        with LocalCluster(n_workers=1, threads_per_worker=2, dashboard_address=None) as cluster:
            spread = build_signature(**small, scheduler=cluster.scheduler_address)
    else:
        spread = build_signature(**small, jobs=2)
    alone = build_signature(**small, jobs=1)
    assert spread.verdict == alone.verdict
    assert spread.performance.equals(alone.performance)
