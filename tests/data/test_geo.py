import gzip

import numpy as np
import pandas as pd
import pytest

from oncorepro.data.geo import read_series_matrix
from oncorepro.data.probes import read_platform, to_genes, to_log2
from oncorepro.data.read import read_files
from oncorepro.errors import InputError

MATRIX = """!Series_title\t"A series"
!Series_geo_accession\t"GSE1"

!Sample_title\t"one"\t"two"
!Sample_geo_accession\t"GSM1"\t"GSM2"
!Sample_characteristics_ch1\t"Age: 61"\t"tissue: tumor"
!Sample_characteristics_ch1\t"tissue: normal"\t"a bare word"
!Sample_characteristics_ch1\t"title: dose 1:2"\t""
!Sample_platform_id\t"GPL1"\t"GPL1"
!series_matrix_table_begin
"ID_REF"\t"GSM1"\t"GSM2"
007\t1.5\tnull
008\t2\t3
!series_matrix_table_end
"""


def test_characteristics_are_read_by_key(tmp_path):
    (tmp_path / "a.txt").write_bytes(MATRIX.replace("\n", "\r\n").encode())
    series = read_series_matrix(tmp_path / "a.txt")
    assert (series.accession, series.title, series.platform) == ("GSE1", "A series", "GPL1")
    assert series.samples.loc["GSM1"].dropna().to_dict() == {
        "title": "one",
        "age": "61",
        "tissue": "normal",
        "title_ch1": "dose 1:2",
    }
    assert series.samples.loc["GSM2", ["tissue", "characteristics"]].tolist() == [
        "tumor",
        "a bare word",
    ]
    assert list(series.values.index) == ["007", "008"]
    np.testing.assert_equal(series.values.to_numpy(), [[1.5, np.nan], [2, 3]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(MATRIX.encode())[:-20], "damaged"),
        (gzip.compress(MATRIX[:-26].encode()), "cut off"),
        (gzip.compress(b"<html>"), "not a GEO series matrix"),
        (gzip.compress(MATRIX.replace("007\t1.5\tnull\n008\t2\t3\n", "").encode()), "no values"),
        (gzip.compress(MATRIX.replace("1.5", "high").encode()), "not a number"),
    ],
    ids=range(5),
)
def test_a_bad_matrix_is_refused(tmp_path, content, message):
    (tmp_path / "a.txt.gz").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_series_matrix(tmp_path / "a.txt.gz")


@pytest.mark.parametrize(
    ("column", "cells", "several"),
    [
        ("Gene Symbol", ["A", "A /// A", "A /// B", "---", "C"], 1),
        ("Gene symbol", ["A", "A", "A///B", "", "C"], 1),
        (
            "gene_assignment",
            ["N1 // A // a/b", "N2 // A // a /// N3 // B // b", "", "---", "N4 // C"],
            0,
        ),
    ],
)
def test_probes_are_averaged_by_gene_and_the_rest_counted(tmp_path, column, cells, several):
    rows = "".join(f"{k}\t{cell}\n" for k, cell in enumerate(cells))
    (tmp_path / "gpl.txt").write_text(f"#ID = probe\nID\t{column}\n{rows}!platform_table_end\n")
    values = pd.DataFrame({"s": [1.0, 3, 50, 60, 7, 80]}, list("012345"))
    genes, note = to_genes(values, read_platform(tmp_path / "gpl.txt"))
    assert genes["s"].to_dict() == {"A": 2, "C": 7}
    assert f"{3 - several} name no gene and {several} name several" in note


def test_every_scale_gives_the_same_log2_and_never_twice():
    logs = pd.DataFrame(np.random.default_rng(0).uniform(2, 15, (200, 4)))
    for values, scale in (2**logs - 1, None), (logs, None), (logs / np.log2(10), "log10"):
        np.testing.assert_allclose(to_log2(values, scale)[0], logs)
    for values, scale in (logs, "linear"), (logs, "log10"), (2**logs, "log2"), (logs / 3.32, None):
        with pytest.raises(InputError, match="The values run from"):
            to_log2(values, scale)


def test_a_probe_of_one_real_gene_is_kept_beside_minor_loci():
    cells = [
        "LOC100996668 /// ZEB1",
        "HSPA8 /// SNORD14C /// MIR21",
        "MIR1 /// MIR2",
        "MIR21",
        "A /// B /// LOC1",
    ]
    genes, _ = to_genes(pd.DataFrame({"s": [1.0, 2, 3, 4, 5]}), pd.Series(cells))
    assert genes["s"].to_dict() == {"ZEB1": 1, "HSPA8": 2, "MIR21": 4}


def test_a_series_gives_one_matrix_by_either_way_of_reading_it(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text(MATRIX.replace("1.5\tnull", "1023\t255").replace("2\t3\n", "15\t63\n"))
    (tmp_path / "GPL1.txt").write_text("ID\tGene Symbol\n007\tA\n008\tA /// LOC1\n")
    logs, _ = to_log2(read_series_matrix(path).values)
    fetched, _ = to_genes(logs, read_platform(tmp_path / "GPL1.txt"))
    assert list(read_files(path).expression["A"]) == list(fetched.loc["A"]) == [7, 7]
