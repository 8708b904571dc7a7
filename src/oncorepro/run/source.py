"""Where a reader of the site gets the project: its repository or, failing that, an archive."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import urlsplit
from zipfile import ZIP_DEFLATED, ZipFile

from oncorepro.run.chapters import PACKAGE, ROOT

ARCHIVE = "oncorepro-source.zip"
# The project's own files, for a copy that git does not know. Users' data may lie beside them.
OWN_FILES = (
    "LICENSE", "Makefile", "README.md", "CHANGELOG.md", "CITATION.cff", "pyproject.toml",
    "requirements.lock", "environment.yml", "_config.yml", "_toc.yml", "src/oncorepro/**/*",
    "book/**/*", "notebooks/*/*.py", "notebooks/*/*.ipynb", "notebooks/*/*.yml",
    "notebooks/*/*.json", "notebooks/*/tables/*", "tests/**/*", "benchmarks/*",
)  # fmt: skip


def repository() -> str:
    """The web address of the project's repository, from the workflow or git; empty if unknown."""
    if name := os.environ.get("GITHUB_REPOSITORY"):
        return f"{os.environ.get('GITHUB_SERVER_URL', 'https://github.com')}/{name}"
    return web_address(_git("remote", "get-url", "origin").strip())


def web_address(remote: str) -> str:
    """A git remote as a link, without any user name or token. A local path gives none."""
    address = urlsplit(re.sub(r"^([\w.-]+@[\w.-]+):", r"ssh://\1/", remote))
    if address.scheme not in ("http", "https", "ssh", "git") or not address.hostname:
        return ""
    path = address.path.rstrip("/").removesuffix(".git")
    if address.scheme.startswith("http"):
        return f"{address.scheme}://{address.netloc.rpartition('@')[2]}{path}"
    return f"https://{address.hostname}{path}"


def write_archive(target: Path) -> None:
    """Write the project's source as a zip file."""
    base = ROOT
    if tracked := _git("ls-files", "-z"):
        paths = [ROOT / name for name in tracked.split("\0") if name]
    elif ROOT.is_relative_to(PACKAGE):
        base = PACKAGE
        paths = list(PACKAGE.rglob("*"))
    else:
        paths = [path for pattern in OWN_FILES for path in ROOT.glob(pattern)]
    with ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        for path in sorted(paths):
            if path.is_file() and "__pycache__" not in path.parts:
                archive.write(path, "oncorepro" / path.relative_to(base))


def _git(*words: str) -> str:
    """What git prints in the project's own checkout; nothing if this is not one."""
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        return ""
    return subprocess.run(["git", *words], cwd=ROOT, capture_output=True, text=True).stdout
