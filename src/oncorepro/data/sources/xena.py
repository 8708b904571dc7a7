"""Cohorts from UCSC Xena: TCGA counts from the GDC hub, and TCGA with GTEx from the Toil hub."""

import gzip
import io
from collections.abc import Generator, Iterable
from contextlib import closing
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from oncorepro.cohort import Cohort
from oncorepro.data.sources.download import Unusable, blaming, download
from oncorepro.data.sources.side_tables import side_table
from oncorepro.errors import InputError, some
from oncorepro.progress import progress

GDC = "https://gdc-hub.s3.us-east-1.amazonaws.com/download/"
TOIL = "https://toil-xena-hub.s3.us-east-1.amazonaws.com/download/"
PATIENT_TABLES = {
    "clinical": {
        "ajcc_pathologic_stage.diagnoses": "stage",
        "age_at_index.demographic": "age",
        "gender.demographic": "sex",
        "race.demographic": "race",
    },
    "survival": {"OS.time": "os_days", "OS": "os_event"},
}
# The sample-type code of a TCGA barcode: primary tumour, primary blood cancer, normal tissue.
GROUPS = {"01": "tumor", "03": "tumor", "11": "normal"}


def load_gdc(project: str, entry: dict[str, Any]) -> Cohort:
    """Counts of one primary tumour and at most one normal for each patient: the first vial."""
    patients, absent = _patients(project, entry)
    symbols = _symbols(f"{GDC}gencode.v36.annotation.gtf.gene.probemap")
    path = download(f"{GDC}{project}.star_counts.tsv.gz")
    with blaming(path):
        names = pd.Index(sorted(_header(path)[1:]), name="sample")
        barcodes = names.to_series()
        samples = pd.DataFrame({"patient": _barcodes(barcodes), "group": barcodes.str[13:15]})
        samples = samples.assign(group=samples["group"].map(GROUPS)).dropna().drop_duplicates()
        values, genes = _by_symbol(path, samples.index, symbols)
    counts = pd.DataFrame(values.round(out=values).T, samples.index, genes, copy=False)
    note = (
        f"GDC STAR counts, GENCODE v36, recovered from Xena's log2(count + 1). {len(samples)} of "
        f"{len(names)} samples: one primary tumour and at most one normal for each patient.{absent}"
    )
    return Cohort(project, counts, _join(samples, patients), "counts", project, project, note=note)


def load_toil(accession: str, entry: dict[str, Any]) -> Cohort:
    """Every TCGA and GTEx sample of one primary site."""
    patients, absent = _patients(entry["project"], entry)
    samples = _toil_samples(entry["site"])
    symbols = _symbols(f"{TOIL}probeMap%2Fgencode.v23.annotation.gene.probemap")
    path = download(f"{TOIL}TCGA-GTEx-TARGET-gene-exp-counts.deseq2-normalized.log2.gz")
    with blaming(path):
        samples = samples[samples.index.isin(_header(path))]
        values, genes = _by_symbol(path, samples.index, symbols)
    values += 1
    logged = pd.DataFrame(np.log2(values, out=values).T, samples.index, genes, copy=False)
    note = (
        "Toil RSEM counts, GENCODE v23, as log2(x + 1). Xena normalised all samples together "
        "with DESeq2, without labels. The GTEx normals come from other donors and another study."
    )
    samples = _join(samples, patients)
    return Cohort(accession, logged, samples, "log2", accession, accession, note=note + absent)


def _toil_samples(site: str) -> pd.DataFrame:
    path = download(f"{TOIL}TcgaTargetGTEX_phenotype.txt.gz")
    with blaming(path):
        table = _table(path, ["sample", "_primary_site", "_sample_type", "_study"])
        table = table[table["_primary_site"] == site].set_index("sample").sort_index()
        normal = table["_sample_type"].str.contains("Normal")
        if not normal.any():
            raise InputError(f"It has no normal sample whose `_primary_site` is {site}.")
    columns = {
        "patient": table.index.str.extract(r"^(GTEX-\w+|TCGA-\w+-\w+)", expand=False),
        "group": np.where(normal, "normal", "tumor"),
        "source": table["_study"].replace("GTEX", "GTEx"),
        "sample_type": table["_sample_type"],
    }
    return pd.DataFrame(columns, table.index)


