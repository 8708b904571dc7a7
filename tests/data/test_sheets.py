"""Endpoints, classes and the portals' sheets."""

import io
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from oncorepro.data.read import read_any, read_cohort, read_files, write_cohort
from oncorepro.errors import InputError

REAL = Path(os.environ.get("ONCOREPRO_TEST_DATA", "nowhere"))
needs_real = pytest.mark.skipif(not (REAL / "formats").is_dir(), reason="needs the makers' files")


def matrix(names):
    values = np.random.default_rng(0).normal(9, 1, (len(names), 3))
    return pd.DataFrame(values, list(names), ["TP53", "MYC", "EGFR"])


def table(*lines):
    return pd.read_csv(io.StringIO("\n".join(lines)), dtype=str, keep_default_na=False)


def read(*lines, **how):
    sheet = table(*lines)
    sheet.insert(0, "sample", [f"S{k}" for k in range(len(sheet))])
    return read_files(matrix(sheet["sample"]), sheet, **how)


def endpoint(cohort, prefix):
    columns = cohort.samples[[f"{prefix}_event", f"{prefix}_months"]]
    return columns.astype(float).round(1).fillna(-1).to_numpy().tolist()


ENDPOINTS = [
    ("rfs", "rfs_event,rfs_days", "1,365", "0,731"),
    ("rfs", "Recurrence,Relapse-free survival (years)", "yes,1", "no,2"),
    ("dfs", "DFS_STATUS,DFS_MONTHS", "1:Recurred/Progressed,12", "0:DiseaseFree,24"),
    ("pfs", "PFS,PFS time (months)", "1,12", "0,24"),
    ("relapse", "relapse_event,relapse_years", "relapse,1", "no relapse,2"),
    ("graft_loss", "graft_loss_event,graft_loss_weeks", "1,52", "0,104.4"),
    ("os", "Status,Dead or alive,os_months", "0,Dead,12", "1,Alive,24"),
    ("os", "Surgery,Death,Last follow-up", "2019-03-01,2020-02-29,", "2019-01-01,,2021-01-01"),
    ("os", "event,Outcome,os_months", "0,deceased,12", "1,living,24"),
    (
        "os",
        "Date of surgery,Date of death,Last contact date",
        "2019-03-01,2020-02-29,",
        "2019-01-01,,2021-01-01",
    ),
    (
        "os",
        "diagnosis_date,last_follow_up_date,Vital status",
        "25/03/2019,24/03/2020,dead",
        "01/02/2019,01/02/2021,alive",
    ),
    ("os", "start_date,end_date,died", "3/25/19,3/24/20,1", "1-Feb-2019,44228,0"),
    (
        "rfs",
        "surgery_date,relapse_date,death_date,last_seen_date",
        "2019-01-01,2020-01-01,,2022-01-01",
        "2019-01-01,,2021-01-01,",
    ),
]


@pytest.mark.parametrize("case", ENDPOINTS, ids=lambda case: case[1])
def test_any_endpoint_gives_events_and_months_that_are_stored(case, tmp_path):
    prefix, *lines = case
    cohort = read(*lines)
    assert endpoint(cohort, prefix) == [[1, 12], [0, 24]]
    back = read_cohort(write_cohort(cohort, tmp_path))
    assert (back.digest, back.notes) == (cohort.digest, cohort.notes)


def test_the_users_word_serves_any_endpoint():
    how = {"columns": {"mfs_days": "t", "mfs_event": "e"}, "values": {"mfs_event": {2: 1, 1: 0}}}
    assert endpoint(read("e,t", "2,365", "1,731", **how), "mfs") == [[1, 12], [0, 24]]
    dates = "start_date,end_date,died", "01/02/2019,01/02/2020,1", "01/02/2019,01/03/2019,0"
    for order, months in (("dmy", 0.9), ("mdy", 0.0)):
        assert endpoint(read(*dates, values={"dates": {"order": order}}), "os")[1] == [0, months]


