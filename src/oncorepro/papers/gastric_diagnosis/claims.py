"""The paper's claims, judged by what the rerun saw."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from oncorepro.cohort import Cohort
from oncorepro.methods.hubs import HubGenes
from oncorepro.methods.wgcna import fitted_power
from oncorepro.papers.gastric_diagnosis.elsewhere import sequenced
from oncorepro.papers.gastric_diagnosis.protocol import EXTERNAL
from oncorepro.papers.gastric_diagnosis.study import (
    PAPER_PANEL,
    Panel,
    Study,
    is_papers,
    of_stomach,
)
from oncorepro.report.text import words
from oncorepro.run.notebook import Run

OTHER_ORGAN = "The titles of these cohorts do not say that they are of the stomach."
NAMES = {"mcc": "MCC", "macro_f1": "F1", "auc": "AUC"}
OUR_GRIDS = "The grids are ours, as the text has none."
OUR_CUT = "Outliers are cut by our rule, not at the paper's height."


def _judge(
    run: Run, name: str, observed: Any, on: Sequence[Cohort], unless: str = "", **context: Any
) -> None:
    """Give a verdict, unless there is a reason why these cohorts could not bear the claim out."""
    if not run.simulated and not of_stomach(on):
        unless = OTHER_ORGAN
    if unless:
        run.untestable(name, unless, observed)
    else:
        run.claim(name, observed, on, **context)


def _lacks(run: Run, name: str, cohorts: Sequence[Cohort]) -> str:
    """Why a claim that describes the paper's own cohorts cannot be tested, if it cannot."""
    wanted = run.stated[name]["cohorts"]
    if {cohort.accession for cohort in cohorts if cohort.genes == "all"} == set(wanted):
        return ""
    return f"It describes {words(wanted)} with all genes, which this run lacks."


def _unmeasured(genes: Sequence[str], measured: pd.Index) -> str:
    absent = [gene for gene in genes if gene not in measured]
    return f"The cohorts do not measure {words(absent)}." if absent else ""


def on_network(run: Run, study: Study, network: HubGenes) -> None:
    """The claims about the merged data, and about the network of the first cohort."""
    sizes = {"tumours": study.y.sum(), "normals": (1 - study.y).sum()}
    sizes["genes"] = study.X.shape[1] + len(study.set_aside)
    _judge(run, "merged", sizes, run.discovery, _lacks(run, "merged", run.discovery))

    kept = network.samples_.kept
    seen = {
        "outliers": (~kept).sum(),
        "network-size": {"genes": len(network.modules_.colors), "samples": kept.sum()},
        "power": fitted_power(network.soft_threshold_, kept.sum(), network.r2),
        "scale-free-fit": network.soft_threshold_["fit"].get(7),
        "modules": network.modules_.eigengenes.shape[1],
    }
    # The paper's trait is high in normal tissue, and ours in tumours.
    sides = {"positive" if hubs.r < 0 else "negative": hubs for hubs in network.hubs_}
    for side in ("positive", "negative"):
        seen[f"{side}-module"] = -sides[side].r if side in sides else None
        seen[f"{side}-hubs"] = len(sides[side].genes) if side in sides else None
    first = run.discovery[:1]
    rule = "" if network.height else OUR_CUT
    for name, observed in seen.items():
        unless = _lacks(run, name, first) or (rule if name == "outliers" else "")
        _judge(run, name, observed, first, unless, departure=rule)


def on_genes(
    run: Run, network: HubGenes, ranked: pd.DataFrame, alone: pd.DataFrame, offered: pd.Index
) -> None:
    """The claims about the Fisher genes and the panel."""
    on = run.discovery
    for name, table in {"fisher": ranked, "fisher-alone": alone}.items():
        absent = _unmeasured(run.published(name), offered)
        _judge(run, name, table.dropna().index.tolist(), on, absent)
    _judge(run, "fisher-cutoff", ranked.min().mean(), on, _lacks(run, "fisher-cutoff", on))

    rule = "" if network.height else OUR_CUT
    absent = _unmeasured(run.published("panel"), offered)
    both = ranked.dropna().index.intersection(network.get_feature_names_out()).tolist()
    _judge(run, "panel", both, on, absent, departure=rule)
    together = any(PAPER_PANEL.issubset(hubs.genes) for hubs in network.hubs_)
    _judge(run, "one-module", together, on[:1], absent, departure=rule)
    if run.simulated or not of_stomach(on):
        return
    if absent:
        run.conclude("Whether the paper's method picks its three genes could not be tested.")
    else:
        count = len(PAPER_PANEL.intersection(both))
        run.conclude(f"The rerun of the paper's method picks {count} of its three genes.")


def on_other_evidence(run: Run, changes: pd.DataFrame, staining: pd.DataFrame, tissue: str) -> None:
    """The claims about RNA-seq and staining."""
    genes = sorted(PAPER_PANEL)
    for gene in genes:
        if gene not in changes.index:
            run.untestable(f"rnaseq-{gene}", f"No RNA-seq cohort gave a value for {gene}.")
            continue
        change = changes.loc[gene]
        note = words({"Log2 fold change": change["log2fc"], "p": change["p"]}) + "."
        lower = change["passes"] and change["log2fc"] < 0
        _judge(run, f"rnaseq-{gene}", lower, sequenced(run), note=note)
    if PAPER_PANEL.issubset(staining.index) and tissue == "stomach":
        lower = (staining["tumour"] < staining["normal"])[genes].all()
        run.claim("staining", lower, [], departure="From the Atlas's grades, not its images.")
    else:
        run.untestable("staining", "This run has no staining of the three genes in the stomach.")


