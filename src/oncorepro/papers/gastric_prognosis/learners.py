"""The classifiers that the paper sets against its Cox models."""

from typing import Any, NamedTuple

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

VIEWS = ("expression", "gene pairs")
Examples = dict[str, tuple[pd.DataFrame, pd.Series]]


class Learners(NamedTuple):
    """The AUCs by features and learner, and for each kind of features the best-tuned model."""

    table: pd.DataFrame
    best: dict[str, Any]


def examples(design: Design, genes: list[str], view: str) -> Examples:
    """The features and the end (1 is short) of the patients, in each cohort with the genes."""
    found = {}
    for name, X in design.values.items():
        X = X.reindex(columns=genes).dropna()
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


def _tune(task: tuple[Any, ...]) -> GridSearchCV:
    model, grid, (X, y), folds = task
    search = GridSearchCV(
        model, grid, scoring=lambda m, X, y: auc(y, positive_score(m, X)), cv=folds
    )
    return search.fit(X.to_numpy(), y.to_numpy())


def try_learners(design: Design, genes: list[str]) -> Learners:
    """Tune each learner in the training cohort, by AUC, and score it in the others."""
    seed = design.lasso.seed
    grids: dict[str, Any] = {n: (classifier(n, seed), {}) for n in ("Naive Bayes", "Random forest")}
    for kernel in ("linear", "rbf", "sigmoid", "poly"):
        grid = {"model__C": [0.1, 1, 10]}
        if kernel != "linear":
            grid["model__gamma"] = [0.01, 0.1]
        grids[f"SVM, {kernel}"] = (classifier("SVM", seed, kernel=kernel), grid)
    rows = {}
    best = {}
    for view in VIEWS:
        if not (others := examples(design, genes, view)):
            continue
        training = others.pop(design.train)
        n: Any = min(design.lasso.cv, training[1].value_counts().min())
        folds = repeated_folds(training[1], None, n, design.lasso.repeats, seed)
        searches = pmap(_tune, [(*each, training, folds) for each in grids.values()], "learners")
        best[view] = max(searches, key=lambda search: search.best_score_).best_estimator_
        for learner, search in zip(grids, searches, strict=True):
            row = rows[view, learner] = {"tuning": search.best_score_}
            for name, (X, y) in others.items():
                row[name] = auc(y, positive_score(search, X.to_numpy()))
    index = pd.MultiIndex.from_tuples(rows, names=["features", "learner"])
    return Learners(pd.DataFrame(rows.values(), index), best)
