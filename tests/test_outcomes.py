import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sksurv.metrics import concordance_index_censored

from oncorepro.cohort import Cohort
from oncorepro.errors import InputError
from oncorepro.methods.classification import auc
from oncorepro.methods.concordance import c_index, harrell_c
from oncorepro.outcomes import Classes, TimeToEvent, outcomes_of

RNG = np.random.default_rng(0)
SHEET = pd.DataFrame(
    {
        "response": RNG.choice(["Responder", "non-responder"], 60),
        "arm": RNG.choice(["A", "B"], 60),
        "subtype": RNG.choice(["CMS1", "CMS2", "CMS3"], 60),
        "rfs_days": RNG.integers(1, 30, 60) * 30.4375,
        "rfs_event": RNG.integers(2, size=60),
    }
)
COHORT = Cohort("x", pd.DataFrame({"G": RNG.normal(size=60)}), SHEET, "log2")
SCORE = COHORT.expression["G"].round(1)


def test_the_parameter_names_a_column_or_an_endpoint():
    (response,) = outcomes_of(COHORT, "Response")
    assert response.y(COHORT).equals(SHEET["response"].eq("Responder").astype(int))
    (relapse,) = outcomes_of(COHORT)
    assert (relapse.question, relapse.unit) == ("relapse-free survival", "relapses")
    assert relapse.y(COHORT)["time"].max() == pytest.approx(29)
    assert outcomes_of(COHORT, "subtype", "cms2")[0].y(COHORT).sum() == sum(SHEET.subtype == "CMS2")
    with pytest.raises(InputError, match="`positive`: one of A, B"):
        outcomes_of(COHORT, "arm")
    with pytest.raises(InputError, match="offers: rfs, response, arm, subtype"):
        outcomes_of(COHORT, "survival")


@pytest.mark.parametrize("names", [(0, 1), (1, 2), ("normal", "Tumor"), ("sensitive", "resistant")])
def test_an_auc_does_not_depend_on_how_classes_are_coded(names):
    y = SHEET["rfs_event"]
    assert auc(np.take(names, y), SCORE) == pytest.approx(metrics.roc_auc_score(y, SCORE))


def test_an_auc_asks_where_the_words_do_not_say():
    with pytest.raises(InputError, match="positive"):
        auc(SHEET["arm"], SCORE)


def test_metrics_of_several_classes_equal_scikit_learn():
    y = SHEET["subtype"]
    chances = RNG.dirichlet([1, 1, 1], 60)
    table = pd.DataFrame(chances, columns=["score CMS1", "score CMS2", "score CMS3"])
    expected = metrics.roc_auc_score(y, chances, multi_class="ovr")
    assert Classes.of(COHORT, "subtype").value(y, table) == pytest.approx(expected)
    f1 = Classes.of(COHORT, "subtype", metric="macro F1")
    calls = pd.DataFrame({"predicted": RNG.choice(["CMS1", "CMS2"], 60, p=[0.9, 0.1])})
    assert f1.value(y, calls) == pytest.approx(metrics.f1_score(y, calls, average="macro"))
    dealt = [f1.value(y, RNG.permutation(calls["predicted"])) for _ in range(400)]
    assert f1.chance(y, calls) == pytest.approx(np.mean(dealt), abs=0.01)


def test_a_resample_counts_as_its_repeated_rows():
    outcome = Classes.of(COHORT, "response")
    y = outcome.y(COHORT)
    counts = RNG.integers(3, size=(1, 60))
    expected = metrics.roc_auc_score(y, SCORE, sample_weight=counts[0])
    assert outcome.resampled(y, outcome.table(y, SCORE), counts) == pytest.approx([expected])


def test_scores_are_compared_only_within_a_fold():
    outcome = TimeToEvent("rfs")
    y = outcome.y(COHORT)
    table = pd.DataFrame({"score": SCORE, "fold": np.arange(60) % 3})
    moved = table.assign(score=SCORE + 100 * table["fold"])
    assert outcome.value(y, moved) == pytest.approx(outcome.value(y, table))
    assert outcome.value(y, SCORE) == c_index(SHEET, SCORE)
    expected = concordance_index_censored(y["event"] == 1, y["time"], SCORE)[0]
    assert harrell_c(y, SCORE) == pytest.approx(expected)
