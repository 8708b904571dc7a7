"""What this run saw of each claim, beside what the same check gives on shuffled data."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from oncorepro.audit.controls import Control, shuffles
from oncorepro.folds import patient_folds
from oncorepro.methods.cox import CoxModel
from oncorepro.methods.cox_screen import cox_screen
from oncorepro.methods.limma import limma
from oncorepro.methods.pc import PCStable
from oncorepro.papers.colon_signature import markers, protocol
from oncorepro.papers.colon_signature.networks import LABEL, among_genes
from oncorepro.papers.colon_signature.study import Study
from oncorepro.parallel import pmap
from oncorepro.report.claims import WHOLE
from oncorepro.run.notebook import Run

Seen = dict[str, Any]
NEED_ALL = {"clusters", "pca", "plsda", "network-connected", "network-directions"}
OF_THE_LIST = NEED_ALL | {"differential", "demographics", "no-gene-alone", "sources"}
OF_THE_LIST |= {"auc-range", "sensitivity-range", "specificity-range", "share-up", "stage-count"}
HIGH_IS_WORSE = {"TRIB3": True, "STMN4": True, "FAM135B": False}
AUDITED = {"screened", "named-pass-screen", "signature-size", "signature-genes", "sources"}


def is_whole(run: Run, study: Study) -> bool:
    """Whether the panel can be the paper's whole list: as long, and with the genes it names."""
    named = run.published("signature-genes")
    shared = set(study.located(named)) & set(study.panel)
    length = len(study.panel) / run.published("signature-size")
    return WHOLE <= length <= 1 and len(shared) >= WHOLE * len(named)


def is_named(run: Run, study: Study) -> bool:
    """Whether the panel holds only genes that the paper's text names."""
    return set(study.panel) <= set(study.located(run.published("signature-genes")))


def most_of(run: Run, study: Study, claim: str) -> dict[str, str]:
    """The genes that a claim names, as `Study.located` gives them, if most are followed."""
    named = study.located(run.published(claim))
    return named if 2 * len(named) > len(run.published(claim)) else {}


def judge(
    run: Run, study: Study, seen: Seen, noise: Sequence[Seen], notes: Mapping[str, str]
) -> None:
    """Judge each claim in `seen`, beside the same on `noise`. `notes` go by the claim's id."""
    whole = is_whole(run, study)
    part = f"Checked on the {len(study.panel)} genes of the panel, in place of the paper's 38."
    for name, value in seen.items():
        if name in OF_THE_LIST and not study.panel:
            continue  # The signature was chosen on these samples, so even noise could pass.
        note = notes.get(name, "")
        if name in NEED_ALL and not whole and not value:
            reason = f"{part} They can fail where the whole list succeeds. {note}"
            run.untestable(name, reason, value, "The paper's 38 genes, given as `panel`")
            continue
        departure = part if name in OF_THE_LIST and not whole else ""
        shuffled = [each.get(name) for each in noise]
        supplied = name in OF_THE_LIST and not is_named(run, study)
        run.claim(name, value, None, departure, note, shuffled=shuffled, supplied=supplied)


def on_shuffles(run: Run, observe: Callable[[Any], Seen], y: Any, cheap: bool = True) -> list[Seen]:
    """`observe` of shuffles of `y`. A cheap check gets more, so that its rate is steady."""
    n = run.effort.panels // 2 if cheap and not run.simulated else run.effort.shuffles()
    return pmap(observe, shuffles(y, n, run.cv["seed"]), "shuffles", total=n)


def on_samples(run: Run, study: Study) -> None:
    """The counts of samples and genes."""
    gtex = int((protocol.normal_sources(study.cohort) == "GTEx").sum())
    if study.cohort.accession in ("TOIL-COLON", "TCGA-COAD"):
        counts = {"tumours": len(study.tumors), "normals": int((study.y == 0).sum()) - gtex}
        run.claim("tumours", counts, note="We count the tumours of the clinical steps.")
        run.claim("gtex-normals", gtex or None, note="" if gtex else "There are no GTEx samples.")
    if study.cohort.expression.shape[1] >= run.published("genes-kept"):
        run.claim("genes-kept", study.X.shape[1], note="Zeros depend on how reads are counted.")


def on_selection(run: Run, study: Study, fits: Sequence[Any], noise: Sequence[Any]) -> None:
    """The screen and PPFS. Each fit is a pair: the screened genes, and the blanket."""
    named = most_of(run, study, "signature-genes")

    def observe(screened: list[str], blanket: list[str]) -> Seen:
        seen: Seen = {"screened": len(screened), "signature-size": len(blanket)}
        if named:
            seen["named-pass-screen"] = [named[gene] for gene in named if gene in screened]
            seen["signature-genes"] = [named[gene] for gene in named if gene in blanket]
        return seen

    splits = pd.DataFrame([observe(*fit) for fit in fits])
    shuffled = pd.DataFrame([observe(*fit) for fit in noise])
    run.claim("screened", splits["screened"][0])
    for name in splits.columns.drop("screened"):
        run.claim(name, splits=splits[name], shuffled=shuffled[name])


