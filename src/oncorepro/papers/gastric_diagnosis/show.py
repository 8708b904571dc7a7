"""The figures, tables and sentences of the rerun."""

from collections.abc import Sequence
from itertools import cycle

import matplotlib.pyplot as plt
import networkx as nx
import pandas as pd

from oncorepro.audit.controls import Control
from oncorepro.methods.classification import majority_accuracy
from oncorepro.methods.hubs import HubGenes
from oncorepro.methods.plsda import principal_components
from oncorepro.methods.wgcna import module_traits
from oncorepro.papers.gastric_diagnosis.grid import GRIDS, ModelGrid
from oncorepro.papers.gastric_diagnosis.protocol import metric_table, score_sets
from oncorepro.papers.gastric_diagnosis.study import TUMOUR, Panel, Study, caveat, is_papers
from oncorepro.plots.audit import null_distribution
from oncorepro.plots.embedding import embedding
from oncorepro.plots.heatmap import annotated_matrix
from oncorepro.plots.network import plot_network
from oncorepro.plots.roc import roc_curves
from oncorepro.plots.theme import DIVERGING, GREEN, INK, ORANGE, PURPLE, SKY
from oncorepro.report.text import words
from oncorepro.run.notebook import Run

METRICS = {
    "auc": "AUC",
    "accuracy": "Accuracy",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "precision": "Precision",
    "macro_f1": "Macro F1",
    "mcc": "MCC",
}
BATCH_COLORS = (GREEN, PURPLE, ORANGE, SKY, INK)  # Blue and vermilion are the groups'.
SETTINGS = {"n_neighbors": "neighbours", "max_depth": "depth", "n_estimators": "trees"}
COUNTS = {"tp": "Found", "fn": "Missed", "tn": "Cleared", "fp": "False\nalarm"}


def _named(table: pd.DataFrame, names: dict[str, str] = METRICS) -> pd.DataFrame:
    return table[list(names)].rename(columns=names)


def _settings(settings: dict[str, object]) -> str:
    return words({SETTINGS.get(name, name): value for name, value in settings.items()})


def grids(run: Run) -> None:
    table = pd.Series(GRIDS, name="settings").map(_settings).rename_axis("model")
    run.table("grids", table, "The settings that are tried for each model.", on=[])


def correction(run: Run, discovery: Study, training: Study) -> None:
    """The sizes, and the study with the most batches before and after ComBat."""
    for cohort in dict.fromkeys(run.discovery + run.training + run.validation):
        run.count("with a group", TUMOUR.samples(run.count("as read", cohort)))
    shown = max(discovery, training, key=lambda study: study.batches.nunique())
    views = {"Before ComBat": shown.raw, "After ComBat": shown.X}
    axes = plt.subplots(2, 2, figsize=(7.5, 6.4))[1]
    for column, (title, values) in zip(axes.T, views.items(), strict=True):
        points = principal_components(values)
        embedding(points, shown.batches, column[0]).set_title(f"{title}, by batch")
        embedding(points, shown.cohort.samples["group"], column[1]).set_title(f"{title}, by group")
        for dots, color in zip(column[0].collections, cycle(BATCH_COLORS), strict=False):
            dots.set_color(color)
        column[0].legend(loc="upper center", bbox_to_anchor=(0.5, -0.25))
    caption = (
        f"The samples of {shown.name} on two principal components. After correction, batches "
        "should overlap while the groups stay apart. A single batch is left as it is."
    )
    run.figure("combat", caption, on=shown.sources)
    sizes = {"data": discovery.name, "tumours": discovery.y.sum()}
    sizes["normals"] = (1 - discovery.y).sum()
    sizes["genes"] = discovery.X.shape[1]
    sizes["genes set aside"] = len(discovery.set_aside)
    caption = "The discovery data. A gene that is constant within a batch is set aside."
    run.table("merged", pd.DataFrame([sizes]), caption, on=discovery.sources)


