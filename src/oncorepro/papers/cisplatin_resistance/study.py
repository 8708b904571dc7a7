"""What both notebooks start from: the pairs, the supplied genes, the databases and the shuffles."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from oncorepro.audit.controls import shuffles
from oncorepro.cohort import Cohort
from oncorepro.data.genes import read_gene_list
from oncorepro.data.symbols import current_symbols
from oncorepro.errors import InputError, some
from oncorepro.methods.combat import merge
from oncorepro.outcomes import Classes
from oncorepro.papers.cisplatin_resistance import pairs as pairing
from oncorepro.papers.cisplatin_resistance import protocol, regulators
from oncorepro.papers.cisplatin_resistance.protocol import TWELVE, Trial, fold_calls
from oncorepro.parallel import pmap
from oncorepro.report.claims import is_own
from oncorepro.run.notebook import Run
from oncorepro.signatures.signature import read_signatures

RESISTANCE = Classes("group", tuple(pairing.STATES), "accuracy")
MIN_PAIRS = 5  # An inner fold must keep three pairs, for five nearest neighbours.
PAPER_PAIRS = 14
UNKNOWN = "no direction"


@dataclass(frozen=True, eq=False)
class Study:
    """Paired samples. `states` and `X` have a row for each state of each pair."""

    cohort: Cohort

    def __post_init__(self) -> None:
        if (count := self.cohort.patients.nunique()) < MIN_PAIRS:
            raise InputError(
                f"This chapter needs at least {MIN_PAIRS} sensitive and resistant pairs, "
                f"and there are {count}."
            )

    @property
    def batches(self) -> pd.Series:
        return self.cohort.samples["batch"]

    @cached_property
    def state_of(self) -> pd.Series:
        """The row of `states` that each sample is a replicate of."""
        return self.cohort.patients + ", " + self.cohort.samples["group"].astype(str)

    @cached_property
    def states(self) -> pd.DataFrame:
        table = self.cohort.samples[["patient", "group"]].assign(
            line=pairing.relatives(self.cohort)
        )
        return table.groupby(self.state_of.to_numpy()).first()

    @property
    def y(self) -> pd.Series:
        """1 is resistant."""
        return (self.states["group"] == "resistant").astype(int)

    @property
    def pairs(self) -> pd.Series:
        return self.states["patient"]

    @property
    def lines(self) -> pd.Series:
        """One name for the pairs that share a cell line, unless too few lines would be left."""
        lines = self.states["line"]
        return lines if lines.nunique() >= MIN_PAIRS else self.pairs

    def arrays(self, states: pd.Series) -> pd.DataFrame:
        """The uncorrected samples behind these states."""
        return self.cohort.expression[self.state_of.isin(states.index)]

    def average(self, arrays: pd.DataFrame) -> pd.DataFrame:
        """The mean of each state's replicates."""
        members = pd.get_dummies(self.state_of[arrays.index], dtype=float)
        return (members / members.sum()).T @ arrays

    @cached_property
    def corrected(self) -> pd.DataFrame:
        """All samples, harmonised together as in the paper."""
        return (
            pairing.Harmoniser(self.batches)
            .fit(self.cohort.expression, self.cohort.labels)
            .corrected_
        )

    @cached_property
    def X(self) -> pd.DataFrame:
        return self.average(self.corrected)

    def directions(self, genes: pd.Index, y: pd.Series) -> pd.Series:
        """Whether each gene is `up` or `down` in resistant samples: the sign that limma gives."""
        means = self.X[genes].groupby(y).mean()
        return (means.loc[1] > means.loc[0]).map({True: "up", False: "down"})

    def signature(self, trial: Trial, recurrence: float) -> pd.Series:
        """The directions of a trial's recurring genes."""
        return self.directions(protocol.recurring(trial.chosen, recurrence).index, trial.y)


def paired(run: Run, cohorts: Sequence[Cohort], widest_pairs: int) -> Study:
    """The study of these cohorts' pairs, on the genes that all their samples measure."""
    run.check_batches(RESISTANCE)
    parts = [
        pairing.complete_pairs(run.count("as read", cohort), widest_pairs) for cohort in cohorts
    ]
    return Study(merge([run.count("in a pair", part) for part in parts]))


