import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from oncorepro import audit_signatures, load_model
from oncorepro.audit.held_out import cross_validate
from oncorepro.audit.metrics import Estimate
from oncorepro.audit.survival import hazard_per_sd
from oncorepro.data.read import write_cohort
from oncorepro.errors import InputError
from oncorepro.methods.tuned_ridge import TunedRidge
from oncorepro.outcomes import TimeToEvent
from oncorepro.papers.signature_audit.simulate import CARRIERS, IDLE, cohorts
from oncorepro.run.chapters import ROOT
from oncorepro.run.report import run_chapter
from oncorepro.signatures.findings import pooled
from oncorepro.signatures.scoring import Scored
from oncorepro.signatures.study import Study

GENES = ["G0", "G1", "G2", "G3"]
FORMULA = dict.fromkeys(GENES, 0.5)
POSITIVE = "signature does better than chance."


def audit(*args, **given):
    return audit_signatures(*args, **{"chosen_here": False, "effort": "quick"} | given)


def with_columns(cohort, **columns):
    return replace(cohort, samples=cohort.samples.assign(**columns))


def test_a_formula_is_not_refitted_so_reversed_signs_fail(make_cohort):
    cohort = make_cohort(effect=0.6)
    right = audit(FORMULA, cohort)
    wrong = audit(dict.fromkeys(GENES, -0.5), cohort)
    assert right.findings[0].works == right.findings[0].beats("random") == "yes"
    assert wrong.performance["value"][0] == pytest.approx(1 - right.performance["value"][0])
    assert "runs the wrong way" in wrong.verdict
    assert right.findings[0].random.median > 0.5  # Panels take their better direction.


@pytest.mark.parametrize("score", ["published", "mean"])
def test_fitted_weights_alone_do_not_beat_random_genes(make_cohort, score):
    """Every gene follows the risk, up or down, and the formula knows only which way."""
    cohort = make_cohort(n=200, genes=200, effect=0.6)
    risk = cohort.expression[GENES].sum(axis=1) - 32
    signs = pd.Series(np.resize([1, -1], 196), cohort.expression.columns[4:])
    cohort = replace(cohort, expression=cohort.expression[signs.index] + np.outer(risk, signs) / 6)
    formulas = {f"set {k}": signs.sample(12, random_state=k) for k in range(10)}
    findings = audit(formulas, cohort, score=score).findings
    assert all(finding.works == "yes" for finding in findings)
    assert abs(np.median([each.estimate.value - each.random.median for each in findings])) < 0.02


def test_the_signed_mean_ignores_each_genes_scale(make_cohort):
    cohort = make_cohort(effect=0.6)
    stretched = replace(cohort, expression=cohort.expression * np.linspace(9, 1, 60))
    values = [audit(FORMULA, c, score="mean").performance["value"][0] for c in (cohort, stretched)]
    assert values[0] == values[1] > 0.7


def test_missing_genes_are_named_with_their_weight(make_cohort):
    result = audit(FORMULA | {"GONE": -0.5}, make_cohort(), cutoff=16)
    assert "without GONE (20% of the weight)" in result.verdict
    assert result.tables["risk-groups"]["cut"].iloc[0] == "median"


@pytest.mark.parametrize("genes", [["G0", *"ABCDEFGHI"], FORMULA | {"GONE": 9.0}, ["GONE"]])
def test_a_fragment_gets_no_verdict(make_cohort, genes):
    with pytest.raises(InputError, match="half are needed|none of GONE"):
        audit(genes, make_cohort(effect=1))


def test_gaps_drop_samples_or_genes_and_are_never_filled(make_cohort):
    cohort = make_cohort()
    cohort.expression.iloc[0, 0] = cohort.expression.iloc[:40, 1] = np.nan
    cohort.expression["G2"] = 7.0
    row = audit([*GENES, "G4"], cohort).performance.iloc[0]
    assert (row["genes"], row["samples"]) == (3, 79)


def test_patients_who_chose_the_genes_are_no_evidence(make_cohort):
    own = make_cohort(effect=0.6, genes=200)
    copy = replace(own, name="copy", expression=own.expression.round(2))
    for training in ((), copy):
        result = audit(GENES, own, training=training, chosen_here=True)
        assert "cannot show that the signature works" in result.verdict
        assert not result.performance["evidence"].any()
    other = make_cohort("other", effect=0.6, genes=200)
    assert audit(GENES, own, training=other, chosen_here=True).findings[0].works == "yes"
    with pytest.raises(InputError, match="same samples"):
        audit(GENES, own, copy)