def each_alone(run: Run, study: Study, noun: str) -> str:
    """A sentence on how many genes of the judged list reach the paper's least AUC."""
    each = markers.marker_table(study.values, study.y)["auc"]
    floor = run.published("auc-range")[0]
    place = study.cohort.name
    if not (protocol.normal_sources(study.cohort) == "GTEx").any():
        place += ", without the paper's GTEx normals"
    return (
        f"In {place}, {(each >= floor).sum()} of {len(each)} {noun} reach the reported AUC of "
        f"{floor} alone; the lowest, {each.idxmin()}, has {each.min():.2f}."
    )


def on_markers(run: Run, study: Study) -> None:
    """The list as a test for tumour: gene by gene, and together."""
    X = study.X
    genes = study.lists[study.judged]
    named = most_of(run, study, "stage-genes")
    stated = dict.fromkeys(named, "up") | dict.fromkeys(study.located(["FAM135B"]), "down")
    whole = is_whole(run, study)

    def observe(groups: pd.DataFrame) -> Seen:
        table = markers.marker_table(X[genes], groups["y"])
        apart = markers.separation(X[genes], groups["y"], groups["kind"])
        seen = {"pca": apart["PCA"], "plsda": apart["PLS-DA"], "clusters": apart["clusters"] >= 0.9}
        seen["differential"] = (limma(X, groups["y"]).loc[genes, "fdr"] < 0.05).all()
        for measure in ("auc", "sensitivity", "specificity"):
            seen[f"{measure}-range"] = table[measure].agg(["min", "max"]).tolist()
        if named:
            directions = markers.marker_table(X[list(stated)], groups["y"])["direction"]
            seen["directions"] = directions.to_dict() == stated
        if whole:
            seen["share-up"] = (table["direction"] == "up").mean()
        return seen

    groups = pd.DataFrame({"y": study.y, "kind": study.kinds})
    notes = {"auc-range": each_alone(run, study, "genes")}
    notes["clusters"] = "We ask for a balanced accuracy of 0.9."
    judge(run, study, observe(groups), on_shuffles(run, observe, groups, cheap=False), notes)


def on_sources(run: Run, study: Study, sources: pd.Series) -> None:
    """Whether each list tells the normals of the largest source from the other normals."""
    largest = sources.mode()[0]
    origin = (sources == largest).astype(int)
    deal = partial(patient_folds, patients=study.cohort.patients, n=5, seed=run.cv["seed"])
    X = study.X.loc[origin.index, study.genes]
    judged = study.lists[study.judged]

    def observe(y: pd.Series) -> Seen:
        return {"sources": protocol.panel_auc(X[judged], y, deal(y)) >= 0.9}

    aucs = pd.Series(study.lists).map(lambda own: protocol.panel_auc(X[own], origin, deal(origin)))
    run.metric("source_auc", aucs)
    caption = f"The held-out AUC for the normals of {largest} against the rest."
    run.table("sources", aucs.rename("auc"), caption)
    noise = on_shuffles(run, observe, origin)
    judge(run, study, observe(origin), noise, {"sources": "We ask for an AUC of 0.9."})


def on_network(run: Run, study: Study, graph: nx.DiGraph, alpha: float) -> None:
    """Whether the network is connected, and links genes that move the same way."""
    rng = np.random.default_rng(run.cv["seed"])
    table = study.values.assign(**{LABEL: study.y})
    noise = []
    for _ in range(run.effort.shuffles()):
        apart = PCStable(alpha).fit(rng.permuted(table.to_numpy(), axis=0)).skeleton_
        noise.append({"network-connected": nx.is_connected(nx.from_pandas_adjacency(apart))})
    judge(run, study, {"network-connected": nx.is_weakly_connected(graph)}, noise, {})

    genes = among_genes(graph)
    kinds = np.array([kind for _, kind in genes.nodes(data="kind")])
    if genes.number_of_edges() and len(set(kinds)) > 1:
        a, b = np.nonzero(nx.to_numpy_array(genes, weight=None))
        dealt = rng.permuted(np.tile(kinds, (10 * run.effort.bootstraps, 1)), axis=1)
        same = Control((dealt[:, a] == dealt[:, b]).mean(axis=1), (kinds[a] == kinds[b]).mean())
        note = (
            f"{same.observed:.0%} of edges join genes that move the same way, and "
            f"{same.median:.0%} with the directions shuffled (p = {same.p:.2g}; we ask for 0.05)."
        )
        judge(run, study, {"network-directions": same.p < 0.05}, [], {"network-directions": note})


