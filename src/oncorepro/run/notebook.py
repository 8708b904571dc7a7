"""A notebook's one handle: what it was given, and everything that it reports."""

import ast
import os
from collections.abc import Callable, Iterable, Sequence
from importlib.metadata import version
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import pandas as pd
from IPython.display import HTML, display
from joblib import Memory

from oncorepro.audit.effort import EFFORTS
from oncorepro.cohort import Cohort
from oncorepro.data.knowledge import Knowledge
from oncorepro.data.simulate.knowledge import write_knowledge
from oncorepro.parallel import use_workers
from oncorepro.plots.theme import use_theme
from oncorepro.report import claims, html, results
from oncorepro.run import inputs, parameters
from oncorepro.run.chapters import Chapter, names_cohorts
from oncorepro.run.page import Page
from oncorepro.run.publish import STATE, staged

Result = TypeVar("Result")
LIBRARIES = ("oncorepro", "numpy", "pandas", "scipy", "scikit-learn", "numba")
COMMON = ("knowledge", "effort", "seed", *parameters.OPERATIONAL)


def _injected(namespace: dict[str, Any]) -> set[str]:
    """The names that papermill set. It only warns of those that the notebook does not have."""
    cells = [cell for cell in namespace.get("In", []) if cell.startswith("# Parameters\n")]
    nodes = ast.walk(ast.parse(cells[-1])) if cells else []
    return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}


