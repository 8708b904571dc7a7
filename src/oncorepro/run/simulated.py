"""Write the simulated cohorts of every chapter as folders."""

from pathlib import Path

import yaml

from oncorepro.data.read import write_cohort
from oncorepro.data.simulate.knowledge import write_knowledge
from oncorepro.run.chapters import Chapter, chapter_names
from oncorepro.run.inputs import simulated_cohorts


def write_simulated(folder: Path, seed: int = 0) -> Path:
    """Write `cohorts/`, `knowledge/` and a book.yml that names them, and return the last."""
    written: set[str] = set()
    chapters: dict[str, dict[str, list[str]]] = {}
    for name in chapter_names():
        for role, cohorts in simulated_cohorts(Chapter(name), seed).items():
            chapters.setdefault(name, {})[role] = [f"cohorts/{cohort.name}" for cohort in cohorts]
            for cohort in (cohort for cohort in cohorts if cohort.name not in written):
                write_cohort(cohort, folder / "cohorts" / cohort.name)
                written.add(cohort.name)
    write_knowledge(folder / "knowledge", seed)
    book = folder / "book.yml"
    book.write_text(yaml.safe_dump({"knowledge": "knowledge", "chapters": chapters}))
    return book