def on_circled(run: Run, genes: list[str], string: nx.Graph | None, terms: pd.DataFrame) -> None:
    """The seven genes that the paper circles. `terms` are their enriched processes, if known."""
    if string is not None:
        largest = max(map(len, nx.connected_components(string.subgraph(genes))), default=0)
        note = f"The largest connected group has {largest} of the {len(genes)}."
        run.claim("seven-genes", largest == len(genes), note=note, supplied=True)
    if len(terms.columns):
        names = " ".join(terms.index[terms["fdr"] < 0.05])
        run.claim("cell-cycle", "CELL_CYCLE" in names and "DIVISION" in names, supplied=True)


def on_patients(run: Run, study: Study, groups: pd.DataFrame, hazards: pd.DataFrame) -> None:
    """The clinical variables: whether the genes tell their `groups` apart, and stage's hazard."""
    X = study.values
    settings = (run.effort.folds(), run.cv["seed"])

    def observe(groups: pd.DataFrame) -> Seen:
        return {"demographics": markers.told_apart(X, groups, *settings).max() < 0.7}

    if len(groups.columns):
        notes = {"demographics": "We ask for a score under 0.7."}
        judge(run, study, observe(groups), on_shuffles(run, observe, groups, cheap=False), notes)
    for model in ("alone", "together"):
        if (model, "stage") in hazards.index:
            row = hazards.loc[model, "stage"]
            note = f"Hazard ratio {row.hr:.2f} a stage, in {row.patients:.0f} patients."
            run.claim(f"stage-{model}", _test(row.p, row.hr > 1), note=note)


def on_stage(run: Run, study: Study) -> None:
    """Which genes rise with stage."""
    X = study.X[study.genes]
    four = study.located(["TOP2A", "UBE2C", "TRIB3", "KRT80"])
    named = most_of(run, study, "stage-genes")
    whole = study.panel if is_whole(run, study) else []

    def observe(samples: pd.DataFrame) -> Seen:
        table = markers.stage_correlation(X, samples)
        seen: Seen = {}
        for gene, name in four.items():
            seen[f"stage-{name.lower()}"] = _test(table.at[gene, "p"], table.at[gene, "r"] > 0)
        if named:
            seen["stage-genes"] = [named[gene] for gene in markers.rising(table.loc[list(named)])]
        if whole:
            seen["stage-count"] = len(markers.rising(table.loc[whole]))
        return seen

    stages = study.tumors.samples[["stage"]].dropna()
    table = markers.stage_correlation(X, stages).loc[list(named)]
    note = (
        f"Of {len(named)} named genes, {(table['r'] > 0).sum()} lean upward and "
        f"{len(markers.rising(table))} reach p < 0.05."
    )
    judge(run, study, observe(stages), on_shuffles(run, observe, stages), {"stage-genes": note})


def on_survival(run: Run, study: Study, y: pd.DataFrame, trend_p: float) -> None:
    """Cox models and curves. "Up" stands for a higher hazard."""
    listed = study.values.loc[y.index]
    names = study.located(run.published("trend-genes"))
    three = study.X[list(names)].loc[y.index].rename(columns=names)
    is_joint = len(names) == 3 and set(study.joint) == set(names)

    def observe(y: pd.DataFrame) -> Seen:
        seen = {"no-gene-alone": cox_screen(listed, y)["p"].min() > 0.05}
        if is_joint:
            seen["trend-genes"] = list(three.columns[cox_screen(three, y)["p"] < trend_p])
            for name, row in CoxModel().fit(three, y).summary().drop("TRIB3").iterrows():
                seen[f"cox-{name.lower()}"] = _test(row["p"], row["hr"] > 1)
            for name, cut in markers.cut_points(three, y, 0).iterrows():
                seen[f"km-{name.lower()}"] = cut.high_is_worse == HIGH_IS_WORSE[name]
        return seen

    seen = observe(y)
    notes = {}
    for name, value in seen.items():
        if name.startswith("km-"):
            notes[name] = "Our copy of the text gives a direction and no p-value."
        elif name.startswith("cox-") and value["direction"] == run.published(name)["direction"]:
            notes[name] = f"The direction is the paper's, with {y['event'].sum()} deaths to go on."
    judge(run, study, seen, on_shuffles(run, observe, y), notes)


def close(run: Run) -> None:
    """Give a reason to each of this notebook's claims that no step reached."""
    lacking = "This run lacks the samples, genes or clinical columns that it needs."
    for name, claim in run.unjudged().items():
        if (name in AUDITED) == (run.notebook == "audit"):
            run.untestable(name, claim.get("untestable", lacking))


def _test(p: float, rises: bool) -> Seen:
    return {"p": p, "direction": "up" if rises else "down"}
