"""Store a build in the project, as the recorded edition."""

import shutil
from pathlib import Path

import nbformat

from oncorepro.errors import InputError
from oncorepro.report.results import read_results
from oncorepro.report.summary import is_simulated
from oncorepro.run.chapters import PACKAGE, ROOT, Chapter
from oncorepro.run.plan import Plan
from oncorepro.run.site import without_injected


def check_recordable(data: str) -> None:
    """Refuse a recording that would have nowhere to go, or would replace real results."""
    if ROOT.is_relative_to(PACKAGE):
        raise InputError("Recording writes into the project, so it needs a checkout.")
    if data == "simulated":
        raise InputError("The recorded edition holds real results. Name the data to record.")


def record(plan: Plan, out: Path) -> None:
    """Store the chapters' executed notebooks and results beside their sources."""
    from oncorepro.run.scoreboard import draw_scoreboard

    runs = {Chapter(name): out / "results" / name for name in plan}
    for chapter, folder in runs.items():
        if is_simulated(read_results(folder / "results.json")):
            raise InputError(f"{chapter.name} ran on simulated cohorts, which are not recorded.")
    for chapter, folder in runs.items():
        shutil.copyfile(folder / "results.json", chapter.folder / "results.json")
        for name in (f"{notebook.stem}.ipynb" for notebook in chapter.notebooks):
            nbformat.write(without_injected(folder / name), chapter.folder / name)
    draw_scoreboard()
