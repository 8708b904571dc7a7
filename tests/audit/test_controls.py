from functools import partial

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config

from oncorepro.audit.controls import Control, random_panels, shuffled
from oncorepro.audit.metrics import auc
from oncorepro.audit.panel import logistic
from oncorepro.audit.resampling import out_of_fold, patient_folds
from oncorepro.parallel import use_workers

y = pd.Series([0, 1] * 30)
X = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 40))).rename(columns=str)
X["0"] += 3 * y
folds = patient_folds(y, None, 3)


def panel_auc(X, y, folds):
    return auc(y, out_of_fold(logistic(), X, y, folds).table["score"])


def controls():
    protocol = partial(panel_auc, X[["0"]], folds=folds)
    score, observed = partial(panel_auc, y=y, folds=folds), protocol(y)
    return shuffled(protocol, y, observed, 19), random_panels(score, X, 1, observed, 20)


def test_a_planted_gene_beats_both_controls():
    no_signal, no_choice = controls()
    assert no_signal.p == 1 / 20
    assert abs(no_signal.median - 0.5) < 0.12
    assert abs(no_choice.median - 0.5) < 0.12


def test_a_tie_counts_against_the_observed_value():
    assert Control([0.2, 0.9, 1.0, float("nan")], 0.9).p == 3 / 4


def test_no_observation_gets_no_p_value():
    assert np.isnan(Control([0.2, 0.9], float("nan")).p)


@pytest.mark.parametrize(("observed", "runs"), [(0.5, 20), (0.95, 320), (2, 80)])
def test_more_runs_are_drawn_only_while_the_answer_is_open(observed, runs):
    evenly = pd.DataFrame([np.linspace(0, 1, 1000)])
    control = random_panels(lambda panel: panel.iloc[0, 0], evenly, 1, observed, 20, most=320)
    assert (len(control.values), control.settled) == (runs, runs < 320)


@pytest.mark.slow
def test_workers_and_a_cluster_give_the_same_values():
    from distributed import LocalCluster, default_client

    alone = controls()
    with parallel_config():
        use_workers(2)
        assert controls() == alone
        with LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address=None) as cluster:
            use_workers(1, cluster.scheduler_address)
            with default_client() as client:
                assert controls() == alone
                assert all(
                    client.run(lambda dask_worker: dask_worker.state.executed_count).values()
                )
