"""Build the whole book, and record a real-data build in the project."""

import os
import sys
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import Any

from joblib import cpu_count

from oncorepro.errors import InputError, RunError
from oncorepro.report.results import gaps, read_results
from oncorepro.run.chapters import Chapter, chapter_names
from oncorepro.run.execute import execute
from oncorepro.run.fingerprint import fingerprint
from oncorepro.run.plan import Plan
from oncorepro.run.publish import STATE, staged
from oncorepro.run.site import render

EDITIONS = {"simulated": "simulated edition", "paper": "edition on the papers' own data"}


def run_chapters(plan: Plan, data: str, out: Path, recording: bool = False) -> dict[str, str]:
    """Run each planned chapter into `out/results`, unless nothing that it depends on changed.

    On the papers' data, which no test has seen, a chapter that fails does not stop the others:
    the cause of each failure is returned. On any other data the first failure is raised.
    """
    edition = EDITIONS.get(data, "local edition")
    stop = Event()

    def run(name: str, **default: Any) -> None:
        _run(Chapter(name), default | plan[name], out / "results" / name, edition, recording, stop)

    if data != "simulated" or len(plan) == 1:
        failed = {}
        for name in plan:
            try:
                run(name)
            except (InputError, RunError) as error:
                if data != "paper" or recording:
                    raise
                print(f"{name}: {error}", file=sys.stderr)
                failed[name] = _cause(error)
        return failed
    # Simulated chapters are too short to pay for workers, so they run side by side instead.
    with ThreadPoolExecutor(cpu_count()) as pool:
        try:
            for job in [pool.submit(run, name, jobs=1) for name in plan]:
                job.result()
        except KeyboardInterrupt:
            stop.set()
            raise
        finally:
            pool.shutdown(cancel_futures=True)
    return {}


def _cause(error: Exception) -> str:
    """An error on one line. A traceback has its cause at the end."""
    lines = str(error).strip().splitlines()
    return " ".join(lines[:1] + lines[1:][-1:])


def _run(
    chapter: Chapter,
    values: Mapping[str, Any],
    out: Path,
    edition: str,
    recording: bool,
    stop: Event,
) -> None:
    stamp, last = fingerprint(chapter, values), out / STATE / "fingerprint"
    if not os.environ.get("CI") and last.exists() and last.read_text("utf-8") == stamp:
        print(f"{chapter.name}: up to date", file=sys.stderr)
        return
    with staged(out, "run") as stage:
        execute(chapter, values, stage, recording, stop)
        results = read_results(stage / "results.json")
        if chapter.paper and (empty := gaps(results)):
            raise RunError(f"{chapter.name} gives no value and no reason for: {', '.join(empty)}")
        (stage / STATE / "fingerprint").write_text(stamp, "utf-8")
        (stage / STATE / "edition").write_text(edition, "utf-8")


def build_site(out: Path, recorded: bool = False, not_run: Collection[str] = ()) -> None:
    """Render `out/html` from `out/results`.

    A chapter shows its recorded pages if it has no results there, or is among `not_run`, whose
    results there are those of some earlier build.
    """
    labels = {name: out / "results" / name / STATE / "edition" for name in chapter_names()}
    runs = {
        name: (label.parents[1], label.read_text("utf-8"))
        for name, label in labels.items()
        if label.exists() and not recorded and name not in not_run
    }
    with staged(out / "html", "site") as stage:
        render(runs, stage)
