"""One chapter on any cohorts, as a folder with a report."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from oncorepro.run import parameters
from oncorepro.run.chapters import Chapter
from oncorepro.run.execute import execute
from oncorepro.run.publish import refuse_foreign, staged
from oncorepro.run.single_page import single_page
from oncorepro.run.stored import Stored


def run_chapter(name: str, given: Mapping[str, Any], out: Path, html: bool = True) -> None:
    """Run a chapter, as `oncorepro run` does. `out` changes only if all of it succeeds.

    Parameters
    ----------
    name
        The chapter, such as `signature-audit`.
    given
        Its parameters by name. Cohorts are given as lists of folders.
    out
        The folder for results.json, the executed notebooks, `figures/` and `tables/`.
    html
        Whether to write the report too, as the single file `index.html`.

    Examples
    --------
    >>> run_chapter("lung-staging", {"discovery": ["cohorts/mine"]}, Path("out"))
    """
    chapter = Chapter(name)
    values = parameters.check(given, parameters.declared(chapter.notebooks))
    notebooks = [f"{notebook.stem}.ipynb" for notebook in chapter.notebooks]
    refuse_foreign(out, ["results.json", "index.html", *notebooks])
    with staged(out, "run") as stage:
        execute(chapter, values, stage)
        if html:
            page = single_page(Stored(chapter, stage, "single run"), given)
            (stage / "index.html").write_text(page, encoding="utf-8")
