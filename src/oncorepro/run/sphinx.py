"""The Sphinx extension that puts results into the book's pages.

The directives `findings`, `claims`, `parameters` and `unlock` take a chapter. `scoreboard`,
`checkout` and `corrections` take nothing. The role ``{result}`chapter:name` `` gives a metric, or
`headline.KEY`. Each page opens with its edition, and a chapter's with its paper and downloads.
"""

import re
from functools import cache
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective, SphinxRole

from oncorepro import __version__
from oncorepro.report import html, summary
from oncorepro.report.results import leaves
from oncorepro.report.text import words
from oncorepro.run import prose, rerun, scoreboard, site
from oncorepro.run.chapters import Chapter, chapter_names
from oncorepro.run.parameters import declared
from oncorepro.run.source import repository
from oncorepro.run.stored import NOTEBOOK_NAMES, RECORDED, Stored


@cache
def _stored(source: Path, chapter: str) -> Stored:
    folder = source / site.FILES / "notebooks" / chapter
    label = folder / "edition.txt"
    edition = label.read_text(encoding="utf-8") if label.exists() else RECORDED
    return Stored(Chapter(chapter), folder, edition)


def _runs(source: Path, chapters: list[str]) -> list[Stored]:
    """The runs of those chapters that have one."""
    return [_stored(source, name) for name in chapters if _stored(source, name).exists]


def _root(page: str) -> str:
    """The way from a page to the top of the site."""
    return "../" * page.count("/")


def _raw(markup: str) -> nodes.raw:
    return nodes.raw("", markup, format="html")


class _OfChapter(SphinxDirective):
    """A directive that shows something of a chapter's run, if it has one."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        run = _stored(self.env.srcdir, self.arguments[0])
        folder = f"{_root(self.env.docname)}notebooks/{run.chapter.name}/"
        return [_raw(self.markup(run, folder))] if run.exists else []

    def markup(self, run: Stored, folder: str) -> str:
        raise NotImplementedError


class Findings(_OfChapter):
    """The conclusion, the lead figure, the key claims, the findings and the data."""

    def markup(self, run: Stored, folder: str) -> str:
        cohorts = run.results["cohorts"]
        links = site.links(run, folder)
        parts = []
        if conclusion := summary.conclusion(run.results):
            parts.append(html.paragraph(conclusion, "conclusion"))
        if lead := run.lead:
            home = links[lead.name][0]
            parts.append(html.render("summary.figure", lead, folder + lead.file, cohorts, [], home))
        parts.append(run.findings(links))
        are_copies = run.edition == RECORDED
        parts.append(html.render("site.data", cohorts, are_copies, _root(self.env.docname)))
        return "".join(parts)


class Claims(_OfChapter):
    """The table of a paper's claims, the key ones first."""

    def markup(self, run: Stored, folder: str) -> str:
        links = site.links(run, folder)
        return html.render("claims.all", run.results["claims"], links, run.results["cohorts"])


class Unlock(_OfChapter):
    """What would make how many more claims testable, and where to send it."""

    def markup(self, run: Stored, folder: str) -> str:
        address = html.render("site.corrections", repository(), _root(self.env.docname))
        if summary.is_simulated(run.results):
            return html.paragraph("Simulated data test no claim.") + address
        return summary.unlock(run.results) + address


class Parameters(SphinxDirective):
    """A chapter's own parameters, from its notebooks."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        own = declared(Chapter(self.arguments[0]).notebooks)
        return [_raw(html.render("site.parameters", own.values()))]


class Scoreboard(SphinxDirective):
    """One figure for all the papers, and then what held of each."""

    def run(self) -> list[nodes.Node]:
        root = _root(self.env.docname)
        papers = []
        for run in _runs(self.env.srcdir, chapter_names()):
            if run.chapter.paper:
                page = f"{root}book/{run.chapter.name}.html"
                papers.append((run.results, run.chapter.paper, page))
        figure = html.render(
            "summary.figure",
            scoreboard.EXHIBIT,
            f"{root}scoreboard.png",
            [],
            narrow=f"{root}scoreboard-narrow.png",
        )
        return [_raw(figure + summary.scoreboard(papers))]


class Checkout(SphinxDirective):
    """Where to get the project."""

    def run(self) -> list[nodes.Node]:
        return [_raw(html.render("site.checkout", repository(), _root(self.env.docname)))]


class Corrections(SphinxDirective):
    """Where to send a correction."""

    def run(self) -> list[nodes.Node]:
        return [_raw(html.render("site.corrections", repository(), _root(self.env.docname)))]


class Result(SphinxRole):
    """One number of a chapter's results."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        chapter, _, name = self.text.partition(":")
        run = _stored(self.env.srcdir, chapter)
        if not run.exists:
            return [nodes.Text(words(None))], []
        values = dict(leaves(run.results["metrics"] | {"headline": run.results["headline"]}))
        value = values.get(name, values.get(f"{name}.value", values.get(f"{name}.median")))
        if value is None and run.edition == RECORDED:
            logger = logging.getLogger(__name__)
            logger.warning(f"No result {self.text}", location=self.get_location())
        return [nodes.Text(words(value))], []


def _kit(run: Stored, page: str) -> str:
    """The downloads and commands of a page: a notebook's own, or all of the chapter's."""
    root = _root(page)
    folder = f"{root}notebooks/{run.chapter.name}/"
    own = [name for name in run.notebooks if page.endswith(f"/{name}")] or list(run.notebooks)
    notebooks = []
    for name in own:
        label = f"The notebook of {NOTEBOOK_NAMES.get(name, name)}"
        notebooks.append((label, f"{folder}{name}.ipynb", f"{name}.ipynb"))
    tables = []
    for item in run.exhibits:
        if item.notebook in own and run.published_table(item):
            tables.append((re.sub("[-_]", " ", item.name), folder + item.file, f"{item.name}.csv"))
    results = ("results.json", f"{folder}results.json", "results.json")
    commands = rerun.commands(run)
    return html.render("site.kit", notebooks, tables, results, commands, repository(), root)


def _dress(app: Sphinx, doctree: nodes.document) -> None:
    """Under a page's title, give its paper, its edition and its downloads."""
    page = app.env.docname
    own = [name for name in chapter_names() if name in page.split("/")]
    runs = _runs(app.srcdir, own or chapter_names())
    markup = summary.banner([(run.results, run.edition) for run in runs], __version__)
    if own:
        markup = html.render("site.citation", prose.citation(Chapter(own[0]))) + markup
    if own and runs:
        markup += _kit(runs[0], page)
    for section in list(doctree.findall(nodes.section))[:1]:
        section.insert(1, _raw(markup))


def setup(app: Sphinx) -> dict[str, Any]:
    """Register the directives, the role and the head of each page."""
    for directive in (Findings, Claims, Unlock, Parameters, Scoreboard, Checkout, Corrections):
        app.add_directive(directive.__name__.lower(), directive)
    app.add_role("result", Result())
    app.connect("doctree-read", _dress, priority=100)
    return {"version": __version__, "parallel_read_safe": True}
