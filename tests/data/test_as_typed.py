"""Habits of typing that could pass unnoticed, and stored folders that must stay readable."""

import numpy as np
import pandas as pd
import pytest

from oncorepro.cohort import Cohort
from oncorepro.data.genes import read_gene_list
from oncorepro.data.read import read_cohort, read_files, write_cohort
from oncorepro.data.scales import possible_scales
from oncorepro.errors import InputError
from oncorepro.methods.outcome import endpoints

NAMES = [f"S{k}" for k in range(6)]
VALUES = pd.DataFrame(np.random.default_rng(0).normal(8, 1, (6, 12)), NAMES).add_prefix("G")
GROUP = {"group": ["tumor", "normal"] * 3}
TIMES = [5.0, 10, 20, 30, 40, 50]


def read(sheet, **how):
    return read_files(VALUES, pd.DataFrame(sheet, NAMES).rename_axis("sample"), **how)


def test_yes_under_survival_is_not_taken_for_a_death():
    sheet = {"os_months": TIMES, "Survival status": ["yes", "no"] * 3}
    with pytest.raises(InputError, match="os_event:yes=0,no=1"):
        read(sheet)
    told = read(sheet, values={"os_event": {"yes": 0, "no": 1}})
    assert told.samples["os_event"].tolist() == [0, 1] * 3


def test_the_living_are_not_lost_to_empty_cells():
    sheet = {"os_months": TIMES, "death": ["1", ""] * 3}
    with pytest.raises(InputError, match="marks only events"):
        read(sheet)
    assert read(sheet, columns={"os_event": "death"}).samples["os_event"].count() == 3


def test_merged_cells_do_not_part_a_patients_samples():
    with pytest.raises(InputError, match="merged"):
        read(GROUP | {"patient": ["P1", "", "P2", "", "P3", ""]})


@pytest.mark.parametrize(
    ("theirs", "ours"), [("Batch no.", "batch"), ("Seq batch", "batch"), ("Individual", "patient")]
)
def test_other_names_of_batches_and_patients(theirs, ours):
    assert read(GROUP | {theirs: [1, 1, 2, 2, 3, 3]}).samples[ours].nunique() == 3


def test_a_row_of_means_is_no_gene():
    sheet = pd.DataFrame(GROUP, NAMES).rename_axis("sample")
    matrix = VALUES.assign(Mean=VALUES.mean(axis=1), SD=VALUES.std(axis=1)).T
    assert list(read_files(matrix, sheet).expression) == list(VALUES)


@pytest.mark.parametrize("text", ['"x"\n"1" "TP53"\n"2" "MYC"', "DEGs\nTP53\nMYC", "TP53 & MYC"])
def test_more_ways_to_list_genes(text, tmp_path):
    (tmp_path / "genes.txt").write_text(text)
    assert read_gene_list(tmp_path / "genes.txt") == ["TP53", "MYC"]


def test_a_few_weak_genes_in_a_few_samples_are_asked_about():
    rng = np.random.default_rng(0)
    trials = [2 ** rng.normal(rng.uniform(1, 3.5, (3, 1)), 0.5, (3, 12)) for _ in range(500)]
    # Some draws have no spread or tail that logarithms would not have too.
    assert sum(possible_scales(weak) == ["log2"] for weak in trials) < 5


@pytest.mark.parametrize(
    "beside",
    [
        {"rfs_months": TIMES, "rfs_event": [1, 2] * 3},
        {"diagnosis_date": "01/02/2020", "death_date": "03/04/2021", "last_contact": "05/05/2021"},
        {"total_reads": ["25M", "31M"] * 3},
    ],
)
def test_a_stored_cohort_opens_whatever_else_its_sheet_holds(beside, tmp_path):
    values = VALUES.rename(columns={"G0": "PURITY", "G1": "SCORE"})
    stored = Cohort("old", values, pd.DataFrame(GROUP | beside, NAMES), "log2")
    cohort = read_cohort(write_cohort(stored, tmp_path))
    assert cohort.expression.equals(values)
    assert cohort.samples.shape == stored.samples.shape
    assert not endpoints(cohort.samples)


def test_a_stored_folder_is_not_doubted_again(tmp_path):
    sheet = {"os_months": [400.0] * 6, "os_event": [1, 0] * 3, "library_size": ["big", "small"] * 3}
    counts = pd.DataFrame(np.random.default_rng(0).poisson(100, (6, 1200)), NAMES).add_prefix("G")
    stored = Cohort("old", counts, pd.DataFrame(sheet, NAMES), "counts")
    opened = read_cohort(write_cohort(stored, tmp_path))
    assert opened.samples[list(sheet)].to_dict("list") == sheet
