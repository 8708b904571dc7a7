"""Build the whole book, and record a real-data build in the project."""

import os
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import Any

from joblib import cpu_count

from oncorepro.errors import RunError
from oncorepro.report.results import gaps, read_results
from oncorepro.run.chapters import Chapter, chapter_names
from oncorepro.run.execute import execute
from oncorepro.run.fingerprint import fingerprint
from oncorepro.run.plan import Plan
from oncorepro.run.publish import STATE, staged
from oncorepro.run.site import render

EDITIONS = {"simulated": "simulated edition", "paper": "edition on the papers' own data"}


def run_chapters(plan: Plan, data: str, out: Path, recording: bool = False) -> None:
    """Run each planned chapter into `out/results`, unless nothing that it depends on changed."""
    edition = EDITIONS.get(data, "local edition")
    stop = Event()

    def run(name: str, **default: Any) -> None:
        _run(Chapter(name), default | plan[name], out / "results" / name, edition, recording, stop)

    if data != "simulated" or len(plan) == 1:
        for name in plan:
            run(name)
        return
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


def _run(
    chapter: Chapter,
    values: Mapping[str, Any],
    out: Path,
    edition: str,
    recording: bool,
    stop: Event,
) -> None:
    stamp, last = fingerprint(chapter, values), out / STATE / "fingerprint"
    if not os.environ.get("CI") and last.exists() and last.read_text() == stamp:
        print(f"{chapter.name}: up to date", file=sys.stderr)
        return
    with staged(out, "run") as stage:
        execute(chapter, values, stage, recording, stop)
        results = read_results(stage / "results.json")
        if chapter.paper and (empty := gaps(results)):
            raise RunError(f"{chapter.name} gives no value and no reason for: {', '.join(empty)}")
        (stage / STATE / "fingerprint").write_text(stamp)
        (stage / STATE / "edition").write_text(edition)


def build_site(out: Path, recorded: bool = False) -> None:
    """Render `out/html` from `out/results`. A chapter with none there shows its recorded ones."""
    labels = {name: out / "results" / name / STATE / "edition" for name in chapter_names()}
    runs = {
        name: (label.parents[1], label.read_text())
        for name, label in labels.items()
        if label.exists() and not recorded
    }
    with staged(out / "html", "site") as stage:
        render(runs, stage)
