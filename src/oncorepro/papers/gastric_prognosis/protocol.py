"""The part that each cohort plays for a prognostic signature, and the paper's steps on them."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from oncorepro.audit.independence import independent
from oncorepro.cohort import Cohort, stage_number
from oncorepro.errors import InputError, some
from oncorepro.methods.gsea import gsea
from oncorepro.methods.lasso_cox import LassoCox
from oncorepro.outcomes import TimeToEvent
from oncorepro.papers.gastric_prognosis.stratification import (
    SMALLEST_END,
    BiEndScreen,
    Ends,
    compare_ends,
    raised,
)
from oncorepro.papers.gastric_prognosis.within_sample import RelativeCox, reference_genes
from oncorepro.parallel import pmap
from oncorepro.run.notebook import Run
from oncorepro.signatures.signature import read_signatures

PAPER_PARTNERS = {"poorest": "TCGA-STAD", "best": "GSE15459"}
NAMES = {"poorest": "pCox", "best": "bCox"}
KEYS = {"TCGA-STAD": "tcga", "GSE15459": "gse", "GSE26901": "kucm", "GSE13861": "yush"}
SURVIVAL = TimeToEvent()
FEWEST_SCORED = 10


@dataclass(eq=False)
class Design:
    """One search: genes are chosen in `first` with its `partner`, and fitted in `train`.

    `values` (log2), `y` and `stages` (1 to 4, where known) are by the cohort's name. `settings`
    are the notebook's parameters, and `supplied` is the user's list of genes, if there is one.
    `known_as` has our name of each cohort that a claim's id ends in, where any training cohort
    stands in for ACRG. The `screen` is fitted on the first cohort.
    """

    ends: Ends
    cohorts: dict[str, Cohort]
    values: dict[str, pd.DataFrame]
    y: dict[str, pd.DataFrame]
    stages: dict[str, pd.Series]
    first: str
    train: str
    partner: str
    settings: Mapping[str, Any]
    lasso: LassoCox
    supplied: list[str]
    screen: Any = None
    _tests: dict[Any, pd.DataFrame] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self.target = self.ends.target
        self.name = NAMES[self.target]
        self.cutoff = self.settings[f"{self.target}_cutoff"]
        self.staged = self.has_stage(self.train)
        self.comparable = [name for name, y in self.y.items() if self.ends.usable(y)]
        self.whole = [name for name, cohort in self.cohorts.items() if cohort.genes == "all"]
        keys = {KEYS[c.accession]: name for name, c in self.cohorts.items() if c.accession in KEYS}
        self.known_as = keys | {"acrg": self.train}
        screen = clone(self.screen or self._screen())
        self.screen = screen.fit(self.values[self.first], self.y[self.first])

    def role(self, name: str) -> str:
        """A cohort is external only if its outcomes had no say in the genes or the model."""
        roles = {self.partner: "partner", self.first: "discovery", self.train: "training"}
        return roles.get(name, "external")

    def has_stage(self, name: str) -> bool:
        """Whether most of a cohort's patients have a stage."""
        return len(self.stages[name]) >= len(self.y[name]) / 2

    def needed(self, claim: Mapping[str, Any], available: Iterable[str]) -> list[str]:
        """Those of the available cohorts that are the claim's own, or that stand in for ACRG."""
        own = (self.first, self.train)
        return [n for n in available if n in own or self.cohorts[n].accession in claim["cohorts"]]

    def named(self, *names: str) -> list[Cohort]:
        """These cohorts, each once."""
        return [self.cohorts[name] for name in dict.fromkeys(names) if name]

    def compare(self, name: str, gap: float | None = None, censored: bool = False) -> pd.DataFrame:
        """The target against the other end, gene by gene, or with another `gap`: 0 is one cut."""
        ends = self.ends if gap is None else self.ends.gap(gap)
        key = (name, ends, censored)
        if key not in self._tests:
            cohort = self.cohorts[name]
            targets = ends.targets(self.y[name], censored)
            self._tests[key] = compare_ends(cohort.expression, targets, cohort.scale)
        return self._tests[key]

    def hits(self, name: str, gap: float | None = None, censored: bool = False) -> dict[str, int]:
        """How many genes pass before correction (`raw`), after it, and by fold change as well."""
        table = self.compare(name, gap, censored)
        relaxed = table["fdr"] < self.settings["fdr"]
        strict = relaxed & (2 ** table["log2fc"].abs() >= self.settings["fold_change"])
        passed = {"raw": table["p"] < self.settings["fdr"], "relaxed": relaxed, "strict": strict}
        return {kind: int(genes.sum()) for kind, genes in passed.items()}

    def raised(self, name: str) -> list[str]:
        """The genes that are higher in a cohort's target group, at an uncorrected p-value."""
        return raised(self.compare(name), self.settings["candidate_p"])

    def gsea(self, name: str, sets: Mapping[str, Iterable[str]], shuffles: int) -> pd.DataFrame:
        """GSEA of the target against the other end."""
        X = self.values[name][self.compare(name).index]
        return gsea(X, self.ends.targets(self.y[name]), sets, shuffles, self.settings["seed"])

    def _screen(self) -> BiEndScreen:
        """Candidates need a value in every patient that they are chosen or fitted on.

        If the partner shares none, they must also be on every genome-wide platform of the run.
        """
        own = _common(self.values[name].dropna(axis=1) for name in (self.first, self.train))
        found = self.raised(self.partner) if self.partner in self.comparable else []
        fallback = _common([pd.DataFrame(columns=own), *(self.values[name] for name in self.whole)])
        first = self.cohorts[self.first]
        counts = first.expression if first.scale == "counts" else None
        pool = own.intersection(found)
        return BiEndScreen(self.ends, pool, fallback, self.settings["candidate_p"], counts)

    def choose(self, draw: int = 0) -> list[str]:
        """The lasso's genes. Each `draw` deals its folds afresh."""
        X = self.screen.transform(self.values[self.first])
        lasso = clone(self.lasso).set_params(seed=self.lasso.seed + draw * self.lasso.repeats)
        return lasso.fit(X, self.y[self.first]).genes_

    @cached_property
    def chosen(self) -> list[str]:
        """Our signature."""
        return self.choose()

    @property
    def genes(self) -> list[str]:
        """The signature to go on with: the supplied list, or else ours, which may be empty."""
        return self.supplied or self.chosen

    def caveat(self) -> str:
        """Why our genes are unlikely to be the paper's, if they are."""
        if self.screen.alone_:
            why = f"{self.partner} shares no candidate" if self.partner else "there is no partner"
            return f"Our genes come from {self.first} alone, as {why}."
        if self.first in self.whole and self.partner in self.whole:
            return ""
        shared = len(_common([self.values[self.first], self.values[self.partner]]))
        return f"Our screen could choose among only {shared:,} genes, and the paper's among all."

    def references(self, genes: list[str], X: pd.DataFrame | None = None) -> list[str]:
        """Substitutes, if needed, are sought first among the genes of every cohort with `genes`."""
        training = self.values[self.train]
        X = (training if X is None else X).loc[:, training.notna().all()]
        able = [table for table in self.values.values() if all(gene in table for gene in genes)]
        return reference_genes(X, self.settings["reference_genes"], genes, _common(able))

    def fit(self, model: RelativeCox, name: str = "") -> RelativeCox:
        """The model, fitted on the training cohort or on the one named."""
        name = name or self.train
        return model.fit(self.values[name], self.y[name], self.stages[name])

    def model(self, genes: list[str]) -> RelativeCox:
        """pCox or bCox of these genes: normalised, and fitted on the training cohort."""
        return self.fit(RelativeCox(genes, self.references(genes)))

    def models(self, genes: list[str]) -> dict[str, RelativeCox]:
        """That `model` alone and, where the training cohort has it, with stage."""
        models = {"genes": self.model(genes)}
        for staging in ("stage", "late stage") if self.staged else ():
            models[f"genes + {staging}"] = self.fit(replace(models["genes"], staging=staging))
        return models

    def obstacle(self, model: RelativeCox, name: str) -> str:
        """Why the model cannot score a cohort, if it cannot."""
        X = self.values[name]
        if absent := [gene for gene in [*model.genes, *model.references] if gene not in X]:
            return f"{name} lacks {some(absent, 6)}."
        if len(model.terms(X, self.stages[name])) < FEWEST_SCORED:
            return f"{name} has under {FEWEST_SCORED} patients with a value for every input."
        return ""

    def risks(self, model: RelativeCox) -> dict[str, pd.Series]:
        """The relative hazards, in each cohort that the model can score."""
        able = [name for name in self.cohorts if not self.obstacle(model, name)]
        return {name: model.predict(self.values[name], self.stages[name]) for name in able}

    def on_shuffles(self, work: Callable[[Self], Any], n: int) -> list[Any]:
        """`work` of `n` designs whose outcomes are all dealt afresh. The partner's list stays."""
        screen = self.screen if self.screen.alone_ else replace(self.screen, fallback=[])

        def shuffled(seeds: np.ndarray) -> Any:
            pairs = zip(self.cohorts.values(), seeds, strict=True)
            y = {cohort.name: SURVIVAL.shuffle(cohort, int(seed)) for cohort, seed in pairs}
            return work(replace(self, y=y, screen=screen))

        seeds = np.random.default_rng(self.lasso.seed).integers(2**31, size=(n, len(self.y)))
        return pmap(shuffled, seeds, "shuffled outcomes")


