"""A notebook's one handle: what it was given, and everything that it reports."""

import os
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import pandas as pd
from IPython.display import HTML, display
from joblib import Memory

from oncorepro.audit.batches import Batches
from oncorepro.audit.controls import ALPHA
from oncorepro.audit.effort import EFFORTS
from oncorepro.audit.independence import overlap
from oncorepro.cohort import Cohort
from oncorepro.outcomes import Outcome
from oncorepro.parallel import use_workers
from oncorepro.plots.theme import use_theme
from oncorepro.report import html
from oncorepro.report.ledger import Ledger
from oncorepro.report.results import HEADLINE
from oncorepro.run import inputs
from oncorepro.run.chapters import Chapter
from oncorepro.run.namespace import take_parameters
from oncorepro.run.output import blank_results, write_output
from oncorepro.run.page import Page
from oncorepro.run.parameters import departure

Result = TypeVar("Result")


class Run(Page, Ledger):
    """A notebook's inputs and its report. Nothing is written to `out` before `finish`.

    It has the cohorts as `discovery`, `training` and `validation` (simulated ones by default),
    the `knowledge`, the `effort`, and in `cv` the `bootstraps` and `seed` of an estimate.

    Parameters
    ----------
    chapter, notebook
        The names of the notebook's folder and file.
    namespace
        The notebook's globals. Its parameters are checked, and put back in their right types.

    Examples
    --------
    >>> run = Run("lung-staging", "audit", globals())
    """

    def __init__(self, chapter: str, notebook: str, namespace: dict[str, Any]) -> None:
        self.chapter = Chapter(chapter)
        self.notebook = notebook
        values = take_parameters(self.chapter, notebook, namespace)
        cohorts = inputs.load(self.chapter, values)
        self.discovery = cohorts["discovery"]
        self.training = cohorts.get("training") or self.discovery
        self.validation = cohorts.get("validation", [])
        self.simulated = any(cohort.simulated for cohort in self.discovery + self.training)
        self.effort = EFFORTS[values["effort"] or ("quick" if self.simulated else "standard")]
        self.cv = {"bootstraps": self.effort.bootstraps, "seed": values["seed"]}
        self.out = Path(values["out"] or f"_build/runs/{chapter}")
        self._scratch = TemporaryDirectory()
        self._counts: list[tuple[str, str, int]] = []
        self._doubts: list[str] = []
        self.knowledge = inputs.knowledge(values, self.simulated, Path(self._scratch.name))

        values["effort"] = self.effort.name
        digest = self.knowledge.digest() if values["knowledge"] else None
        results = blank_results(self.chapter, cohorts, digest, values)
        Page.__init__(self)
        Ledger.__init__(self, results, self.chapter.paper, cohorts, departure(self.chapter, values))
        use_workers(values["jobs"], values["scheduler"])
        use_theme()
        self._introduce()

    @property
    def independent_training(self) -> bool:
        """Whether the training cohorts share no patient with those in which genes were chosen."""
        return not any(overlap(one, other) for one in self.training for other in self.discovery)

    def shared(self, func: Callable[..., Result], *args: Any, **kwargs: Any) -> Result:
        """`func(*args)`, computed once if both notebooks of one `oncorepro run` ask for it."""
        return Memory(os.environ.get("ONCOREPRO_SHARED"), verbose=0).cache(func)(*args, **kwargs)

    def path(self, name: str) -> Path:
        """Where to write a further output file, such as `models/cox.json`."""
        path = Path(self._scratch.name, "out", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def finding(self, sentence: str) -> None:
        """Show a finding, and list it on the chapter's opening page."""
        self.results["findings"].append(sentence)
        self.say(sentence, "finding")

    def check_batches(self, outcome: Outcome) -> None:
        """Make the conclusion open with any cohort in which the outcome goes with the batch."""
        for cohort in dict.fromkeys([*self.discovery, *self.training, *self.validation]):
            batches = Batches.of(cohort, outcome)
            subject = f"In {cohort.name}, {outcome.question}"
            if batches.confounded:
                doubt = f"{subject} cannot be told from the batch, so no figure there is evidence."
            elif batches.p < ALPHA:
                doubt = f"{subject} differs between batches, which may raise the figures there."
            else:
                continue
            if doubt not in self._doubts:
                self._doubts.append(doubt)
                self.say(doubt, "finding")

    def conclude(self, sentences: str) -> None:
        """Say in a few plain words what held: atop the audit, the opening page and the book."""
        sentences = " ".join([*self._doubts, sentences])
        self.results["conclusion"] = sentences
        caveat = "On simulated data, which only test the code: " if self.simulated else ""
        self.show_conclusion(caveat + sentences)

    def skip(self, step: str, reason: str) -> None:
        """Say that a step, or a key of the headline, has no result on these data, and why."""
        self.results["skipped"].append({"step": step, "reason": reason})
        if step not in HEADLINE:  # Its reason stands in the headline's own table.
            self.say(f"Left out: {step.replace('_', ' ')}. {reason}", "skipped")

    def count(self, step: str, cohort: Cohort) -> Cohort:
        """Note how many samples a cohort has left after a step, and hand it back."""
        is_first = all(name != cohort.name for name, *_ in self._counts)
        if is_first and cohort.unmatched:
            self._counts.append((cohort.name, "in either file", len(cohort) + cohort.unmatched))
        self._counts.append((cohort.name, step, len(cohort)))
        return cohort

    def finish(self) -> None:
        """Show the sample counts and the verdicts, and write `out`."""
        if self._counts:
            counts = pd.DataFrame(self._counts, columns=["cohort", "step", "samples"])
            counts = counts.drop_duplicates().sort_values("cohort", kind="stable")
            counts["dropped"] = -counts.groupby("cohort")["samples"].diff().fillna(0).astype(int)
            self.table(f"{self.notebook}-samples", counts, "Samples left after each step.", 60)
        if self.results["claims"]:
            display(HTML(html.claims_table(self.results["claims"])))
        self.results["lead"] = self.lead
        for name, content in self.files.items():
            self.path(name).write_bytes(content)
        files = self.path("results.json").parent
        write_output(self.chapter, self.notebook, self.results, files, self.out)

    def _introduce(self) -> None:
        if self.notebook == "audit":
            self.reserve_conclusion()
        kind = "simulated cohorts with made-up genes" if self.simulated else "the cohorts below"
        self.say(f"This run uses {kind}, at {self.effort.name} effort.")
        display(HTML(html.cohorts_table(self.results["cohorts"])))
