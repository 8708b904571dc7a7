import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from benchmarks.coverage import DESIGNS, OUTCOMES, Design, Screened, draw, judged
from oncorepro.audit.covariates import added_value, covariate_table
from oncorepro.audit.held_out import cross_validate
from oncorepro.errors import InputError

each_outcome = pytest.mark.parametrize("outcome", OUTCOMES, ids=lambda outcome: outcome.metric)


def test_the_value_is_the_mean_auc_of_equal_folds():
    cohort = draw(DESIGNS[-1], OUTCOMES[0], np.random.default_rng(0))
    held_out = cross_validate(Screened(5), cohort, OUTCOMES[0])
    folds = [roc_auc_score(part["y"], part["score"]) for _, part in held_out.table.groupby("fold")]
    assert len(folds) == 15
    assert held_out.value == pytest.approx(np.mean(folds))


@each_outcome
@pytest.mark.parametrize("design", [Design(120, 30, 4, 4), DESIGNS[2]], ids=["fixed", "screened"])
def test_on_noise_the_interval_covers_and_is_not_wasteful(design, outcome):
    covered = sum(judged(design, outcome, 2, seed)["covers"] for seed in range(150))
    assert 135 <= covered <= 149


@each_outcome
def test_a_real_gene_adds_to_the_covariates_and_fifty_idle_ones_do_not(outcome):
    def adds(effect, seed):
        rng = np.random.default_rng(seed)
        cohort = draw(Design(150, 75, 50, 50, effect), outcome, rng)
        cohort.samples["age"] = rng.normal(60, 10, 150)
        genes = cohort.expression.add_prefix("G")
        return added_value(genes, cohort, outcome, ["age"], repeats=1, bootstraps=100).adds

    assert adds(1.0, 0)
    assert sum(adds(0, seed) for seed in range(20)) <= 2


def test_covariates_become_numbers():
    samples = draw(Design(40, 20, 2, 2), OUTCOMES[0], np.random.default_rng(0)).samples
    samples["grade"] = ["G1", "G2", "G3", None] * 10
    samples["name"] = [f"n{k}" for k in range(40)]
    table = covariate_table(samples, ["grade", "absent"])
    assert table.sum().to_dict() == {"grade G2": 10, "grade G3": 10}
    assert len(table) == 30
    with pytest.raises(InputError, match="neither numbers nor a few classes"):
        covariate_table(samples, ["name"])
