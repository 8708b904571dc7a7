"""Local tables in place of the paper's two websites and its plug-in."""

from collections.abc import Sequence

import networkx as nx
import pandas as pd

from oncorepro.cohort import Cohort
from oncorepro.methods.enrichment import over_representation
from oncorepro.methods.limma import limma
from oncorepro.papers.gastric_diagnosis.study import TUMOUR
from oncorepro.plots.boxes import box_grid
from oncorepro.plots.network import plot_network
from oncorepro.run.notebook import Run

GRADES = {"not_detected": 0, "low": 1, "medium": 2, "high": 3}


def sequenced(run: Run) -> list[Cohort]:
    """The one cohort of the RNA-seq check, or none."""
    found = [c for c in run.discovery if c.scale == "counts" or c.accession.startswith("TCGA")]
    return (run.cohorts["rnaseq_cohorts"] or found)[:1]


def in_rnaseq(run: Run, genes: Sequence[str], min_log2fc: float, max_p: float) -> pd.DataFrame:
    """Show and return limma's test of tumour against normal, for the genes that are measured."""
    if not sequenced(run):
        run.skip("the RNA-seq check", "No cohort is RNA-seq; name one in `rnaseq_cohorts`.")
        return pd.DataFrame()
    cohort = TUMOUR.samples(sequenced(run)[0])
    values = cohort.log2()
    changes = limma(values, TUMOUR.y(cohort)).reindex(genes)[["log2fc", "p"]].dropna()
    changes["passes"] = (changes["log2fc"].abs() >= min_log2fc) & (changes["p"] < max_p)
    caption = f"Tumour against normal in {cohort.name}, for the genes that it has."
    run.table("rnaseq", changes, caption, on=[cohort])
    if len(changes):
        box_grid(values[changes.index], cohort.samples["group"], columns=3)
        run.figure("rnaseq-boxes", f"The genes of both panels in {cohort.name}.", on=[cohort])
    return changes


def in_atlas(run: Run, genes: Sequence[str], tissue: str) -> pd.DataFrame:
    """Show and return the mean staining grade of each protein, in normal tissue and in tumours."""
    if reason := run.knowledge.why_not("hpa_normal", "hpa_cancer"):
        run.skip("the staining check", reason)
        return pd.DataFrame()
    normal = run.knowledge.hpa_normal
    normal = normal[normal["tissue"].str.startswith(tissue)].set_index("gene")
    grades = normal["level"].str.lower().str.replace(" ", "_").map(GRADES)
    cancer = run.knowledge.hpa_cancer
    counts = cancer[cancer["cancer"].str.startswith(tissue)].groupby("gene")[list(GRADES)].sum()
    staining = grades.groupby("gene").mean().to_frame("normal")
    staining["tumour"] = counts @ pd.Series(GRADES) / counts.sum(axis=1)
    staining["tumours examined"] = counts.sum(axis=1).astype("Int64")
    staining["antibody's rating"] = normal.groupby("gene")["reliability"].first()
    staining = staining.reindex(genes).dropna()
    run.table(
        "staining", staining, f"Mean staining in the {tissue}, for genes in the Atlas.", on=[]
    )
    return staining


def in_target_sets(run: Run, panels: dict[str, list[str]]) -> None:
    """Show the target sets of transcription factors that hold most of each panel."""
    if reason := run.knowledge.why_not("motif", "gtrd"):
        run.skip("the transcription factors", reason)
        return
    targets = run.knowledge.gene_sets("motif") | run.knowledge.gene_sets("gtrd")
    universe = set().union(*targets.values())
    for name, genes in panels.items():
        if universe.isdisjoint(genes):
            continue
        factors = over_representation(genes, targets, universe, max_size=len(universe))
        factors = factors.loc[factors["overlap"] > 0, ["size", "overlap", "p", "fdr", "genes"]]
        run.table(f"factors-{name}", factors, f"Target sets that hold the {name} panel.", 5, on=[])
        graph = nx.DiGraph((s, g) for s in factors.index[:5] for g in genes if g in targets[s])
        kinds = {node: "gene" if node in genes else "target set" for node in graph}
        nx.set_node_attributes(graph, kinds, "kind")
        plot_network(graph)
        run.figure(f"targets-{name}", f"The leading target sets of the {name} panel.", on=[])
