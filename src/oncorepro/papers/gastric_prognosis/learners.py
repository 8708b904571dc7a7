"""The classifiers that the paper sets against its Cox models."""

from operator import methodcaller
from typing import Any

import pandas as pd
from sklearn.model_selection import GridSearchCV

from oncorepro.audit.external import Transfer
from oncorepro.folds import repeated_folds
from oncorepro.methods.classification import auc
from oncorepro.methods.classifiers import classifier
from oncorepro.outcomes import positive_score
from oncorepro.papers.gastric_prognosis.protocol import SURVIVAL, Design
from oncorepro.papers.gastric_prognosis.within_sample import gene_pairs
from oncorepro.parallel import pmap
from oncorepro.report.rows import table_of


def examples(design: Design, genes: list[str], view: str, names: list[str]) -> dict[str, Any]:
    """Each patient's features and end (1 is short), in the cohorts `names` with the genes."""
    found = {}
    for name in names:
        X = design.values[name].reindex(columns=genes).dropna()
        if not design.ends.usable(y := design.y[name].loc[X.index]):
            continue
        if view == "gene pairs":
            X = gene_pairs(X)
        elif name != design.train:
            transfer = Transfer(design.cohorts[design.train], design.cohorts[name], SURVIVAL)
            X = transfer.view(genes, transfer.mode(genes))
        short = design.ends.labels(y)
        found[name] = (X.loc[short.index], short)
    varies = design.train in found and found[design.train][0].std().any()
    return found if varies else {}


def _auc(model: Any, X: pd.DataFrame, y: pd.Series) -> float:
    return auc(y, positive_score(model, X))


def try_learners(design: Design, genes: list[str]) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Each learner's AUCs, once tuned in the training cohort, and each view's best-tuned model."""
    seed = design.lasso.seed
    grids: dict[str, Any] = {n: (classifier(n, seed), {}) for n in ("Naive Bayes", "Random forest")}
    for kernel in ("linear", "rbf", "sigmoid", "poly"):
        grid = {"model__C": [0.1, 1, 10]}
        if kernel != "linear":
            grid["model__gamma"] = [0.01, 0.1]
        grids[f"SVM, {kernel}"] = (classifier("SVM", seed, kernel=kernel), grid)
    rows = {}
    best = {}
    for view in ("expression", "gene pairs"):
        if not (others := examples(design, genes, view, list(design.y))):
            continue
        X, y = others.pop(design.train)
        n: Any = min(design.lasso.cv, y.value_counts().min())
        folds = repeated_folds(y, None, n, design.lasso.repeats, seed)
        searches = [GridSearchCV(*each, scoring=_auc, cv=folds) for each in grids.values()]
        searches = pmap(methodcaller("fit", X.to_numpy(), y.to_numpy()), searches, "learners")
        best[view] = max(searches, key=lambda search: search.best_score_).best_estimator_
        for learner, search in zip(grids, searches, strict=True):
            aucs = {name: search.score(X.to_numpy(), y) for name, (X, y) in others.items()}
            rows[view, learner] = {"tuning": search.best_score_} | aucs
    return table_of(rows, "features", "learner"), best
