"""Readings that a near miss would spoil: a median for a mean, or a year of 365 days."""

import pandas as pd
import pytest

from oncorepro.data.probes import to_genes
from oncorepro.data.read import read_files


def read_sheet(columns):
    sheet = pd.DataFrame(columns).rename(index="S{}".format)
    genes = pd.DataFrame({"TP53": 7.5, "MYC": 9.25, "EGFR": 8.5}, sheet.index)
    return read_files(genes, sheet.reset_index(names="sample"), scale="log2").samples


@pytest.mark.parametrize(
    ("unit", "four_years"), [("days", 1461), ("weeks", 1461 / 7), ("months", 48), ("years", 4)]
)
def test_four_years_are_48_months_in_any_unit(unit, four_years):
    samples = read_sheet({"os_event": [1, 0], f"os_{unit}": [four_years, four_years / 2]})
    assert samples["os_months"].tolist() == pytest.approx([48, 24], rel=1e-9)


@pytest.mark.parametrize("prefix", ["os", "rfs"])
@pytest.mark.parametrize(
    "words",
    [
        ["dead", "censored"],
        ["1:DECEASED", "0:LIVING"],
        ["Died", "0:CENSORED"],
        ["death", "Alive"],
        ["1.0", "0.0"],
        ["TRUE", "FALSE"],
        ["yes", "no"],
        ["Y", "N"],
    ],
    ids="-".join,
)
def test_each_word_for_an_event_and_for_none(prefix, words):
    samples = read_sheet({f"{prefix}_event": words, f"{prefix}_months": [12, 24]})
    assert samples[f"{prefix}_event"].tolist() == [1, 0]


def test_three_probes_give_their_mean():
    genes, _ = to_genes(pd.DataFrame({"s": [3.0, 4, 11]}), pd.Series(["A", "A", "A"]))
    assert genes.loc["A", "s"] == 6


@pytest.mark.parametrize(("scale", "merged"), [("log2", [6, 7]), ("counts", [18, 21])])
def test_three_rows_of_a_gene_give_their_mean_or_the_sum_of_counts(tmp_path, scale, merged):
    path = tmp_path / "matrix.csv"
    path.write_text("gene,a,b\nTP53,3,4\nMYC,9,8\nTP53,4,5\nTP53,11,12\n")
    assert read_files(path, scale=scale).expression["TP53"].tolist() == merged
