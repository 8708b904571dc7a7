"""A run as one HTML file, which can be mailed, opened offline and printed."""

from base64 import b64encode
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath
from typing import Any

from oncorepro import __version__
from oncorepro.report import html, summary
from oncorepro.report.exhibits import Exhibit, exhibit, is_caption
from oncorepro.run import prose
from oncorepro.run.chapters import ROOT
from oncorepro.run.stored import Stored, tagged

LARGEST_COPY = 2_000_000  # Bytes. Larger files would keep the page out of a mailbox.
TYPES = {".svg": "image/svg+xml", ".csv": "text/csv", ".json": "application/json"}
# The first screen and the table of claims say all that these outputs of a notebook do.
SHOWN_ABOVE = ("oncorepro-conclusion", "oncorepro-claims")
Download = tuple[str, str, str]


def single_page(run: Stored, given: Collection[str]) -> str:
    """The report of a run, in which the parameters named in `given` were set."""
    results = run.results
    writer = prose.Standalone()
    links = run.links(lambda item: f"#{item.anchor}" if item.label else item.file)
    static = ROOT / "book" / "_static"
    page = {
        "style": (static / "oncorepro.css").read_text(encoding="utf-8"),
        "script": (static / "oncorepro.js").read_text(encoding="utf-8"),
        "banner": summary.banner([(results, run.edition)], __version__),
        "lead": _figure(run, run.lead, home=f"#{run.lead.anchor}") if run.lead else "",
        "findings": run.findings(links),
        "notebooks": "\n".join(_notebooks(run, writer)),
        "method": writer.html(prose.method_sections(run.chapter)),
    }
    settings = results["parameters"]
    return html.render(
        "report.whole",
        title=prose.title(prose.opening_page(run.chapter)) if run.chapter.paper else _question(run),
        results=results,
        paper=prose.citation(run.chapter),
        conclusion=summary.conclusion(results),
        links=links,
        given={name: value for name, value in settings.items() if name in given},
        defaults={name: value for name, value in settings.items() if name not in given},
        terms=sorted(writer.terms, key=lambda term: term.name.lower()),
        files=_files(run),
        page=page,
    )


def _notebooks(run: Stored, writer: prose.Standalone) -> Iterator[str]:
    for name, notebook in run.notebooks.items():
        for cell in notebook.cells:
            # The cell of parameters holds the defaults, which this run may not have used.
            if tagged(cell, "parameters") or tagged(cell, "remove-cell"):
                continue
            if cell.cell_type == "markdown":
                yield _markdown(run, cell.source, writer)
            elif not tagged(cell, "hide-input") and not tagged(cell, "remove-input"):
                yield html.render("report.code", cell.source)
            for output in cell.get("outputs", []):
                yield _output(run, output, name)


def _question(run: Stored) -> str:
    """The title of a chapter's last notebook, which asks what the run answers."""
    notebook = list(run.notebooks.values())[-1]
    return prose.title("\n".join(c.source for c in notebook.cells if c.cell_type == "markdown"))


def _markdown(run: Stored, source: str, writer: prose.Standalone) -> str:
    if run.chapter.paper:
        return writer.html(source, demote=1)
    return writer.html(source.replace(f"# {_question(run)}\n", "## The question\n"))


def _output(run: Stored, output: Any, notebook: str) -> str:
    item = exhibit(output, notebook)
    if item and item.kind == "figure":
        return _figure(run, item)
    if item and item.label:
        downloads = _copy(run, item.file, "The whole table (CSV)") if item.publish else []
        return html.render("summary.table", item, run.results["cohorts"], downloads)
    markup = output.get("data", {}).get("text/html", "")
    is_repeat = any(f'{name}"' in markup for name in SHOWN_ABOVE)
    return "" if is_repeat or is_caption(output) else markup


def _figure(run: Stored, item: Exhibit, home: str = "") -> str:
    source = f"data:image/png;base64,{item.content}"
    downloads = _copy(run, item.vector_file, "SVG")
    return html.render("summary.figure", item, source, run.results["cohorts"], downloads, home)


def _copy(run: Stored, name: str, label: str) -> list[Download]:
    """A download that holds the file itself, unless that is too large."""
    path = run.folder / name
    if path.stat().st_size > LARGEST_COPY:
        return []
    content = b64encode(path.read_bytes()).decode()
    return [(label, f"data:{TYPES[path.suffix]};base64,{content}", path.name)]


def _files(run: Stored) -> dict[str, list[Download]]:
    """Each file of the run, with a copy of those that have no other place on the page."""
    unshown = [item.file for item in run.exhibits if item.publish and not item.label]
    found = {}
    for path in sorted(run.folder.rglob("*")):
        name = PurePosixPath(path.relative_to(run.folder).as_posix())
        if path.is_dir() or name.parts[0].startswith("."):
            continue
        is_copied = str(name) in (*unshown, "results.json") or name.match("models/*.json")
        found[str(name)] = _copy(run, str(name), "Save") if is_copied else []
    return found
