"""Render executed notebooks and the book's pages as HTML."""

import re
import shutil
import subprocess
import sys
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jupytext
import nbformat

from oncorepro.errors import RunError
from oncorepro.report import html
from oncorepro.report.exhibits import Exhibit, exhibit, is_caption
from oncorepro.run import prose
from oncorepro.run.chapters import ROOT, Chapter, chapter_names
from oncorepro.run.scoreboard import scoreboard_picture
from oncorepro.run.source import ARCHIVE, repository, write_archive
from oncorepro.run.stored import Links, Stored, tagged

# What a reader can download. Sphinx does not look here, and it is copied into the site as it is.
FILES = ".files"


def render(runs: Mapping[str, tuple[Path, str]], out: Path) -> None:
    """Write the site into `out`. Any Sphinx warning is an error.

    `runs` maps chapters to a folder of fresh results and the name of its edition; the
    other chapters show their recorded ones.
    """
    with TemporaryDirectory() as scratch:
        source = Path(scratch)
        shutil.copytree(ROOT / "book", source / "book", copy_function=shutil.copyfile)
        for name in ("_config.yml", "_toc.yml"):
            shutil.copyfile(ROOT / name, source / name)
        stored = []
        for chapter in map(Chapter, chapter_names()):
            run = Stored(chapter, *runs.get(chapter.name, (chapter.folder,)))
            _write_pages(run, source / "notebooks" / chapter.name)
            if run.exists:
                _write_downloads(run, source / FILES / "notebooks" / chapter.name)
                stored.append(run)
        (source / FILES / "scoreboard.png").write_bytes(scoreboard_picture(stored).png)
        (source / FILES / "scoreboard-narrow.png").write_bytes(scoreboard_picture(stored, True).png)
        if not repository():
            write_archive(source / FILES / ARCHIVE)
        _build(source)
        leave = shutil.ignore_patterns("*.map", "locales", ".buildinfo", "edition.txt")
        for built in ("_build/html", FILES):
            shutil.copytree(source / built, out, ignore=leave, dirs_exist_ok=True)


def links(run: Stored, folder: str) -> Links:
    """Where each figure and table is, from a page that reaches the chapter's at `folder`."""

    def address(item: Exhibit) -> str:
        return folder + (f"{item.notebook}.html#{item.anchor}" if item.label else item.file)

    return run.links(address)


def _build(source: Path) -> None:
    build = "from jupyter_book.cli.main import main; main()"
    command = [sys.executable, "-c", build, "build", str(source), "-W", "--keep-going", "-q"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        log = done.stderr.partition("Traceback (most recent call last)")[0] or done.stderr
        plain = re.sub(r"\x1b\[[\d;]*m", "", log).replace(str(source), "")
        raise RunError(f"The site did not build.\n{plain}")


def _write_downloads(run: Stored, target: Path) -> None:
    for folder in ("figures", "tables"):
        (target / folder).mkdir(parents=True)
    shutil.copyfile(run.folder / "results.json", target / "results.json")
    (target / "edition.txt").write_text(run.edition, encoding="utf-8")
    for name, notebook in run.notebooks.items():
        nbformat.write(notebook, target / f"{name}.ipynb")
    for item in run.exhibits:
        if item.kind == "figure":
            (target / item.file).write_bytes(item.png)
        if item.kind == "figure" and (run.folder / item.vector_file).exists():
            shutil.copyfile(run.folder / item.vector_file, target / item.vector_file)
        if table := run.published_table(item):
            (target / item.file).write_bytes(table)


def _write_pages(run: Stored, target: Path) -> None:
    """Write the notebooks as Sphinx should show them. With no run, they have no outputs."""
    target.mkdir(parents=True)
    for source in run.chapter.notebooks:
        notebook = deepcopy(run.notebooks[source.stem]) if run.exists else jupytext.read(source)
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = prose.GLOSSARY_LINK.sub(_term_role, cell.source)
            elif cell.cell_type == "code":
                shown = (_output(run, output, source.stem) for output in cell.outputs)
                cell.outputs = [output for output in shown if output]
            if tagged(cell, "parameters"):
                cell.metadata["mystnb"] = {"code_prompt_show": "Show the default parameters"}
        _open_with_conclusion(notebook)
        nbformat.write(notebook, target / f"{source.stem}.ipynb")


def _open_with_conclusion(notebook: nbformat.NotebookNode) -> None:
    """Move the conclusion above the cells that set the run up."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in code:
        for output in cell.outputs:
            if '"oncorepro-conclusion"' in output.get("data", {}).get("text/html", ""):
                cell.outputs.remove(output)
                box = nbformat.v4.new_code_cell("pass", outputs=[output])  # An empty cell is lost.
                box.metadata["tags"] = ["remove-input"]
                notebook.cells.insert(notebook.cells.index(code[0]), box)
                return


def _term_role(link: re.Match[str]) -> str:
    """A link to the glossary, made to lead to its own entry."""
    term = prose.find_term(link[1])
    return f"{{term}}`{link[1]} <{term.name}>`" if term else link[0]


def _output(run: Stored, output: Any, notebook: str) -> Any:
    """An output with its downloads, caveats and links; None if the site does not show it."""
    markup = output.get("data", {}).get("text/html")
    if markup == "" or is_caption(output):
        return None
    cohorts = run.results["cohorts"]
    item = exhibit(output, notebook)
    if item and item.kind == "figure":
        downloads = [("PNG", item.file, f"{item.name}.png")]
        if (run.folder / item.vector_file).exists():
            downloads.append(("SVG", item.vector_file, f"{item.name}.svg"))
        markup = html.render("summary.figure", item, item.file, cohorts, downloads)
    elif item:
        whole = [("The whole table (CSV)", item.file, f"{item.name}.csv")]
        markup = html.render(
            "summary.table", item, cohorts, whole if run.published_table(item) else []
        )
    elif ids := re.findall(r'<tr data-claim="([^"]+)"', markup or ""):
        claims = [claim for claim in run.results["claims"] if claim["id"] in ids]
        markup = html.render("claims.table", claims, links(run, ""), cohorts)
    else:
        return output
    return nbformat.v4.new_output("display_data", {"text/html": markup})
