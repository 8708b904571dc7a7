import numpy as np
import pandas as pd
import pytest

from oncorepro.errors import InputError
from oncorepro.papers.gastric_prognosis.simulate import TRUTH, cohort
from oncorepro.papers.gastric_prognosis.stratification import BiEndScreen, Ends

Y = pd.DataFrame({"os_months": [5, 5, 12, 18, 24, 30], "os_event": [1, 0, 1, 1, 0, 1]})


def test_who_falls_at_each_end():
    poorest, best = Ends("poorest", 12, 24), Ends("best", 12, 24)
    assert poorest.labels(Y).to_dict() == {0: 1, 4: 0, 5: 0}
    assert poorest.labels(Y, count_censored=True).to_dict() == {0: 1, 1: 1, 4: 0, 5: 0}
    assert poorest.gap(0).labels(Y).to_dict() == {0: 1, 2: 0, 3: 0, 4: 0, 5: 0}
    assert best.labels(Y).to_dict() == {0: 1, 2: 1, 5: 0}
    assert best.gap(0).labels(Y).to_dict() == {0: 1, 2: 1, 3: 1, 5: 0}
    with pytest.raises(InputError, match="rising"):
        Ends("best", 60, 48)


@pytest.mark.parametrize("ends", [Ends("poorest", 12, 24), Ends("best", 48, 60)])
def test_screen_keeps_the_targets_genes_and_says_when_it_is_alone(ends):
    data = cohort("c", 500, np.random.default_rng(0))
    planted = TRUTH["poorest"] + TRUTH["best"]
    for pool, fallback in [(planted, []), ([], planted)]:
        screen = BiEndScreen(ends, pool, fallback).fit(data.expression, data.samples)
        assert screen.genes_ == TRUTH[ends.target] and screen.alone_ == (not pool)
