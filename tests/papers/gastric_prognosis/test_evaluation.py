import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from oncorepro.methods.concordance import time_auc
from oncorepro.outcomes import TimeToEvent
from oncorepro.papers.gastric_prognosis.evaluation import EndsAuc
from oncorepro.papers.gastric_prognosis.simulate import TRUTH, cohort
from oncorepro.papers.gastric_prognosis.stratification import Ends


@pytest.mark.parametrize("ends", [Ends("poorest", 12.005, 24), Ends("best", 48, 60.005)])
def test_the_auc_at_two_ends_and_of_all_patients(ends):
    data = cohort("c", 200, np.random.default_rng(0))
    y = TimeToEvent().y(data)
    score = data.expression[TRUTH["poorest"][0]].round()
    short = ends.labels(y)
    at_ends = EndsAuc(ends=ends).value(y, score)
    assert at_ends == pytest.approx(roc_auc_score(short, score[short.index]))
    of_all = EndsAuc(ends=ends.gap(0)).value(y, score)
    assert of_all == pytest.approx(time_auc(y, score, ends.months))
