import numpy as np
import pandas as pd
import pytest

from oncorepro.report.columns import columns, header


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("ph_p", "p-value of proportional hazards"),
        ("adjusted hr", "Adjusted hazard ratio"),
        ("out_degree", "Out degree"),
        ("mcc, all calls", "MCC, all calls"),
        ("p-value", "p-value"),
        ("tcga-stad", "tcga-stad"),
        ("gse4183", "gse4183"),
        ("miRNA", "miRNA"),
        (("auc", "low"), "AUC, Low"),
    ],
)
def test_headers_are_words_and_names_stay(name, words):
    assert header(name) == words


@pytest.mark.parametrize(
    ("name", "values", "cells"),
    [
        ("value", [0.5, 0.01234, np.nan], ["0.500", "0.012", "–"]),
        ("value", [1.5, 250.25, -0.001], ["1.50", "250.25", "0.00"]),
        ("samples", [1200.0, 3.0], ["1,200", "3"]),
        ("pmid", [31234567], ["31234567"]),
        ("p", [0.0004, 0.2], ["<0.001", "0.200"]),
        ("p", [0.0, 1.0], ["<0.001", "1.000"]),
        ("fdr", [2e-9, 3e-4], ["2.0e-09", "3.0e-04"]),
        ("passes", [True, False], ["yes", "no"]),
        ("gene", ["A", None], ["A", "–"]),
    ],
)
def test_a_column_has_one_format(name, values, cells):
    assert columns(pd.DataFrame({name: values}))[0].cells == cells


@pytest.mark.parametrize(
    ("low", "high", "first"),
    [([0.4, None], [0.6, None], "Interval from"), ([3, 1], [9, 8], "Low"), ([0.9], [0.1], "Low")],
)
def test_classes_called_low_and_high_are_no_interval(low, high, first):
    assert columns(pd.DataFrame({"low": low, "high": high}))[0].header == first
