import gzip
import re

import numpy as np
import pandas as pd
import pytest
import yaml

from oncorepro.data.knowledge import PATTERNS, Knowledge
from oncorepro.data.read import read_cohort
from oncorepro.data.sources import cache
from oncorepro.data.sources.gather import Gathering
from oncorepro.data.sources.xena import PATIENT_TABLES, read_blocks
from oncorepro.errors import InputError
from oncorepro.run.chapters import Chapter, chapter_names
from oncorepro.run.parameters import declared

CATALOGUE = yaml.safe_load(cache.CATALOGUE.read_text(encoding="utf-8"))


@pytest.mark.parametrize("accession", CATALOGUE["cohorts"])
def test_every_entry_becomes_the_cohort_that_was_served(server, stand_ins, accession):
    server.faults[f"{accession}_series_matrix.txt.gz"] = ["cut", "error page", 503]
    cohort = read_cohort(cache.fetch_cohort(accession))
    truth = stand_ins.truth["TOIL" if "TOIL" in accession else accession].loc[cohort.samples.index]
    assert cohort.accession == accession
    if cohort.scale == "counts":
        assert (cohort.expression[truth.columns] == (2**truth - 1).round()).all(axis=None)
    else:
        np.testing.assert_allclose(cohort.expression[truth.columns], truth, atol=0.01)
    if cohort.has("group") and (cohort.samples["group"] == "normal").any():
        means = cohort.log2()["ATP4A"].groupby(cohort.samples["group"]).mean()
        assert means["normal"] - means["tumor"] > 2
    if cohort.has("stage"):
        assert set(cohort.tumors().samples["stage"]) == {"I", "II", "III", "IV"}
        assert cohort.samples["stage"].count() == len(cohort.tumors())


def test_clinical_sheets_are_joined_by_key(server, stand_ins):
    for accession, sheet in {"GSE26901": "KUCM", "GSE13861": "YUHS"}.items():
        samples = read_cohort(cache.fetch_cohort(accession)).samples.set_index("patient")
        months = stand_ins.truth["sheets"][sheet].set_index("Patients_ID")["OS.m"]
        np.testing.assert_allclose(samples["os_months"], months[samples.index])
    pairs = read_cohort(cache.fetch_cohort("GSE66229")).samples
    months = stand_ins.truth["sheets"]["ACRG"]["OS.m"]
    np.testing.assert_allclose(pairs["os_months"], months[pairs["patient"].astype(int)])


def test_tcga_keeps_the_first_vial_of_the_primary_tumour(server):
    samples = read_cohort(cache.fetch_cohort("TCGA-READ")).samples
    assert samples.index.str[-3:].value_counts().to_dict() == {"01A": 166, "11A": 10}


def test_ids_of_one_symbol_are_summed_as_counts(server, stand_ins, downloads):
    name = "gencode.v36.annotation.gtf.gene.probemap"
    table = pd.read_csv(next(server.root.rglob(name)), sep="\t").replace("ESRRG", "ATP4A")
    table[:-2].to_csv(downloads / name, sep="\t", index=False)
    counts = cache.load("TCGA-READ", {"source": "gdc"}).expression
    served = (2 ** stand_ins.truth["TCGA-READ"].loc[counts.index] - 1).round()
    assert counts.shape[1] == len(table) - 3
    assert (counts["ATP4A"] == served["ATP4A"] + served["ESRRG"]).all()
    assert (counts["ATP4B"] == served["ATP4B"]).all()


def test_toil_tells_the_sources_apart(server):
    samples = read_cohort(cache.fetch_cohort("TOIL-COLON")).samples
    normals = samples[samples["group"] == "normal"]
    assert normals["source"].value_counts().to_dict() == {"GTEx": 307, "TCGA": 41}
    assert samples["bmi"].notna().equals(samples["source"] == "TCGA")


@pytest.mark.parametrize("rule", ["expect", "at_least"])
def test_near_counts_make_a_part_and_far_ones_are_refused(server, tmp_path, rule):
    entry = CATALOGUE["cohorts"]["GSE54129"]
    assert not cache.load("GSE54129", entry).partial
    near = cache.load("GSE54129", entry | {rule: {"tumor": 115}})
    stored = read_cohort(cache.save(near, tmp_path / "near"))
    assert stored.partial and re.search("tumor 111, (not|under) 115", stored.note)
    with pytest.raises(InputError, match="tumor 111, (not|under) 130"):
        cache.load("GSE54129", entry | {rule: {"tumor": 130}})


def test_coded_outcomes_are_read_and_an_unknown_word_is_refused(server, stand_ins):
    samples = read_cohort(cache.fetch_cohort("GSE17536")).samples
    truth = stand_ins.truth["moffitt"]
    np.testing.assert_allclose(samples[["os_months", "os_event"]], truth[["months", "event"]])
    np.testing.assert_allclose(samples["rfs_event"], truth["event"].where(truth["stage"] < 3))
    entry = CATALOGUE["cohorts"]["GSE17536"] | {"codes": {"os_event": {"death": 1}}}
    with pytest.raises(InputError, match="should be death, not no death"):
        cache.load("GSE17536", entry)


