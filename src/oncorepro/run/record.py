"""Store a build in the project: as the recorded edition, or as the simulated book's results."""

import csv
import gzip
import re
import shutil
from io import StringIO
from pathlib import Path

import nbformat

from oncorepro.errors import InputError
from oncorepro.report.summary import is_simulated
from oncorepro.run.chapters import PACKAGE, ROOT, Chapter, chapter_names
from oncorepro.run.plan import Plan
from oncorepro.run.stored import Stored

# In bytes. A larger table is packed, and one that is too large even then is not recorded.
LARGEST_PLAIN = 100_000
LARGEST_PACKED = 1_000_000
LONG_NUMBER = re.compile(r"-?\d+\.\d{6,}(e[-+]?\d+)?")


def check_recordable(data: str) -> None:
    """Refuse a recording of `data` that would have nowhere to go."""
    if ROOT.is_relative_to(PACKAGE):
        raise InputError(f"Recording {data} writes into the project, so it needs a checkout.")


def record(plan: Plan, out: Path) -> None:
    """Store each planned chapter's run beside its sources.

    A run on given cohorts leaves its notebooks, results and tables. A run on the chapter's own
    simulated cohorts leaves only `simulated.json`, against which later runs are checked.
    """
    from oncorepro.run.scoreboard import scoreboard_picture

    runs = [Stored(Chapter(name), out / "results" / name) for name in plan]
    real = [run for run in runs if plan[run.chapter.name].get("discovery")]
    for run in real:
        if is_simulated(run.results):
            raise InputError(f"{run.chapter.name} ran on simulated cohorts, so it is not recorded.")
    for run in runs:
        if run in real:
            store(run, run.chapter.folder)
        else:
            shutil.copyfile(run.folder / "results.json", run.chapter.folder / "simulated.json")
    if real:
        recorded = [Stored(chapter, chapter.folder) for chapter in map(Chapter, chapter_names())]
        picture = scoreboard_picture(run for run in recorded if run.exists)
        (ROOT / "book" / "scoreboard.png").write_bytes(picture.png)


def store(run: Stored, target: Path) -> None:
    """Write a run's results, notebooks and publishable tables in place of those in `target`."""
    shutil.copyfile(run.folder / "results.json", target / "results.json")
    for name, notebook in run.notebooks.items():
        nbformat.write(notebook, target / f"{name}.ipynb")
    for old in list(target.glob("tables/*.csv*")):
        old.unlink()
    for item in run.exhibits:
        if table := run.published_table(item):
            _store_table(table, target / item.file)


def _store_table(table: bytes, path: Path) -> None:
    """Five significant digits halve a table, and keep rounding noise out of the history."""
    text = StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in csv.reader(StringIO(table.decode(), newline="")):
        writer.writerow(f"{float(c):.5g}" if LONG_NUMBER.fullmatch(c) else c for c in row)
    content = text.getvalue().encode()
    if len(content) > LARGEST_PLAIN:
        content = gzip.compress(content, mtime=0)
        path = path.with_name(f"{path.name}.gz")
    if len(content) <= LARGEST_PACKED:
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
