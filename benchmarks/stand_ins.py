"""Made-up data in the makers' formats, under the makers' addresses, for every catalogue entry.

Sample counts are the real ones. So are the numbers of probes and genes, divided by `shrink`.
Addresses and field spellings are stated here apart from the catalogue, so that they test it.
"""

import gzip
import hashlib
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from oncorepro.data.sources.cache import CATALOGUE

GASTRIC = ["ATP4A", "ATP4B", "ESRRG"]
REFERENCE = ["B2M", "EEF1A1", "RPS19"]
CISPLATIN = ["SLFN11", "PTGER3", "YWHAH", "CTNNB1", "ANKRD50", "EDNRB", "ACSL6", "IFNG"]
COLON = """TRIB3 STMN4 FAM135B TOP2A UBE2C GRIN2D KRT80 SPTBN2 INHBA SALL4 SERPINB5 TMEM206 TOMM34
NOTUM WDR43""".split()  # noqa: SIM905
NAMED = GASTRIC + REFERENCE + CISPLATIN + COLON + ["FOXA1"]
# Probes and genes. The genes of a smaller platform are the first of a larger one's.
PLATFORMS = {
    "GPL570": (54675, 20862),
    "GPL96": (22283, 11181),
    "GPL5175": (22011, 17000),
    "GPL6947": (48803, 19236),
    "GPL6884": (48803, 19236),
    "GPL14550": (42545, 20000),
    "GPL15207": (49395, 19000),
}
ANNOTATED = ("GPL570", "GPL96", "GPL6884", "GPL6947")
WORKBOOK = (
    "media.springernature.com/original/springer-static/esm/art:10.1038/s41467-018-04179-8/"
    "MediaObjects/41467_2018_4179_MOESM5_ESM.xlsx"
)
GDC = "gdc-hub.s3.us-east-1.amazonaws.com/download"
TOIL = "toil-xena-hub.s3.us-east-1.amazonaws.com/download"
STAGES = np.array(["I", "II", "III", "IV"])
DEPOSITED = {
    "log2": lambda x: f"{x:.3f}",
    "log10": lambda x: f"{x / np.log2(10):.5f}",
    "linear": lambda x: f"{2**x - 1:.2f}",
    "counts": lambda x: f"{np.log2(round(2**x - 1) + 1):.8g}",
}


@cache
def spellings(scale):
    return np.array([f"\t{DEPOSITED[scale](k / 200)}" for k in range(4001)], "S")


def lines(names, values, scale):
    """Rows of log2 values as text on `scale`, by table look-up, which is fast enough for Toil."""
    for name, row in zip(names, values, strict=True):
        cells = spellings(scale)[np.rint(row * 200).astype(int)]
        yield name.encode() + cells.tobytes().replace(b"\0", b"")