def on_own_samples(run: Run) -> bool:
    """Whether discovery is the paper's own 85 arrays."""
    sizes = run.chapter.paper["cohorts"]
    return is_own({"cohorts": list(sizes)}, sizes, run.discovery)


def read_panel(run: Run, study: Study, panel: Sequence[str]) -> pd.Series:
    """The direction of each supplied gene. Only the paper's own samples can fill one in."""
    ways: dict[str, str] = {}
    if len(panel) == 1 and os.path.isfile(panel[0]):
        for name, each in read_signatures(panel[0]).items():
            signed = np.sign(each.weights).map({1: "up", -1: "down"}).fillna(UNKNOWN)
            named = name.lower() if name.lower() in ("up", "down") else UNKNOWN
            ways |= dict.fromkeys(each.genes, named) if each.score == "refit" else dict(signed)
    else:
        for entry in panel:
            way, _, genes = entry.rpartition(":")
            if way.strip().lower() not in ("", "up", "down"):
                raise InputError(f"`panel` holds {entry!r}. Write GENE, up:GENE or down:GENE.")
            ways |= dict.fromkeys(read_gene_list([genes]), way.strip().lower() or UNKNOWN)
    symbols = current_symbols(ways, run.knowledge.folder)
    given = pd.Series(list(ways.values()), symbols, dtype=object)
    if on_own_samples(run):
        bare = given.index[given == UNKNOWN].intersection(study.X.columns)
        given.update(study.directions(bare, study.y))
    return given


def databases(
    run: Run, study: Study, cancers: Sequence[str], supplied: bool = False
) -> dict[str, pd.DataFrame]:
    """Every link of each kind of regulator. A `supplied` list owes nothing to our tissues."""
    known = run.knowledge
    links = {}
    if reason := known.why_not("mirdb", "mircancer"):
        run.skip("the miRNA network", reason)
    else:
        samples = pd.DataFrame() if supplied else study.cohort.samples
        reports = regulators.relevant_reports(known.mircancer, cancers, samples)
        run.say(f"Cancers whose reports count: {some(sorted(set(reports['cancer'])), 40)}.")
        links["miRNA"] = regulators.mirna_links(known.gene_sets("mirdb"), reports)
    if reason := known.why_not("trrust"):
        run.skip("the factor network", reason)
    else:
        links["factor"] = regulators.factor_links(known.trrust)
    return links


def swapped_trials(run: Run, study: Study, k: int, components: int) -> list[Trial]:
    """The protocol on labels swapped within pairs. Past the paper's size, there are fewer runs."""
    share = min(1, PAPER_PAIRS / study.pairs.nunique())
    n = max(run.effort.shuffles(), round(share * run.effort.panels / 2))
    return run.shared(_swapped, study.X, study.y, study.pairs, k, components, n, run.cv["seed"])


def _swapped(
    X: pd.DataFrame, y: pd.Series, pairs: pd.Series, k: int, components: int, n: int, seed: int
) -> list[Trial]:
    def trial(labels: pd.Series) -> Trial:
        chosen = protocol.fold_genes(X, labels, pairs, k)
        return Trial(labels, chosen, fold_calls(X, labels, pairs, chosen, components, seed))

    return pmap(trial, shuffles(y, n, seed, pairs), "swapped labels", n)


def reseeded(run: Run, study: Study, chosen: pd.DataFrame, components: int) -> list[Trial]:
    """The protocol under many seeds, in the order of its best accuracy."""
    seeds = range(run.cv["seed"], run.cv["seed"] + run.effort.splits)
    X = study.X[np.unique(chosen)]
    return run.shared(_reseeded, X, study.y, study.pairs, chosen, components, seeds)


def _reseeded(
    X: pd.DataFrame, y: pd.Series, pairs: pd.Series, chosen: pd.DataFrame, n: int, seeds: range
) -> list[Trial]:
    random = TWELVE.isin(["Decision tree", "Random forest", "Neural network"], level=1)
    fixed = fold_calls(X, y, pairs, chosen, n, models=TWELVE[~random])

    def trial(seed: int) -> Trial:
        drawn = fold_calls(X, y, pairs, chosen, n, seed, TWELVE[random])
        return Trial(y, chosen, fixed.join(drawn)[TWELVE])

    return sorted(pmap(trial, seeds, "seeds"), key=lambda each: each.best)