def modules(run: Run, network: HubGenes, study: Study) -> None:
    """How each module follows the tumour and, where it is known, survival."""
    first = study.sources[0]
    found = network.modules_
    run.count("in the network, without outliers", first.take(found.eigengenes.index))
    run.table("modules", found.colors.rename_axis("gene"))
    traits = first.samples.reindex(columns=["os_months", "os_event"]).astype(float)
    traits.columns = ["survival time", "death"]
    traits.insert(0, "tumour", TUMOUR.y(first))
    r, p = module_traits(found.eigengenes, traits.dropna(axis=1, how="all"))
    run.table("module-traits", r.join(p, lsuffix=" r", rsuffix=" p").rename_axis("module"))
    if not network.power and network.soft_threshold_["fit"].max() < network.r2:
        run.say("No power reaches the fit, so the customary one is used.")
    run.say(f"At a power of {found.power}, {len(found.colors):,} genes form {len(r)} modules.")
    if len(r):
        axes = plt.subplots(1, 2, figsize=(7.5, 1.2 + 0.27 * len(r)))[1]
        annotated_matrix(r, axes[0], limits=(-1, 1), cmap=DIVERGING).set_title("Correlation")
        annotated_matrix(p, axes[1], ".0e", (0, 0.05), "Greys_r").set_title("p-value")
        caption = "Pearson's correlation of each eigengene with each trait."
        run.figure("eigengenes", caption, on=[first])


def hubs(run: Run, network: HubGenes) -> None:
    """The two leading modules, and the best connected of their hubs."""
    on = run.discovery[:1]
    run.genes("hubs", [gene for module in network.hubs_ for gene in module.genes])
    rows = [(m.module, m.r, len(m.degree), m.threshold, len(m.genes)) for m in network.hubs_]
    columns = ["module", "correlation with tumour", "genes", "overlap of an edge", "hubs"]
    caption = "The modules that follow tumour status most closely."
    run.table("hub-modules", pd.DataFrame(rows, columns=columns), caption, on=on)
    for module in network.hubs_:
        best = module.genes[:30]
        edges = module.edges[module.edges[["source", "target"]].isin(best).all(axis=1)]
        graph = nx.from_pandas_edgelist(edges.nlargest(90, "weight"), edge_attr="weight")
        graph.add_nodes_from(best)
        side = "tumours" if module.r > 0 else "normals"
        plot_network(graph).set_title(f"The {module.module} module, high in {side}")
        caption = (
            f"The best connected hubs of the {module.module} module, and their strongest edges. "
            f"Hubs: {len(best)} of {len(module.genes)}. Edges: {len(graph.edges)} of {len(edges)}."
        )
        run.figure(f"hubs-{side}", caption, on=on)


def ranking(
    run: Run, ranked: pd.DataFrame, alone: pd.DataFrame, network: HubGenes, found: list[str]
) -> None:
    """Both readings of the Fisher ranking, and the panel that the first gives."""
    is_hub = pd.Series(ranked.index.isin(network.get_feature_names_out()), ranked.index)
    table = ranked.assign(hub=is_hub, module=network.modules_.colors)
    caption = "The Fisher scores of each fold's leading genes, ranked on the other folds."
    run.table("fisher-scores", table, caption, on=run.discovery)
    caption = "The same, with each fold ranked on its own samples."
    run.table("fisher-scores-alone", alone, caption, rows=8, on=run.discovery)
    leaders = ranked.dropna().index
    run.genes("fisher", leaders)
    run.genes("fisher_alone", alone.dropna().index)
    run.genes("signature", found)
    if leaders.empty:
        run.say(f"No gene leads in every fold. Of those that lead in most, we take {words(found)}.")
    elif is_hub[leaders].any():
        run.say(f"The genes that are both hubs and Fisher genes are {words(found)}.")
    else:
        run.say(f"No Fisher gene is a hub, so we go on with the Fisher genes: {words(found)}.")


def homes(run: Run, panels: Sequence[Panel]) -> None:
    """Where each panel is fitted, and where it cannot go."""
    rows = [(panel.name, words(panel.genes), panel.study.name) for panel in panels]
    run.table("panels", pd.DataFrame(rows, columns=["panel", "genes", "fitted on"]), "The panels.")
    if "given" not in [panel.name for panel in panels]:
        run.skip(
            "the given panel", "Neither the training nor the discovery cohorts measure it all."
        )
    for panel in panels:
        for cohort in run.validation:
            if cohort not in panel.cohorts:
                step = f"the {panel.name} panel on {cohort.name}"
                run.skip(step, "That cohort does not measure all of its genes.")


