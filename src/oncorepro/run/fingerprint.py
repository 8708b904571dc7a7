"""A hash of all that a chapter's results depend on, so that a rebuild can skip it."""

import ast
import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from oncorepro.data.read import parts
from oncorepro.report.results import leaves
from oncorepro.run.chapters import PACKAGE, Chapter
from oncorepro.run.parameters import OPERATIONAL


def _imports(source: Path) -> Iterator[Path]:
    """The package's modules that a file imports, anywhere in it."""
    for node in ast.walk(ast.parse(source.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            parent = getattr(node, "module", None) or ""
            for name in (parent, *(f"{parent}.{alias.name}".strip(".") for alias in node.names)):
                stem = PACKAGE.parent / name.replace(".", "/")
                if name.partition(".")[0] == "oncorepro":
                    yield from filter(Path.is_file, [Path(f"{stem}.py"), stem / "__init__.py"])


def code(sources: Iterable[Path]) -> set[Path]:
    """The sources, and every module of the package that they reach."""
    found, queue = set(), list(sources)
    while queue:
        if (source := queue.pop()) not in found:
            found.add(source)
            queue += _imports(source)
    return found


def fingerprint(chapter: Chapter, values: Mapping[str, Any]) -> str:
    """Changes with the chapter's notebooks, the code they reach, a library, a parameter or data."""
    simulator = PACKAGE / "papers" / chapter.simulator / "simulate.py"
    files = code([*chapter.notebooks, simulator, PACKAGE / "run" / "execute.py"])
    files.update(chapter.folder.glob("*.yml"), PACKAGE.glob("report/templates/*"))
    shaping = {name: value for name, value in values.items() if name not in OPERATIONAL}
    for _, value in leaves(shaping):
        if isinstance(value, str) and os.path.isabs(value):
            for part in parts(value):
                files.update(path for path in (part, *part.rglob("*")) if path.is_file())
    libraries = sorted({f"{each.name} {each.version}" for each in distributions()})
    digest = hashlib.sha256(json.dumps([shaping, libraries], sort_keys=True).encode())
    for path in sorted(files):
        with path.open("rb") as content:
            digest.update(path.name.encode() + hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()