class Run(Page):
    """Made in the cell after the parameters: `run = Run(chapter, notebook, globals())`.

    It checks the parameters and puts them back in their right types, loads the cohorts into
    `discovery`, `training` and `validation` (simulated ones by default), and collects results.
    Nothing is written to `out` before `finish`.
    """

    def __init__(self, chapter: str, notebook: str, namespace: dict[str, Any]) -> None:
        super().__init__()
        self.chapter, self.notebook = Chapter(chapter), notebook
        declared = parameters.declared([self.chapter.folder / f"{notebook}.py"])
        names = [*declared, *_injected(namespace)]
        # A parameter of the chapter's other notebook is accepted, so one file serves both.
        known = parameters.declared(self.chapter.notebooks) | declared
        values = parameters.check({name: namespace[name] for name in names}, known)
        values = {name: values[name] for name in declared}
        namespace.update(values)

        self.cohorts = inputs.load(self.chapter, values)
        self.discovery = self.cohorts["discovery"]
        self.training = self.cohorts.get("training") or self.discovery
        self.validation = self.cohorts.get("validation", [])
        self.simulated = any(cohort.simulated for cohort in self.discovery + self.training)
        self.effort = EFFORTS[values["effort"] or ("quick" if self.simulated else "standard")]
        self.out = Path(values["out"] or f"_build/runs/{chapter}")
        self._scratch = TemporaryDirectory()
        self.knowledge = self._knowledge(values)
        self._departure = self._departures(values, declared)
        self._counts: list[tuple[str, str, int]] = []
        self.results = self._blank(values | {"effort": self.effort.name})
        use_workers(values["jobs"], values["scheduler"])
        use_theme()
        self._introduce()

    def shared(self, func: Callable[..., Result], *args: Any, **kwargs: Any) -> Result:
        """`func(*args)`, computed once if both notebooks of one `oncorepro run` ask for it."""
        return Memory(os.environ.get("ONCOREPRO_SHARED"), verbose=0).cache(func)(*args, **kwargs)

    def path(self, name: str) -> Path:
        """Where to write a further output file, such as `models/cox.json`."""
        path = Path(self._scratch.name, "out", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def metric(self, name: str, value: Any) -> None:
        """Keep a number, an Estimate, a Control, or a dictionary or Series of those."""
        self.results["metrics"][name] = results.plain(value)

    def genes(self, name: str, genes: Iterable[str]) -> None:
        """Keep a list of genes. `signature` is the one found."""
        self.results["genes"][name] = [str(gene) for gene in genes]

    def headline(self, **values: Any) -> None:
        """Set keys of the headline. For a key with no value, call `skip(key, reason)`."""
        for key in values.keys() - set(results.HEADLINE):
            raise KeyError(f"The headline has no key {key!r}.")
        self.results["headline"] |= results.plain(values)

    def finding(self, sentence: str) -> None:
        """Show a finding, and list it on the chapter's opening page."""
        self.results["findings"].append(sentence)
        self.say(sentence, "finding")

    def conclude(self, sentences: str) -> None:
        """Say in a few plain words what held, for the scoreboard and the opening page."""
        self.results["conclusion"] = sentences

    def skip(self, step: str, reason: str) -> None:
        """Say that a step, or a key of the headline, has no result on these data, and why."""
        self.results["skipped"].append({"step": step, "reason": reason})
        self.say(f"No result for {step.replace('_', ' ')}: {reason}", "skipped")

    def count(self, step: str, cohort: Cohort) -> Cohort:
        """Note how many samples a cohort has left after a step, and hand it back."""
        self._counts.append((cohort.name, step, len(cohort)))
        return cohort

    def claim(
        self,
        name: str,
        observed: Any,
        on: Sequence[Cohort] | None = None,
        departure: str = "",
        note: str = "",
    ) -> None:
        """Judge a claim of claims.yml by what was `observed` on some cohorts (default: discovery).

        `departure` says how this check left the paper's protocol, and `note` adds context.
        """
        whole = {c.name: c for cohorts in self.cohorts.values() for c in cohorts}
        used = [whole.get(cohort.name, cohort) for cohort in (self.discovery if on is None else on)]
        departure = f"{departure} {self._departure}".strip()
        seen = results.plain(observed)
        self._keep(
            claims.judge(self._stated(name), seen, used, self.chapter.paper, departure, note)
        )

    def published(self, name: str) -> Any:
        """The paper's value for a claim."""
        return self._stated(name)["published"]

    def untestable(self, name: str, reason: str, observed: Any = None) -> None:
        """Mark a claim that these data could not have borne out."""
        self._keep(claims.row(self._stated(name), reason=reason, observed=results.plain(observed)))

    def finish(self) -> None:
        """Show the sample counts and verdicts, check the recorded values, and write `out`."""
        if self._counts:
            counts = pd.DataFrame(self._counts, columns=["cohort", "step", "samples"])
            counts = counts.drop_duplicates().sort_values("cohort", kind="stable")
            counts["dropped"] = -counts.groupby("cohort")["samples"].diff().fillna(0).astype(int)
            self.table(f"{self.notebook}-samples", counts, "Samples left after each step.", 60)
        if self.results["claims"]:
            display(HTML(html.claims_table(self.results["claims"])))
        self._check_recorded()
        with staged(self.out, self.notebook) as stage:
            for name, content in self.files.items():
                self.path(name).write_bytes(content)
            results.write_results(self.results, self.path(f"{STATE}/{self.notebook}.json"))
            merged = results.merge(self._parts(), self.chapter.paper.get("claims", []))
            results.write_results(merged, self.path("results.json"))
            copytree(self.path(""), stage, dirs_exist_ok=True)

    def _parts(self) -> list[results.Results]:
        """This notebook's results, and those that its fellows left in `out` for the same inputs."""
        parts = []
        for name in (notebook.stem for notebook in self.chapter.notebooks):
            path = self.out / STATE / f"{name}.json"
            if name == self.notebook:
                parts.append(self.results)
            elif path.exists() and results.same_run(self.results, results.read_results(path)):
                parts.append(results.read_results(path))
        return parts

    def _check_recorded(self) -> None:
        path = self.chapter.folder / "results.json"
        if path.exists() and not os.environ.get("ONCOREPRO_RECORDING"):
            recorded = results.read_results(path)
            if not results.same_run(self.results, recorded):
                return
            if moved := results.drift(self.results, recorded):
                raise AssertionError("This run left the recorded values:\n" + "\n".join(moved))

    def _stated(self, name: str) -> dict[str, Any]:
        return {claim["id"]: claim for claim in self.chapter.paper["claims"]}[name]

    def _keep(self, row: dict[str, Any]) -> None:
        kept = [claim for claim in self.results["claims"] if claim["id"] != row["id"]]
        self.results["claims"] = [*kept, row]

    def _knowledge(self, values: dict[str, Any]) -> Knowledge:
        folder = Path(values["knowledge"]) if values["knowledge"] else None
        if not folder and self.simulated:
            folder = Path(self._scratch.name, "knowledge")
            write_knowledge(folder, 0)
        return Knowledge(folder)

    def _departures(self, values: dict[str, Any], declared: dict[str, Any]) -> str:
        """A run with other settings than the paper's cannot say "not reproduced"."""
        papers = self.chapter.paper.get("parameters", {})
        changed = [
            name
            for name, value in values.items()
            if name not in COMMON and not names_cohorts(name)
            if value not in (declared[name].default, papers.get(name, declared[name].default))
        ] + ["effort"] * (self.effort.name == "quick")
        return f"Run with a changed {', '.join(changed)}." if changed else ""

    def _blank(self, values: dict[str, Any]) -> results.Results:
        cohorts = [
            {"name": c.name, "role": role, "accession": c.accession, "samples": len(c)}
            | {"genes": c.expression.shape[1], "all_genes": c.genes == "all", "digest": c.digest}
            | {"simulated": c.simulated, "title": c.title, "note": c.note}
            for role, given in self.cohorts.items()
            for c in given
        ]
        return {
            "format": results.FORMAT,
            "chapter": self.chapter.name,
            "cohorts": cohorts,
            "knowledge": self.knowledge.digest() if values["knowledge"] else None,
            "parameters": parameters.portable(values),
            "versions": {name: version(name) for name in LIBRARIES},
            **{"genes": {}, "metrics": {}, "claims": [], "skipped": [], "findings": []},
            "headline": {},
            "conclusion": "",
        }

    def _introduce(self) -> None:
        kind = "simulated cohorts with made-up genes" if self.simulated else "the cohorts below"
        self.say(f"This run uses {kind}, at {self.effort.name} effort.")
        cohorts = {cohort.name: cohort for given in self.cohorts.values() for cohort in given}
        read = [f"{name}: {note}" for name, cohort in cohorts.items() for note in cohort.notes]
        notes = html.dropdown("What the reader did to the files", read)
        display(HTML(html.cohorts_table(self.results["cohorts"]) + notes))