def models(run: Run, fits: dict[Panel, tuple[ModelGrid, pd.Index]]) -> None:
    """Each panel's tuned models, on its test set and on each validation cohort."""
    metrics = {}
    for panel, (tuned, test) in fits.items():
        best = tuned.best_.assign(settings=tuned.best_["settings"].map(_settings))
        best.columns = ["settings", "SMOTE's k", "mean MCC", "its standard deviation"]
        caption = f"The best setting of each model for the {panel.name} panel."
        run.table(f"tuning-{panel.name}", best, caption, on=panel.study.sources)
        counted = {each.cohort.name: each.mode(panel.genes) for each in panel.reached}
        for (mode, cohort), (y, scores) in score_sets(panel, tuned, test).items():
            table = metrics[panel.name, mode, cohort] = metric_table(y, scores)
            if mode not in ("test set", counted.get(cohort)):
                continue
            figure = plt.figure(figsize=(7.5, 6.4))
            figure.suptitle(f"The {panel.name} panel on {cohort} ({mode})", wrap=True)
            axes = figure.subplot_mosaic("AA;BC", height_ratios=[2, 3])
            annotated_matrix(_named(table), axes["A"], limits=(0, 1)).set_title("Metrics")
            annotated_matrix(_named(table, COUNTS), axes["B"], ".0f", cmap="Greys")
            axes["B"].set_title("Tumours, then normals")
            axes["A"].set_xticklabels(METRICS.values(), rotation=0, ha="center")
            roc_curves({name: (y, scores[name]) for name in scores}, axes["C"]).set_title("ROC")
            caption = (
                f"Six models of the {panel.name} panel on {cohort} ({mode}), from one split. "
                f"Always naming the larger class has an accuracy of {majority_accuracy(y):.2f}."
            )
            on = panel.study.sources + [c for c in run.validation if c.name == cohort]
            run.figure(f"models-{len(metrics)}", caption, on=on)
    run.table("metrics", pd.concat(metrics, names=["panel", "set", "cohort", "model"]))


def splits(
    run: Run, panel: Panel, trials: Sequence[pd.DataFrame], noise: Sequence[pd.DataFrame]
) -> Control:
    """The medians over the splits. Gives the SVM's test AUC on shuffled labels, beside its own."""
    sources = panel.study.sources
    medians = pd.concat(trials).groupby(["set", "model"], sort=False).median()
    table = _named(medians.loc["test"]).drop(columns="Precision")
    table["MCC in tuning"] = medians.loc["tuning"]["mcc"]
    caption = f"The {panel.name} panel: medians of {len(trials)} splits"
    run.table("splits", table, f"{caption}, on the test sets.", on=sources)
    if panel.reached:
        names = words([each.cohort.name for each in panel.reached])
        table = _named(medians.loc["external"])
        run.table("splits-external", table, f"{caption}, on {names}.", on=panel.cohorts)

    areas = pd.Series([each.loc[("test", "SVM"), "auc"] for each in trials])
    control = Control([each.loc[("test", "SVM"), "auc"] for each in noise], areas.median())
    null_distribution(control.values, control.observed, "Test AUC of the SVM", "shuffled labels")
    caption = "The paper's protocol on shuffled labels. The line is its median on the true ones."
    run.figure("shuffled", caption, on=sources)
    run.metric("splits", areas.agg(["median", "min", "max"]))
    run.metric("shuffled", control)
    run.metric("panel", panel.name)
    other = "The paper's figure is for its own three genes, in the stomach."
    paper = run.published("test-auc") if is_papers(panel) else other
    run.headline(metric="AUC of the SVM", paper=paper, as_published=control.observed)
    run.headline(shuffled=control, baseline=0.5)
    run.finding(
        f"By the paper's protocol, the SVM on {words(panel.genes)} has a median test AUC of "
        f"{control.observed:.2f} over {len(areas)} splits, which run from {areas.min():.2f} to "
        f"{areas.max():.2f}. On shuffled labels it has {control.median:.2f}.{caveat(sources)}"
    )
    return control


def spreading(run: Run, spread: dict[Panel, pd.DataFrame]) -> None:
    """The means of label spreading, for each panel. The saved table has their deviations too."""
    saved: dict[str, pd.DataFrame] = {}
    sets = {"hidden": "Hidden samples", "external": "Other cohorts"}
    for panel, repeats in spread.items():
        name = f"spreading-{panel.name}" if saved else "spreading"
        groups = repeats.drop(columns=list(COUNTS)).groupby(["set", "share"], sort=False)
        saved[panel.name] = groups.mean().join(groups.std(), rsuffix=" sd")
        means = _named(groups.mean())
        means.index = [f"{sets[part]}, {share:.0%}" for part, share in means.index]
        ax = plt.subplots(figsize=(7.5, 1.5 + 0.28 * len(means)))[1]
        annotated_matrix(means, ax, limits=(0, 1)).set_title(f"The {panel.name} panel")
        caption = "Label spreading, by the share of labels hidden: the means of the repeats."
        run.figure(name, caption, on=panel.cohorts)
    run.table("label-spreading", pd.concat(saved, names=["panel"]))
