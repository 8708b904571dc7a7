"""A finished run of a chapter, read back from its folder to be shown."""

import gzip
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat

from oncorepro.report import html, summary
from oncorepro.report.exhibits import Exhibit, exhibits
from oncorepro.report.results import Results, read_results
from oncorepro.run.chapters import Chapter

RECORDED = "recorded edition"
NOTEBOOK_NAMES = {"reproduce": "the reproduction", "audit": "the audit"}
Links = dict[str, tuple[str, str]]


@dataclass(frozen=True)
class Stored:
    """The results and executed notebooks in `folder`: a run's own, or the recorded ones."""

    chapter: Chapter
    folder: Path
    edition: str = RECORDED

    @property
    def exists(self) -> bool:
        """A new chapter has no recorded run."""
        names = ["results.json", *(f"{path.stem}.ipynb" for path in self.chapter.notebooks)]
        return all((self.folder / name).exists() for name in names)

    @cached_property
    def results(self) -> Results:
        return read_results(self.folder / "results.json")

    @cached_property
    def notebooks(self) -> dict[str, nbformat.NotebookNode]:
        """By name, without papermill's cell, which holds the paths of the computer that ran it."""
        found = {}
        for source in self.chapter.notebooks:
            text = (self.folder / f"{source.stem}.ipynb").read_text(encoding="utf-8")
            notebook = nbformat.v4.reads(text)
            notebook.cells = [c for c in notebook.cells if not tagged(c, "injected-parameters")]
            found[source.stem] = notebook
        return found

    @cached_property
    def exhibits(self) -> list[Exhibit]:
        found: list[Exhibit] = []
        for name, notebook in self.notebooks.items():
            found += exhibits(notebook, name)
        return found

    @property
    def lead(self) -> Exhibit | None:
        """The figure that tells the chapter's story."""
        for item in self.exhibits:
            if item.kind == "figure" and item.name == self.results.get("lead"):
                return item
        return None

    def published_table(self, item: Exhibit) -> bytes | None:
        """A table's whole CSV, unless it holds values by sample or was too large to record."""
        if item.kind != "table" or not item.publish:
            return None
        plain = self.folder / item.file
        packed = self.folder / f"{item.file}.gz"
        if plain.exists():
            return plain.read_bytes()
        return gzip.decompress(packed.read_bytes()) if packed.exists() else None

    def links(self, address: Callable[[Exhibit], str]) -> Links:
        """The address and label of each figure and table, by name. A figure wins a shared name."""
        found = {}
        for item in sorted(self.exhibits, key=lambda item: item.kind == "figure"):
            label = item.label
            if label and len(self.notebooks) > 1:
                label += f" of {NOTEBOOK_NAMES.get(item.notebook, item.notebook)}"
            if label or self.published_table(item):
                found[item.name] = (address(item), label or "The table (CSV)")
        return found

    def findings(self, links: Links) -> str:
        """The key claims, findings, headline and omitted steps, as HTML."""
        scores = summary.scores(self.results)
        omissions = summary.omissions(self.results)
        return html.render("summary.findings", self.results, links, scores, omissions)


def tagged(cell: Any, tag: str) -> bool:
    """Whether a notebook's cell has a tag."""
    return tag in cell.metadata.get("tags", [])
