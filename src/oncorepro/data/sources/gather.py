"""Fetch all that some chapters need, as far as it can be had."""

import os
import re
import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import pyarrow
import yaml
from tqdm import tqdm

from oncorepro.data.sources.bases import fetch_base, knowledge_folder
from oncorepro.data.sources.cache import DIFFERS, catalogue, fetch_cohort
from oncorepro.data.sources.download import cache_folder
from oncorepro.data.sources.gaps import Gaps
from oncorepro.data.sources.network import network
from oncorepro.data.sources.platforms import FTP
from oncorepro.data.sources.side_tables import SIDE_TABLES, SideTableError
from oncorepro.data.sources.xena import GDC
from oncorepro.errors import InputError
from oncorepro.progress import progress

REQUIRED = ("discovery", "training")


class Gathering:
    """One pass over the makers. Each thing is tried once, and a failure goes into `gaps`."""

    def __init__(self, gaps: Gaps | None = None) -> None:
        self.gaps = gaps or Gaps()
        self.catalogue = catalogue()
        self._tried: dict[tuple[str, ...], Path | str] = {}
        network.begin([])

    def book(self, chapters: Sequence[str]) -> dict[str, Any]:
        """A book file's content, with each of these chapters that has the cohorts it needs."""
        known = self.catalogue["chapters"]
        plans = {name: known[name] for name in chapters if name in known}
        network.begin([FTP, GDC, *re.findall(r"https?://[\w.-]+", str(self.catalogue))])
        entries = {}
        for name, plan in progress(plans.items(), "Chapters' cohorts"):
            if entry := self._chapter(name, plan):
                entries[name] = entry
        self.knowledge(plans)
        pyarrow.default_memory_pool().release_unused()  # The chapters will need the room.
        return {"knowledge": str(knowledge_folder()), "chapters": entries}

    def write(self, book: dict[str, Any]) -> Path:
        """Save a book as the cache's book.yml, with relative paths, so that the cache can move."""
        root = cache_folder()

        def relative(value: Any) -> Any:
            if isinstance(value, dict):
                return {key: relative(each) for key, each in value.items()}
            if isinstance(value, list):
                return list(map(relative, value))
            inside = isinstance(value, str) and Path(value).is_relative_to(root)
            return Path(value).relative_to(root).as_posix() if inside else value

        draft = root / f".book-{os.getpid()}.yml"
        draft.write_text(yaml.safe_dump(relative(book), sort_keys=False), encoding="utf-8")
        return draft.replace(root / "book.yml")

    def cohort(self, accession: str, can_lack: Collection[str] = ()) -> Path | None:
        """The cohort's folder, if need be without the side tables that it `can_lack`.

        Its other files are tried even if it needs a table that is lost, so that one run finds all.
        """
        without: list[str] = []
        while True:
            key = (accession, *without)
            if key not in self._tried:
                self._tried[key] = self._try(accession, without)
            outcome = self._tried[key]
            if outcome not in SIDE_TABLES:
                break
            without.append(str(outcome))
        if not isinstance(outcome, Path) or not set(without) <= set(can_lack):
            return None
        note = yaml.safe_load((outcome / "cohort.yml").read_bytes())["note"]
        if DIFFERS in note:
            self.gaps.partial[accession] = note.partition(DIFFERS)[2].strip()
        return outcome

    def knowledge(self, chapters: Collection[str] | None = None) -> None:
        """Fetch the knowledge bases of these chapters, or all. A chapter can do without any."""
        for name, entry in self.catalogue["knowledge"].items():
            if chapters is None or set(chapters) & set(entry.get("chapters", chapters)):
                try:
                    fetch_base(name, entry)
                except Exception as error:  # Whatever a maker sends, the rest is still tried.
                    self._lose(name, error)

    def _chapter(self, name: str, plan: dict[str, Any]) -> dict[str, Any] | None:
        entry: dict[str, Any] = {}
        needed = []
        for role, accessions in plan["cohorts"].items():
            entry[role] = []
            for accession in accessions:
                if folder := self.cohort(accession, plan.get("can_lack", [])):
                    entry[role].append(str(folder))
                elif role in REQUIRED:
                    needed.append(accession)
                else:
                    self.gaps.left_out.setdefault(name, []).append(accession)
        if needed:
            self.gaps.not_built[name] = f"It needs {', '.join(needed)}."
            return None
        return entry | plan.get("parameters", {})

    def _try(self, accession: str, without: list[str]) -> Path | str:
        """The cohort's folder; or else the kind of side table that stood in the way, if one did."""
        try:
            return fetch_cohort(accession, without)
        except SideTableError as error:
            self._lose(f"{accession} ({SIDE_TABLES[error.kind]})", error)
            return error.kind
        except Exception as error:  # Whatever a maker sends, the rest is still tried.
            self._lose(accession, error)
            return ""

    def _lose(self, name: str, error: Exception) -> None:
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        self.gaps.missing[name] = " ".join(cause.split())
        self.gaps.offline = network.offline
        if not network.offline:
            tqdm.write(f"Going on without {name}.", file=sys.stderr)