@pytest.mark.parametrize("column", [*PATIENT_TABLES["clinical"], "OS.time", "OS", "weight"])
def test_a_renamed_xena_column_is_refused(server, column):
    for pattern in ("TCGA-COAD.*.tsv.gz", "COAD_clinicalMatrix"):
        for path in server.root.rglob(pattern):
            text = pd.read_csv(path, sep="\t").rename(columns={column: "x"}).to_csv(sep="\t")
            pack = gzip.compress if path.suffix == ".gz" else bytes
            server.faults[path.name] = [pack(text.encode())]
    with pytest.raises(InputError, match=f"no values under `{column}`"):
        cache.fetch_cohort("TOIL-COLON")


@pytest.mark.parametrize(
    ("faults", "table"),
    [
        ({}, "GPL570.annot.gz"),
        ({"GPL570.annot.gz": [404]}, "GPL570.soft"),
        ({"GPL570.annot.gz": [404], "GPL570_family.soft.gz": ["error page"] * 3}, "GPL570.txt"),
    ],
)
def test_platform_tables_come_from_the_ftp_host_first(server, downloads, faults, table):
    server.faults = faults
    assert f"symbols are from {table}" in read_cohort(cache.fetch_cohort("GSE19826")).note
    assert b"^SAMPLE" not in (downloads / table).read_bytes()


def test_a_cohort_is_made_again_only_when_its_entry_changes(server, tmp_path, monkeypatch):
    (cache.fetch_cohort("GSE19826") / "mark").touch()
    assert (cache.fetch_cohort("GSE19826") / "mark").exists()
    edited = cache.catalogue()
    edited["cohorts"]["GSE19826"]["title"] = "Edited"
    (tmp_path / "edited.yml").write_text(yaml.safe_dump(edited))
    monkeypatch.setenv("ONCOREPRO_CATALOGUE", str(tmp_path / "edited.yml"))
    assert read_cohort(cache.fetch_cohort("GSE19826")).title == "Edited"
    assert len(server.requests) == 2


def test_a_book_fetches_only_what_its_chapters_need_and_survives_a_move(server, tmp_path):
    gathering = Gathering()
    gathering.write(gathering.book(["cisplatin-resistance"]))
    root = (tmp_path / "cache").rename(tmp_path / "moved")
    book = yaml.safe_load((root / "book.yml").read_text())
    assert {p.name for p in (root / "cohorts").iterdir() if p.is_dir()} == {"nci-60", "gse15709"}
    assert len(read_cohort(root / book["chapters"]["cisplatin-resistance"]["discovery"][0])) == 59
    knowledge = Knowledge(root / book["knowledge"])
    assert knowledge.has("trrust", "mircancer") and not knowledge.has("string")


def test_the_fetched_knowledge_is_readable(server, tmp_path):
    Gathering().knowledge()
    knowledge = Knowledge(tmp_path / "cache" / "knowledge")
    assert {kind for kind in PATTERNS if not knowledge.has(kind)} == {"platinum", "stable_genes"}
    assert len(knowledge.gene_sets("go_bp")) == 20
    assert set(knowledge.hpa_normal["tissue"]) == {"stomach 1"}
    assert set(knowledge.hpa_cancer["cancer"]) == {"stomach cancer"}
    assert knowledge.string["combined_score"].min() >= 400
    assert len(knowledge.trrust) and len(knowledge.mircancer)
    links = next(server.root.rglob("9606.protein.links*"))
    served = pd.read_csv(links, sep=" ").query("combined_score >= 400 and protein1 != protein2")
    assert len(knowledge.string) == len(served) / 2


@pytest.mark.parametrize("name", sorted(set(chapter_names()) - {"signature-census"}))
def test_each_chapter_takes_what_the_catalogue_gives(name):
    plan = CATALOGUE["chapters"][name]
    assert "discovery" in plan["cohorts"]
    assert {*plan["cohorts"], *plan.get("parameters", {})} <= set(declared(Chapter(name).notebooks))


@pytest.mark.parametrize("corner", ["sample\t", "\t", ""])
def test_the_id_column_is_taken_by_position(tmp_path, corner):
    path = tmp_path / "matrix.gz"
    path.write_bytes(gzip.compress(f"{corner}a\tb\tc\ng1\t1\t2\t3\ng2\tNA\t5\t6\n".encode()))
    expected = pd.DataFrame({"c": [3, 6], "a": [1, np.nan]}, ["g1", "g2"])
    pd.testing.assert_frame_equal(pd.concat(read_blocks(path, ["c", "a"])), expected)


def test_a_ragged_matrix_is_refused(tmp_path):
    path = tmp_path / "matrix.gz"
    path.write_bytes(gzip.compress(b"id\ta\tb\ng1\t1\t2\ng2\t5\n"))
    with pytest.raises(InputError, match="another length"):
        list(read_blocks(path, ["a"]))