Designs = Mapping[str, Design]


def _common(tables: Iterable[pd.DataFrame]) -> pd.Index:
    return reduce(pd.Index.intersection, (table.columns for table in tables))


def find_partner(target: str, name: str, cohorts: list[Cohort], spare: list[Cohort]) -> str:
    """The partner named by folder or accession. By default the paper's, or else the first spare."""
    wanted = (name or PAPER_PARTNERS[target]).lower()
    for cohort in cohorts:
        if wanted in (cohort.name.lower(), cohort.accession.lower()):
            return cohort.name
    if name and wanted != "none":
        choices = ", ".join([*(cohort.name for cohort in cohorts), "none"])
        raise InputError(f"`{target}_partner` cannot be {name!r}. Choose from: {choices}.")
    return spare[0].name if spare and not name else ""


def read_panel(panel: Sequence[str], training: Cohort) -> dict[str, list[str]]:
    """The user's genes by target, from `poorest:GENE` entries or a file of sets so named."""
    entries = [entry.partition(":")[::2] for entry in panel]
    if len(panel) == 1 and os.path.isfile(panel[0]):
        sets = read_signatures(panel[0])
        entries = [(name, gene) for name in sets for gene in sets[name].genes]
    lists: dict[str, list[str]] = {target: [] for target in NAMES}
    for name, gene in entries:
        listed = lists.get(name.strip().lower())
        if listed is None or not gene.strip():
            raise InputError(
                f"`panel` cannot take {name!r}. Give entries such as poorest:SPARC and best:KLF5, "
                "or a table or GMT file whose signatures are named poorest and best."
            )
        if gene.strip() not in listed:
            listed.append(gene.strip())
    measured = training.expression.dropna(axis=1, thresh=len(training) // 2)
    if absent := [gene for genes in lists.values() for gene in genes if gene not in measured]:
        raise InputError(
            f"{training.name} lacks {some(absent)} of `panel`. A part of a list is another model, "
            "so give a cohort with every gene, and spell the genes as it does."
        )
    return lists


def lay_out(run: Run, parameters: Mapping[str, Any]) -> dict[str, Design]:
    """The design of each signature, `poorest` and `best`, that a notebook's parameters ask for."""
    settings = {name: parameters[name] for name in run.results["parameters"]}
    run.check_batches(SURVIVAL)
    given = {c.name: c for c in run.discovery[:1] + run.training + run.discovery + run.validation}
    cohorts = {}
    for position, (name, cohort) in enumerate(given.items()):
        # A patient who helped to choose the genes could not be held out under another name.
        unseen = independent(run.count("as read", cohort), *list(given.values())[:position][:2])
        cohorts[name] = run.count(
            "one new tumour a patient, with follow-up", SURVIVAL.samples(unseen)
        )
    values = {name: cohort.log2() for name, cohort in cohorts.items()}
    y = {name: SURVIVAL.y(cohort) for name, cohort in cohorts.items()}
    stages = {name: stage_number(cohort.samples).dropna() for name, cohort in cohorts.items()}
    own = (run.discovery[0].name, run.training[0].name)
    others = [cohort for cohort in cohorts.values() if cohort.name not in own]
    spare = [cohort for cohort in run.discovery if cohort.name not in own]
    folds = min(settings["cv_folds"], run.effort.folds(settings["cv_folds"]))
    lasso = LassoCox(folds, run.effort.repeats(1), settings["seed"])
    designs = {}
    for target, supplied in read_panel(settings["panel"], cohorts[own[1]]).items():
        months = settings[f"{target}_months"]
        if len(months) != 2:
            raise InputError(f"`{target}_months` takes two cut-offs, such as [12, 24].")
        ends = Ends(target, *months)  # type: ignore[arg-type]
        partner = find_partner(target, settings[f"{target}_partner"], others, spare)
        if few := [name for name in own if not ends.usable(y[name])]:
            reason = f"{few[0]} has fewer than {SMALLEST_END} patients at one end of {ends}. "
            reason += f"Change `{target}_months`."
            if target == "poorest":
                raise InputError(reason)
            run.skip("the best prognosis", reason)
            continue
        designs[target] = Design(
            ends, cohorts, values, y, stages, *own, partner, settings, lasso, supplied
        )
    return designs
