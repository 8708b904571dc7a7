"""Where the book's sources are, and what a chapter consists of."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from oncorepro.errors import InputError

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the book inside the package; a checkout has it at the top.
ROOT = PACKAGE / "_book" if (PACKAGE / "_book").is_dir() else PACKAGE.parents[1]
ROLES = ("discovery", "training", "validation")


def read_yaml(path: Path) -> Any:
    """The content of a YAML file."""
    return yaml.safe_load(path.read_bytes())


def unknown(kind: str, name: str, known: list[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest that is."""
    nearest = get_close_matches(name.lower(), known, n=1, cutoff=0.5)
    hint = f"Did you mean {nearest[0]!r}?" if nearest else f"Choose from: {', '.join(known)}."
    return InputError(f"There is no {kind} {name!r}. {hint}")


def names_cohorts(parameter: str) -> bool:
    """Whether a parameter is a list of cohort folders."""
    return parameter in ROLES or parameter.endswith("_cohorts")


def chapter_names() -> list[str]:
    """The chapters, in the order of the book's contents."""
    contents = (ROOT / "_toc.yml").read_text(encoding="utf-8")
    return list(dict.fromkeys(re.findall(r"notebooks/([\w-]+)/", contents)))


@dataclass(frozen=True)
class Chapter:
    """A folder of notebooks, with `needs.yml` and, for a paper, `claims.yml`."""

    name: str

    def __post_init__(self) -> None:
        if self.name not in chapter_names():
            raise unknown("chapter", self.name, chapter_names())

    @property
    def folder(self) -> Path:
        return ROOT / "notebooks" / self.name

    @property
    def notebooks(self) -> list[Path]:
        """The `.py` halves in reading order: the audit comes last."""
        return sorted(self.folder.glob("*.py"), key=lambda path: (path.stem == "audit", path.stem))

    @cached_property
    def needs(self) -> dict[str, Any]:
        return self._optional("needs.yml")

    @property
    def simulator(self) -> str:
        """The package of `papers` whose `simulate` makes this chapter's cohorts."""
        return self.needs.get("simulate", self.name).replace("-", "_")

    @cached_property
    def paper(self) -> dict[str, Any]:
        return self._optional("claims.yml")

    def _optional(self, name: str) -> dict[str, Any]:
        return read_yaml(self.folder / name) if (self.folder / name).exists() else {}
