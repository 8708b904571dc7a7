import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from oncorepro.errors import InputError
from oncorepro.signatures.build.learners import LEARNERS, Learner
from oncorepro.signatures.build.library import Library, loss_of, sizes
from oncorepro.signatures.build.selectors import SELECTORS, screen


def planted(survival, n=200, genes=30):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(n, genes))).add_prefix("g")
    time = pd.Series(rng.exponential(np.exp(X["g9"] - X["g7"])))
    event = (time < 1).astype(int)
    return X, pd.DataFrame({"time": time.clip(upper=1), "event": event}) if survival else event


@pytest.mark.parametrize("survival", [True, False])
def test_every_pipeline_finds_a_plain_signal_whatever_the_units(survival):
    X, y = planted(survival)
    library = Library().fit(X, y)
    scores = library.predict(X)
    assert library.candidates()["pipeline"].nunique() >= 117
    assert scores.shape == (len(X), len(library.candidates()))
    assert not library.failures_
    likeness = pd.DataFrame(scores).corrwith(X["g7"] - X["g9"])
    assert likeness.groupby(library.candidates()["pipeline"]).max().min() > 0.3
    other = (X * 50 + 3).assign(flat=0.1)
    assert_allclose(Library().fit(other, y).coefficients_, library.coefficients_, atol=1e-6)


@pytest.mark.parametrize("survival", [True, False])
@pytest.mark.parametrize("name", [name for name in SELECTORS if name != "univariate"])
def test_each_selector_puts_the_planted_genes_first(name, survival):
    X, y = planted(survival)
    loss, rows = loss_of(y)
    assert set(SELECTORS[name](X.to_numpy()[rows], loss, 5, 0)[:2]) == {7, 9}


def test_the_screen_keeps_a_u_shape_and_ignores_one_outlier():
    X, y = planted(True, n=300, genes=600)
    X["g20"] = (X["g7"] - X["g9"] + 6) * np.where(X["g0"] > 0, 1, -1)
    X["g21"] = np.where(y["time"] == y["time"].min(), 50, 0)
    assert screen(X.to_numpy(), *loss_of(y), straight=2, bent=1).tolist() in (
        [7, 9, 20],
        [9, 7, 20],
    )


def test_a_failure_is_named_and_the_rest_go_on():
    def broken(*_):
        raise RuntimeError("out of luck")

    selectors = {"univariate": SELECTORS["univariate"], "bad": broken}
    infinite = Learner(lambda x, *_: np.full((1, x.shape[1]), np.inf), (1,))
    learners = {"ridge": LEARNERS["ridge"], "bad": Learner(broken, (1,), False), "inf": infinite}
    X, y = planted(True)
    library = Library(5, 0, selectors, learners).fit(X, y)
    pipelines = library.candidates()["pipeline"]
    failed = np.isnan(library.predict(X)).any(axis=0)
    assert set(pipelines[failed]) == {failure.pipeline for failure in library.failures_}
    assert set(pipelines[~failed]) == {
        f"{selection} + ridge" for selection in ("univariate 2", "univariate 5", "screen only")
    }
    assert dict(library.failures_)["bad 5 + ridge"] == "RuntimeError: out of luck"


@pytest.mark.parametrize("max_genes", [0, -1, 2.5, "ten", 201])
def test_a_cap_that_makes_no_sense_is_refused(max_genes):
    with pytest.raises(InputError, match="max_genes"):
        sizes(max_genes)
