"""The result of a search. Each `add_` method keeps one step's tables, and says what it shows."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

from oncorepro.audit.controls import Control
from oncorepro.data import tables
from oncorepro.plots.audit import ladder
from oncorepro.plots.theme import GREY, VERMILION
from oncorepro.report.text import words
from oncorepro.signatures import rivals
from oncorepro.signatures.build import figures, wording
from oncorepro.signatures.build.customary import Customary
from oncorepro.signatures.build.formula import Formula
from oncorepro.signatures.build.nested import Nested, standing
from oncorepro.signatures.build.problem import Problem
from oncorepro.signatures.build.search import SignatureSearch
from oncorepro.signatures.findings import NO, YES
from oncorepro.signatures.result import Picture, Result
from oncorepro.signatures.scoring import Scored
from oncorepro.signatures.study import outcome_key

CUSTOMARY = "Customary score"


class Built(Result):
    """A `Result` that also holds the search and its formula.

    Attributes
    ----------
    beats_chance
        `yes`, `borderline` or `no`, by the formula's nested score. With `no`, the formula is not
        printed and no model is saved.
    formula, formulas
        The `Formula`, and the list of them, which has one for each of more than two classes.
    nested
        The held-out predictions of the `best` pipeline, the `formula` and the `nonlinear` one.
    search, customary
        The search that was fitted on all patients, and its customary score.
    """

    search: SignatureSearch
    nested: Nested
    formulas: list[Formula]
    customary: Customary
    random: Control | None
    clinic: Scored | None

    def __init__(self, problem: Problem) -> None:
        super().__init__(notes=problem.study.notes)
        self.problem = problem
        self.outcome = problem.arm.outcome
        self._told = 0
        self._failed = ""
        self._validated: list[pd.DataFrame] = []
        caption = (
            f"One search, scored in several ways: the {self.outcome.metric} for "
            f"{self.outcome.question}. The customary score (red) is no test. The nested and the "
            "validation scores (blue) are, and have 95% intervals. Shuffles and random genes "
            "show their median and middle 95%."
        )
        self.figures["scores"] = Picture(self._draw_scores, caption)

    @property
    def formula(self) -> Formula:
        return self.formulas[0]

    @property
    def beats_chance(self) -> str:
        return NO if self.problem.arm.confounded else standing(self.nested.formula)

    def add_search(self, search: SignatureSearch) -> str:
        """The search that was fitted on all training patients."""
        self.search = search
        names = {"score": f"inner {self.outcome.metric}", "se": "standard error"}
        table = search.pipelines_.set_index("pipeline")[["genes", *names]].rename(columns=names)
        caption = "The pipelines by their inner score, each at its best setting."
        self.add_table("inner", table, caption)
        return wording.of_search(search)

    def add_nested(self, nested: Nested) -> str:
        """The outer folds. Where the outcome goes with the batch, only batch mates are compared."""
        self.nested = nested.within(self.problem.arm.batches.stratified)
        failures = pd.DataFrame(
            [*self.search.failures_, *nested.failures], None, ["pipeline", "error"]
        )
        counted = failures.value_counts().rename("fits").reset_index()
        self.add_table("failures", counted, "The pipelines that failed, and in how many fits.")
        if len(counted):
            self._failed = wording.of_failures(counted)
        self.add_table("choices", nested.choices.rename_axis(["outer fold", "rule"]).iloc[:, 1:])
        return f"{wording.of_nested(self.nested)} {wording.of_failures(counted)}"

    def add_formulas(self, formulas: Sequence[Formula]) -> str:
        """The finished formulas, and what they must beat in the discovery cohort."""
        self.formulas = list(formulas)
        arm = self.problem.arm
        self.random = self.problem.random_genes(self.nested.formula, len(self.search.weights_))
        self.clinic = rivals.clinical([arm]).get(arm)
        self.brief = wording.opening(self.problem, self.nested, formulas)
        self.verdicts.append(self.brief)
        self._add_genes()
        if self.beats_chance == NO:
            return (
                "The rule always picks some genes, but here they are no finding. So no formula is "
                "printed and no model is saved. `tables/signature.csv` has them for the record."
            )
        for formula in formulas:
            self.models[self._named(formula, outcome_key(self.outcome))] = formula.save
        text = wording.of_formulas(formulas, self.search, self.nested.frequency)
        if self.beats_chance != YES:
            text += " On this cohort alone, that is a lead and not a finding."
        self.verdicts.append(text)
        return text

    def add_customary(self, customary: Customary) -> str:
        """The score that picks its winner with hindsight."""
        self.customary = customary
        name = self.problem.arm.name
        table = customary.table.rename(columns={name: f"{name} (training)"})
        self.add_table("pipelines", table)
        caption = (
            f"The customary heat map: each pipeline's {self.outcome.metric} in each cohort, in the "
            "order of their mean. The training column scores the patients that were fitted, and "
            "the ranking uses up any other cohort, so no figure here is a test of the winner."
        )
        draw = partial(figures.pipelines_by_cohort, table, self.outcome.metric)
        self.figures["pipelines"] = Picture(draw, caption)
        return wording.of_customary(customary, self.nested.best)

    def add_audit(self, formula: Formula, audit: Result | None) -> str:
        """The signature audit of one formula on the validation cohorts, if there is one."""
        if audit is None:
            return f"No validation cohort tests {formula.outcome.question}."
        self._validated.append(audit.performance.drop(columns="score"))
        for name, table in audit.tables.items():
            if name not in ("performance", "remark"):
                self.add_table(self._named(formula, name), table, audit.captions[name])
        for name, picture in audit.figures.items():
            self.figures[self._named(formula, name)] = picture
        self.notes.extend(note for note in audit.notes if note not in self.notes)
        self.findings += audit.findings
        if self.beats_chance != NO or audit.findings[0].works == YES:
            self.advice += audit.advice
        sentences = wording.of_validation(audit.findings[0])
        if len(self.formulas) == 1:
            self.brief += f" {sentences[0]}"
        self.verdicts.append(" ".join(sentences))
        return self.verdicts[-1]

    def new_notes(self) -> str:
        """What was left out or changed since this was last asked."""
        fresh = self.notes[self._told :]
        self._told = len(self.notes)
        return " ".join(fresh)

    def conclude(self) -> str:
        """Finish the verdict and the table `performance`. Says what the formula had to beat."""
        own = Scored(
            self.problem.arm, self.problem.y, self.nested.formula.rounds, self.nested.formula
        )
        beside = wording.of_rivals(self.problem, own, self.random, self.clinic)
        details = [wording.of_nested(self.nested), beside, self._failed]
        self.verdicts.append(" ".join(filter(None, details)))
        self.verdicts.append(wording.of_customary(self.customary, self.nested.best))
        self.brief += f" {wording.of_customary_briefly(self.customary)}"
        if self.problem.arm.confounded:
            self.advice.insert(
                0, "Build on a cohort in which each batch holds every kind of patient."
            )
        elif self.beats_chance == NO:
            self.advice.insert(
                0,
                "Publish no signature from this search. More patients, or fewer candidates chosen "
                "beforehand with `genes`, would give a weak signal a better chance.",
            )
        elif not self.findings:
            self.advice.append("Test the formula, unchanged, on a cohort that was not used here.")
        performance = pd.concat([self._nested_rows(), *self._validated], ignore_index=True)
        self.add_table("performance", performance)
        shown = ["signature", "cohort", "mode", "genes", "value", "low", "high"]
        summary = performance[shown].rename(columns={"value": self.outcome.metric})
        caption = f"The {self.outcome.metric} on patients who had no part in the model."
        self.add_table("honest", summary, caption)
        self.captions = {"honest": caption} | self.captions  # Jupyter shows the first.
        return beside or "There are no covariates, and too few candidates to draw random genes."

    def _named(self, formula: Formula, name: str) -> str:
        """With a formula for each class, what belongs to one has its number and class in front."""
        if len(self.formulas) == 1:
            return name
        positive = tables.key(formula.name.removeprefix("formula for "))
        return f"{self.formulas.index(formula) + 1}-{positive}-{name}"

    def _add_genes(self) -> None:
        frequency = self.nested.frequency
        parts = []
        for formula in self.formulas:
            part = formula.coefficients.rename("coefficient").reset_index()
            part.insert(0, "signature", formula.name)
            parts.append(part.assign(intercept=formula.intercept, per_sd=list(formula.per_sd)))
        table = pd.concat(parts, ignore_index=True)
        self.add_table("signature", table.drop(columns="per_sd"))
        self.add_table("frequency", frequency.rename("share of outer folds").to_frame())
        if self.beats_chance == NO:
            return
        table["share of outer folds"] = table["gene"].map(frequency).fillna(0)
        table = table.drop(columns="intercept").rename(columns={"per_sd": "for one SD"})
        caption = (
            "The coefficients, for one log2 unit and for one standard deviation, and how often the "
            "search chose each gene when it was run on part of the patients."
        )
        self.add_table("formula", table, caption)
        caption = (
            "How often each gene was in the formula, over the outer folds. These share most of "
            "their patients, so a new cohort would agree with them less than they do together."
        )
        draw = partial(figures.gene_frequency, frequency, list(table["gene"].unique()))
        self.figures["frequency"] = Picture(draw, caption)

    def _nested_rows(self) -> pd.DataFrame:
        arm = self.problem.arm
        genes = {"formula": len(self.search.weights_)}
        genes["best pipeline"] = self.search.choices_.at["best", "genes"]
        rows = []
        for name, held_out in zip(genes, (self.nested.formula, self.nested.best), strict=True):
            row: dict[str, Any] = {"signature": name, "outcome": self.outcome.name}
            row["cohort"] = arm.name
            row |= {"metric": self.outcome.metric, "mode": "nested", "genes": genes[name]}
            row |= {**held_out.estimate._asdict(), "evidence": arm.evidence, "samples": len(arm.y)}
            rows.append(row)
        return pd.DataFrame(rows)

    def _draw_scores(self) -> Any:
        shuffled = self.customary.shuffled
        nested = self.nested
        hindsight = "Winner picked with hindsight"
        rows: list[tuple[Any, ...]] = [
            (CUSTOMARY, self.customary.value, None, None, hindsight),
            (shuffled.name, *shuffled.estimate, hindsight),
        ]
        held_out = f"Held out in {self.problem.arm.name}"
        for each in (nested.best, nested.formula, nested.nonlinear):
            rows.append((each.name, *each.estimate, held_out))
        colors = {CUSTOMARY: VERMILION, shuffled.name: GREY}
        controls = {}
        if self.random:
            controls[self.random.name] = self.random.estimate
        if self.clinic:
            names = words(self.problem.arm.covariates).replace("_", " ")
            controls[f"{names.capitalize()} alone"] = self.clinic.estimate
        for name, estimate in controls.items():
            rows.append((name, *estimate, held_out))
            colors[name] = GREY
        for finding in self.findings:
            section = f"The {finding.signature.name} in new cohorts"
            for check in finding.checks:
                rows.append((f"{check.arm.name}, {check.mode}", *check.estimate, section))
        table = pd.DataFrame(rows, columns=["row", "value", "low", "high", "section"])
        return ladder(table.set_index("row"), self.outcome.metric, {"chance": 0.5}, colors=colors)
