import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from oncorepro.audit.panel import logistic
from oncorepro.data.read import read_cohort
from oncorepro.data.simulate import world
from oncorepro.errors import InputError
from oncorepro.methods.cox import CoxModel
from oncorepro.papers.signature_audit.simulate import CARRIERS, cohorts
from oncorepro.report.models import clinical_terms, load_model, save_logistic, save_model

STORED = Path(__file__).parents[1] / "fixtures/format-1"
(OWN,), (SECOND, _) = cohorts().values()


def fit(cohort, path):
    pipeline = logistic().fit(cohort.log2()[CARRIERS], cohort.labels)
    save_logistic(path / "model.json", pipeline, cohort, CARRIERS)
    return pipeline, load_model(path / "model.json")


def counted(cohort):
    counts = world.as_counts(cohort.expression, np.random.default_rng(0))
    return replace(cohort, expression=counts, scale="counts")


@pytest.mark.parametrize("measure", [lambda cohort: cohort, counted])
def test_a_saved_logistic_model_scores_each_sample_as_the_fitted_one(tmp_path, measure):
    (pipeline, model), new = fit(measure(OWN), tmp_path), measure(SECOND)
    scores = model.predict(new)["score"]
    assert np.allclose(scores, pipeline.predict_proba(new.log2()[CARRIERS])[:, 1])
    assert model.predict(new.take(scores.index[3:4]))["score"].item() == scores.iloc[3]


def test_a_cox_model_with_reference_genes_and_stage(tmp_path):
    cohort, references = OWN.with_survival(), world.PLANTED["reference"]
    X = cohort.expression[CARRIERS].sub(cohort.expression[references].mean(axis=1), axis=0)
    X = X.join(clinical_terms(cohort, ["stage"]))
    cox = CoxModel().fit(X, cohort.samples)
    options = {"center": cox.mean_, "reference_genes": references, "cutoff": (2, "poor", "other")}
    save_model(tmp_path / "cox.json", "cox", cohort, cox.coef_, "the hazard", **options)
    brighter = replace(cohort, expression=cohort.expression + 5)
    table = load_model(tmp_path / "cox.json").predict(brighter)
    assert np.allclose(table["score"], np.exp(cox.predict(X)))
    assert list(table["call"] == "poor") == list(cox.predict(X) > np.log(2))


def test_a_reference_cohort_undoes_another_platform(tmp_path):
    model = fit(OWN, tmp_path)[1]
    new, reference = (replace(c, expression=c.expression * 0.3 + 12) for c in (SECOND, OWN))
    with pytest.raises(InputError, match="scale unlike"):
        model.predict(new)
    scores = model.predict(new, reference)["score"]
    assert np.allclose(scores, model.predict(SECOND)["score"])
    assert model.predict(new.take(scores.index[:1]), reference)["score"].item() == scores.iloc[0]


def test_a_reference_cohort_does_not_hide_values_that_run_backwards(tmp_path):
    cycles = replace(SECOND, expression=15 - SECOND.expression)
    with pytest.raises(InputError, match="--scale ct"):
        fit(OWN, tmp_path)[1].predict(cycles, cycles)


def test_data_that_the_model_cannot_score(tmp_path):
    model, values = fit(OWN, tmp_path)[1], SECOND.expression
    faults = {
        f"lacks genes that the model needs: {CARRIERS[0]}": values.drop(columns=CARRIERS[0]),
        "has no value in": values.assign(**{CARRIERS[0]: values[CARRIERS[0]].shift()}),
        "scale unlike": values * np.log10(2),
    }
    for message, faulty in faults.items():
        with pytest.raises(InputError, match=message):
            model.predict(replace(SECOND, expression=faulty))
    with pytest.raises(InputError, match="are counts"):
        model.predict(counted(SECOND))


def test_counts_of_the_panel_alone_are_refused(tmp_path):
    model, new = fit(counted(OWN), tmp_path)[1], counted(SECOND)
    with pytest.raises(InputError, match="whole matrix"):
        model.predict(replace(new, expression=new.expression[CARRIERS]))


def test_a_stored_model_of_format_1_gives_the_same_scores():
    table = load_model(STORED / "model.json").predict(read_cohort(STORED / "cohort"))
    assert np.allclose(table["linear_predictor"], [1.5, -1.5, -0.1])
    assert list(table["call"]) == ["poor", "other", "other"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "upgrade"),
        ({"intercept": "x"}, "not a saved"),
        ({"profile": {}}, "not a saved"),
        ({"coefficients": {}}, "not a saved"),
        ({"trained_on": None}, "not a saved"),
        ({"cutoff": {"score": 0.5}}, "not a saved"),
        ({"reference_genes": "A"}, "not a saved"),
    ],
)
def test_other_files_are_refused(tmp_path, change, message):
    path = tmp_path / "model.json"
    path.write_text(json.dumps(json.loads((STORED / "model.json").read_text()) | change))
    with pytest.raises(InputError, match=message):
        load_model(path)
