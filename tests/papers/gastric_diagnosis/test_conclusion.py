"""The conclusion rests only on samples that had no part in choosing the genes."""

import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from oncorepro.audit.metrics import Estimate
from oncorepro.cohort import Cohort
from oncorepro.data.simulate.world import sample_table
from oncorepro.papers.gastric_diagnosis.conclusion import _summary
from oncorepro.papers.gastric_diagnosis.protocol import to_judge
from oncorepro.papers.gastric_diagnosis.study import correct, place

PAPERS = ["ATP4A", "ATP4B", "ESRRG"]
GOOD = Estimate(0.9, 0.8, 0.95)
POOR = Estimate(0.55, 0.4, 0.7)


def series(accession):
    samples = sample_table(accession, 15, 0, 0)
    values = np.random.default_rng(0).normal(8, 1, (len(samples), 5))
    values = pd.DataFrame(values, samples.index, [*PAPERS, "A", "B"])
    return Cohort(accession, values, samples, "log2", "Gastric cancer", accession, "subset")


def panels(genes, training, validation):
    run = SimpleNamespace(validation=[series(name) for name in validation])
    return place(run, {"given": genes}, [correct([series(name) for name in training])])


@pytest.mark.parametrize(
    ("genes", "training", "validation", "outside", "said"),
    [
        (PAPERS, ["GSE29272", "X"], ["Y"], GOOD, "ESRRG tell tumour.* in part helped.* 30 indep"),
        (PAPERS, ["X"], ["Y"], POOR, "do not clearly tell tumour from normal tissue in other"),
        (PAPERS, ["GSE29272"], [], None, "seem to tell.* data that helped"),
        (PAPERS, ["GSE29272"], ["GSE54129"], GOOD, "seem to tell.* include the paper's own"),
        (PAPERS, ["X"], [], None, "ESRRG tell tumour.* held-out patients.$"),
        (["A", "B"], ["X"], [], None, "seem to tell.* too high, if"),
    ],
)
def test_the_words_follow_the_evidence(genes, training, validation, outside, said):
    [panel] = panels(genes, training, validation)
    results = [SimpleNamespace(y=each.y, mode="frozen") for each in panel.reached]
    together = {"SVM": outside, "Logistic": outside} if outside else {}
    assert re.search(said, _summary(None, panel, GOOD, results, together).replace("(", " "))


def test_a_series_that_chose_the_genes_is_no_external_test():
    judged = to_judge(panels(PAPERS, ["X"], ["GSE54129", "Y"]))
    assert [each.cohort.name for each in judged.reached] == ["Y"]