@pytest.mark.parametrize(
    ("message", "lines"),
    [
        ("dates:order", ["start_date,end_date,died", "01/02/2019,03/04/2020,1"]),
        ("cannot be read", ["start_date,end_date,died", "25/02/2019,03/25/2020,1"]),
        (
            "start_date=",
            ["dx_date,surgery_date,end_date,died", "2019-01-01,2019-02-01,2020-01-01,1"],
        ),
        ("holds ages", ["os_years,os_event", "61,1", "70,0"]),
        ("meaning of 2", ["rfs_months,rfs_event", "3,1", "4,2"]),
        ("need not mean death", ["os_months,status,Dead or alive", "3,1,0", "4,0,1"]),
        ("disagree on who died", ["os_months,os_status,vital_status", "3,1,Alive", "4,0,Dead"]),
        ("not clear", ["group", "cancer positive", "cancer negative"]),
        ("not clear", ["group", "tumor", "no evidence of tumor"]),
        ("not clear", ["group", "cancer+", "cancer-"]),
        ("not clear", ["group", "tumor", "nromal"]),
        ("not clear", ["group", "case", "control"]),
        ("not clear", ["group", "1", "0"]),
        ("not clear", ["group", "HCC", "control"]),
        ("tells tumours from normals", ["type,group", "tumor,A", "normal,B"]),
        ("different times", ["os_months,os_days,os_event", "1,3000,1", "2,600,0"]),
        ("9999 lies far", ["os_days,os_event", "9999,1", "200,0", "300,1"]),
    ],
)
def test_two_readings_are_asked_about(message, lines):
    with pytest.raises(InputError, match=message):
        read(*lines)


def test_a_fault_in_a_side_endpoint_costs_only_that():
    cohort = read("os_months,os_event,DFS months,DFS status", "3,1,2,1", "4,0,4,2")
    assert "dfs_event" not in cohort.samples
    assert "`dfs` is not used" in " ".join(cohort.notes)


def test_the_times_of_the_dead_alone_are_not_used():
    cohort = read("vital_status,days_to_death", "Dead,100", "Alive,")
    assert not cohort.has("os_months")


def test_contradictions_and_negative_days_are_missing_and_named():
    rows = "Dead,365,", "Alive,410,700", "Alive,,-9"
    cohort = read("vital_status,days_to_death,days_to_last_follow_up", *rows)
    assert endpoint(cohort, "os") == [[1, 12], [-1, -1], [-1, -1]]
    assert "missing for S1: the sheet says alive" in " ".join(cohort.notes)
    assert "missing for S2: the time is negative" in " ".join(cohort.notes)


def test_other_classes_and_covariates_pass_through(tmp_path):
    cohort = read("group,grade,response", "LumA,2,PD", "Basal,unknown,pd", "luma,3,Not Evaluated")
    assert cohort.samples.fillna(0).to_dict("list") == {
        "group": ["LumA", "Basal", "LumA"],
        "grade": [2, 0, 3],
        "response": ["PD", "PD", 0],
    }
    with pytest.raises(InputError, match="needs tumor and normal"):
        cohort.labels  # noqa: B018
    three = read("group", "Tumour", "adenoma", "normal", values={"group": {"adenoma": "adenoma"}})
    back = read_cohort(write_cohort(three, tmp_path))
    assert list(back.samples["group"]) == ["tumor", "adenoma", "normal"]


def test_words_that_only_look_missing_are_kept():
    cohort = read("group,treatment,er", "Primary,None,-", "Metastasis,FOLFOX,+")
    assert list(cohort.samples.iloc[0]) == ["Primary", "None", "-"]


def test_sheets_are_joined_by_sample_or_patient_and_the_rest_counted(tmp_path):
    samples = table("sample,patient", "a,P1", "b,P1", "c,P2", "d,P3")
    patients = table("Patient ID,os_months,os_event", "P2,24,0", "P1,12,1")
    more = table("sample,grade", "c,3", "e,1")
    cohort = read_files(matrix("abcef"), [patients, samples, more])
    assert endpoint(cohort, "os") == [[1, 12], [1, 12], [0, 24], [-1, -1]]
    assert list(cohort.samples["grade"].fillna(0)) == [0, 0, 3, 1]
    assert cohort.unmatched == read_cohort(write_cohort(cohort, tmp_path)).unmatched == 2
    with pytest.raises(InputError, match="disagree on `grade` for c"):
        read_files(matrix("abc"), [more, table("sample,grade", "c,2")])