def on_models(
    run: Run, panel: Panel, splits: Sequence[pd.DataFrame], noise: Sequence[pd.DataFrame]
) -> None:
    """The claims about the six classifiers, from `protocol.trials` on true and shuffled labels."""
    if _is_judged(run, panel, ("splits", "splits-external")):
        typical = _of_trial(pd.concat(splits).groupby(["set", "model"]).median())
        each = [_of_trial(table) for table in splits]
        _judge_all(run, panel, typical, each, [_of_trial(table) for table in noise])


def on_spreading(
    run: Run, panel: Panel, repeats: pd.DataFrame, noise: Sequence[pd.DataFrame]
) -> None:
    """The claims about label spreading, which the paper gives as means of its repeats."""
    if _is_judged(run, panel, ("spreading",)):
        _judge_all(run, panel, _of_spreading(repeats), [], [_of_spreading(t) for t in noise])


def _is_judged(run: Run, panel: Panel, evidence: tuple[str, ...]) -> bool:
    """Mark the claims with this evidence as out of reach, until `_judge_all` says otherwise."""
    reason = "It needs the paper's three genes in cohorts of the stomach, which this run lacks."
    for name, claim in run.stated.items():
        if claim.get("evidence") in evidence:
            run.untestable(name, reason)
    return is_papers(panel)


def _judge_all(
    run: Run,
    panel: Panel,
    typical: dict[str, Any],
    splits: list[dict[str, Any]],
    noise: list[dict[str, Any]],
) -> None:
    outside = [each.cohort for each in panel.reached]
    has_own = any(cohort.accession == EXTERNAL for cohort in outside)
    for name, observed in typical.items():
        is_external = name.startswith("external")
        on = panel.cohorts if is_external else panel.study.sources
        if is_external and name != "external-holds" and not has_own:
            names = words([cohort.name for cohort in outside])
            reason = f"It describes {EXTERNAL}, which this run lacks. Ours is from {names}."
            run.untestable(name, reason, observed)
            continue
        run.claim(
            name,
            observed,
            on,
            departure=OUR_GRIDS if name.endswith("best") else "",
            splits=[each[name] for each in splits],
            shuffled=[each[name] for each in noise if name in each],
        )


def _leads(mcc: pd.Series, *models: str) -> bool:
    return bool(mcc[list(models)].min() >= mcc.max() - 1e-9)


def _of_trial(table: pd.DataFrame) -> dict[str, Any]:
    table = table.rename(columns=NAMES)
    test = table.loc["test"]
    tuning = table.loc["tuning"]["MCC"]
    others = test.drop("Decision tree")["AUC"]
    seen = {
        "tuning-mcc": tuning["SVM"],
        "tuning-best": _leads(tuning, "SVM"),
        "test-auc": test.loc["SVM", "AUC"],
        "test-accuracy": test.loc["SVM", "accuracy"],
        "test-sensitivity": test.loc["SVM", "sensitivity"],
        "test-specificity": test.loc["SVM", "specificity"],
        "test-mcc-f1": test.loc["SVM", ["MCC", "F1"]].to_dict(),
        "test-best": _leads(test["MCC"], "SVM"),
        "test-forest": test.loc["Random forest", ["accuracy", "specificity"]].to_dict(),
        "test-knn": test.loc["KNN", "sensitivity"],
        "test-network": test.loc["Neural network", "specificity"],
        "test-tree": test.loc["Decision tree", "AUC"],
        "test-others": {"lowest": others.min(), "highest": others.max()},
    }
    if "external" not in table.index:
        return seen
    external = table.loc["external"]
    pair = external.loc[["SVM", "Neural network"]]
    return seen | {
        "external-holds": bool(external.loc["SVM", "svm_low"] > 0.5),
        "external-auc": pair["AUC"].to_dict(),
        "external-specificity": external["specificity"].min(),
        "external-sensitivity": pair["sensitivity"].to_dict(),
        "external-mcc": pair["MCC"].to_dict(),
        "external-f1": pair["F1"].to_dict(),
        "external-best": _leads(external["MCC"], "SVM", "Neural network"),
    }


def _of_spreading(repeats: pd.DataFrame) -> dict[str, Any]:
    means = repeats.groupby(["set", "share"]).mean().rename(columns=NAMES)
    wanted = {
        "spreading-50": ("hidden", 0.5, ["MCC", "F1"]),
        "spreading-90": ("hidden", 0.9, ["MCC", "F1"]),
        "spreading-auc": ("hidden", 0.9, ["AUC"]),
        "external-spreading": ("external", 0.9, ["MCC", "F1"]),
        "external-spreading-auc": ("external", 0.9, ["AUC"]),
    }
    seen = {}
    for name, (part, share, columns) in wanted.items():
        if part in means.index:
            known = (part, share) in means.index
            seen[name] = means.loc[(part, share), columns].to_dict() if known else None
    return seen