def read_blocks(path: Path, samples: Iterable[str]) -> Generator[pd.DataFrame, None, None]:
    """These columns of a gzipped matrix, some rows at a time. One whole line is in memory."""
    names = list(samples)
    header = _header(path)
    position = {name: k for k, name in enumerate(header)}
    pick = itemgetter(0, *(position[name] for name in names))

    def narrow(line: bytes) -> bytes:
        fields = line.rstrip(b"\r\n").split(b"\t")
        if len(fields) != len(header):
            raise InputError(f"{path.name} has a row of another length.")
        return b"\t".join(pick(fields))

    with io.BufferedReader(gzip.open(path), 1 << 20) as file:
        file.readline()
        lines = map(narrow, progress(file, path.name, unit=" genes"))
        while text := b"\n".join(islice(lines, 2000)):
            block = pd.read_csv(io.BytesIO(text), sep="\t", header=None, index_col=0)
            yield block.set_axis(names, axis=1).rename_axis(None)


def _header(path: Path) -> list[str]:
    """The name of each column. That of the ids, which R leaves out, is left empty."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        names = file.readline().rstrip("\n").split("\t")
        return ["", *names[-file.readline().count("\t") :]]


def _table(path: Path, needed: Iterable[str]) -> pd.DataFrame:
    encoding = "latin-1"  # The Toil phenotypes need it, and the columns used elsewhere are ASCII.
    table = pd.read_csv(path, sep="\t", encoding=encoding, low_memory=False)
    for name in needed:
        if name not in table or table[name].isna().all():
            raise Unusable(path, f"It has no values under `{name}`. It has {some(table, 8)}.")
    return table


def _symbols(probemap: str) -> pd.Series:
    path = download(probemap)
    with blaming(path):
        return _table(path, ["id", "gene"]).dropna(subset="gene").groupby("id")["gene"].first()


def _by_symbol(path: Path, samples: pd.Index, symbols: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Genes by samples, with log2(x + 1) undone and the ids of one symbol summed; and the genes.

    Each block goes straight into one array, so the matrix is held once.
    """
    if samples.empty:
        raise InputError("It holds none of the samples that were asked for.")
    values = np.empty((symbols.nunique(), len(samples)))
    rows: dict[str, int] = {}
    known = []
    with closing(read_blocks(path, samples)) as blocks:  # Windows cannot move an open file.
        for block in blocks:
            genes = block.index.map(symbols)
            known.append(genes.notna())
            linear = np.exp2(block.to_numpy(float)[genes.notna()]) - 1
            for gene, row in zip(genes.dropna(), linear, strict=True):
                if gene in rows:
                    both = np.array([values[rows[gene]], row])
                    row = np.where(np.isnan(both).all(axis=0), np.nan, np.nansum(both, axis=0))
                values[rows.setdefault(gene, len(rows))] = row
    if np.concatenate(known).mean() < 0.9:
        raise InputError("Over a tenth of its ids are not in Xena's map of genes.")
    return values[: len(rows)], list(rows)


def _patients(project: str, entry: dict[str, Any]) -> tuple[pd.DataFrame, str]:
    """Clinical data, survival and body size by patient; and a note of what the project lacks.

    A catalogued project must have every column. Another may have no stage, as gliomas do not.
    """
    without = entry.get("without", [])
    tables = [pd.DataFrame(index=pd.Index([], dtype=object))]
    absent = []
    for kind, names in PATIENT_TABLES.items():
        if kind in without:
            continue
        with side_table(kind):
            path = download(f"{GDC}{project}.{kind}.tsv.gz")
            with blaming(path):
                strict = kind == "survival" or "title" in entry
                table = _table(path, ["sample", *names] if strict else ["sample"])
                absent += [f"`{name}`" for name in names if name not in table]
                columns = table.filter(list(names)).rename(columns=names)
                columns = columns.mask(columns.isin(["not reported", "Not Reported", "Unknown"]))
                tables.append(columns.groupby(_barcodes(table["sample"])).first())
    if "body_size" in entry and "body_size" not in without:
        with side_table("body_size"):
            path = download(entry["body_size"])
            with blaming(path):
                sizes = _table(path, ["sampleID", "weight", "height"])
                bmi = (sizes["weight"] / (sizes["height"] / 100) ** 2).round(2)
                tables.append(bmi.groupby(_barcodes(sizes["sampleID"])).first().to_frame("bmi"))
    note = f" The clinical table has no {' and no '.join(absent)}." if absent else ""
    return pd.concat(tables, axis=1), note


def _barcodes(samples: pd.Series) -> pd.Series:
    if not samples.str.match(r"TCGA-\w\w-\w{4}").any():
        raise InputError(f"Its samples have no TCGA barcodes, but {some(samples, 3)}.")
    return samples.str[:12]


def _join(samples: pd.DataFrame, patients: pd.DataFrame) -> pd.DataFrame:
    """Give each sample its patient's values. Only a tumour has a stage."""
    if len(patients) and not samples["patient"].isin(patients.index).any():
        raise InputError("No patient of the matrix is in the clinical or survival table.")
    samples = samples.join(patients, on="patient")
    if "stage" in samples:
        samples["stage"] = samples["stage"].where(samples["group"] == "tumor")
    return samples
