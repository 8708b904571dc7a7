"""The makers' own files, which the project cannot ship. Set ONCOREPRO_TEST_DATA to run these."""

import gzip
import shutil

import numpy as np
import pandas as pd
import pytest

from oncorepro.data.affymetrix import read_arrays
from oncorepro.data.geo import read_series_matrix
from oncorepro.data.probes import read_platform
from oncorepro.data.read import read_cohort
from oncorepro.data.sources import cache, series

# The reference cohort has later symbols, and averages the rows that HGNC has since made one gene.
MERGED = dict(
    pair.split("=")
    for pair in """ARHGAP42=TMEM133 BMS1P1=BMS1P5 CC2D2B=C10orf131 CCDC162P=C6orf183
    CFAP47=CXorf22+CXorf30 DGCR5=DGCR9+DGCR10 DUSP15=C20orf57 EHMT1=EHMT1-IT1 FGF13=LINC00889
    HNRNPU=HNRNPU-AS1 LCOR=C10orf12 MACF1=KIAA0754 MIA2=CTAGE5 MICAL2=MICALCL MYO18A=TIAF1
    NEBL=C10orf113 NSUN6=ARL5B-AS1 RRM2=C2orf48 S1PR3=C9orf47 TMC6=TNRC6C-AS1 TTLL11=TTLL11-IT1
    ZFHX3=C16orf47""".split()  # noqa: SIM905
)


@pytest.fixture
def formats(real, downloads, monkeypatch):
    """The real files, put in the cache as a user with no network would."""
    monkeypatch.delenv("ONCOREPRO_CATALOGUE")
    for path in (real / "formats").glob("[gnx]*/*.*"):
        shutil.copyfile(path, downloads / path.name)
    return real / "formats"


def test_nci60_matches_an_independent_build(formats, real):
    ours, theirs = read_cohort(cache.fetch_cohort("NCI-60")), read_cohort(real / "cohorts/nci60")
    genes = ours.expression.columns.intersection(theirs.expression.columns)
    assert len(genes) > 20_000
    raw = ours.expression
    merged = {gene: raw[[gene, *old.split("+")]].mean(axis=1) for gene, old in MERGED.items()}
    np.testing.assert_allclose(raw.assign(**merged)[genes], theirs.expression[genes], atol=1e-3)
    pd.testing.assert_frame_equal(ours.samples, theirs.samples, check_like=True)


def test_gse15709_matches_an_independent_build(formats, real, downloads):
    table = pd.read_csv(
        formats / "geo/GPL570_probe_symbol.csv.gz", header=0, names=["ID", "Symbol"]
    )
    text = table.to_csv(sep="\t", index=False) + "!platform_table_end\n"
    (downloads / "GPL570.txt").write_text(text)
    ours = read_cohort(cache.fetch_cohort("GSE15709"))
    theirs = read_cohort(real / "cohorts/gse15709")
    assert ours.labels.equals(theirs.labels)
    assert ours.expression.corrwith(theirs.expression, axis=1).min() > 0.95


def test_series_and_platforms(formats):
    matrix = read_series_matrix(formats / "geo/GSE11440_series_matrix.txt.gz")
    assert matrix.values.shape == (54675, 6) and matrix.values.iloc[0, 0] == 366.9
    assert (
        matrix.samples["methotrexate sensitivity"].tolist() == ["sensitive"] * 3 + ["resistant"] * 3
    )
    table, annot = (read_platform(formats / "geo" / n) for n in ("GPL96.txt.gz", "GPL97.annot.gz"))
    assert (len(table), table["1053_at"]) == (22283, "RFC2")
    assert (len(annot), annot["200001_at"]) == (22645, "CAPNS1")


@pytest.mark.parametrize(
    ("accession", "pairs"), [("GSE19826", 12), ("GSE33335", 25), ("GSE66229", 98)]
)
def test_real_titles_give_the_pairs(formats, accession, pairs):
    labels = pd.read_csv(formats / f"geo/labels/{accession}.csv", index_col="sample")
    patients = series._patients(labels, cache.entry_for(accession)["patient"])
    assert (labels.groupby(patients)["tissue"].nunique() == 2).sum() == pairs


def test_rules_by_accession_give_the_known_labels_and_pairs(real):
    known = read_cohort(real / "cohorts/gse4183")
    ours = series._samples(known.samples[[]].assign(title=""), cache.entry_for("GSE4183"))
    assert ours["group"].equals(known.samples["group"])
    known = read_cohort(real / "cohorts/gse65801")
    patients = series._patients(known.samples.assign(sample=known.samples.index), "neighbours")
    assert (pd.factorize(patients)[0] == pd.factorize(known.patients)[0]).all()


@pytest.mark.parametrize("accession", ["GSE62254", "GSE15459"])
def test_clinical_sheets(formats, real, downloads, accession):
    sheet = pd.read_excel(formats / "geo/ACRG_clinical.xlsx")
    sheet.to_excel(downloads / "41467_2018_4179_MOESM5_ESM.xlsx", sheet_name="ACRG")
    known = read_cohort(real / "cohorts" / accession.lower()).samples
    rule = cache.entry_for(accession)["clinical"] | {"sha256": ""}
    ours = series._join_clinical(known[["group"]], rule)
    columns = ["os_months", "os_event", "age"]
    np.testing.assert_allclose(ours[columns], known[columns], atol=0.051)


def test_xena_phenotypes(formats, real, downloads):
    """The real tables, beside a matrix of one gene that holds every sample."""
    names = pd.read_csv(
        formats / "xena/TcgaTargetGTEX_phenotype.txt.gz", sep="\t", encoding="latin-1"
    )
    matrix = "\t".join(["", *names["sample"]]) + "\nENSG00000223972.5" + "\t1" * len(names) + "\n"
    path = downloads / "TCGA-GTEx-TARGET-gene-exp-counts.deseq2-normalized.log2.gz"
    path.write_bytes(gzip.compress(matrix.encode()))
    probemap = downloads / "gencode.v36.annotation.gtf.gene.probemap"
    probemap.rename(downloads / "gencode.v23.annotation.gene.probemap")
    entry = cache.entry_for("TOIL-COLON") | {"expect": {"tumor": 290, "normal": 349}}
    cohort = read_cohort(cache.save(cache.load("TOIL-COLON", entry), downloads / "cohort"))
    assert list(cohort.expression) == ["DDX11L1"]
    ours = cohort.with_survival().samples.set_index("patient")
    known = read_cohort(real / "cohorts/tcga-coad").with_survival().samples.set_index("patient")
    both = ours.index.intersection(known.index)
    assert len(both) > 270
    for column in ("stage", "sex", "age", "os_event"):
        assert (ours.loc[both, column] == known.loc[both, column]).mean() > 0.9


def test_text_and_command_console_arrays_agree(formats):
    cdf = formats / "affymetrix/text/Test3.CDF"
    text, console = (read_arrays(formats / "affymetrix" / kind, cdf) for kind in ("text", "calvin"))
    assert text.columns.nunique() == 345
    np.testing.assert_allclose(text, console, atol=0.06)