def test_replicates_cannot_make_noise_predict(make_cohort):
    half = make_cohort(n=30, genes=100)
    twice = [pd.concat([t, t.rename(index="{}b".format)]) for t in (half.expression, half.samples)]
    twice[0] += np.random.default_rng(0).normal(0, 0.1, twice[0].shape)
    cohort = replace(half, expression=twice[0], samples=twice[1][["response"]])
    result = audit(list(half.expression)[:30], cohort, outcome="response")
    assert result.findings[0].works == "no"
    assert "replicates" in result.cohort_notes[0]


@pytest.mark.parametrize("score", ["published", "refit"])
@pytest.mark.parametrize("share", [1, 0.8])
def test_a_batch_effect_is_no_signature(make_cohort, score, share):
    cohort = make_cohort(n=120)
    batch = (cohort.samples["response"] == "yes") ^ (np.arange(120) >= 120 * share)
    shifted = replace(cohort, expression=cohort.expression.add(3 * batch, axis=0))
    result = audit(FORMULA, with_columns(shifted, batch=batch), outcome="response", score=score)
    assert result.findings[0].works == ("no" if share < 1 else "not tested")
    assert ("class and batch cannot be told apart" in result.verdict) == (share == 1)
    assert audit(FORMULA, shifted, outcome="response", score=score).findings[0].works == "yes"


def test_survival_is_compared_within_batches_that_differ_in_it(make_cohort):
    cohort = make_cohort(n=120)
    batch = cohort.samples["os_months"] < 20
    shifted = replace(cohort, expression=cohort.expression.add(3 * batch, axis=0))
    result = audit(GENES, with_columns(shifted, batch=batch, age=range(120)))
    assert result.findings[0].works == "no" and "same batch" in result.notes[0]
    assert audit(GENES, with_columns(shifted, batch=range(120))).findings[0].works == "yes"


def test_patients_who_cannot_be_ordered_give_a_reason(make_cohort):
    with pytest.raises(InputError, match="put in order"):
        audit(GENES, with_columns(make_cohort(), os_months=60.0, os_event=1))


@pytest.mark.parametrize("score", ["published", "refit"])
def test_only_new_information_adds_to_the_covariates(make_cohort, score):
    cohort = make_cohort(n=200, effect=0.6)
    cohort = with_columns(cohort, size=cohort.expression[GENES].sum(axis=1), age=np.arange(200))
    for covariate, answer in (("Age", "yes"), ("size", "no")):
        (finding,) = audit(FORMULA, cohort, covariates=[covariate], score=score).findings
        assert finding.adds == finding.beats("clinical") == answer
    with pytest.raises(InputError, match="covariate grad"):
        audit(FORMULA, cohort, covariates=["grad"])


def test_proliferation_takes_its_better_direction(make_cohort):
    cohort = make_cohort(effect=0.6)
    cohort.expression["P"] = -cohort.expression[GENES].sum(axis=1)
    (finding,) = audit(FORMULA, cohort, proliferation=["P"]).findings
    assert finding.rival("proliferation")[0] == pytest.approx(finding.estimate.value)
    assert finding.beats("proliferation") != "yes"


def test_many_signatures_are_ranked_and_compared(make_cohort):
    sets = {"noise": {"G9": 1.0}, "all": FORMULA, "twin": dict.fromkeys(GENES, 2), "gone": ["X"]}
    result = audit(sets, make_cohort(effect=0.6), make_cohort("other", effect=0.6))
    assert list(result.tables["survival-ranking"]["predicts"]) == ["yes", "yes", "no"]
    assert len(result.performance) == 6
    assert result.tables["survival-similarity"].loc["all", "twin"] == pytest.approx(1)
    twin, noise, _ = result.tables["survival-differences"].itertuples()
    assert twin.difference == 0 and twin.p == 1 and noise.low > 0
    assert "1 more could not be scored" in result.verdict


def test_several_classes(make_cohort):
    cohort = make_cohort(n=90)
    cohort = with_columns(
        cohort, subtype=cohort.expression[GENES[:3]].idxmax(axis=1), age=range(90)
    )
    (finding,) = audit(GENES, cohort, outcome="subtype").findings
    assert finding.estimate.value > 0.9 and finding.adds == finding.beats("random") == "yes"
    with pytest.raises(InputError, match="`positive`"):
        audit(FORMULA, cohort, outcome="subtype")
    assert audit({"G1": 1.0}, cohort, outcome="subtype", positive="G1").findings[0].works == "yes"


def test_validation_labels_change_no_model(make_cohort):
    other = make_cohort("other", effect=0.6)
    flipped = with_columns(
        other, response=other.samples["response"].map({"yes": "no", "no": "yes"})
    )
    own = make_cohort(effect=0.6)
    aucs = [
        audit(GENES, own, c, outcome="response").performance["value"][1] for c in (other, flipped)
    ]
    assert sum(aucs) == pytest.approx(1) and aucs[0] > 0.6


