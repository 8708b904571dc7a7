"""Run a chapter's notebooks through papermill."""

import logging
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

import jupytext
import nbformat
import papermill
from click import unstyle
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError

from oncorepro.errors import InputError, RunError
from oncorepro.progress import cell_bar
from oncorepro.report.results import read_results
from oncorepro.run import parameters
from oncorepro.run.chapters import Chapter
from oncorepro.run.regression import check_against_stored

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


class _OwnKernel(AsyncKernelManager):
    """Starts this very interpreter, whichever kernel the user has registered as `python3`."""

    @property
    def kernel_spec(self) -> KernelSpec:
        launch = ["-m", "ipykernel_launcher", "-f", "{connection_file}", "--log-level=CRITICAL"]
        return KernelSpec(argv=[sys.executable, *launch, "--HistoryManager.enabled=False"])


def execute(
    chapter: Chapter,
    values: Mapping[str, Any],
    out: Path,
    recording: bool = False,
    stop: Event | None = None,
) -> None:
    """Write the chapter's executed notebooks, tables, figures and results.json into `out`.

    An interrupt reaches only the main thread, so a run in another ends when `stop` is set.
    """
    logging.getLogger("papermill").setLevel(logging.ERROR)
    logging.getLogger("asyncio").setLevel(logging.CRITICAL)  # It logs an interrupted cell's trace.
    with TemporaryDirectory() as scratch:
        env = {"ONCOREPRO_SHARED": scratch}
        for source in chapter.notebooks:
            declared = parameters.declared([source])
            own = {name: value for name, value in values.items() if name in declared}
            notebook = _execute(source, own | {"out": str(out)}, os.environ | env, stop)
            nbformat.write(_tidy(notebook, source), out / f"{source.stem}.ipynb")
    if not recording:
        check_against_stored(chapter, read_results(out / "results.json"))


def _execute(
    source: Path, values: dict[str, Any], env: dict[str, str], stop: Event | None
) -> nbformat.NotebookNode:
    notebook, label = jupytext.read(source), f"{source.parent.name}/{source.stem}"
    notebook.metadata["kernelspec"] = KERNEL

    class Kernel(_OwnKernel):
        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            await super().start_kernel(**options | {"env": env})

    def next_cell(cell_index: int, **_: Any) -> None:
        if stop and stop.is_set():
            raise RunError(f"{label} was stopped.")
        bar.n = cell_index + 1

    try:
        with cell_bar(label, len(notebook.cells) + 1) as bar:  # Papermill adds a cell.
            return papermill.execute_notebook(
                notebook,
                None,
                values,
                progress_bar=False,
                stderr_file=sys.stderr if sys.stderr.isatty() else None,  # A long cell's own bar.
                kernel_manager_class=Kernel,
                on_cell_start=next_cell,
            )
    except papermill.PapermillExecutionError as error:
        if error.ename in (InputError.__name__, OSError.__name__):
            raise InputError(error.evalue) from None
        trace = unstyle("\n".join(error.traceback))
        raise RunError(f"{label} failed.\n{trace}") from None
    except DeadKernelError:
        raise RunError(f"{label} was killed, perhaps for lack of memory.") from None


def _tidy(notebook: nbformat.NotebookNode, source: Path) -> nbformat.NotebookNode:
    """Drop timings and progress bars. Warnings go to the terminal in place of the page."""
    del notebook.metadata["papermill"]
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        cell.metadata = {"tags": tags} if (tags := cell.metadata.get("tags")) else {}
        for output in list(cell.get("outputs", [])):
            if output.get("name") == "stderr":
                cell.outputs.remove(output)
                for line in re.findall(r"\w*Warning: .*", output.text):
                    print(f"{source.parent.name}/{source.stem}: {line}", file=sys.stderr)
    return notebook