class StandIns:
    """Writes the files under `root`. `truth` holds the log2 values of some genes, by cohort."""

    def __init__(self, root: Path, shrink: int = 1):
        self.root, self.shrink, self.full, self.truth = root, shrink, shrink == 1, {}
        self.rng = rng = np.random.default_rng(0)
        total = self.size(60660)
        self.genes = np.array(NAMED + [f"GENE{k}" for k in range(len(NAMED), total)])
        self.coding = self.size(20862)
        coding = np.arange(total) < self.coding
        self.base = np.where(coding, rng.uniform(5, 11, total), rng.normal(-2, 3, total))
        self.module = np.minimum(rng.geometric(0.18, total) - 1, 13)
        self.loading = rng.uniform(0.3, 0.9, total) * (rng.random(total) < 0.6) * coding
        self.noise = np.full(total, 0.6)
        shares = {"tumor": 0.1, "risk": 0.01, "stage": 0.005, "resistance": 0.005}
        self.effects = {
            trait: rng.normal(0, 0.6, total) * (rng.random(total) < share) * coding
            for trait, share in shares.items()
        }
        gastric, reference, cisplatin, colon = (
            np.isin(self.genes, genes) for genes in (GASTRIC, REFERENCE, CISPLATIN, COLON)
        )
        self.module[gastric], self.loading[gastric], self.base[gastric] = 0, 1.6, 12
        self.base[reference], self.loading[reference], self.noise[reference] = 14, 0, 0.15
        self.effects["tumor"][gastric], self.effects["tumor"][colon] = -1, 2
        self.effects["resistance"][cisplatin], self.loading[cisplatin | colon] = 1, 0

    def size(self, real):
        return real if self.full else 40 + real // self.shrink

    def file(self, address):
        path = self.root / address.replace(":", "%3A")  # Windows allows no colon in a name.
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def write(self, address, *parts):
        path = self.file(address)
        with gzip.open(path, "wb", 1) if path.suffix == ".gz" else path.open("wb") as file:
            for part in parts:
                for line in [part.encode()] if isinstance(part, str) else part:
                    file.write(line + b"\n")

    def table(self, address, columns, **options):
        pd.DataFrame(columns).to_csv(self.file(address), **{"sep": "\t", "index": False} | options)

    def expression(self, name, samples, genes, **traits):
        """Genes by samples in log2: modules, a batch shift, and the effect of each trait."""
        factors = self.rng.normal(size=(14, len(samples)))
        factors[:2] += np.outer([-2, 1.5], traits.get("tumor", np.zeros(len(samples))))
        values = self.rng.standard_normal((genes, len(samples)), "f4") * self.noise[:genes, None]
        values += self.loading[:genes, None] * factors[self.module[:genes]]
        values += (self.base + self.rng.normal(0, self.noise / 2))[:genes, None]
        for trait, levels in traits.items():
            values += np.outer(self.effects[trait][:genes], levels)
        values = np.rint(values.clip(0, 20) * 200) / 200
        self.truth[name] = pd.DataFrame(values[: len(NAMED)].T.copy(), samples, NAMED)
        return values

    def clinic(self, n, deaths):
        """Patients whose stage and survival follow a hidden risk."""
        risk = self.rng.normal(size=n)
        stage = np.digitize(risk + self.rng.normal(size=n), [-0.8, 0.3, 1.7])
        death, seen = self.rng.exponential(60 / np.exp(risk)), self.rng.uniform(40, 130, n)
        event = (death / seen).argsort().argsort() < deaths
        months = np.minimum(death, seen).round(2) + 0.1
        age, sex = self.rng.integers(35, 85, n), self.rng.choice(["M", "F"], n)
        columns = {"risk": risk, "stage": stage, "months": months, "event": 1 * event}
        return pd.DataFrame(columns | {"age": age, "sex": sex})

    def probe_genes(self, platform):
        probes, genes = map(self.size, PLATFORMS[platform])
        return np.arange(probes) % genes

    def platforms(self):
        for platform in PLATFORMS:
            symbols = [*self.genes[self.probe_genes(platform)], "", "ATP4A /// ATP4B"]
            column = {"GPL6947": "Symbol", "GPL6884": "Symbol", "GPL14550": "GENE_SYMBOL"}
            if platform == "GPL5175":
                symbols = [
                    f"NM_1 // {s} // a gene // 1p1 // 7 /// X_2 // {s}P // a" for s in symbols
                ]
                symbols[-2:], column[platform] = ["---", ""], "gene_assignment"
            begin = f"^PLATFORM = {platform}\n#ID = probe\n!platform_table_begin"
            header = f"ID\tDescription\t{column.get(platform, 'Gene Symbol')}"
            rows = [f'{2000 + k}\t5" end\t{s}' for k, s in enumerate(symbols)]
            rows.append("!platform_table_end")
            self.write(f"www.ncbi.nlm.nih.gov/geo/query/acc.cgi/{platform}", begin, header, *rows)
            folder = f"ftp.ncbi.nlm.nih.gov/geo/platforms/GPL{platform[3:-3]}nnn/{platform}"
            family = f"{folder}/soft/{platform}_family.soft.gz"
            self.write(family, begin, header, *rows, "^SAMPLE = GSM1\nID_REF\tVALUE\n2000\t1")
            if platform in ANNOTATED:
                header = "ID\tGene title\tGene symbol"
                self.write(f"{folder}/annot/{platform}.annot.gz", begin, header, *rows)

    def series(self, name, platform, scale, first, titles, kinds, source="tissue", **traits):
        """A series matrix. Every other sample has its characteristics in the other order."""
        accession, n = name.split("-")[0], len(titles)
        samples = [f"GSM{first + k}" for k in range(n)]
        genes = self.probe_genes(platform)
        values = self.expression(accession, samples, genes.max() + 1, **traits)[[*genes, 9, 9]]
        pairs = [(*kind.split("|"), "lab: one")[:: (-1) ** k] for k, kind in enumerate(kinds)]
        header = [
            ("!Series_title", [f"Stand-in for {accession}"]),
            ("!Series_geo_accession", [accession]),
            ("!Sample_title", titles),
            ("!Sample_geo_accession", samples),
            ("!Sample_source_name_ch1", [source] * n if isinstance(source, str) else source),
            *(("!Sample_characteristics_ch1", row) for row in zip(*pairs, strict=True)),
            ("!Sample_platform_id", [platform] * n),
            ("!series_matrix_table_begin", []),
            ('"ID_REF"', samples),
        ]
        self.write(
            f"ftp.ncbi.nlm.nih.gov/geo/series/{accession[:-3]}nnn/{accession}/matrix/"
            f"{name}_series_matrix.txt.gz",
            *("\t".join([key, *(f'"{cell}"' for cell in cells)]) for key, cells in header),
            lines((f'"{2000 + k}"' for k in range(len(values))), values, scale),
            "!series_matrix_table_end",
        )
        return samples

    def two_groups(self, name, platform, scale, first, rows):
        """`rows` holds each sample's title, characteristic, source, and whether it is a tumour."""
        titles, kinds, sources, tumor = zip(*rows, strict=True)
        self.series(name, platform, scale, first, titles, kinds, sources, tumor=np.array(tumor))

    def diagnosis_series(self):
        def pairs(n, tumor, normal, order=(0, 1)):
            return [
                (*(text.format(k + 1) for text in (normal, tumor)[t].split("|")), t)
                for k in range(n)
                for t in order
            ]

        rows = pairs(
            12,
            "CB2008210-{}T|tissue type: gastric cancer tissue|stomach",
            "CB2008210-{}N|tissue type: noncancer tissue|stomach",
        )
        rows += [
            (f"CB2008210-{k}C", "tissue type: normal gastric tissue", "", 0) for k in (3, 5, 9)
        ]
        self.two_groups("GSE19826", "GPL570", "linear", 495051, rows)
        rows = pairs(
            80,
            "tumor tissue from gastric cancer patient {}|tissue: gastric cancer tissue|stomach",
            "control from gastric cancer patient {}|tissue: normal gastric tissue|stomach",
        )
        self.two_groups("GSE27342", "GPL5175", "linear", 675900, rows)
        rows = pairs(134, "TYB{:04}T|site: cardia|tumor tissue", "TYB{:04}N|site: cardia|adjacent")
        self.two_groups("GSE29272", "GPL96", "log2", 723464, rows)
        rows = [(f"normal_{k}", "tissue: normal", "", 0) for k in range(21)]
        rows += [(f"tumor_{k}", "tissue: gastric cancer tumor", "", 1) for k in range(111)]
        self.two_groups("GSE54129", "GPL570", "log2", 1308392, rows)
        rows = pairs(
            25,
            "Gastric cancer tissue sample [{}T]|organ: stomach|",
            "Matched adjacent noncancerous tissue sample [{}N]|organ: stomach|",
        )
        self.two_groups("GSE33335", "GPL5175", "log2", 824327, rows)
        rows = pairs(32, "a|tissue: gastric tumor|", "a|tissue: normal gastric tissue|")
        self.two_groups("GSE65801", "GPL14550", "log2", 1606492, rows)
        rows = pairs(10, "a|b|gastric adenocarcinoma", "a|b|gastric mucosa", order=(1, 0))
        self.two_groups("GSE79973", "GPL570", "log2", 2109532, rows)
        rows = [("a", "b", "human gastric tumor", 1)] * 15
        rows += [("a", "b", "human normal stomach tissue", 0)] * 15
        self.two_groups("GSE118916", "GPL15207", "log2", 3351220, rows)
        rows = [("a", "b", "", int(23 <= k < 38)) for k in range(53)]
        self.two_groups("GSE4183", "GPL570", "linear", 95473, rows)

    def survival_series(self):
        def tumors(name, platform, scale, first, titles, deaths, kinds=None):
            n = len(titles)
            table = self.clinic(n, deaths)
            kinds = kinds or ["tissue: Gastric tumor"] * n
            samples = self.series(name, platform, scale, first, titles, kinds, risk=table["risk"])
            return table.assign(sample=samples)

        def sheet(table, **columns):
            return pd.DataFrame({new: table[old] for old, new in columns.items()})

        def korean(table, ids, stage):
            table = table.assign(id=ids, stage=table["stage"] + 1)[::-1]
            names = {"months": "OS.m", "event": "Death (1=yes, 0=no)", "stage": stage}
            return sheet(table, id="Patients_ID", sex="Sex", age="Age", **names)

        titles = [f"T{k}" for k in range(300)]
        acrg = tumors("GSE62254", "GPL570", "log10", 1523727, titles, 152)
        rows = [(title, "tissue: Gastric tumor", "", 1) for title in titles]
        rows += [(f"N{k}", "tissue: normal gastric tissue", "", 0) for k in range(202, 302)]
        self.two_groups("GSE66229", "GPL570", "log10", 1523727, rows)
        titles = [f"Gastric cancer KS_{k:03}_T" for k in range(109)]
        kucm = tumors("GSE26901", "GPL6947", "log2", 662500, titles, 55)
        titles = [f"Gastric tissue YG{k:03}{'V3' * (k % 2)}_T" for k in range(90)]
        kinds = ["gastric adenocarcinoma"] * 65 + ["normal surrounding tissue"] * 19 + ["GIST"] * 6
        yuhs = tumors("GSE13861", "GPL6884", "log2", 348600, titles, 40, kinds)[:65]
        acrg["stage"] = STAGES[acrg["stage"]]
        names = {"months": "OS.m", "event": "Death", "stage": "Stage", "age": "age", "sex": "sex"}
        sheets = {
            "YUHS": korean(yuhs, [f"YG{k:03}" for k in range(65)], "AJCC6"),
            "KUCM": korean(kucm, [f"KS{k:03}" for k in range(109)], "AJCC.stage"),
            "ACRG": sheet(acrg, sample="GEO_ID", **names),
        }
        self.truth["sheets"] = sheets
        with pd.ExcelWriter(self.file(WORKBOOK)) as workbook:
            for name, table in sheets.items():
                table.to_excel(workbook, sheet_name=name, index=False)
        table = tumors("GSE15459", "GPL570", "linear", 387788, ["GC"] * 200, 99)
        table = table.drop(table.groupby("event").head(4).index)
        table = table.assign(stage=table["stage"] + 1)
        names = {"months": "Overall.Survival (Months)**", "event": "Outcome (1=dead)"}
        names |= {"stage": "Stage", "age": "Age_at_surgery", "sex": "Gender"}
        table = sheet(table, sample="GSM ID", **names)
        table = pd.concat([table, pd.DataFrame({"GSM ID": ["** A footnote"]})])
        address = "ftp.ncbi.nlm.nih.gov/geo/series/GSE15nnn/GSE15459/suppl/GSE15459_outcome.xls"
        with self.file(address).open("wb") as file:  # pandas writes only the later Excel format.
            table.to_excel(file, engine="openpyxl", index=False)

    def colon_series(self):
        table = self.truth["moffitt"] = self.clinic(177, 73)
        kinds = []
        for row in table.itertuples():
            negation = "" if row.event else "no "
            relapse = "NA" if row.stage == 3 else f"{negation}recurrence"
            kinds.append(
                f"age: {row.age}|gender: {'male' if row.sex == 'M' else 'female'}"
                f"|ajcc_stage: {row.stage + 1}"
                f"|overall_event (death from any cause): {negation}death"
                f"|dfs_event (disease free survival; cancer recurrence): {relapse}"
                f"|overall survival follow-up time: {row.months}|dfs_time: {row.months / 2}"
            )
        self.series("GSE17536", "GPL570", "log2", 437093, ["MCC"] * 177, kinds, risk=table["risk"])

    def cell_lines(self):
        """GSE15709 and NCI-60. Returns the catalogue, with the checksums of these files."""
        kinds = ["cell line: parental A2780"] * 5 + ["cell line: Round5 A2780"] * 5
        levels = np.repeat([-1, 1], 5)
        self.series("GSE15709-GPL570", "GPL570", "linear", 385721, kinds, kinds, resistance=levels)
        self.write("ftp.ncbi.nlm.nih.gov/geo/series/GSE15nnn/GSE15709/matrix/"
                   "GSE15709-GPL8341_series_matrix.txt.gz")  # fmt: skip
        catalogue = yaml.safe_load(CATALOGUE.read_text(encoding="utf-8"))
        entry = catalogue["cohorts"]["NCI-60"]
        files = [*entry["expression"], entry["response"]]
        paths = [self.file(file["url"].split("://")[1]) for file in files]
        names, levels = [f"LINE_{k}" for k in range(60)], self.rng.normal(size=60)
        values = self.expression("NCI-60", names, self.size(23059), resistance=levels)
        table = pd.DataFrame(values, self.genes[: len(values)], names).assign(LINE_7=np.nan)
        table[::2].to_csv(paths[0], index_label="Gene")
        table[1::2].to_csv(paths[1], index_label="Gene")
        tissues = ["Breast", "Colon", "Leukemia", "Melanoma", "Non-Small Cell Lung", "Ovarian"]
        response = {"NSC": 119875, "PANEL": tissues * 10, "NLOGGI50": 4.8 - 0.3 * levels}
        response = pd.DataFrame(response | {"CELL": [f"Line-{k}/ATCC" for k in range(60)]})
        pd.concat([response.assign(NSC=752, NLOGGI50=6), response]).to_csv(paths[2])
        for file, path in zip(files, paths, strict=True):
            file["sha256"] = hashlib.sha256(path.read_bytes()).hexdigest()
        return catalogue

    def project(self, name, tumors, normals):
        """A TCGA project's clinical files. Returns a row for each sample."""
        table = self.clinic(tumors, tumors // 3)
        table["patient"] = [f"TCGA-{name[:2]}-{k:04}" for k in range(tumors)]
        codes = ["01A"] * tumors + ["11A"] * normals + ["01B", "02A"]
        table = pd.concat([table, table[:normals], table[:2]], ignore_index=True)
        table["sample"] = table["patient"] + "-" + codes
        table["tumor"] = 1 * (np.array(codes) != "11A")
        stages = np.array(["Stage IA", "Stage IIB", "Stage III", "Stage IV"])
        races = np.array(["white", "asian", "black or african american", "not reported"])
        clinical = {
            "sample": table["sample"],
            "ajcc_pathologic_stage.diagnoses": stages[table["stage"]],
            "age_at_index.demographic": table["age"] * 1.0,
            "gender.demographic": table["sex"].map({"M": "male", "F": "female"}),
            "race.demographic": races[table["age"] % 4],
        }
        self.table(f"{GDC}/TCGA-{name}.clinical.tsv.gz", clinical)
        days = (table["months"] * 30.4375).round()
        survival = {"sample": table["sample"], "OS.time": days, "OS": table["event"]}
        self.table(f"{GDC}/TCGA-{name}.survival.tsv.gz", survival | {"_PATIENT": table["patient"]})
        return table

    def xena(self):
        ids = [f"ENSG{k:011}.{k % 9 + 1}" for k in range(len(self.genes))]
        for address in (
            f"{GDC}/gencode.v36.annotation.gtf",
            f"{TOIL}/probeMap/gencode.v23.annotation",
        ):
            self.table(f"{address}.gene.probemap", {"id": ids, "gene": self.genes, "chrom": "chr1"})
        sizes = {"LUAD": (516, 59), "STAD": (412, 36), "READ": (166, 10), "COAD": (288, 41)}
        projects = {name: self.project(name, *counts) for name, counts in sizes.items()}
        for name in ("LUAD", "STAD", "READ"):
            table = projects[name]
            traits = {t: table[t] * table["tumor"] for t in ("tumor", "risk", "stage")}
            values = self.expression(f"TCGA-{name}", table["sample"], len(ids), **traits)
            header = "\t".join(["Ensembl_ID", *table["sample"]])
            self.write(
                f"{GDC}/TCGA-{name}.star_counts.tsv.gz", header, lines(ids, values, "counts")
            )
        self.toil(ids[: self.size(60498)], projects)

    def toil(self, ids, projects):
        sites = []
        for site, name, donors in ("Colon", "COAD", 307), ("Stomach", "STAD", 174):
            table = projects[name].assign(_study="TCGA", sample=lambda t: t["sample"].str[:15])
            gtex = [f"GTEX-{site[0]}{k // 2:04}-{k:04}-SM-5KLZ5" for k in range(donors)]
            gtex = pd.DataFrame({"sample": gtex, "_study": "GTEX", "tumor": 0, "risk": 0})
            sites.append(pd.concat([table.drop_duplicates("sample"), gtex]).assign(site=site))
        table = pd.concat(sites, ignore_index=True)
        kinds = {"01": "Primary Tumor", "02": "Recurrent Tumor", "11": "Solid Tissue Normal"}
        others = [f"K-562-SM-{k}" for k in range(19039 - len(table) if self.full else 50)]
        phenotypes = pd.DataFrame(
            {
                "sample": table["sample"],
                "_primary_site": table["site"],
                "_sample_type": table["sample"].str[-2:].map(kinds).fillna("Normal Tissue"),
                "_study": table["_study"],
            }
        )
        unused = [[name, "Système nerveux", "Cell Line", "GTEX"] for name in others]
        unused.append(["GTEX-LOST-1", "Colon", "Normal Tissue", "GTEX"])
        phenotypes = pd.concat([phenotypes, pd.DataFrame(unused, columns=phenotypes.columns)])
        self.table(f"{TOIL}/TcgaTargetGTEX_phenotype.txt.gz", phenotypes, encoding="latin-1")
        traits = {"tumor": table["tumor"], "risk": table["risk"] * table["tumor"]}
        values = self.expression("TOIL", table["sample"], len(ids), **traits)
        # Each row ends in one of a few ready-compressed runs of the columns that no cohort keeps.
        filler = self.rng.normal(0, 6, (8, len(others))).clip(0, 20)
        filler = [gzip.compress(line + b"\n") for line in lines([""] * 8, filler, "log2")]
        address = f"{TOIL}/TCGA-GTEx-TARGET-gene-exp-counts.deseq2-normalized.log2.gz"
        self.write(address, "\t".join(["", *table["sample"], *others]))
        with self.file(address).open("ab") as file:
            for k, line in enumerate(lines(ids, values, "log2")):
                file.write(gzip.compress(line, 1) + filler[k % 8])
        patients = projects["COAD"]["patient"].unique()
        weights = self.rng.integers(50, 120, len(patients))
        self.table(
            "tcga-xena-hub.s3.us-east-1.amazonaws.com/download/TCGA.COAD.sampleMap/COAD_clinicalMatrix",
            {"sampleID": patients + "-01", "height": 170, "weight": weights},
        )

    def knowledge(self):
        genes, rng = self.genes[: self.coding], self.rng
        themes = [genes[np.abs(e[: self.coding]) > 0.5] for e in self.effects.values()]
        themes += [genes[self.module[: self.coding] == 0], np.array(GASTRIC), np.array(COLON)]
        factors = ["FOXA1", *genes[len(NAMED) :]]
        collections = {
            "h.all": (50, 150, "HALLMARK_SET_{k}"),
            "c2.cp.kegg_legacy": (186, 70, "KEGG_SET_{k}"),
            "c2.cp.reactome": (1736, 55, "REACTOME_SET_{k}"),
            "c3.mir.mirdb": (2377, 150, "MIR{k}_5P"),
            "c3.tft.gtrd": (505, 500, "{factor}_TARGET_GENES"),
            "c3.tft.tft_legacy": (610, 230, "{factor}_01"),
            "c5.go.bp": (7608, 80, "GOBP_SET_{k}"),
            "c5.go.cc": (1026, 100, "GOCC_SET_{k}"),
            "c5.go.mf": (1820, 60, "GOMF_SET_{k}"),
        }
        for stem, (count, size, name) in collections.items():
            sets = []
            for k in range(count if self.full else 20):
                theme = themes[k % len(themes)] if k < 21 else genes
                members = {*rng.choice(genes, size), *rng.choice([*theme[:300], "B2M"], 30)}
                sets.append(
                    "\t".join([name.format(k=k + 1, factor=factors[k]), "-", *sorted(members)])
                )
            folder = "data.broadinstitute.org/gsea-msigdb/msigdb/release/2024.1.Hs"
            self.write(f"{folder}/{stem}.v2024.1.Hs.symbols.gmt", *sets)
        self.table(
            "storage.googleapis.com/public-download-files/hgnc/tsv/tsv/hgnc_complete_set.txt",
            {"symbol": genes, "status": "Approved", "prev_symbol": "", "alias_symbol": ""}
            | {"ensembl_gene_id": ""},
        )
        n = self.size(9396)
        targets = np.append(rng.choice(genes, n), np.repeat(CISPLATIN, 5))
        links = {"factor": rng.choice(factors[:800], n + 40), "target": targets}
        links |= {"mode": rng.choice(["Activation", "Repression", "Unknown"], n + 40), "pmid": 1}
        self.table("www.grnpedia.org/trrust/data/trrust_rawdata.human.tsv", links, header=False)
        reports = {
            "mirId": [f"hsa-mir-{k}" for k in rng.integers(1, 900 if self.full else 20, n)],
            "Cancer": rng.choice(["ovarian cancer", "lung cancer", "colorectal cancer"], n),
            "Profile": rng.choice(["up", "down"], n),
            "PubMed Article": "Étude",
        }
        self.table("mircancer.ecu.edu/downloads/miRCancerJune2020.txt", reports, encoding="latin-1")
        self.string(genes)
        self.staining(genes)

    def string(self, genes):
        ids = np.array([f"9606.ENSP{k:011}" for k in range(len(genes))], object)
        folder = "stringdb-downloads.org/download"
        info = {"#string_protein_id": ids, "preferred_name": genes, "annotation": '"A protein'}
        self.table(f"{folder}/protein.info.v12.0/9606.protein.info.v12.0.txt.gz", info, quoting=3)
        ends = self.rng.integers(len(ids), size=(2, 6_800_000 if self.full else 300))
        scores = (150 + self.rng.exponential(125, ends.shape[1])).clip(max=999).astype(int)
        self.write(
            f"{folder}/protein.links.v12.0/9606.protein.links.v12.0.txt.gz",
            "protein1 protein2 combined_score",
            *(
                "\n".join(f"{a} {b} {s}\n{b} {a} {s}" for a, b, s in zip(*part, strict=True))
                for part in np.array_split(np.array([*ids[ends], scores], object), 20, axis=1)
            ),
        )

    def staining(self, genes):
        common = {"Gene": "ENSG", "Gene name": np.repeat(genes, 2)}
        normal = {"Tissue": ["Stomach", "Liver"] * len(genes)}
        normal |= {"IHC tissue name": ["Stomach 1", "Liver"] * len(genes)}
        normal |= {"Cell type": "glandular cells", "Level": "High", "Reliability": "Approved"}
        cancer = {"Cancer": ["stomach cancer", "glioma"] * len(genes)}
        cancer |= {"High": 0, "Medium": 1, "Low": 2, "Not detected": 9}
        for name, columns in ("normal_ihc_data.tsv", normal), ("cancer_data.tsv", cancer):
            with zipfile.ZipFile(
                self.file(f"www.proteinatlas.org/download/tsv/{name}.zip"), "w"
            ) as z:
                z.writestr(name, pd.DataFrame(common | columns).to_csv(sep="\t", index=False))

    def write_all(self) -> Path:
        """Write every file. Returns the value for `ONCOREPRO_CATALOGUE`."""
        self.platforms()
        self.diagnosis_series()
        self.survival_series()
        self.xena()
        self.knowledge()
        self.colon_series()
        catalogue = self.cell_lines()
        workbook = hashlib.sha256(self.file(WORKBOOK).read_bytes()).hexdigest()
        for entry in catalogue["cohorts"].values():
            if "sha256" in entry.get("clinical", {}):
                entry["clinical"]["sha256"] = workbook
        text = yaml.safe_dump(catalogue, sort_keys=False)
        self.file("catalogue.yml").write_text(text, encoding="utf-8")
        return self.root / "catalogue.yml"