def test_another_platform_is_adapted(make_cohort):
    other = make_cohort("other", effect=0.6)
    stretched = replace(other, name="far", expression=other.expression * np.linspace(4, 2, 60))
    own = make_cohort(effect=0.6)
    near, far = (audit(GENES, own, cohort).performance.iloc[1] for cohort in (other, stretched))
    assert (near["mode"], far["mode"]) == ("frozen", "cohort-adapted")
    assert far["value"] == pytest.approx(near["cohort-adapted"])


def test_pooling_narrows_the_interval():
    one = Estimate(0.6, 0.5, 0.68)
    assert pooled([one], [7]) == pytest.approx(one)
    assert pooled([one] * 4, [7] * 4) == pytest.approx((0.6, 0.55, 0.64))


@pytest.mark.slow
@pytest.mark.parametrize("score, size", [("published", 5), ("mean", 50), ("refit", 50)])
def test_noise_is_seldom_certified_among_many_signatures_and_cohorts(make_cohort, score, size):
    certified = 0
    for seed in range(10):
        first, *others = (make_cohort(name, 40, 5 * size, seed=seed) for name in "abc")
        blocks = np.reshape(first.expression.columns, (5, size))
        sets = {f"set {k}": dict.fromkeys(block, 1.0) for k, block in enumerate(blocks)}
        result = audit(sets, first, others, score=score, seed=seed)
        certified += any(finding.works == "yes" for finding in result.findings)
    assert certified <= 1


@pytest.mark.slow
def test_the_hazard_ratio_of_a_cross_validated_score_has_an_honest_error(make_cohort):
    z = []
    for seed in range(60):
        cohort = make_cohort(genes=5, seed=seed)
        (arm,) = Study.of(cohort, effort="quick").arms(TimeToEvent())
        held_out = cross_validate(TunedRidge(), cohort, arm.outcome, repeats=2)
        scored = Scored.cross_validated(arm, held_out)
        row = scored.widened_ratio(hazard_per_sd(scored.y, scored.scores))
        z.append(row["coef"] / row["se"])
    assert 0.7 < np.std(z) < 1.2 and np.mean(z) < 0.2


@pytest.mark.slow
def test_no_seed_turns_a_verdict(make_cohort):
    cohort = make_cohort(n=200, effect=0.35)
    rng = np.random.default_rng(0)
    sets = {f"set {k}": dict(zip(GENES, rng.uniform(-0.7, 1, 4), strict=True)) for k in range(20)}
    runs = [audit(sets, cohort, seed=seed).findings for seed in range(5)]
    for answer in (lambda finding: finding.works, lambda finding: finding.beats("random")):
        answers = pd.DataFrame([{f.signature.name: answer(f) for f in run} for run in runs])
        assert answers.eq("yes").any(axis=None) and answers.eq("no").any(axis=None)
        assert not (answers.eq("yes").any() & answers.eq("no").any()).any()


def test_the_guides_example_runs_on_dataframes(make_cohort, capsys):
    cohort = make_cohort(effect=0.6)
    code = (ROOT / "book/guide/signatures.md").read_text().split("```python")[1].split("```")[0]
    exec(code, {"genes": GENES, "expression": cohort.expression.T, "samples": cohort.samples})
    assert capsys.readouterr().out.startswith(f"For overall survival, the {POSITIVE}")


@pytest.mark.slow
def test_the_chapter_keeps_its_results_and_models(tmp_path):
    (own,), (second, _) = cohorts().values()
    given = {"discovery": [write_cohort(own, tmp_path / "own")], "effort": "quick"}
    given |= {"validation": [write_cohort(second, tmp_path / "second")]}
    out = tmp_path / "out"
    run_chapter("signature-audit", given | {"genes": [*CARRIERS, *IDLE, "GONE"]}, out, html=False)
    results = json.loads((out / "results.json").read_text())
    assert results["genes"] == {"signature": CARRIERS + IDLE, "absent": ["GONE"]}
    assert results["headline"]["leak_free"] is None
    assert results["headline"]["external"]["second"] > 0.8
    assert results["metrics"]["group"]["cohorts"]["second"]["added"] is None
    assert list(pd.read_csv(out / "tables/remark.csv")["item"]) == list(range(1, 21))
    assert set(pd.read_csv(out / "tables/survival-genes.csv")["gene"][-2:]) == set(IDLE)
    chance = load_model(out / "models/group.json").predict(second)["score"]
    assert chance.mean() == pytest.approx(second.labels.mean(), abs=0.07)
    risk = load_model(out / "models/survival.json").predict(second)["linear_predictor"]
    assert risk.corr(second.expression[CARRIERS].sum(axis=1)) > 0.9