def test_the_gdcs_star_files_with_their_sheets(tmp_path):
    header = "gene_id\tgene_name\tunstranded\tstranded_first\tstranded_second\ttpm_unstranded"
    sheet = ["File ID\tFile Name\tCase ID\tSample ID\tSample Type"]
    files = {"1-01A": 100, "1-11A": 200, "2-01A": 300, "2-01A ": 400}
    for k, (end, count) in enumerate(files.items()):
        name = f"{k}.rna_seq.augmented_star_gene_counts.tsv"
        kind = "Solid Tissue Normal" if "11A" in end else "Primary Tumor"
        sheet.append(f"id{k}\t{name}\tTCGA-AA-000{end[0]}\tTCGA-AA-000{end}\t{kind}")
        tallies = [
            f"N_{n}\t\t9\t9\t9\t" for n in ("unmapped", "multimapping", "noFeature", "ambiguous")
        ]
        rows = ["# gene-model", header, *tallies, f"ENSG00000141510.1\tTP53\t{count}\t1\t2\t0.5"]
        (tmp_path / f"id{k}").mkdir()
        (tmp_path / f"id{k}" / name).write_text("\n".join(rows))
    assert read_files(tmp_path / "id3" / name).expression.to_dict() == {"TP53": {"3": 400}}
    with pytest.raises(InputError, match="sample sheet"):
        read_any(tmp_path)
    (tmp_path / "gdc_sample_sheet.2025-01-01.tsv").write_text("\n".join(sheet))
    table(
        "cases.submitter_id,demographic.vital_status,demographic.days_to_death,"
        "diagnoses.days_to_last_follow_up,diagnoses.diagnosis_is_primary_disease,"
        "diagnoses.ajcc_pathologic_stage,treatments.treatment_type",
        "TCGA-AA-0001,Dead,365,'--,false,Stage I,Surgery",
        "TCGA-AA-0001,Dead,365,'--,true,Stage IV,Surgery",
        "TCGA-AA-0001,Dead,365,'--,true,Stage IV,Radiation",
        "TCGA-AA-0002,Alive,'--,731,true,Stage IIA,Surgery",
    ).to_csv(tmp_path / "clinical.tsv", sep="\t", index=False)
    cohort = read_any(tmp_path)
    assert list(cohort.expression["TP53"]) == [100, 200, 400]
    assert endpoint(cohort.tumors(), "os") == [[1, 12], [0, 24]]
    assert list(cohort.tumors().samples["stage"]) == ["IV", "II"]


def test_a_cbioportal_study_prefers_values_to_z_scores(tmp_path):
    (tmp_path / "data_clinical_sample.txt").write_text("PATIENT_ID\tSAMPLE_ID\nP1\ta\nP2\tb\n")
    patients = "PATIENT_ID\tOS_STATUS\tOS_MONTHS\nP2\t0:LIVING\t24\nP1\t1:DECEASED\t12\n"
    (tmp_path / "data_clinical_patient.txt").write_text(patients)
    values = "Hugo_Symbol\tEntrez_Gene_Id\ta\tb\nTP53\t7157\t{}\t{}\n"
    (tmp_path / "data_mrna_seq_v2_rsem.txt").write_text(values.format(900.5, 80))
    (tmp_path / "data_mrna_seq_v2_rsem_zscores.txt").write_text(values.format(1, -1))
    cohort = read_cohort(tmp_path)
    assert list(cohort.expression["TP53"]) == [900.5, 80]
    assert endpoint(cohort, "os") == [[1, 12], [0, 24]]


@needs_real
def test_the_gdcs_own_clinical_table():
    names = pd.read_csv(REAL / "cohorts/tcga-coad/samples.csv")["sample"]
    cohort = read_files(matrix(names), REAL / "formats/gdc/clinical.tsv.gz")
    assert (cohort.patients.nunique(), cohort.samples["os_event"].sum()) == (456, 102)
    assert list(cohort.samples["stage"].value_counts().sort_index()) == [75, 176, 128, 64]


@needs_real
def test_xenas_two_tables():
    paths = [REAL / f"formats/xena/TCGA-COAD.{kind}.tsv.gz" for kind in ("clinical", "survival")]
    survival = pd.read_csv(paths[1], sep="\t", index_col=0)
    samples = read_files(matrix(survival.index), paths).samples.loc[survival.index]
    assert np.allclose(samples["os_months"] * 365.25 / 12, survival["OS.time"])
    assert list(samples["os_event"]) == list(survival["OS"])
    assert samples["stage"].nunique() == 4
